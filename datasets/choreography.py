"""What lies where, and whose arm moves, in each frame of a filmed Schnauz record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from datasets.canvas import rotation
from referee import Match
from referee.events import Middle, Show, Swap
from referee.timeline import Entry

WIDTH, HEIGHT, RATE = 1280, 720, 15
_CENTRE = np.array([WIDTH / 2, HEIGHT / 2])


@dataclass(frozen=True)
class Placed:
    name: str
    x: float
    y: float
    angle: float


@dataclass(frozen=True)
class Reach:
    player: str
    shoulder: np.ndarray
    tip: np.ndarray
    carried: tuple[str, ...]


@dataclass(frozen=True)
class Moment:
    """`line` is the record's line whose cards have just come into view, else 0."""

    cards: tuple[Placed, ...]
    reach: Reach | None = None
    line: int = 0


class Choreography:
    def __init__(self, match: Match, rng: Random) -> None:
        self._match, self._rng = match, rng
        count = len(match.players)
        self.card_width = rng.uniform(76, 100 - 2 * count)
        self._bearings = {
            name: np.pi / 2 + (at + rng.uniform(-0.14, 0.14)) * 2 * np.pi / count
            for at, name in enumerate(match.players)
        }
        self._pace = rng.uniform(0.7, 1.3)
        self._stock = self._placed("back", _CENTRE + np.array([2.7, -0.4]) * self.card_width, 0.2)
        self._middle: list[Placed] = []
        self._others: list[Placed] = []

    def _placed(self, name: str, at: np.ndarray, angle: float) -> Placed:
        x, y = (float(part + self._rng.gauss(0, 0.03) * self.card_width) for part in at)
        return Placed(name, x, y, angle + self._rng.gauss(0, 0.05) + np.pi * self._rng.randrange(2))

    def _on_ring(self, player: str, across: float, down: float) -> np.ndarray:
        bearing = self._bearings[player]
        return np.asarray(_CENTRE + (across * np.cos(bearing), down * np.sin(bearing)))

    def _now(self, reach: Reach | None = None, line: int = 0) -> Moment:
        return Moment((self._stock, *self._middle, *self._others), reach, line)

    def _rest(self, seconds: float, line: int = 0) -> Iterator[Moment]:
        yield self._now(line=line)
        yield from [self._now()] * round(seconds * RATE)

    def _move(
        self, player: str, target: np.ndarray, carried: Sequence[str], inwards: bool
    ) -> Iterator[Moment]:
        shoulder, frames = self._on_ring(player, 1150, 720), max(3, round(7 * self._pace))
        for share in np.linspace(0.35, 1, frames)[:: 1 if inwards else -1]:
            tip = shoulder + (target - shoulder) * np.sin(share * np.pi / 2)
            yield self._now(Reach(player, shoulder, tip, tuple(carried)))

    def _exchange(self, player: str, pairs: Sequence[tuple[str, str]]) -> Iterator[Moment]:
        names = [card.name for card in self._middle]
        slots = [names.index(taken) for _, taken in pairs]
        target = np.mean([(self._middle[at].x, self._middle[at].y) for at in slots], axis=0)
        yield from self._move(player, target, [given for given, _ in pairs], inwards=True)
        for at, (given, _) in zip(slots, pairs, strict=True):
            self._middle[at] = self._placed(given, self._slot(at), 0)
        yield from self._move(player, target, [taken for _, taken in pairs], inwards=False)

    def _slot(self, at: int) -> np.ndarray:
        return np.asarray(_CENTRE + ((at - 1) * 1.25 * self.card_width, 0))

    def _swap(self, swap: Swap) -> Iterator[Moment]:
        pairs = list(zip(swap.given, swap.taken, strict=True))
        one_by_one = len(pairs) == 3 and self._rng.random() < 0.5
        for part in [[pair] for pair in pairs] if one_by_one else [pairs]:
            yield from self._exchange(swap.player, part)
            yield from self._rest(self._rng.choice([0.1, 0.3, 1.4]) * one_by_one)

    def _clear(self, player: str, cards: list[Placed]) -> Iterator[Moment]:
        while cards:
            target = np.array([cards[-1].x, cards[-1].y])
            yield from self._move(player, target, [], inwards=True)
            del cards[-3:]
            yield from self._move(player, target, ["back"], inwards=False)

    def _lay_middle(self, dealer: str, middle: Middle) -> Iterator[Moment]:
        yield from self._clear(dealer, self._middle)
        yield from self._rest(self._rng.uniform(0, 1))
        for at, name in enumerate(middle.cards):
            yield from self._move(dealer, self._slot(at), ["back"], inwards=True)
            self._middle.append(self._placed(name, self._slot(at), 0))
            yield from self._move(dealer, self._slot(at), [], inwards=False)

    def _show(self, show: Show) -> Iterator[Moment]:
        target, step = self._on_ring(show.player, 470, 255), self._rng.choice([0.6, 1.02, 1.15])
        angle = self._bearings[show.player] - np.pi / 2 + self._rng.gauss(0, 0.06)
        yield from self._move(show.player, target, ["back"], inwards=True)
        for at, name in enumerate(show.cards):
            offset = rotation(angle) @ ((at - 1) * step * self.card_width, 0)
            self._others.append(self._placed(name, target + offset, angle))
        yield from self._move(show.player, target, [], inwards=False)

    def _event(self, entry: Entry, dealer: str) -> Iterator[Moment]:
        event = entry.event
        if isinstance(event, Middle):
            yield from self._lay_middle(dealer, event)
        elif isinstance(event, Show):
            yield from self._show(event)
        elif isinstance(event, Swap):
            yield from self._swap(event)
            if not entry.ruling.accepted:
                yield from self._rest(4)
                yield from self._swap(replace(event, given=event.taken, taken=event.given))
        else:
            yield from self._rest(self._rng.uniform(0.5, 1.2))
            return
        yield from self._rest(self._rng.uniform(1.5, 2.5), entry.line)

    def moments(self) -> Iterator[Moment]:
        yield from self._rest(1)
        dealer, is_over = self._match.players[0], False
        for entry in self._match.timeline.entries:
            if is_over:
                dealer = self._rng.choice(self._match.players)
                yield from self._clear(dealer, self._others)
                yield from self._clear(dealer, self._middle)
                yield from self._rest(1.5)
            yield from self._event(entry, dealer)
            keys = {said.key for said in entry.ruling.said}
            if is_over := bool(keys & {"schnauz.loses", "schnauz.nobody-loses"}):
                yield from self._rest(1)
