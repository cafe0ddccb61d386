"""Where the picture moves, how long each part has been still, and where arms come from."""

from dataclasses import dataclass

import cv2
import numpy as np

_CELLS_ACROSS = 160
_LEAST_CHANGE = 16
_ABSORBED_AFTER = 0.8
Point = tuple[float, float]


@dataclass(frozen=True)
class Arm:
    """Something that reaches in from the edge of the picture at `root`."""

    root: Point
    cells: np.ndarray


def _differs(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    # A camera's exposure drifts; that is no motion.
    gain = float(np.median((other[::4, ::4, 1] + 4.0) / (one[::4, ::4, 1] + 4.0)))
    blue, green, red = cv2.split(cv2.absdiff(cv2.convertScaleAbs(one, alpha=gain), other))
    brightest = float(np.percentile(other[::4, ::4], 99))
    least = _LEAST_CHANGE * min(1.0, max(0.5, brightest / 170))
    return np.asarray(cv2.max(cv2.max(blue, green), red) > least).astype(np.uint8)


class Motion:
    def __init__(self, picture: np.ndarray, time: float) -> None:
        self.size = picture.shape[1], picture.shape[0]
        self._cell = max(self.size) / _CELLS_ACROSS
        self._last = self._reduced(picture)
        # Each cell as it was when it last moved, so that slow change adds up and counts too.
        self._rested, self._background = self._last.copy(), self._last.copy()
        self.time = time
        self.moved_at = np.full(self._last.shape[:2], time)
        self.arms: list[Arm] = []

    def _reduced(self, picture: np.ndarray) -> np.ndarray:
        width, height = (max(1, round(side / self._cell)) for side in self.size)
        fine = cv2.resize(picture, (width * 4, height * 4), interpolation=cv2.INTER_LINEAR)
        return cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA)

    def see(self, picture: np.ndarray, time: float) -> None:
        self._last, self.time = self._reduced(picture), time
        changed = _differs(self._last, self._rested)
        # A lone cell is noise, or a card's edge on a table that trembles.
        crowded = cv2.boxFilter(changed, -1, (3, 3), normalize=False) >= 3
        moving = cv2.dilate(changed & crowded, np.ones((3, 3), np.uint8)) > 0
        self.moved_at[moving] = time
        self._rested[moving] = self._last[moving]
        self.arms = self._find_arms() if moving.any() else []
        still = time - self.moved_at > _ABSORBED_AFTER
        np.copyto(self._background, self._last, where=still[..., None])

    def _find_arms(self) -> list[Arm]:
        foreground = _differs(self._last, self._background)
        foreground = cv2.morphologyEx(foreground, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
        count, parts, stats, _ = cv2.connectedComponentsWithStats(foreground)
        arms = []
        for number in range(1, count):
            if not 60 < stats[number, cv2.CC_STAT_AREA] < foreground.size / 3:
                continue
            cells = parts == number
            rim = cells.copy()
            rim[2:-2, 2:-2] = False
            if len(touching := np.argwhere(rim)):
                y, x = touching.mean(axis=0) * self._cell
                arms.append(Arm((float(x), float(y)), cells))
        return arms

    def cells_of(self, corners: np.ndarray) -> tuple[slice, slice]:
        limits = np.array(self.moved_at.shape[::-1])
        low = np.clip(corners.min(axis=0) / self._cell + 1, 0, limits - 1).astype(int)
        high = np.maximum(corners.max(axis=0) / self._cell, low + 1).astype(int)
        return slice(low[1], high[1]), slice(low[0], high[0])

    def last_moved(self, corners: np.ndarray) -> float:
        return float(self.moved_at[self.cells_of(corners)].max())

    def still_for(self, corners: np.ndarray) -> float:
        return self.time - self.last_moved(corners)
