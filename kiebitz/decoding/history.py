"""A history: one way in which the game may have gone, and what it costs to believe it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache
from typing import Any, Generic, Self, TypeVar

from kiebitz.decoding.costs import COSTS
from referee import Foul, Message
from referee.events import Event
from referee.game import Game

Memory = TypeVar("Memory")
CAMERA, TURN_ORDER = "camera", "turn-order"
# One rule broken twice within this many seconds is one foul, and its putting right.
_ONE_FOUL = 12.0
# Cards that go back sooner than this were not let go of.
_LAY_FOR = 1.5
_CONFUSION_FADES, _LOST_FOR = 20.0, 60.0


@dataclass(frozen=True)
class Doubt:
    """A question, and the answer that this history assumes.

    It is open while a close rival assumes another, or always if `has_no_rivals`. `kind` is that of
    its answer, and empty for a remark. `fixes` gives the move's event for each likely answer.
    """

    key: str
    time: float
    message: Message
    assumed: object = None
    kind: str = ""
    choices: tuple[str, ...] = ()
    fixes: tuple[tuple[str | Message, Event], ...] = ()
    track: int | None = None
    has_no_rivals: bool = False
    # Whether the result hangs on it.
    matters: bool = True
    # For how many seconds the table may settle it before the players are asked.
    patience: float = 1.0
    # Later play cannot settle it, so it stays open when its rivals drop out of the search.
    lasts: bool = False
    # A question that settles it too, and is about no card.
    instead: "Doubt | None" = None


class Standing(Enum):
    LEGAL = "legal"
    # A foul that the table played on with, and one that it took back.
    ALLOWED = "allowed"
    REFUSED = "refused"


@dataclass(frozen=True)
class Move:
    """An event, and how Kiebitz came to know it. It is not written before it `ripens`."""

    event: Event
    time: float
    source: str = CAMERA
    is_inferred: bool = False
    standing: Standing = Standing.LEGAL
    ripens: float = 0
    # Where its player's arm or cards were seen.
    bearing: float | None = None
    # The card that it laid, if that may yet be read otherwise.
    track: int | None = None
    # An unread card's track, and the name that earlier moves prove.
    proves: tuple[int, str] | None = None
    doubts: tuple[Doubt, ...] = ()
    # A foul that may as well be another player's is only remarked on, with these words.
    disputed: Doubt | None = None
    # Whether a player's own word stands behind the whole of it.
    is_told: bool = False

    @property
    def is_silent(self) -> bool:
        return self.source == TURN_ORDER


@dataclass(frozen=True)
class Judgement:
    objection: Foul | None
    # None where the game cannot go on from the move.
    game: Game | None = None
    proved: tuple[Foul, ...] = ()


@lru_cache(maxsize=2048)
def _objection(game: Game, event: Event) -> Foul | None:
    return game.objection(event)


@lru_cache(maxsize=2048)
def _judge(game: Game, event: Event, _is_inferred: bool) -> Judgement:
    objection = _objection(game, event)
    if objection and not game.can_allow(objection):
        return Judgement(objection)
    after = game.copy()
    effects = after.apply(event, line=1)
    proved = tuple(replace(one, hindsight=True) for one in effects if isinstance(one, Foul))
    return Judgement(objection, after, proved)


def _price(fouls: Sequence[Foul]) -> float:
    return max((COSTS.foul_in_hindsight if f.hindsight else COSTS.foul for f in fouls), default=0)


def foul_key(foul: Foul, time: float) -> str:
    return f"foul {foul.rule} {foul.player} {time:.0f}"


@dataclass(frozen=True, eq=False)
class History(Generic[Memory]):
    """Games are shared between histories, so none is ever changed.

    `memory` is the table model's own. `calls` counts the calls that the history has dealt with.
    """

    game: Game
    memory: Memory
    cost: float = 0
    calls: int = 0
    length: int = 0
    last: Move | None = None
    before: "History[Memory] | None" = None
    # The hashes of its moves but the silent ones, by which histories are compared.
    story: tuple[int, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    # The fouls that rest on the camera, each with its time.
    fouls: tuple[tuple[Foul, float], ...] = ()
    # The part of the cost that is owed to fouls.
    penalty: float = 0
    # What it has left unexplained of late, and the times at which that was too much.
    confusion: float = 0
    lost_at: tuple[float, ...] = ()

    def _with(self, **changes: Any) -> Self:
        # Faster than `replace`, which the search would spend a third of its time in.
        changed = object.__new__(type(self))
        vars(changed).update(vars(self), **changes)
        return changed

    def charged(self, cost: float) -> Self:
        return self._with(cost=self.cost + cost)

    def puzzled(self, cost: float, time: float, seconds: float = 0) -> Self:
        """Charged for what the table showed in these seconds, and it cannot explain."""
        confusion = self.confusion * math.exp(-seconds / _CONFUSION_FADES) + cost
        is_lost = confusion > COSTS.lost and all(time > t + _LOST_FOR for t in self.lost_at[-1:])
        lost_at = (*self.lost_at, time) if is_lost and not self.game.winners else self.lost_at
        return self._with(cost=self.cost + cost, confusion=confusion, lost_at=lost_at)

    def noting(self, **changes: Any) -> Self:
        """The same, with these fields of its memory changed."""
        return self._with(memory=replace(self.memory, **changes))  # type: ignore[type-var]

    def hearing(self, cost: float = 0) -> Self:
        """The same, with the next call dealt with."""
        return self._with(calls=self.calls + 1, cost=self.cost + cost)

    @property
    def _has_lost_track(self) -> bool:
        """Then what looks like a foul is more likely its own mistake."""
        return bool(self.lost_at) or any(d.has_no_rivals and not d.kind for d in self.doubts)

    def objection(self, event: Event) -> Foul | None:
        return _objection(self.game, event)

    def play(self, move: Move, may_foul: bool = False) -> Self | None:
        """The history with one more move, or None for a foul, unless it `may_foul`."""
        is_refused = move.standing is Standing.REFUSED
        if not (may_foul or is_refused) and self.objection(move.event):
            return None
        judged = _judge(self.game, move.event, move.is_inferred)
        game = self.game if is_refused else judged.game
        found = (*filter(None, [judged.objection]), *(() if is_refused else judged.proved))
        if game is None or (is_refused and not found) or (found and not (may_foul or is_refused)):
            return None
        if (
            found
            and not move.is_told
            and any(
                f.rule == found[0].rule and abs(t - move.time) < _ONE_FOUL for f, t in self.fouls
            )
        ):
            return None
        standing = Standing.ALLOWED if judged.objection else Standing.LEGAL
        if not is_refused and move.standing is not standing:
            move = replace(move, standing=standing)
        last = self.last
        is_played_on = last and last.standing is Standing.ALLOWED and not last.is_told
        penalty = _price(found) + COSTS.foul_played_on * bool(is_played_on)
        if found and not move.is_told and self._has_lost_track:
            penalty += COSTS.foul
        return self._with(
            game=game,
            cost=self.cost + penalty,
            penalty=self.penalty + penalty,
            length=self.length + 1,
            last=move,
            before=self,
            story=self.story if move.is_silent else (*self.story, hash(move.event)),
            doubts=self.doubts + move.doubts,
            fouls=self.fouls + tuple((foul, move.time) for foul in found if not move.is_told),
        )

    def backwards(self) -> Iterator[tuple[Move, "History[Memory]"]]:
        """Each move from the last, with the history before it."""
        history: History[Memory] = self
        while history.last and history.before:
            yield history.last, history.before
            history = history.before

    def moves(self) -> list[Move]:
        return [move for move, _ in self.backwards()][::-1]

    def retold(
        self, edits: Mapping[int, Sequence[Move]], may_foul: bool = False
    ) -> "History[Memory] | None":
        """Replay it with moves replaced, each given by its place from the end. Memory stays."""
        tail = [pair for _, pair in zip(range(max(edits) + 1), self.backwards(), strict=False)]
        history = tail[-1][1]
        for back, (old, before) in reversed(list(enumerate(tail))):
            after = tail[back - 1][1] if back else self
            may = len(after.fouls) > len(before.fouls) or old.is_told or may_foul and back in edits
            for move in edits.get(back, [old]):
                played = history._with(memory=before.memory).play(move, may)
                if played is None:
                    return None
                history = played
        cost = self.cost + history.penalty - self.penalty
        return history._with(
            memory=self.memory,
            calls=self.calls,
            cost=cost,
            confusion=self.confusion,
            lost_at=self.lost_at,
        )

    def taken_back(self, time: float) -> "History[Memory] | None":
        """Its last move was a foul, and the cards went back to where they were."""
        if not (self.last and self.before and self.last.standing is Standing.ALLOWED):
            return None
        if time < self.last.time + _LAY_FOR:
            return None
        refused = self.before.play(replace(self.last, standing=Standing.REFUSED))
        return refused and refused._with(cost=self.cost, calls=self.calls)
