"""Where the picture moves, how long each part has been still, and where arms reach or rest."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.sources.frames import CELLS_ACROSS, Frame

_LEAST_CHANGE = 15
_ABSORBED_AFTER = 0.8
_LONGEST_REST = 45.0
# Anything shorter, in cells from the picture's edge, may be a card that lies there.
_RESTING_REACH = 22
# When this share of the picture changes at once, it is the lamp or the camera.
_EVERYTHING = 0.25
_SMALL, _LARGE = np.ones((3, 3), np.uint8), np.ones((5, 5), np.uint8)
Point = tuple[float, float]


@dataclass(frozen=True)
class Arm:
    """Something that reaches in from the edge of the picture at `root`."""

    root: Point
    cells: np.ndarray
    reach: float


def _differs(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    # A camera's exposure drifts; that is no motion.
    green, other_green = one[2::6, 2::6, 1].ravel(), other[2::6, 2::6, 1].ravel()
    gain = float(np.sort((other_green + 4.0) / (green + 4.0))[len(green) // 2])
    if abs(gain - 1) > 0.01:
        one = cv2.convertScaleAbs(one, alpha=gain)
    blue, green, red = cv2.split(cv2.absdiff(one, other))
    least = _LEAST_CHANGE * min(1.0, max(0.35, float(other_green.max()) / 180))
    return cv2.threshold(cv2.max(cv2.max(blue, green), red), least, 1, cv2.THRESH_BINARY)[1]


def _edge_strength(picture: np.ndarray, rim: np.ndarray) -> float:
    return sum(cv2.mean(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _SMALL), rim))


class Motion:
    def __init__(self, frame: Frame) -> None:
        self.size, self.time = frame.size, frame.time
        self.cell = max(self.size) / CELLS_ACROSS
        self._last: np.ndarray = frame.thumbnail
        # Each cell as it was when it last moved, so that slow change adds up and counts too.
        self._rested, self._background = self._last.copy(), self._last.copy()
        self.moved_at: np.ndarray = np.full(self._last.shape[:2], self.time, np.float64)
        self.last_motion = self._upheaval = self._absorbed = self.time
        self.arms: list[Arm] = []
        self._covered = np.zeros(self.moved_at.shape, bool)
        self.is_any_covered = False
        height, width = frame.thumbnail.shape[:2]
        y, x = np.mgrid[:height, :width]
        self._from_edge = np.minimum(np.minimum(x, width - 1 - x), np.minimum(y, height - 1 - y))
        self._rim = np.nonzero(self._from_edge < 2)

    def see(self, frame: Frame) -> None:
        self._last, self.time = frame.thumbnail, frame.time
        changed = _differs(self._last, self._rested)
        self.arms = []
        if cv2.countNonZero(changed) >= 3:
            # A lone cell is noise, or a card's edge on a table that trembles.
            crowded = cv2.boxFilter(changed, -1, (3, 3), normalize=False) >= 3
            self._note(cv2.dilate(changed & crowded, _SMALL))
        if self.time - self._absorbed > _ABSORBED_AFTER / 3:
            self._absorb()
        self.is_any_covered = bool(self._covered.any())

    def _note(self, moving: np.ndarray) -> None:
        if not (count := cv2.countNonZero(moving)):
            return
        self.moved_at[moving.view(bool)] = self.last_motion = self.time
        cv2.copyTo(self._last, moving, self._rested)
        if count > _EVERYTHING * moving.size:
            self._upheaval = self.time
        if self.time - self._upheaval < _ABSORBED_AFTER / 2:
            self._background = self._last.copy()
        self.arms = self._find_arms()
        self._covered[:] = False
        for arm in self.arms:
            if arm.reach >= _RESTING_REACH:
                self._covered |= arm.cells

    def _absorb(self) -> None:
        """What lies still becomes background, unless it is an arm."""
        self._absorbed, still_for = self.time, self.time - self.moved_at
        if self._covered.any() and self.time - self.last_motion > 0.3:
            # An arm has an outline in the picture; a shadow or what was taken away has not.
            rim = cv2.morphologyEx(self._covered.view(np.uint8), cv2.MORPH_GRADIENT, _SMALL)
            is_trace = _edge_strength(self._last, rim) < 1.25 * _edge_strength(
                self._background, rim
            )
            self._covered &= (still_for < _LONGEST_REST) & (not is_trace)
        free = (still_for > _ABSORBED_AFTER) & (~self._covered | (still_for > _LONGEST_REST))
        cv2.copyTo(self._last, free.view(np.uint8), self._background)

    def _find_arms(self) -> list[Arm]:
        foreground = _differs(self._last, self._background)
        parts = cv2.connectedComponents(cv2.morphologyEx(foreground, cv2.MORPH_CLOSE, _LARGE))[1]
        at_rim, arms = parts[self._rim], []
        for number in np.flatnonzero(np.bincount(at_rim)[1:] >= 4) + 1:
            cells = parts == number
            if 60 < np.count_nonzero(cells) < cells.size / 3:
                y, x = (float(side[at_rim == number].mean()) * self.cell for side in self._rim)
                arms.append(Arm((x, y), cells, float(self._from_edge[cells].max())))
        return arms

    def cells_of(self, corners: np.ndarray) -> tuple[slice, slice]:
        xs, ys = zip(*corners.tolist(), strict=True)
        spans = []
        for values, limit in zip((ys, xs), self.moved_at.shape, strict=True):
            low = min(max(int(min(values) / self.cell + 1), 0), limit - 1)
            spans.append(slice(low, max(int(max(values) / self.cell), low + 1)))
        return spans[0], spans[1]

    def last_moved(self, corners: np.ndarray) -> float:
        return float(self.moved_at[self.cells_of(corners)].max())

    def still_for(self, corners: np.ndarray) -> float:
        return self.time - self.last_moved(corners)

    def covered_share(self, corners: np.ndarray) -> float:
        return float(self._covered[self.cells_of(corners)].mean()) if self.is_any_covered else 0
