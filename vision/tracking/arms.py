"""Arms that reach over the table. They say whose move it was.

The locator misses some hands, and a sleeve can have the table's colour, so both give arms.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vision import geometry
from vision.plane.plane import Plane
from vision.tracking.area import Area
from vision.tracking.grid import CELLS, Grid
from vision.tracking.hands import Hand
from vision.tracking.scene import Scene

# In card widths: the shortest and the longest stretch of an arm that counts, and a hand's length.
_SHORTEST, _LONGEST, _HAND = 4.0, 6.0, 2.0
_WRIST = np.ones((5, 5), np.uint8)
_RAYS = np.exp(2j * np.pi * np.arange(40) / 40)
_STEPS = np.arange(0.4, _LONGEST + 0.1, 0.4)
# The share of a ray that an arm must fill, and how nearly such rays must agree.
_FILLED, _STRAIGHT = 0.85, 0.87
# In seconds: what has covered the table for longer, and has been still for so long, rests there.
_FRESH, _STILL = 4.0, 1.0
# How steeply a forearm rises from its hand.
_RISE = 0.4


class Arm(NamedTuple):
    """Its hand's place on the plane, and the direction from there to its elbow."""

    tip: complex
    back: complex


def _from_above(arm: Arm, plane: Plane) -> Arm:
    """What rises from the table seems to lean away from the camera."""
    foot, height = plane.viewpoint
    lean = _RISE * (arm.tip - complex(*foot)) / height
    aside = min(0.9, max(-0.9, (lean / arm.back).imag))
    return Arm(arm.tip, arm.back * complex(np.sqrt(1 - aside**2), -aside))


def _is_inside(points: np.ndarray, area: Area, cards: Sequence[np.ndarray]) -> np.ndarray:
    """Hands rest at the area's rim, but cards may lie there too."""
    is_inside = np.hypot(*(points - area.centre).T) < area.radius - 1
    offsets = points[:, None] - np.reshape(cards, (-1, 4, 2)).mean(axis=1)
    return np.asarray(is_inside | (np.linalg.norm(offsets, axis=2) < _SHORTEST).any(axis=1))


def _ends(mask: np.ndarray, grid: Grid, area: Area, cards: Sequence[np.ndarray]) -> list[complex]:
    """The corners of the large silhouettes that lie in the area, a little inside them."""
    ends, reach = [], round(_HAND * CELLS * 0.7)
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if cv2.contourArea(contour) < _HAND * CELLS**2:
            continue
        corners = cv2.approxPolyDP(contour, 0.75 * CELLS, True)[:, 0]
        for x, y in corners[_is_inside(grid.points(corners), area, cards)].tolist():
            left, top = max(0, x - reach), max(0, y - reach)
            hand = cv2.moments(mask[top : y + reach, left : x + reach], True)
            inside = np.array([left + hand["m10"] / hand["m00"], top + hand["m01"] / hand["m00"]])
            ends.append(complex(*grid.points(inside + 0.5)))
    return ends


def silhouettes(
    covered: np.ndarray, shown: np.ndarray, grid: Grid, area: Area, cards: Sequence[np.ndarray] = ()
) -> list[Arm]:
    """The long, straight parts of a mask that end in the area or at its cards, and lead out."""
    # Fingers are thinner than a wrist, but lie close together.
    mask = cv2.morphologyEx(covered.view(np.uint8), cv2.MORPH_CLOSE, _WRIST)
    mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, _WRIST)
    centre, tips = complex(*area.centre), np.array(_ends(mask, grid, area, cards), complex)
    points = tips[:, None, None] + _RAYS[:, None] * _STEPS
    cells = grid.cells(points.view(float).reshape(-1, 2))
    is_arm = ((mask > 0) | ~shown)[cells].reshape(points.shape)
    is_arm &= np.cumsum(is_arm, axis=2, dtype=np.int8) > _FILLED * np.arange(len(_STEPS))
    lengths = (is_arm * _STEPS).max(axis=2)
    weights = (lengths >= _SHORTEST) * lengths**2
    is_straight = abs(backs := weights @ _RAYS) > _STRAIGHT * weights.sum(axis=1)
    found = map(Arm, tips[is_straight].tolist(), np.exp(1j * np.angle(backs[is_straight])).tolist())
    arms: list[Arm] = []
    for arm in sorted(found, key=lambda one: abs(one.tip + _LONGEST * one.back - centre)):
        is_outward = abs(arm.tip + _SHORTEST * arm.back - centre) > abs(arm.tip - centre) + 1
        if is_outward and all(abs(arm.tip - one.tip) > _HAND for one in arms):
            arms.append(arm)
    return arms


class ArmFinder:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._grid = scene, scene.grid
        # When each cell last showed the table.
        self._bare = np.full(scene.grid.shape, -np.inf, np.float32)
        self._hands: list[Hand] = []

    def _reaching(self, area: Area, cards: list[np.ndarray]) -> list[Arm]:
        scene, seen = self._scene, self._scene.foreground
        if scene.grid is not self._grid:
            self._grid, self._bare = scene.grid, np.full(scene.grid.shape, -np.inf, np.float32)
        if not scene.motion.changed_since(area.outline(), scene.time - _STILL):
            return []
        self._bare[seen.is_table] = scene.time
        is_fresh = (self._bare > scene.time - _FRESH) | ~scene.motion.still_for(_STILL)
        is_card = scene.grid.mask(geometry.grown(card, 0.15) for card in cards)
        covered = seen.shown & is_fresh & ~(seen.is_table | is_card)
        return silhouettes(covered, seen.shown, scene.grid, area, cards)

    def find(self, area: Area, cards: list[np.ndarray], hands: list[Hand]) -> tuple[Arm, ...]:
        """In this frame, beside these lying cards. Hands that an earlier scan found are old."""
        new, self._hands = [hand for hand in hands if hand not in self._hands], hands
        ways = ((complex(*hand.tip), complex(*(hand.wrist - hand.tip))) for hand in new)
        arms = [Arm(tip, back / abs(back)) for tip, back in ways if back]
        return tuple(
            _from_above(arm, self._scene.plane) for arm in arms + self._reaching(area, cards)
        )
