"""A filmed match of Schnauz."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from datasets.films.play import Play
from datasets.films.stage import Placed, Stage
from referee.cards import SKAT_DECK
from referee.events import Middle, Show, Swap
from referee.timeline import Entry


class SchnauzPlay(Play):
    def set_up(self) -> None:
        rng, count = self.rng, len(self.match.players)
        self.stage = stage = Stage((1280, 720), rng.uniform(76, 100 - 2 * count), rng)
        self._bearings = {
            name: np.pi / 2 + (at + rng.uniform(-0.14, 0.14)) * 2 * np.pi / count
            for at, name in enumerate(self.match.players)
        }
        stage.shoulders = {name: self._on_ring(name, 1150, 720) for name in self._bearings}
        self.kept_free = [self._on_ring(name, 470, 255) for name in self._bearings]
        self.kept_free += [self._slot(0), self._slot(2)]
        self.kept_free += [spot + step for spot in self.kept_free for step in ((70, 0), (-70, 0))]
        stage.lay("back", stage.along(stage.centre, 0, 2.7, -0.4), 0.2)
        self._middle: list[Placed] = []
        self._shown: list[Placed] = []
        self._is_over = self._one_by_one = self._has_started = self._just_swapped = False
        stage.rest(1)

    def _on_ring(self, player: str, across: float, down: float) -> np.ndarray:
        bearing = self._bearings[player]
        return np.asarray(self.stage.centre + (across * np.cos(bearing), down * np.sin(bearing)))

    def _slot(self, at: int) -> np.ndarray:
        return self.stage.along(self.stage.centre, 0, (at - 1) * 1.25)

    def hidden_faces(self, player: str) -> list[str]:
        lying = {card.name for card in self.stage.things}
        return self.rng.sample([card for card in SKAT_DECK if card not in lying], 3)

    def nudge(self) -> None:
        def tidy() -> None:
            for at, card in enumerate(self._middle):
                self.stage.take([card])
                self._middle[at] = self.stage.lay(card.name, self._slot(at), 0, care=0.06)

        self.stage.visit(self.anyone(), self.stage.centre, tidy)

    def _exchange(self, player: str, pairs: Sequence[tuple[str, str]]) -> None:
        slots = [[card.name for card in self._middle].index(taken) for _, taken in pairs]

        def exchange() -> None:
            for at, (given, _) in zip(slots, pairs, strict=True):
                self.stage.take([self._middle[at]])
                self._middle[at] = self.stage.lay(given, self._slot(at), 0)

        target = np.mean([self._slot(at) for at in slots], axis=0)
        self.stage.visit(player, target, exchange, *zip(*pairs, strict=True))

    def _swap(self, swap: Swap) -> None:
        pairs = list(zip(swap.given, swap.taken, strict=True))
        is_slow = len(pairs) == 3 and self.rng.random() < 0.5
        for part in [[pair] for pair in pairs] if is_slow else [pairs]:
            self._exchange(swap.player, part)
            self.stage.rest(self.rng.choice([0.1, 0.3, 1.4]) * is_slow)

    def _clear(self, player: str, cards: list[Placed]) -> None:
        while gone := cards[-3:]:
            self.stage.visit(player, gone[-1].at, partial(self.stage.take, gone), takes=["back"])
            del cards[-3:]

    def _lay_middle(self, middle: Middle) -> None:
        stage, dealer = self.stage, self.anyone()
        self._clear(dealer, self._middle)
        stage.rest(0, 1)

        def turn_up() -> None:
            at = len(self._middle)
            self._middle.append(stage.lay(middle.cards[at], self._slot(at), 0))

        for at in range(3):
            stage.visit(dealer, self._slot(at), turn_up, ["back"])

    def _show(self, show: Show) -> None:
        stage, target = self.stage, self._on_ring(show.player, 470, 255)
        angle = self._bearings[show.player] - np.pi / 2 + self.rng.gauss(0, 0.06)
        step = self.rng.choice([0.6, 1.02, 1.15])

        def lay_down() -> None:
            for at, name in enumerate(show.cards):
                self._shown.append(
                    stage.lay(name, stage.along(target, angle, (at - 1) * step), angle)
                )

        stage.visit(show.player, target, lay_down, ["back"])

    def _deal_to(self, dealer: str, spot: np.ndarray) -> None:
        stage = self.stage
        stage.visit(dealer, spot, lambda: self._shown.append(stage.lay("back", spot, 1)), ["back"])

    def _deal(self) -> None:
        stage, dealer = self.stage, self.anyone()
        self._clear(dealer, self._shown)
        self._clear(dealer, self._middle)
        if self.strikes("shuffle", 0.7):
            self.shuffle(dealer)
            for player in self.match.players:
                self._deal_to(dealer, self._on_ring(player, 400, 220))
            for player in self.match.players[::-1]:
                self._clear(player, [self._shown.pop()])
        self._one_by_one = self.strikes("one-by-one", 12 * self.rate)
        stage.rest(1.5)

    def act(self, entry: Entry) -> None:
        stage, event = self.stage, entry.event
        if self._is_over:
            self._deal()
        if isinstance(event, Middle):
            self._lay_middle(event)
        elif isinstance(event, Show):
            self._show(event)
        elif isinstance(event, Swap):
            if (
                self._just_swapped
                and len(event.given) == 1
                and self.strikes("hurry", 7.5 * self.rate)
            ):
                stage.hurry()
            self._swap(event)
        else:
            self._just_swapped = False
            stage.rest(0.5, 1.2)
            return
        stage.uncovered[entry.line] = stage.time
        stage.rest(1.5, 2.5)
        if isinstance(event, Swap) and not entry.ruling.accepted:
            stage.rest(2.5)
            self._swap(replace(event, given=event.taken, taken=event.given))
            stage.rest(2)
        if isinstance(event, Swap) and not self._has_started:
            self._has_started = True
            if self.strikes("late-start", 1):
                del stage.moments[:-15]
        self._has_started |= isinstance(event, Show)
        keys = {said.key for said in entry.ruling.said}
        self._is_over = bool(keys & {"schnauz.loses", "schnauz.nobody-loses"})
        if self._is_over:
            stage.rest(1)
        elif self._one_by_one and isinstance(event, Show):
            self._clear(event.player, self._shown)
        before = stage.time
        if not (self._is_over or isinstance(event, Show)):
            self.between_moves()
        self._just_swapped = (
            isinstance(event, Swap) and len(event.given) == 1 and stage.time == before
        )
