"""Show a part of the table from above."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import cv2
import numpy as np

from vision.geometry import project
from vision.plane.plane import Plane

_BEYOND_THE_PICTURE = (110, 110, 110)
_BAND = 32
# In pixels: the least and the most that grain is blurred by.
_BLUR = 0.7, 3.0


def _shift(by: float) -> np.ndarray:
    return np.array([[1, 0, by], [0, 1, by], [0, 0, 1]])


@dataclass(frozen=True, eq=False)
class Rectified:
    """A picture from above. `matrix` maps the plane to its pixels."""

    picture: np.ndarray
    matrix: np.ndarray
    plane: Plane

    @cached_property
    def _inverse(self) -> np.ndarray:
        return np.linalg.inv(self.matrix)

    def from_plane(self, points: np.ndarray) -> np.ndarray:
        return project(self.matrix, points)

    def to_plane(self, pixels: np.ndarray) -> np.ndarray:
        return project(self._inverse, pixels)

    def to_original(self, pixels: np.ndarray) -> np.ndarray:
        """The pixels of the picture that it was made from."""
        return self.plane.to_pixels(self.to_plane(pixels))

    def with_round_grain(self) -> "Rectified":
        """A slant draws grain out into streaks, which pass for print. Blur across them."""
        centre = np.array(self.picture.shape[1::-1]) / 2
        here, *beside = self.to_original(centre + np.array([(0, 0), (1, 0), (0, 1)]))
        # The squared lengths of one original pixel here, across and down.
        squares = 1 / np.square(beside - here).sum(axis=1)
        x, y = np.sqrt(squares.max() - squares).clip(*_BLUR)
        return replace(self, picture=cv2.GaussianBlur(self.picture, (0, 0), x, sigmaY=y))


def halving(halvings: list[np.ndarray], level: int) -> np.ndarray:
    """Of the first picture in the list, which keeps those that were made."""
    while len(halvings) <= level and min(halvings[-1].shape[:2]) > 1:
        halvings.append(cv2.resize(halvings[-1], None, fx=0.5, fy=0.5))
    return halvings[min(level, len(halvings) - 1)]


def rectify(
    picture: np.ndarray | list[np.ndarray], plane: Plane, region: np.ndarray, card_width: float
) -> Rectified:
    """The box around a region's points on the plane, with cards this many pixels wide.

    The picture may be the plane's own, or a reduced one, or a list for `halving`.
    """
    halvings = picture if isinstance(picture, list) else [picture]
    picture = halvings[0]
    low = region.min(axis=0)
    width, height = np.maximum(1, np.round(np.ptp(region, axis=0) * card_width)).astype(int)
    matrix = np.array([[1, 0, -low[0]], [0, 1, -low[1]], [0, 0, 1 / card_width]]) * card_width
    zoom = np.array(picture.shape[1::-1]) / plane.size
    to_picture = np.diag([*zoom, 1]) @ plane.inverse @ np.linalg.inv(matrix)
    # Near cards would alias, so each band of rows is cut from the halving that suits it.
    tops = np.arange(0, height, _BAND)
    ends = np.stack(np.broadcast_arrays([[0], [width]], tops + _BAND / 2), axis=-1)
    finest = plane.resolution(low + ends / card_width)[..., 1].min(axis=0) * zoom[0] / card_width
    levels = np.log2(np.maximum(1, 1.2 * finest)).astype(int).clip(0, 4)
    above = np.empty((height, width, *picture.shape[2:]), np.uint8)
    for level, band in groupby(range(len(tops)), key=lambda at: int(levels[at])):
        source = halving(halvings, level)
        first, *others = band
        rows = above[tops[first] : tops[first] + _BAND * (1 + len(others))]
        # Pixel centres lie at .5 in our coordinates and at .0 in OpenCV's.
        from_band = np.array([[1, 0, 0.5], [0, 1, tops[first] + 0.5], [0, 0, 1]])
        warp = _shift(-0.5) @ np.diag([0.5**level, 0.5**level, 1]) @ to_picture @ from_band
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        size = width, len(rows)
        cv2.warpPerspective(source, warp, size, rows, flags, 0, _BEYOND_THE_PICTURE)
    return Rectified(above, matrix, plane)
