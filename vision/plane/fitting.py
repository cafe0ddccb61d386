"""Fit the plane and the deck's proportions to the outlines of cards, which are equal rectangles."""

from collections.abc import Sequence

import numpy as np

from vision import geometry
from vision.plane.plane import (
    USUAL_ASPECT,
    USUAL_FOCAL_LENGTH,
    Plane,
    Size,
    nearest_cards,
    pinhole,
)

# The parameters: the lean across and down; the logarithms of the focal length, of the card's
# width and of its aspect; and two of a stretch that no pinhole has, as in a cropped photo.
# Their priors let a single card give the tilt. Cameras seldom lean sideways.
_USUAL = np.array([0, 0.3, np.log(USUAL_FOCAL_LENGTH), -2.8, np.log(USUAL_ASPECT), 0, 0])
_SPREAD = np.array([0.5, 0.8, 0.3, 5, 0.07, 0.02, 0.02])
_WIDTH = 3
# A few cards look much the same from the opposite side, where a camera would stand on its head.
_UPSIDE_DOWN = 10.0
_FIRST_LEANS = (0, 0.1), (0, 0.75), (0, 1.1), (0.9, 0), (-0.9, 0), (0, -0.9)
_STEEPEST = np.radians(80)
# The error of a corner: this share of the card's size, and this many pixels.
_ERROR, _PIXEL_ERROR = 0.015, 0.5
# An outline whose eight squared errors add up to this counts half.
_OUTLIER = 12.0
# The outlines of one deck share their errors, so many count for no more than this many.
_MOST_WEIGHT = 12
# Each first lean gets a few steps, and the best ones all that they need.
_FIRST_STEPS, _STEPS, _FINALISTS, _NUDGE = 3, 20, 2, 1e-4


def _matrix(size: Size, values: np.ndarray) -> np.ndarray:
    stretch, shear = values[5:]
    flat = np.array([[1 + stretch, shear, 0], [shear, 1 - stretch, 0], [0, 0, 1]])
    return np.asarray(flat @ pinhole(size, values[:2], *np.exp(values[2:4])))


class _Problem:
    """Robust least squares, by Levenberg and Marquardt with Cauchy weights."""

    def __init__(self, outlines: np.ndarray, size: Size, weights: np.ndarray) -> None:
        self._outlines, self._size = outlines, size
        self._weights = weights * min(1, _MOST_WEIGHT / weights.sum())
        sizes = np.sqrt([geometry.area(outline) for outline in outlines])
        self._errors = (_ERROR * sizes + _PIXEL_ERROR)[:, None]

    def _residuals(self, values: np.ndarray) -> np.ndarray:
        matrix = _matrix(self._size, values)
        cards = nearest_cards(geometry.project(matrix, self._outlines), np.exp(values[4]))
        off = geometry.project(np.linalg.inv(matrix), cards) - self._outlines
        return np.asarray(off.reshape(-1, 8) / self._errors)

    def cost(self, values: np.ndarray) -> float:
        if np.hypot(*values[:2]) > _STEEPEST:
            return np.inf
        squares = np.square(self._residuals(values)).sum(axis=1)
        prior = np.square((values - _USUAL) / _SPREAD).sum()
        prior += _UPSIDE_DOWN * np.clip(-values[1] / _SPREAD[0], 0, 1)
        return float(_OUTLIER * self._weights @ np.log1p(squares / _OUTLIER) + prior)

    def start(self, lean: tuple[float, float]) -> np.ndarray:
        values = np.array([*lean, *_USUAL[2:]])
        flat = geometry.project(_matrix(self._size, values), self._outlines)
        area = np.median([geometry.area(outline) for outline in flat])
        values[_WIDTH] += np.log(max(area, 1e-6) / USUAL_ASPECT) / 2
        return values

    def solve(self, values: np.ndarray, steps: int) -> np.ndarray:
        cost, damping = self.cost(values), 1e-3
        for _ in range(steps):
            residuals = self._residuals(values)
            nudged = [self._residuals(values + nudge) for nudge in _NUDGE * np.eye(len(values))]
            slopes = (np.array(nudged) - residuals).reshape(len(values), -1) / _NUDGE
            weights = self._weights / (1 + np.square(residuals).sum(axis=1) / _OUTLIER)
            weighted = slopes * np.repeat(weights, 8)
            normal = weighted @ slopes.T + np.diag(_SPREAD**-2)
            gradient = weighted @ residuals.ravel() + (values - _USUAL) / _SPREAD**2
            tried = values - np.linalg.solve(
                normal + damping * np.diag(normal.diagonal()), gradient
            )
            if not (gain := cost - self.cost(tried)) > 0:
                damping *= 10
                if damping > 10:
                    break
                continue
            values, cost, damping = tried, cost - gain, damping / 5
            if gain < 0.02:
                break
        return values


def fit_plane(
    outlines: Sequence[np.ndarray], size: Size, weights: Sequence[float] | None = None
) -> Plane:
    """The plane on which most of these outlines, in pixels and clockwise, are equal cards.

    Its origin is the picture's centre, and its axes run as the picture's do there.
    """
    problem = _Problem(np.array(outlines, float), size, np.array(weights or [1] * len(outlines)))
    tried = (problem.solve(problem.start(lean), _FIRST_STEPS) for lean in _FIRST_LEANS)
    best = sorted(tried, key=problem.cost)[:_FINALISTS]
    values = min((problem.solve(values, _STEPS) for values in best), key=problem.cost)
    return Plane(_matrix(size, values), size, float(np.exp(values[4])))
