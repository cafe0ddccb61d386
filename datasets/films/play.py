"""What the films of all three games share: the record's events in order, with mishaps between."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection
from random import Random
from typing import ClassVar

import numpy as np

from datasets.films.stage import Placed, Stage
from referee import Match
from referee.timeline import Entry

# The first two hold for a whole film; the others strike between moves.
MISHAPS = (
    *("mirror", "late-start", "lamp", "glare", "bump", "nudge", "thing", "resting-arm"),
    *("hurry", "glimpse", "peek", "shuffle", "one-by-one"),
)


class Play(ABC):
    stage: Stage
    back: ClassVar[str] = "back"

    def __init__(self, match: Match, rng: Random, mishaps: Collection[str], rate: float) -> None:
        self.match, self.rng, self.mishaps, self.rate = match, rng, mishaps, rate
        self.happened: Counter[str] = Counter()
        # Where cards will lie, and so no glass may stand.
        self.kept_free: list[np.ndarray] = []

    @abstractmethod
    def set_up(self) -> None: ...

    @abstractmethod
    def act(self, entry: Entry) -> None: ...

    @abstractmethod
    def nudge(self) -> None:
        """Someone moves cards a little, and makes no move."""

    @abstractmethod
    def hidden_faces(self, player: str) -> list[str]:
        """Faces that a glimpse into this player's hand could show."""

    def peek(self) -> None:
        self._glimpse()

    def strikes(self, mishap: str, chance: float) -> bool:
        does = mishap in self.mishaps and self.rng.random() < chance
        self.happened[mishap] += does
        return does

    def anyone(self) -> str:
        return self.rng.choice(self.match.players)

    def shuffle(self, player: str) -> None:
        stage = self.stage
        stage.move(player, stage.lap(player), stage.centre, [self.back] * 3)
        stage.hold(player, stage.centre, 1.5, [self.back] * 3, tremble=14)
        stage.move(player, stage.centre, stage.lap(player), [self.back])

    def peek_at(self, player: str, card: Placed, face: str) -> None:
        """Lifted and looked at, so that the camera sees its face too."""
        stage, at = self.stage, self.stage.things.index(card)
        stage.move(player, stage.lap(player), card.at)
        stage.take([card])
        stage.hold(player, card.at, self.rng.uniform(0.8, 2), [face], self.rng.choice([0.3, 2]))
        stage.things.insert(at, card)
        stage.move(player, card.at, stage.lap(player))

    def _switch_lamp(self) -> None:
        self.stage.lamp += 1

    def _bump(self) -> None:
        self.stage.bumps += 1

    def _glare(self) -> None:
        stage = self.stage
        stage.take(thing for thing in stage.things if thing.name == "glare")
        if cards := [thing for thing in stage.things if thing.name not in ("glass", "phone")]:
            card = self.rng.choice(cards)
            stage.lay("glare", stage.along(card.at, card.angle, -0.4, -0.56), 0)

    def _put_down_thing(self) -> None:
        stage, name = self.stage, self.rng.choice(["glass", "phone"])
        if (spot := stage.free_spot([stage.centre, *self.kept_free])) is not None:
            stage.visit(self.anyone(), spot, lambda: stage.lay(name, spot, self.rng.uniform(0, 3)))

    def _rest_arm(self) -> None:
        stage, player = self.stage, self.anyone()
        tip = stage.centre + (stage.centre - stage.lap(player)) * self.rng.uniform(0.1, 0.35)
        stage.visit(
            player, tip, lambda: stage.hold(player, tip, self.rng.uniform(3, 7), tremble=0.2)
        )

    def _glimpse(self) -> None:
        stage, player = self.stage, self.anyone()
        tip, faces = (
            stage.centre + (stage.lap(player) - stage.centre) * 0.68,
            self.hidden_faces(player),
        )

        def look() -> None:
            stage.hold(player, tip, self.rng.uniform(1, 2.5), faces, self.rng.choice([0.3, 2]))

        stage.visit(player, tip, look, faces, faces)

    def between_moves(self) -> None:
        kinds: dict[str, Callable[[], None]] = {
            "lamp": self._switch_lamp,
            "glare": self._glare,
            "bump": self._bump,
            "nudge": self.nudge,
            "thing": self._put_down_thing,
            "resting-arm": self._rest_arm,
            "glimpse": self._glimpse,
            "peek": self.peek,
        }
        for name, mishap in kinds.items():
            if self.strikes(name, self.rate):
                mishap()
                self.stage.rest(0.4, 1.5)

    def perform(self) -> Stage:
        self.set_up()
        for entry in self.match.timeline.entries:
            self.act(entry)
        self.stage.rest(3)
        return self.stage
