"""Follow the camera's motion, so that a knock, a shaking hand or a turned picture moves no card."""

from collections.abc import Callable, Iterator
from itertools import chain

import cv2
import numpy as np

from vision.geometry import project

# Of the pictures that are registered.
LONG_SIDE = 480
_FEATURES, _TRIES = 60, 150
_FEWEST_INLIERS, _AMPLE = 8, 16
# In pixels of those pictures.
_NOISE, _TOLERANCE, _FAR = 0.3, 0.5, 3.0
# An arm's features lie close together; the table's are spread over this share of the picture.
_LEAST_SPREAD = 0.1
_KEYFRAME_SECONDS, _SHAKY_FOR, _LOOKS_SOUGHT = 2.0, 4.0, 4
# A block of so many pixels across votes for a motion that it fits this much better than another.
_BLOCK, _BETTER, _MAJORITY, _FEW_VOTES = 24, 0.8, 2.5, 4
# For each of some pixels, whether nothing has moved there of late.
Calm = Callable[[np.ndarray], np.ndarray]


def _without_light(grey: np.ndarray) -> np.ndarray:
    return cv2.divide(grey, cv2.add(cv2.blur(grey, (15, 15)), np.array([4.0])), scale=128)


def _is_spread(points: np.ndarray) -> bool:
    return len(points) >= _FEWEST_INLIERS and points.std(axis=0).max() > _LEAST_SPREAD * LONG_SIDE


def _extent(points: np.ndarray) -> float:
    """The area that they spread over, whatever a few strays do."""
    if len(points) < _FEWEST_INLIERS / 2:
        return 0
    low, high = np.percentile(points, (15, 85), axis=0)
    return float((high - low).prod())


def _shared_motion(before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The motion that most features share, and those features. A far one has perspective."""
    if len(before) < _FEWEST_INLIERS:
        return np.eye(3), before[:0]
    distance = float(np.median(np.linalg.norm(after - before, axis=1)))
    tolerance = _TOLERANCE * min(2, 1 + distance / 10)
    affine, inliers = cv2.estimateAffinePartial2D(
        before, after, None, cv2.RANSAC, tolerance, _TRIES
    )
    if affine is None:
        return np.eye(3), before[:0]
    motion, table = np.vstack([affine, [0, 0, 1]]), before[inliers.ravel() > 0]
    if distance > _FAR and _is_spread(table):
        homography, more = cv2.findHomography(before, after, cv2.RANSAC, tolerance, maxIters=_TRIES)
        if homography is not None and more.sum() > max(_AMPLE, 1.1 * len(table)):
            return homography, before[more.ravel() > 0]
    return motion, table


def _camera_motion(before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, int] | None:
    """The motion of the table's features and their number, or None where they share none."""
    distances = np.linalg.norm(after - before, axis=1)
    has_stayed, is_far = distances < _NOISE, distances > _FAR
    stayed = int(np.count_nonzero(has_stayed))
    is_far &= np.count_nonzero(is_far) > stayed / 2
    # A knock leaves a clock in the picture where it was, but moves more of it than an arm does.
    motion, table = _shared_motion(before[is_far], after[is_far])
    is_rival = len(table) > stayed / 2 and _is_spread(table)
    if is_rival and _extent(table) > 1.5 * _extent(before[has_stayed]):
        return motion, len(table)
    if stayed <= max(len(before) / 2, _FEWEST_INLIERS - 1):
        motion, table = _shared_motion(before, after)
        if not stayed > len(table) / 2 >= _FEWEST_INLIERS / 2:
            is_everything = len(table) >= _FEATURES / 3 and stayed <= 1
            return (motion, len(table)) if is_everything or _is_spread(table) else None
    x, y = shift = np.median((after - before)[has_stayed], axis=0)
    is_shaken = np.hypot(*shift) > _NOISE / 3
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]]) if is_shaken else np.eye(3), stayed


def _turned(one: np.ndarray, other: np.ndarray, quarters: int) -> np.ndarray:
    """The map from one picture to another that is turned about its centre."""
    start, end = ((np.array(picture.shape[::-1]) - 1) / 2 for picture in (one, other))
    turn = cv2.getRotationMatrix2D(start.tolist(), 90 * quarters, 1)
    turn[:, 2] += end - start
    return np.vstack([turn, [0, 0, 1]])


def _is_turned_over(one: np.ndarray, other: np.ndarray) -> bool:
    """A table and its cards look much the same upside down, so some features seem to stay."""
    if one.shape != other.shape:
        return False
    return cv2.norm(cv2.flip(one, -1), other) < cv2.norm(one, other)


def _misfits(before: np.ndarray, after: np.ndarray, motion: np.ndarray) -> np.ndarray:
    """For each block of the later picture, how it differs from the earlier one so moved."""
    height, width = after.shape
    moved = cv2.warpPerspective(before, motion, (width, height), borderMode=cv2.BORDER_REPLICATE)
    relit = moved.astype(np.float32)
    # A lamp's bands run along rows or columns, and their drift would pass for the camera's.
    for axis in (1, 0):
        relit *= after.mean(axis, np.float32, keepdims=True) / (
            relit.mean(axis, keepdims=True) + 0.1
        )
    difference = abs(cv2.blur(after - relit, (5, 5)))
    blocks = max(1, width // _BLOCK), max(1, height // _BLOCK)
    return np.asarray(cv2.resize(difference, blocks, interpolation=cv2.INTER_AREA) + 0.2)


def _votes(
    before: np.ndarray, after: np.ndarray, motion: np.ndarray, rival: np.ndarray
) -> tuple[int, int]:
    """How many blocks each of two motions fits better."""
    ours, theirs = (_misfits(before, after, each) for each in (motion, rival))
    return int((ours < _BETTER * theirs).sum()), int((theirs < _BETTER * ours).sum())


def _matched(one: np.ndarray, other: np.ndarray) -> Iterator[np.ndarray]:
    """The rough map between two pictures, if their keypoints give one."""
    orb = cv2.ORB.create(400, nlevels=4, edgeThreshold=16, fastThreshold=12)
    (these, ours), (those, theirs) = (orb.detectAndCompute(each, None) for each in (one, other))
    if min(len(these), len(those)) < _FEWEST_INLIERS:
        return
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(ours, theirs)
    pairs = np.array([(these[m.queryIdx].pt, those[m.trainIdx].pt) for m in matches], np.float32)
    if len(pairs) >= _FEWEST_INLIERS:
        affine, _ = cv2.estimateAffinePartial2D(pairs[:, 0].copy(), pairs[:, 1].copy())
        if affine is not None and 0.2 < np.linalg.det(affine[:, :2]) < 5:
            yield np.vstack([affine, [0, 0, 1]])


class _Keyframe:
    """An earlier picture with its features, and the map from it to the last picture."""

    def __init__(self, picture: np.ndarray, time: float, calm: Calm | None = None) -> None:
        self.picture, self.time, self.to_last = picture, time, np.eye(3)
        found = cv2.goodFeaturesToTrack(picture, 3 * _FEATURES, 0.03, LONG_SIDE / 40)
        features = np.asarray([] if found is None else found, np.float32).reshape(-1, 2)
        # The calm ones among the strongest: once the table is lost, only bare cloth is calm.
        if calm and np.count_nonzero((is_calm := calm(features))[:_FEATURES]) >= _AMPLE:
            features = features[is_calm]
        self.features = features[:_FEATURES]

    def follow(self, picture: np.ndarray) -> tuple[np.ndarray, int] | None:
        if len(self.features) < _FEWEST_INLIERS or picture.shape != self.picture.shape:
            return None
        found, status, _ = cv2.calcOpticalFlowPyrLK(
            self.picture, picture, self.features, self.features.copy(), winSize=(15, 15)
        )
        kept = status.ravel() > 0
        return _camera_motion(self.features[kept], found[kept])

    def seek(self, picture: np.ndarray) -> np.ndarray | None:
        """The picture may have turned, or the camera been swung too far to follow."""
        if len(self.features) < _AMPLE:
            return None
        quarters = [2] if picture.shape == self.picture.shape else range(4)
        turns = [_turned(self.picture, picture, each) for each in quarters]
        flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, self.picture.shape[::-1]
        for guess in chain(turns, _matched(self.picture, picture)):
            back = cv2.warpPerspective(picture, guess, size, None, flags, cv2.BORDER_REPLICATE)
            motion, inliers = self.follow(back) or (guess, 0)
            if inliers >= max(1.5 * _FEWEST_INLIERS, len(self.features) / 4):
                return np.asarray(guess @ motion)
        return None


def reach(motion: np.ndarray, picture: np.ndarray) -> float:
    """How many pixels it moves the picture's corners by."""
    corners = np.array([(0, 0), picture.shape[::-1]])
    return float(np.abs(project(motion, corners) - corners).max())


class Registration:
    """Follows features from a keyframe, and seeks the table anew when they are lost."""

    def __init__(self) -> None:
        self._keyframe: _Keyframe | None = None
        self._last: np.ndarray = np.empty((0, 0), np.uint8)
        # The keyframe's picture, with its light.
        self._grey = self._last
        self._lost_for, self._moved = 0, -np.inf

    def _step(self, keyframe: _Keyframe, picture: np.ndarray) -> np.ndarray | None:
        back = np.linalg.inv(keyframe.to_last)
        followed = None if _is_turned_over(self._last, picture) else keyframe.follow(picture)
        if followed and (followed[1] >= _AMPLE or reach(followed[0] @ back, picture) < _FAR):
            return np.asarray(followed[0] @ back)
        # Since the last picture hardly anything but the camera has moved, so hands count too.
        last = _Keyframe(self._last, 0)
        is_near = not (self._lost_for or _is_turned_over(self._last, picture))
        if is_near and (since_last := last.follow(picture)):
            return since_last[0]
        if not self._lost_for and (step := last.seek(picture)) is not None:
            return step
        motion = followed[0] if followed else keyframe.seek(picture)
        return None if motion is None else np.asarray(motion @ back)

    def _has_moved(self, won: int, lost: int, time: float) -> bool:
        """On a plain cloth most features are on the players, but most of the picture is not.

        A camera that stands needs a clear majority, and one that has just moved hardly any.
        """
        is_shaky = time < self._moved + _SHAKY_FOR
        if won > _MAJORITY * (lost + (1 if is_shaky else _FEW_VOTES)):
            self._moved = time
        return self._moved == time or (is_shaky and lost < _MAJORITY * won + _FEW_VOTES)

    def see(self, grey: np.ndarray, time: float, calm: Calm, is_sharp: bool) -> np.ndarray:
        """The map from the last picture to this one. `calm` takes the last one's pixels."""
        picture = _without_light(grey)
        if not (keyframe := self._keyframe):
            self._keyframe, self._last, self._grey = _Keyframe(picture, time), picture, grey
            return np.eye(3)
        found = self._step(keyframe, picture)
        step, so_far = _turned(self._last, picture, 0), keyframe.to_last
        if found is not None and reach(found, picture) > _NOISE / 3:
            votes = _votes(self._grey, grey, found @ so_far, step @ so_far)
            # No arm turns about the picture's centre.
            step = found if self._has_moved(*votes, time) or found[0, 0] < 0.5 else step
        keyframe.to_last, self._last = step @ keyframe.to_last, picture
        self._lost_for = self._lost_for + 1 if found is None else 0
        is_old = time - keyframe.time > _KEYFRAME_SECONDS and is_sharp and not self._lost_for
        if is_old or self._lost_for > _LOOKS_SOUGHT or reach(keyframe.to_last, picture) > _FAR:
            back = np.linalg.inv(step)
            self._keyframe = _Keyframe(picture, time, lambda pixels: calm(project(back, pixels)))
            self._grey, self._lost_for = grey, 0
        return step
