"""A row of cards in front of each player, and a pile between them."""

from itertools import count

import numpy as np

from kiebitz.decoding.layouts import Layout, Spot, Zone, centre_of, distance
from kiebitz.decoding.observations import MIDDLE

# In card widths: how far a card may lie out of line, from its neighbour, and across a gap.
_OUT_OF_LINE, _BESIDE, _ACROSS_A_GAP = 0.8, 1.7, 3.8
_PILE_REACH, _STACKED = 2.7, 0.45
_SHORTEST_ROW = 3
# In seconds: a card that has lain apart this long is a spare, however near a row grows to it.
_SPARE_AFTER = 15.0


def _offsets(point: np.ndarray, origin: np.ndarray, along: np.ndarray) -> tuple[float, float]:
    x, y = point - origin
    return float(x * along[0] + y * along[1]), float(abs(x * along[1] - y * along[0]))


def _are_side_by_side(one: Spot, other: Spot, reach: float) -> bool:
    along, aside = _offsets(other.at, one.at, one.across)
    is_parallel = abs(float(one.across @ other.across)) > 0.85
    return is_parallel and 0.55 < abs(along) < reach and aside < 0.45 + 0.1 * abs(along)


def _direction(spots: list[Spot]) -> np.ndarray:
    offsets = np.array([spot.at for spot in spots]) - centre_of(spots)
    return np.asarray(np.linalg.eigh(offsets.T @ offsets)[1][:, 1])


def _chains(spots: list[Spot], reach: float, longest: int) -> list[list[Spot]]:
    """Cards that lie side by side. The closest join first, so that rows in one line stay apart."""
    chain_of = {spot: [spot] for spot in spots}
    pairs = [(one, other) for at, one in enumerate(spots) for other in spots[:at]]
    for one, other in sorted(pairs, key=lambda pair: distance(pair[0].at, pair[1].at)):
        joined = chain_of[one] + chain_of[other]
        is_apart = chain_of[one] is not chain_of[other] and len(joined) <= longest
        if is_apart and _are_side_by_side(one, other, reach):
            chain_of |= dict.fromkeys(joined, joined)
    chains = {id(chain): chain for chain in chain_of.values()}.values()
    return sorted((c for c in chains if len(c) >= _SHORTEST_ROW), key=len, reverse=True)


def _on_top(row: list[Spot]) -> list[Spot]:
    """Of cards that lie at one place of a row, the last is the one that shows."""
    lying = [spot for spot in row if spot.is_lying]
    return [
        spot
        for spot in row
        if not any(o.track > spot.track and distance(o.at, spot.at) < _STACKED for o in lying)
    ]


class Rows(Layout):
    """A row's two ends are remembered, so that it outlasts its gaps and its last card."""

    def __init__(self, rows: int, longest: int) -> None:
        super().__init__()
        self._count, self._longest, self._numbers = rows, longest, count(1)
        self._zone_of: dict[int, str] = {}
        self._apart: set[int] = set()
        self._most: dict[str, int] = {}
        self._pile_at: np.ndarray | None = None

    def _line(self, zone: str) -> tuple[np.ndarray, np.ndarray, float]:
        """Its centre, its direction and half its length."""
        first, last = self.points[zone]
        length = max(1e-6, distance(first, last))
        return (first + last) / 2, (last - first) / length, length / 2

    def _gap(self, spot: Spot, zone: str, row: list[Spot]) -> float:
        """How far a card lies from a row, where 1 is as far as its own cards may."""
        centre, direction, half = self._line(zone)
        along, aside = _offsets(spot.at, centre, direction)
        may_grow = self._most[zone] < self._longest
        reach = (_ACROSS_A_GAP if may_grow else 1.0) + 1e-6
        gap = max(aside / _OUT_OF_LINE, (abs(along) - half) / reach)
        has_room = sum(other.is_lying for other in row) < self._longest
        if has_room and any(_are_side_by_side(other, spot, _BESIDE) for other in row):
            return min(gap, 0.9)
        return gap if abs(float(spot.across @ direction)) > 0.7 else np.inf

    def _fit(self, zone: str, row: list[Spot]) -> None:
        lying = [spot for spot in row if spot.is_lying]
        if len(lying) < _SHORTEST_ROW:
            return
        centre, direction = centre_of(lying), _direction(lying)
        is_fullest = len(lying) >= self._most.get(zone, 0)
        points = [*(spot.at for spot in lying), *(() if is_fullest else self.points[zone])]
        along = [_offsets(point, centre, direction)[0] for point in points]
        if not is_fullest and max(along) - min(along) > 2 * len(lying):
            # A few cards, a little crooked, would swing the whole line.
            return
        self.points[zone] = centre + np.outer([min(along), max(along)], direction)
        self._most[zone] = max(len(lying), self._most.get(zone, 0))

    def _break_up(self, rows: dict[str, list[Spot]], loose: list[Spot]) -> None:
        """Two neighbours' rows in one line can grow into one while they are dealt."""
        lying = [spot for group in (loose, *rows.values()) for spot in group if spot.is_lying]
        is_dealt = len(lying) >= self._count * self._longest
        chains = _chains(lying, _BESIDE, self._longest) if is_dealt else []
        whole = [set(chain) for chain in chains if len(chain) == self._longest]
        for zone, row in list(rows.items()):
            is_too_long = sum(spot.is_lying for spot in row) > self._longest + _SHORTEST_ROW - 1
            if is_too_long or sum(not chain.isdisjoint(row) for chain in whole) > 1:
                short = [other for other in rows if is_dealt and len(rows[other]) < self._longest]
                for broken in {zone, *short}:
                    loose += rows.pop(broken)
                    del self._most[broken], self.points[broken]
                return

    def _found(self, rows: dict[str, list[Spot]], loose: list[Spot], centre: np.ndarray) -> None:
        """A chain is a new row, or takes the place of a shorter one that lies nearby."""
        reach = _BESIDE if len(rows) >= self._count else _ACROSS_A_GAP
        for chain in _chains([spot for spot in loose if spot.is_lying], reach, self._longest):
            at = centre_of(chain)
            gaps = {zone: distance(at, self._line(zone)[0]) for zone in rows}
            nearest = min(gaps, key=lambda zone: gaps[zone], default="")
            is_moved = nearest and gaps[nearest] < 0.7 * distance(at, centre)
            if is_moved and len(rows) < self._count:
                is_moved = sum(s.is_lying for s in rows[nearest]) + len(chain) <= self._longest + 1
            if not is_moved and len(rows) >= self._count:
                nearest = min(rows, key=lambda zone: self._most[zone])
                if self._most[nearest] >= len(chain):
                    continue
            elif not is_moved:
                nearest = f"row {next(self._numbers)}"
            elif sum(spot.is_lying for spot in rows[nearest]) >= len(chain):
                continue
            rows[nearest], self._most[nearest] = chain, 0
            self._fit(nearest, chain)

    def zones(self, spots: list[Spot], centre: np.ndarray, time: float) -> dict[str, Zone]:
        rows: dict[str, list[Spot]] = {zone: [] for zone in self._most}
        loose: list[Spot] = []
        for spot in sorted(spots, key=lambda spot: spot.track not in self._zone_of):
            is_spare = spot.track in self._apart and time - spot.since > _SPARE_AFTER
            if not (zone := self._zone_of.get(spot.track, "")) and not is_spare:
                gaps = {zone: self._gap(spot, zone, row) for zone, row in rows.items()}
                zone = min(gaps, key=lambda zone: gaps[zone], default="")
                zone = zone if zone and gaps[zone] < 1 else ""
            (rows[zone] if zone else loose).append(spot)
        self._break_up(rows, loose)
        self._found(rows, loose, centre)
        for zone, row in rows.items():
            self._fit(zone, row)
        self._zone_of = {spot.track: zone for zone, row in rows.items() for spot in row}
        if len(rows) == self._count:
            centre = np.mean([self._line(zone)[0] for zone in rows], axis=0)
        zones = {zone: self._ordered(zone, row, centre) for zone, row in rows.items()}
        loose = [spot for spot in loose if spot.track not in self._zone_of]
        self._apart = {spot.track for spot in loose}
        return {MIDDLE: self._pile(loose, centre, list(rows))} | zones

    def _pile(self, loose: list[Spot], centre: np.ndarray, rows: list[str]) -> Zone:
        """All that lies nearer to the centre than to any row, or within a pile's reach of it."""

        def from_rows(spot: Spot) -> float:
            lines = ((_offsets(spot.at, c, d), half) for c, d, half in map(self._line, rows))
            gaps = (np.hypot(max(0, abs(along) - half), aside) for (along, aside), half in lines)
            return float(min(gaps, default=0))

        pile = [s for s in loose if distance(s.at, centre) < max(_PILE_REACH, min(5, from_rows(s)))]
        if pile:
            self._pile_at = max(pile, key=lambda spot: spot.since).at
        if (at := self._pile_at) is not None:
            # A card that is turned over comes to lie beside the pile, on any side.
            beside = (s for s in loose if s not in pile and distance(s.at, at) < _PILE_REACH)
            pile += [s for s in beside if from_rows(s) > _BESIDE]
        return Zone(sorted(pile, key=lambda spot: spot.since), centre)

    def _ordered(self, zone: str, row: list[Spot], centre: np.ndarray) -> Zone:
        at, direction, _ = self._line(zone)
        x, y = at - centre
        rightwards = direction if direction @ (y, -x) > 0 else -direction
        return Zone(sorted(_on_top(row), key=lambda spot: float(spot.at @ rightwards)), at)
