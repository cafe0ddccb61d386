"""Turn the tracker's view of the table into changes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kiebitz.decoding.observations import (
    Came,
    Centred,
    Covered,
    Left,
    Moved,
    Observation,
    Odds,
    Reach,
    Read,
)
from vision.sighting import BACK
from vision.tracking.arms import Arm
from vision.tracking.tracker import TableView
from vision.tracking.tracks import State, Track

# In card widths: a place that shifts by less is the same, and a hand that moves by less rests.
_SHIFT, _GESTURE = 0.3, 0.6
# In seconds: a hand works at one place for so long. One that rests is found only now and then, so
# its place is kept this long.
_AT_WORK, _RESTING = 1.0, 3.0
_LEAST_ODDS, _NEW_ODDS = 0.002, 0.02


class _Reported(NamedTuple):
    at: complex
    odds: Odds
    is_hidden: bool


@dataclass
class _Stay:
    """An arm at one place, and when it was first and last seen there."""

    arm: Arm
    first: float
    last: float

    def holds(self, arm: Arm) -> bool:
        return max(abs(arm.tip - self.arm.tip), abs(arm.back - self.arm.back)) < _GESTURE


def _rounded(point: complex) -> complex:
    return complex(round(point.real, 2), round(point.imag, 2))


def _point(point: np.ndarray) -> complex:
    return _rounded(complex(*point))


def _odds(track: Track) -> Odds:
    likely = sorted(track.odds.items(), key=lambda pair: -pair[1])[:4]
    return {name: round(float(p), 3) for name, p in likely if p > _LEAST_ODDS and name != BACK}


def _differ(one: Odds, other: Odds) -> bool:
    return any(abs(one.get(name, 0) - other.get(name, 0)) > _NEW_ODDS for name in {*one, *other})


class Observer:
    def __init__(self) -> None:
        self._cards: dict[int, _Reported] = {}
        self._stays: list[_Stay] = []
        self._centre: complex | None = None

    def _of_card(self, view: TableView, track: Track, time: float) -> Iterator[Observation]:
        corners, odds = view.outline(track), _odds(track)
        side = corners[1] + corners[2] - corners[0] - corners[3]
        at, across = _point(corners.mean(axis=0)), _point(side / np.hypot(*side))
        if not (old := self._cards.get(track.serial)):
            since = round(track.since + time - view.frame.time, 2)
            yield Came(time, track.serial, since, at, across, odds, track.is_face_up)
            old = _Reported(at, odds, False)
        if abs(at - old.at) > _SHIFT:
            yield Moved(time, track.serial, at, across)
            old = old._replace(at=at)
        if _differ(odds, old.odds):
            yield Read(time, track.serial, odds)
            old = old._replace(odds=odds)
        if (is_hidden := track.state is State.HIDDEN) != old.is_hidden:
            yield Covered(time, track.serial, is_hidden)
        self._cards[track.serial] = old._replace(is_hidden=is_hidden)

    def _reaches(self, view: TableView, time: float) -> list[Observation]:
        self._stays = [stay for stay in self._stays if stay.last > time - _RESTING]
        reaches: list[Observation] = []
        for arm in view.arms:
            if not (stay := next((stay for stay in self._stays if stay.holds(arm)), None)):
                self._stays.append(stay := _Stay(arm, time, time))
            stay.last = time
            if time < stay.first + _AT_WORK:
                reaches.append(Reach(time, _rounded(arm.tip), _rounded(arm.tip + 2 * arm.back)))
        return reaches

    def observe(self, view: TableView, time: float) -> list[Observation]:
        """What is new in this view. `time` is the game's."""
        changes, centre = self._reaches(view, time), _point(view.centre)
        if self._centre is None or abs(centre - self._centre) > _SHIFT:
            self._centre = centre
            changes.append(Centred(time, centre))
        for serial in sorted(self._cards.keys() - {track.serial for track in view.tracks}):
            del self._cards[serial]
            changes.append(Left(time, serial))
        return changes + [
            seen for track in view.tracks for seen in self._of_card(view, track, time)
        ]
