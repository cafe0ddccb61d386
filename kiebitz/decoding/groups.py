"""Open cards in small groups: one in the middle, and those that players lay before them."""

from itertools import combinations, count

import numpy as np

from kiebitz.decoding.layouts import Layout, Spot, Zone, centre_of, distance
from kiebitz.decoding.observations import MIDDLE

# In card widths, between centres: of neighbours, of cards that overlap, and of a new middle.
_BESIDE, _OVERLAPPING, _NEW_MIDDLE = 1.9, 1.0, 2.6
# The middle's cards lie no farther apart than this.
_SPREAD = 3.2
# Two groups of cards are at least this far apart.
_APART = 1.5
# Cards that keep this close to their centre are a fan, which may be in a hand.
_FANNED = 0.6
# In seconds: how long a group lies before it counts as one, and how long a swap may take.
_SETTLED, _SWAP = 2.0, 5.0


class Groups(Layout):
    def __init__(self, size: int) -> None:
        super().__init__()
        self._size, self._numbers = size, count(1)
        self._zone_of: dict[int, str] = {}
        self._middle_filled_at = -np.inf

    def _zone_for(self, spot: Spot, groups: dict[str, list[Spot]]) -> str:
        gaps = {}
        for zone, group in groups.items():
            gap = min((distance(spot.at, other.at) for other in group), default=np.inf)
            is_full = sum(other.is_lying for other in group) >= self._size
            if zone == MIDDLE and MIDDLE in self.points:
                off_centre = distance(spot.at, self.points[MIDDLE])
                gap = min(gap, off_centre * _BESIDE / _NEW_MIDDLE)
                gaps[zone] = gap + 0.1 * is_full if off_centre < _NEW_MIDDLE + 0.7 else np.inf
            else:
                gaps[zone] = np.inf if is_full and gap > _OVERLAPPING else gap
        nearest = min(gaps, key=lambda zone: gaps[zone])
        return nearest if gaps[nearest] < _BESIDE else f"place {next(self._numbers)}"

    def _join_parts(self, groups: dict[str, list[Spot]]) -> None:
        """A card laid between two others makes one group of them."""
        for one, other in combinations([zone for zone in groups if zone != MIDDLE], 2):
            first, second = groups.get(one, []), groups.get(other, [])
            gaps = (distance(a.at, b.at) for a in first for b in second)
            is_together = first and second and abs(first[-1].since - second[-1].since) < _SWAP
            if is_together and len(first) + len(second) <= self._size and min(gaps) < _NEW_MIDDLE:
                first += groups.pop(other)

    def _return_strays(self, groups: dict[str, list[Spot]], time: float) -> None:
        """A hand that is shown close to the middle is no part of it."""
        lying = sorted((s for s in groups[MIDDLE] if s.is_lying), key=lambda spot: spot.since)
        for spot in lying[self._size :]:
            for zone, group in groups.items():
                is_short = zone != MIDDLE and 0 < len(group) < self._size
                if is_short and any(distance(spot.at, other.at) < _BESIDE for other in group):
                    groups[MIDDLE].remove(spot)
                    group.append(spot)
                    break
        extra = [spot for spot in lying[self._size :] if spot in groups[MIDDLE]]
        is_whole = len(extra) >= self._size or (
            len(extra) > 1 and time - extra[-1].since > _SETTLED
        )
        if is_whole and distance(centre_of(extra), centre_of(lying[: self._size])) > _APART:
            groups[MIDDLE] = [spot for spot in groups[MIDDLE] if spot not in extra]
            groups[f"place {next(self._numbers)}"] = extra

    def _fill_middle(self, groups: dict[str, list[Spot]], time: float) -> None:
        """Cards just laid a little way off belong to a middle that lacks that many."""
        for zone, group in list(groups.items()):
            lying = [spot for spot in groups[MIDDLE] if spot.is_lying]
            is_room = zone != MIDDLE and lying and len(groups[MIDDLE]) + len(group) <= self._size
            if is_room and all(
                spot.is_lying
                and time - spot.since < 2 * _SWAP
                and min(distance(spot.at, other.at) for other in lying) < _SPREAD
                for spot in group
            ):
                groups[MIDDLE] += groups.pop(zone)

    def _find_middle(self, groups: dict[str, list[Spot]], centre: np.ndarray, time: float) -> None:
        """With none there, it is the whole group that lies nearest to the picture's centre."""
        earliest = self._middle_filled_at - _SWAP
        whole = [
            zone
            for zone, group in groups.items()
            if sum(s.is_lying and s.since > earliest for s in group) == self._size
            and max(distance(spot.at, centre_of(group)) for spot in group) > _FANNED
        ]
        if not whole or (MIDDLE in self.points and len(whole) > 1):
            return
        centre = self.points.get(MIDDLE, centre)
        zone = min(whole, key=lambda zone: distance(centre_of(groups[zone]), centre))
        is_near = distance(centre_of(groups[zone]), centre) < _NEW_MIDDLE
        laid = [spot.since for spot in groups[zone]]
        if is_near or (min(laid) > self._middle_filled_at and time - max(laid) > _SETTLED):
            groups[MIDDLE] = groups.pop(zone)

    def zones(self, spots: list[Spot], centre: np.ndarray, time: float) -> dict[str, Zone]:
        faces = sorted((s for s in spots if s.is_face_up), key=lambda spot: spot.since)
        groups: dict[str, list[Spot]] = {MIDDLE: []}
        for spot in sorted(faces, key=lambda spot: spot.track not in self._zone_of):
            zone = self._zone_of.get(spot.track) or self._zone_for(spot, groups)
            groups.setdefault(zone, []).append(spot)
        self._join_parts(groups)
        self._return_strays(groups, time)
        self._fill_middle(groups, time)
        # A spare card may lie about, so one card does not make a middle.
        if sum(spot.is_lying for spot in groups[MIDDLE]) < 2:
            self._find_middle(groups, centre, time)
        if len(lying := [spot for spot in groups[MIDDLE] if spot.is_lying]) >= 2:
            self._middle_filled_at = time
            if len(lying) == self._size:
                self.points[MIDDLE] = centre_of(lying)
        self._zone_of = {spot.track: zone for zone, group in groups.items() for spot in group}
        middle = Zone(groups.pop(MIDDLE), self.points.get(MIDDLE, centre))
        return {MIDDLE: middle} | {zone: Zone(g, centre_of(g)) for zone, g in groups.items()}
