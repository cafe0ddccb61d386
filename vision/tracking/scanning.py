"""Keep up with all that is not a track: hands, outlines that have not come to rest, and clutter."""

from dataclasses import dataclass

import numpy as np

from vision import geometry
from vision.tracking import patches
from vision.tracking.hands import Hand
from vision.tracking.looking import Looker
from vision.tracking.steadying import LONG_REST, LONGEST_REST, REST, Steadier
from vision.tracking.tracks import Held, Track

# In seconds, between scans of the whole table, and of the places where something always moves.
SWEEP, _RESTLESS_PACE = 3.0, 0.7
_PLACE_KEPT = 6.0


@dataclass(frozen=True)
class _Clutter:
    """A reading found no card here, so it is left alone for a while, or until it changes."""

    corners: np.ndarray
    patch: np.ndarray
    until: float


class Scanner:
    def __init__(self, looker: Looker, steadier: Steadier) -> None:
        self._looker, self._steadier = looker, steadier
        self.held: list[Held] = []
        self.hands: list[Hand] = []
        self._clutter: list[_Clutter] = []
        self._unrested: list[tuple[Held, float]] = []
        # Where each card has lain of late, and until when.
        self._places: dict[int, tuple[np.ndarray, float]] = {}
        self._scanned_all = self._swept = -np.inf

    def _regions(self) -> list[np.ndarray | None]:
        """Motion only says where to look again. None is the whole picture."""
        now, backdrop = self._steadier.shot.time, self._steadier.backdrop
        if now - self._swept > SWEEP:
            self._swept = self._scanned_all = now
            return [None]
        if now - self._scanned_all > _RESTLESS_PACE:
            self._scanned_all = now
            return [*backdrop.changes(even_restless=True)]
        return [*backdrop.changes(even_restless=False)]

    def scan(self, lying: list[np.ndarray]) -> None:
        shot, earlier = self._steadier.shot, self.held
        for changes in self._regions():
            outlines, hands, box = self._looker.scan(shot, changes)
            self._steadier.backdrop.note_scan(changes)
            self.hands = hands + [h for h in self.hands if not geometry.holds(box, h.corners)]
            self.held = [old for old in self.held if not geometry.holds(box, old.corners)]
            for corners, score in outlines:
                if all(geometry.overlap(corners, other) < 0.7 for other in lying):
                    same = (o.since for o in earlier if geometry.overlap(corners, o.corners) > 0.4)
                    self.held.append(Held(corners, score, min(same, default=shot.time)))

    def note_places(self, tracks: list[Track]) -> None:
        now = self._steadier.shot.time
        self._places = {n: at for n, at in self._places.items() if now - at[1] < _PLACE_KEPT}
        # A face that never showed whole may be in a fan that is held very still.
        lain = (t for t in tracks if now - t.since > LONG_REST and (t.portrait or not t.is_face_up))
        self._places |= {track.serial: (track.corners, now) for track in lain}

    def has_lain_at(self, corners: np.ndarray) -> bool:
        return any(geometry.overlap(corners, at) > 0.3 for at, _ in self._places.values())

    def rest_needed(self, corners: np.ndarray) -> float:
        now = self._steadier.shot.time
        near = (held for held in self.held if geometry.overlap(corners, held.corners) > 0.25)
        was_swaying = any(now - held.since > LONG_REST - REST for held in near)
        # Where a card has just lain, what moved was that card on its way out.
        was_swaying = was_swaying and not self.has_lain_at(corners)
        is_touched = any(hand.touches(corners) for hand in self.hands)
        return (REST, LONG_REST, LONGEST_REST)[was_swaying + is_touched]

    def read_again(self, corners: np.ndarray, rest: float) -> None:
        """A card was read before it had rested this long. A scan may not find a covered one."""
        if all(geometry.overlap(corners, held.corners) < 0.7 for held, _ in self._unrested):
            self._unrested.append((Held(corners, 1, self._steadier.shot.time), rest))

    def _rested(self) -> list[Held]:
        now, waiting = self._steadier.shot.time, self._unrested
        rested = [held for held, rest in waiting if self._steadier.is_at_rest(held.corners, rest)]
        self._unrested = [
            (h, rest) for h, rest in waiting if h not in rested and now < h.since + rest
        ]
        return rested

    def at_rest(self) -> list[Held]:
        """The outlines that are worth reading now."""
        shot = self._steadier.shot
        self._clutter = [
            one
            for one in self._clutter
            if shot.time < one.until
            and patches.find(one.patch, shot, one.corners).likeness > patches.SAME
        ]
        return self._rested() + [
            held
            for held in self.held
            if all(geometry.overlap(held.corners, one.corners) < 0.6 for one in self._clutter)
            and self._steadier.is_at_rest(held.corners, self.rest_needed(held.corners))
        ]

    def settle(self, read: list[Held], lying: list[np.ndarray], has_found_any: bool) -> None:
        """Each outline that was read is now a lying card, or else clutter."""
        shot = self._steadier.shot
        self.held = [
            h for h in self.held if all(geometry.overlap(h.corners, c) < 0.7 for c in lying)
        ]
        for held in read:
            if held in self.held:
                wait = REST if has_found_any and held.score > 0.5 else SWEEP
                is_stubborn = shot.time - held.since > SWEEP
                until = shot.time + wait * (1 + 3 * is_stubborn)
                self._clutter.append(_Clutter(held.corners, shot.patch(held.corners), until))
