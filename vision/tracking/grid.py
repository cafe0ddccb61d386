"""Coarse cells on the plane."""

from collections.abc import Iterable

import cv2
import numpy as np

# To a card's width.
CELLS = 8
Window = tuple[slice, slice]
WHOLE: Window = slice(0, None), slice(0, None)


class Grid:
    """It covers the box from `region[0]` to `region[1]`."""

    def __init__(self, region: np.ndarray) -> None:
        self.region = np.array([np.floor(region.min(axis=0)), np.ceil(region.max(axis=0))])
        width, height = (np.ptp(self.region, axis=0) * CELLS).astype(int).tolist()
        self.shape = height, width
        x, y = self.region[0] * CELLS + 0.5
        # From the plane to OpenCV's pixels.
        self.matrix = np.array([[CELLS, 0, -x], [0, CELLS, -y], [0, 0, 1]])

    def window(self, outline: np.ndarray, margin: float = 0) -> Window:
        """The box around an outline."""
        across, down = ((outline - self.region[0]) * CELLS).T.tolist()
        reach = margin * CELLS
        rows, columns = (
            slice(max(0, int(min(side) - reach)), max(0, int(max(side) + reach + 1)))
            for side in (down, across)
        )
        return rows, columns

    def mask(self, outlines: Iterable[np.ndarray], window: Window = WHOLE) -> np.ndarray:
        """The cells of a window that lie in any of these convex outlines."""
        shape = [len(range(side)[part]) for side, part in zip(self.shape, window, strict=True)]
        mask, origin = np.zeros(shape, np.uint8), (window[1].start, window[0].start)
        for outline in outlines if mask.size else ():
            points = (outline * CELLS + self.matrix[:2, 2] - origin) * 8
            cv2.fillConvexPoly(mask, points.round().astype(np.int32), 1, shift=3)
        return mask.view(bool)

    def cells(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows and the columns of the cells nearest to these points."""
        at = np.nan_to_num((points - self.region[0]) * CELLS)
        columns, rows = at.clip(0, np.array(self.shape[::-1]) - 1).astype(int).T
        return rows, columns

    def points(self, pixels: np.ndarray) -> np.ndarray:
        return np.asarray(pixels / CELLS + self.region[0])

    def resampled(self, values: np.ndarray, old: "Grid", change: np.ndarray) -> np.ndarray:
        """Values of another grid, whose points `change` maps to those of this one."""
        matrix = self.matrix @ change @ np.linalg.inv(old.matrix)
        flags = cv2.INTER_CUBIC if values.ndim > 2 else cv2.INTER_NEAREST
        return cv2.warpPerspective(values, matrix, self.shape[::-1], flags=flags)
