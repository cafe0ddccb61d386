"""Rows of cards that lie side by side in front of a seat."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from kiebitz.seats import bearing, turn_between
from vision import geometry
from vision.steady import Lying, TableView

# In card widths: how far neighbours lie apart, and how far a card strays from its row's line.
_NEIGHBOURS = 2.4
_STRAY = 0.8
_PARALLEL = 0.88
_CALM = 0.45


def centre(card: Lying) -> np.ndarray:
    return card.sighting.middle


def _across(card: Lying) -> np.ndarray:
    side = card.sighting.corners[1] - card.sighting.corners[0]
    return np.asarray(side / geometry.length(side))


def _cross(one: np.ndarray, other: np.ndarray) -> float:
    return float(one[0] * other[1] - one[1] * other[0])


def _is_alike(width: float, other: float) -> bool:
    return 0.75 < width / other < 1.33


def is_blank(card: Lying) -> bool:
    return not card.sighting.is_face_up and card.sighting.shape is None


def _trimmed(line: "Line", size: tuple[int, int]) -> "Line":
    """Where backs show shapes, a blank one at the end of a row is a phone or a coaster."""
    marked = [at for at, card in enumerate(line.cards) if not is_blank(card)]
    if len(marked) < 0.7 * len(line.cards):
        return line
    return Line.through(line.cards[marked[0] : marked[-1] + 1], size)


def _are_neighbours(one: Lying, other: Lying) -> bool:
    if not _is_alike(one.sighting.width, other.sighting.width):
        return False
    step = (centre(other) - centre(one)) / one.sighting.width
    if geometry.length(step) > _NEIGHBOURS or abs(_across(one) @ _across(other)) < _PARALLEL:
        return False
    return max(abs(_cross(step, _across(card))) for card in (one, other)) < _STRAY


@dataclass(frozen=True)
class Line:
    """A row's cards, from its owner's left. `direction` points from low to high."""

    cards: tuple[Lying, ...]
    origin: np.ndarray
    direction: np.ndarray
    width: float

    @classmethod
    def through(cls, cards: Sequence[Lying], size: tuple[int, int]) -> "Line":
        centres = np.array([centre(card) for card in cards])
        origin, direction = centres.mean(axis=0), _across(cards[0])
        if len(cards) > 2:
            direction = np.linalg.svd(centres - origin)[2][0]
        # The owner looks inwards from beyond the row.
        if _cross(np.array(size) / 2 - origin, direction) < 0:
            direction = -direction
        ordered = sorted(cards, key=lambda card: float(centre(card) @ direction))
        return cls(
            tuple(ordered), origin, direction, float(np.median([c.sighting.width for c in cards]))
        )

    def offset(self, card: Lying) -> float:
        """How far along the row a card lies, in card widths."""
        return float((centre(card) - self.origin) @ self.direction / self.width)

    def holds(self, card: Lying) -> bool:
        strays = abs(_cross(centre(card) - self.origin, self.direction)) / self.width
        is_parallel = abs(_across(card) @ self.direction) > _PARALLEL
        return strays < _STRAY and is_parallel and _is_alike(card.sighting.width, self.width)

    def outline_at(self, offset: float) -> np.ndarray:
        right = self.direction * self.width
        up = np.array([right[1], -right[0]])
        return geometry.outline(self.origin + offset * right, up * 0.6, right * 0.4)

    def is_clear(self, view: TableView, low: float, high: float) -> bool:
        """Whether all that lies between two offsets can be seen."""
        if view.time - view.motion.last_motion >= _CALM and not view.is_anything_covered:
            return True
        outlines = map(self.outline_at, np.linspace(low, high, max(2, math.ceil(high - low) + 1)))
        return all(view.still_for(at) >= _CALM and not view.is_covered(at) for at in outlines)

    def bearing(self, size: tuple[int, int]) -> float:
        return bearing((self.origin[0], self.origin[1]), (size[0] / 2, size[1] / 2), size)


def lines_in(view: TableView, length: int | None = None) -> list[Line]:
    """Rows of one `length` may lie end to end, and are then parted."""
    chains: list[list[Lying]] = []
    for card in view.cards:
        near = [chain for chain in chains if any(_are_neighbours(card, other) for other in chain)]
        chains = [chain for chain in chains if chain not in near]
        chains.append([card, *(other for chain in near for other in chain)])
    lines = [_trimmed(Line.through(chain, view.size), view.size) for chain in chains]
    return [
        Line.through(line.cards[start : start + step], view.size)
        for line in lines
        for step in [length if length and len(line.cards) % length == 0 else len(line.cards)]
        for start in range(0, len(line.cards), step)
    ]


def seated(
    lines: list[Line],
    players: Sequence[str],
    size: tuple[int, int],
    fits: Callable[[str, Line], bool],
) -> dict[str, Line] | None:
    """One row for each player, clockwise from the one nearest the bottom edge."""
    if len(lines) != len(players):
        return None
    lowest = min(lines, key=lambda line: abs(turn_between(math.pi / 2, line.bearing(size))))
    ring = sorted(lines, key=lambda line: (line.bearing(size) - lowest.bearing(size)) % math.tau)
    rows = dict(zip(players, ring, strict=True))
    return rows if all(fits(*row) for row in rows.items()) else None


def shapes_fit(one: Sequence[str | None], other: Sequence[str | None]) -> bool:
    """A shape that was not seen fits any."""
    pairs = zip(one, other, strict=False)
    return len(one) == len(other) and all(a == b or None in (a, b) for a, b in pairs)
