"""This table's top: all that has the colours of its middle, and is joined to it."""

import cv2
import numpy as np

from vision import geometry
from vision.tracking.background import Background
from vision.tracking.grid import Grid

# The sizes of the histogram's bins, in logarithms: two of hue, and one of light.
_BINS = np.array([0.09, 0.09, 0.35], np.float32)
_TO_BINS = np.array([[1, -1, 0], [0, -1, 1], [1 / 3] * 3], np.float32).T / _BINS
_SIDE = 32
# In card widths around the centre; and the share of that region which makes a colour the table's.
_MIDDLE, _COMMON = 3.0, 0.12


def _has_common_colour(colours: np.ndarray, home: np.ndarray) -> np.ndarray:
    """A mask of the cells whose colour is common among those in the mask `home`."""
    bins = colours @ _TO_BINS
    bins = (bins - np.median(bins[home], axis=0) + (_SIDE + 1) / 2).clip(0, _SIDE - 1).astype(int)
    index = np.ravel_multi_index(tuple(np.moveaxis(bins, -1, 0)), (_SIDE,) * 3)
    counts = np.bincount(index[home], minlength=_SIDE**3).reshape((_SIDE,) * 3)
    for axis in range(3):
        counts = counts + np.roll(counts, 1, axis) + np.roll(counts, -1, axis)
    return np.asarray(counts.ravel()[index] > _COMMON * np.count_nonzero(home))


def solid_parts(grid: Grid, mask: np.ndarray, cells: int) -> list[np.ndarray]:
    """The convex outlines of a mask's parts that are at least this thick."""
    kernel = np.ones((cells, cells), np.uint8)
    solid = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, kernel)
    contours = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [grid.points(cv2.convexHull(contour)[:, 0] + 0.5) for contour in contours]


class Surface:
    """`shown` masks the cells in the picture."""

    def __init__(self, background: Background, shown: np.ndarray, centre: np.ndarray) -> None:
        self.grid = grid = background.grid
        # Cells under a card or a resting hand have never shown the table.
        self.is_known = shown & (background.support > 0)
        middle = geometry.box(centre - _MIDDLE, centre + _MIDDLE)
        home = grid.mask([middle]) & self.is_known
        self.is_alike, self.outline = np.zeros(grid.shape, bool), middle
        self.colour = background.colour
        if home.any():
            self.colour = np.median(background.table[home], axis=0)
            self.is_alike = _has_common_colour(background.table, home) & shown
            joined = cv2.morphologyEx(
                self.is_alike.view(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5))
            )
            parts = solid_parts(grid, joined, 7) or [middle]
            self.outline = max(parts, key=lambda part: geometry.shared_area(part, middle))

    def distance(self, point: np.ndarray) -> float:
        """From the table's top, and 0 or less on it."""
        return -geometry.depth_inside(self.outline, point)

    def bears(self, point: np.ndarray) -> bool:
        """Whether a card at this point lies on it, with the table's colours around it."""
        window = self.grid.window(point[None], 1.8)
        around = self.is_alike[window][self.is_known[window]]
        return self.distance(point) < 0.5 and around.size > 0 and around.mean() > 0.6
