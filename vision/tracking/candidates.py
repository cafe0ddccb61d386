"""The outlines that are no tracks, and whether each is in a hand or has come to lie."""

from dataclasses import dataclass, replace
from math import inf

import cv2
import numpy as np

from vision import geometry
from vision.geometry import SAME_PLACE, project
from vision.plane.search import Found
from vision.tracking import patches
from vision.tracking.detector import may_be_a_card
from vision.tracking.grid import CELLS
from vision.tracking.hands import Hand
from vision.tracking.history import LONG_REST, LONGEST_REST, RECHECK, REST, SLOW_SWAY
from vision.tracking.scene import Scene

# A card that has swayed for this many seconds is in a hand.
_HELD_AFTER = 1.0
# The share of the ring around a card that fingers fill, and that shows that it is not alone.
_TOUCHED, _ALONE = 0.12, 0.02
# In square card widths: so much changes around a card when a hand lets go of it.
_LET_GO = 0.1
# The overlap from which two outlines may be of one fan.
_ONE_FAN = 0.25


class _Grip:
    """What was around a card when it last moved."""

    def __init__(self, scene: Scene, corners: np.ndarray) -> None:
        self.grid, self._window = scene.grid, scene.grid.window(corners, 1.2)
        self._cells = scene.foreground.now[self._window].copy()

    def has_let_go(self, scene: Scene) -> bool:
        if scene.grid is not self.grid or not self._cells.size:
            return False
        change = scene.foreground.now[self._window] - self._cells
        is_changed = abs(change - np.median(change[::3, ::3], axis=(0, 1))).max(axis=2) > 0.2
        # A hand that only drifts changes thin lines.
        thick = cv2.erode(is_changed.view(np.uint8), np.ones((3, 3), np.uint8))
        return bool(np.count_nonzero(thick) > _LET_GO * CELLS**2)


@dataclass(eq=False)
class Candidate:
    corners: np.ndarray
    score: float
    grip: _Grip
    # When it was last found. A later scan that misses it loses it, unless it is to be kept.
    seen: float
    kept_until: float = -inf
    is_lost: bool = False
    # For how many seconds it has swayed, when it last did, and when it last did quickly.
    sway: float = 0
    swayed: float = -inf
    moved: float = -inf
    # The seconds of rest that a reading of it has asked for.
    rest: float = REST
    # It was read in vain, so it is left alone until then, or until it looks unlike this patch.
    ignored: tuple[float, np.ndarray] | None = None
    tries: int = 0

    @property
    def is_held(self) -> bool:
        return self.sway > _HELD_AFTER


class Candidates:
    """`tracked` are the outlines of the tracks, which are no reason to think a neighbour held."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._all: list[Candidate] = []
        self.hands: list[Hand] = []
        self.tracked: list[np.ndarray] = []

    @property
    def outlines(self) -> list[np.ndarray]:
        return [one.corners for one in self._all if not one.is_lost]

    @property
    def held(self) -> list[np.ndarray]:
        return [one.corners for one in self._all if one.is_held]

    def _near(self, corners: np.ndarray, overlap: float) -> list[Candidate]:
        return [one for one in self._all if geometry.overlap(corners, one.corners) > overlap]

    def _note(self, corners: np.ndarray, score: float) -> Candidate:
        now, near = self._scene.time, self._near(corners, _ONE_FAN)
        one = max(near, key=lambda one: geometry.overlap(corners, one.corners), default=None)
        if one is None:
            self._all.append(one := Candidate(corners, score, _Grip(self._scene, corners), now))
        elif geometry.overlap(corners, one.corners) < SAME_PLACE:
            # The cards of a fan share what is known of it.
            fan = max(near, key=lambda one: one.sway)
            one = replace(fan, corners=corners, kept_until=-inf, rest=REST, ignored=None, tries=0)
            self._all.append(one)
        # The patches that were cut at an outline serve for as long as it stays the same.
        elif geometry.displacement(corners, one.corners) > 0.12:
            one.corners = corners
        one.score, one.seen, one.is_lost = score, now, False
        return one

    def renew(self, box: np.ndarray, found: Found, hands: list[Hand]) -> None:
        """This is all that a scan has found in a box."""
        now = self._scene.time
        self.hands = hands + [hand for hand in self.hands if not geometry.holds(box, hand.corners)]
        for one in self._all:
            one.is_lost |= max(one.seen, one.kept_until) < now and geometry.holds(box, one.corners)
        for corners, score in found:
            self._note(corners, score)

    def keep(self, corners: np.ndarray, score: float = 1, rest: float = REST) -> None:
        """A closer look has found a card that a scan may miss. It is read after this much rest."""
        one = self._note(corners, score)
        one.kept_until = self._scene.time + LONGEST_REST
        # One that was only glimpsed beside another gets a reading of its own first.
        if one.tries:
            one.rest = min(rest, LONGEST_REST)

    def hold(self, corners: np.ndarray) -> None:
        """The card here is in a hand."""
        self._note(corners, 1).sway = 2 * _HELD_AFTER

    def _is_remembered(self, one: Candidate) -> bool:
        """The locator misses a fan now and then, which must not make it a card just laid."""
        is_recent = self._scene.time - one.seen < LONGEST_REST
        return one.is_held and (is_recent or not one.grip.has_let_go(self._scene))

    def _is_aloft(self, one: Candidate) -> bool:
        """Whether it cannot have come to rest yet."""
        return one.is_lost or (one.is_held and self._scene.time - one.swayed < REST)

    def follow(self) -> None:
        """Note which outlines sway, and what is around them then."""
        scene, history = self._scene, self._scene.history
        self._all = [one for one in self._all if not one.is_lost or self._is_remembered(one)]
        for one in self._all:
            if one.grip.grid is not scene.grid:
                one.grip = _Grip(scene, one.corners)
            if self._is_aloft(one) or not scene.motion.changed_since(
                one.corners, scene.time - LONG_REST
            ):
                continue
            if history.is_swaying(one.corners, slowly=False):
                one.moved = scene.time
            elif not history.is_swaying(one.corners, slowly=True):
                continue
            one.sway, one.swayed = one.sway + min(scene.seconds, REST), scene.time
            # A card that was pushed into place seems to sway on for a moment.
            if not 0 < scene.time - one.moved < 2 * SLOW_SWAY:
                one.grip = _Grip(scene, one.corners)

    def _is_in_fingers(self, corners: np.ndarray) -> bool:
        return any(hand.touches(corners) for hand in self.hands)

    def is_touched(self, corners: np.ndarray, cards: list[np.ndarray]) -> bool:
        """By a hand, or by the other cards of a fan. These `cards` beside it do not count."""
        if self._is_in_fingers(corners):
            return True
        beside = [at for at in (*cards, *self.outlines) if geometry.overlap(at, corners) < 0.2]
        return self._scene.foreground.clutter(corners, [*self.tracked, *beside]) > _TOUCHED

    def is_clear(self, corners: np.ndarray, cards: list[np.ndarray]) -> bool:
        """Whether nothing but these `cards` and the table is around it."""
        clutter = self._scene.foreground.clutter(corners, [*self.tracked, *cards])
        return clutter < _TOUCHED / 2 and not self._is_in_fingers(corners)

    def rest_needed(self, corners: np.ndarray, cards: list[np.ndarray], doubts: int = 0) -> float:
        """The seconds for which a card here must be still: longer for each reason to think it held.

        One that a hand has held ever since it appeared does not lie, however still it is.
        """
        scene, near = self._scene, self._near(corners, _ONE_FAN)
        held = [one for one in near if one.is_held]
        is_gripped = bool(held) and scene.foreground.clutter(corners, self.tracked) > _ALONE
        if is_gripped and not all(one.grip.has_let_go(scene) for one in held):
            return inf
        is_in_fingers = bool(near) and self._is_in_fingers(corners)
        if is_in_fingers and not any(one.grip.has_let_go(scene) for one in near):
            return inf
        doubts = max(doubts, bool(held) + self.is_touched(corners, cards))
        return (REST, LONG_REST, LONGEST_REST)[doubts]

    def _is_due(self, one: Candidate) -> bool:
        scene, history = self._scene, self._scene.history
        if self._is_aloft(one):
            return False
        if one.ignored and scene.time < one.ignored[0]:
            if patches.find(one.ignored[1], history.shot, one.corners).likeness > patches.SAME:
                return False
            one.ignored, one.tries, one.rest = None, 0, REST
        if not history.is_at_rest(one.corners):
            return False
        # What made a reading wait may have gone, as fingers do.
        asked = one.rest if not scene.motion.changed_since(one.corners, scene.time - REST) else REST
        return history.is_at_rest(one.corners, max(asked, self.rest_needed(one.corners, [])))

    def due(self) -> list[Candidate]:
        """Those that are worth reading now."""
        return list(filter(self._is_due, self._all))

    def ignore(self, one: Candidate) -> None:
        """It has been read. Unless it becomes a track, it is read again ever more rarely."""
        wait = min((REST if one.score > 0.5 else LONG_REST) * 2**one.tries, 4 * RECHECK)
        one.tries = min(one.tries + 1, 6)
        one.ignored = self._scene.time + wait, self._scene.history.shot.patch(one.corners)

    def drop(self, cards: list[np.ndarray]) -> None:
        """Forget those that have become these cards."""
        taken = {one for corners in cards for one in self._near(corners, SAME_PLACE)}
        self._all = [one for one in self._all if one not in taken]

    def rebase(self, change: np.ndarray) -> None:
        """A plane that was wrong may have put outlines anywhere."""
        hands = (Hand(project(change, hand.corners)) for hand in self.hands)
        self.hands = [hand for hand in hands if may_be_a_card(hand.corners)]
        self.tracked = [project(change, corners) for corners in self.tracked]
        for one in self._all:
            one.corners, one.ignored = project(change, one.corners), None
        self._all = [one for one in self._all if may_be_a_card(one.corners)]
        for one in self._all:
            one.grip = _Grip(self._scene, one.corners)
