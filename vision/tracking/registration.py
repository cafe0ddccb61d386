"""Register each frame to the table, so that a knocked or hand-held camera moves no card."""

from collections.abc import Callable

import cv2
import numpy as np

_FEATURES = 60
_FEWEST_INLIERS = 8
# In pixels of the reduced picture.
_TOLERANCE, _NOISE = 0.5, 0.3
# An arm's features lie close together; the table's are spread over this share of the picture.
_LEAST_SPREAD = 0.1
_KEYFRAME_SECONDS = 2.0


def _without_light(grey: np.ndarray) -> np.ndarray:
    return cv2.divide(grey, cv2.add(cv2.blur(grey, (15, 15)), np.array([4.0])), scale=128)


def _is_spread(points: np.ndarray, width: int) -> bool:
    return len(points) >= _FEWEST_INLIERS and points.std(axis=0).max() > _LEAST_SPREAD * width


def _camera_motion(before: np.ndarray, after: np.ndarray, width: int) -> np.ndarray | None:
    """The motion that the table's features share, or None where they share none."""
    if len(before) < _FEWEST_INLIERS:
        return None
    stayed = np.count_nonzero(np.linalg.norm(after - before, axis=1) < _NOISE)
    if stayed > 0.5 * len(before) and stayed >= _FEWEST_INLIERS:
        return np.eye(3)
    motion, inliers = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=_TOLERANCE)
    if motion is None:
        return None
    table = before[inliers.ravel() > 0]
    if stayed > 0.5 * len(table) >= _FEWEST_INLIERS / 2:
        return np.eye(3)
    # An arm that moves leaves something else where it was.
    is_everything = len(table) >= _FEATURES / 3 and stayed <= 1
    return np.vstack([motion, [0, 0, 1]]) if is_everything or _is_spread(table, width) else None


class Registration:
    """Follows features from a keyframe. The table's pixels are those of the first frame."""

    def __init__(self) -> None:
        self._keyframe: np.ndarray | None = None
        self._features = np.empty((0, 2), np.float32)
        self._keyed_at = 0.0
        self._to_keyframe, self._to_frame = np.eye(3), np.eye(3)

    def _follow(self, picture: np.ndarray) -> np.ndarray | None:
        if self._keyframe is None or not len(self._features):
            return None
        found, status, _ = cv2.calcOpticalFlowPyrLK(
            self._keyframe, picture, self._features, self._features.copy(), winSize=(15, 15)
        )
        kept = status.ravel() > 0
        return _camera_motion(self._features[kept], found[kept], picture.shape[1])

    def _calm_features(self, picture: np.ndarray, calm: np.ndarray) -> np.ndarray:
        """The calm ones among the strongest: once the table is lost, only bare cloth is calm."""
        size = picture.shape[1::-1]
        found = cv2.goodFeaturesToTrack(picture, 3 * _FEATURES, 0.03, size[0] / 40)
        features = np.asarray([] if found is None else found, np.float32).reshape(-1, 2)
        calm = cv2.warpAffine(cv2.resize(calm, size), self._to_frame[:2], size)
        columns, rows = features.astype(int).T
        is_calm = calm[rows, columns] > 0
        is_enough = np.count_nonzero(is_calm[:_FEATURES]) >= 2 * _FEWEST_INLIERS
        return np.asarray(features[is_calm] if is_enough else features)[:_FEATURES]

    def see(self, grey: np.ndarray, time: float, calm: Callable[[], np.ndarray]) -> np.ndarray:
        """The map from the table to this reduced frame. `calm` masks where nothing has moved."""
        picture = _without_light(grey)
        if (motion := self._follow(picture)) is not None:
            self._to_frame = motion @ self._to_keyframe
        has_moved_far = motion is not None and np.abs(motion[:2, 2]).max() > 4
        patience = _KEYFRAME_SECONDS / (4 if motion is None else 1)
        if self._keyframe is None or has_moved_far or time - self._keyed_at > patience:
            self._features = self._calm_features(picture, calm())
            self._keyframe, self._keyed_at, self._to_keyframe = picture, time, self._to_frame
        return self._to_frame
