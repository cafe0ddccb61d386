"""Measures of card outlines: four corners, clockwise from the top left."""

import math

import cv2
import numpy as np

# The overlap from which two outlines are of one place.
SAME_PLACE = 0.7
_MANY = 6
_FINE, _ASIDE = 64, np.array([0.031, 0.019])


def length(vector: np.ndarray) -> float:
    return math.hypot(vector[0], vector[1])


def area(corners: np.ndarray) -> float:
    return float(cv2.contourArea(corners.astype(np.float32)))


def shared_area(one: np.ndarray, other: np.ndarray) -> float:
    # OpenCV fails on edges that coincide, or nearly do at the scale of card widths.
    these, those = (_FINE * one).astype(np.float32), (_FINE * other + _ASIDE).astype(np.float32)
    return float(cv2.intersectConvexConvex(these, those)[0]) / _FINE**2


def overlap(one: np.ndarray, other: np.ndarray) -> float:
    if not (shared := shared_area(one, other)):
        return 0
    return shared / max(shared, area(one) + area(other) - shared)


def depth_inside(corners: np.ndarray, point: np.ndarray | tuple[float, float]) -> float:
    """The distance to the nearest edge, negative outside."""
    spot = float(point[0]), float(point[1])
    return float(cv2.pointPolygonTest(corners.astype(np.float32), spot, True))


def outline(centre: np.ndarray, up: np.ndarray, right: np.ndarray) -> np.ndarray:
    if up[0] * right[1] - up[1] * right[0] < 0:
        right = -right
    return np.asarray(centre + np.array([up - right, up + right, right - up, -up - right]))


def is_plausible(corners: np.ndarray) -> bool:
    return area(corners) > 150 and bool(cv2.isContourConvex(corners.astype(np.float32)))


def mirrored(corners: np.ndarray, width: int) -> np.ndarray:
    """The outline in the flipped picture of this width, still clockwise."""
    return np.asarray(corners[[1, 0, 3, 2]] * (-1, 1) + (width, 0))


def holds(region: np.ndarray, corners: np.ndarray) -> bool:
    """Whether an outline's centre lies in the region."""
    return depth_inside(region, corners.mean(axis=0)) >= 0


def _within_reach(corners: np.ndarray, others: list[np.ndarray]) -> list[np.ndarray]:
    """Those of the others that may meet this outline. Among many, most are far away."""
    if len(others) < _MANY:
        return others
    stacked = np.array(others)
    are_near = (stacked.min(axis=1) <= corners.max(axis=0)) & (
        stacked.max(axis=1) >= corners.min(axis=0)
    )
    return [others[at] for at in np.flatnonzero(are_near.all(axis=1))]


def covered_share(corners: np.ndarray, others: list[np.ndarray]) -> float:
    near = _within_reach(corners, others)
    return sum(shared_area(corners, other) for other in near) / area(corners)


def overlaps_any(corners: np.ndarray, others: list[np.ndarray], least: float) -> bool:
    return any(overlap(corners, other) > least for other in _within_reach(corners, others))


def project(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Points of any shape, through a homography."""
    mapped = np.asarray(points) @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def box(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The upright outline with this top left and bottom right."""
    return np.array([low, (high[0], low[1]), high, (low[0], high[1])], float)


def grown(corners: np.ndarray, margin: float) -> np.ndarray:
    """A near rectangle with each side moved outwards by this much."""
    sides = corners - corners[[3, 0, 1, 2]]
    sides = sides / np.maximum(np.hypot(*sides.T), 1e-9)[:, None]
    return np.asarray(corners + margin * (sides - sides[[1, 2, 3, 0]]))


def displacement(one: np.ndarray, other: np.ndarray) -> float:
    """The mean distance between the corners of two outlines, whichever way up they are."""
    turns = other[(np.arange(4) + np.arange(4)[:, None]) % 4]
    return float(np.linalg.norm(turns - one, axis=-1).mean(axis=1).min())


def clockwise(corners: np.ndarray) -> np.ndarray:
    """A mirror turns an outline's order round."""
    is_clockwise = cv2.contourArea(corners.astype(np.float32), oriented=True) >= 0
    return corners if is_clockwise else corners[[1, 0, 3, 2]]
