"""Keep the plane on the table while the camera moves, and hold the pictures of the last frame."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from vision.geometry import project
from vision.plane.plane import Plane
from vision.plane.rectifying import Rectified, rectify
from vision.sources.frames import Frame, resized
from vision.tracking.patches import Shot
from vision.tracking.registration import LONG_SIDE, Registration, reach

# Frames are halved for as long as a card's width keeps this many pixels, far from the camera.
_LEAST_DETAIL = 21
_FAR, _AVERAGED = 7, 5
# The long side that frames need while the cards' size is unknown.
_SEARCHED = 800.0


def _from_small(small: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """The map from OpenCV's pixels of a reduced picture to the frame's."""
    x, y = np.array(size) / small.shape[::-1]
    return np.array([[x, 0, x / 2], [0, y, y / 2], [0, 0, 1]])


def _reduced(frame: Frame, long_side: float) -> np.ndarray:
    return frame.reduced(0.5 ** max(0, int(np.log2(max(frame.size) / long_side))))


class Camera:
    """`plane` is that of the last frame."""

    def __init__(self) -> None:
        self.frame = Frame.of_picture(0, np.zeros((9, 16, 3), np.uint8))
        self.plane = Plane.tilted(self.frame.size, np.zeros(2))
        self._registration, self._from_small = Registration(), np.eye(3)
        # The long side that reduced frames need.
        self._detail = _SEARCHED
        self._halvings: list[np.ndarray] = []
        self.has_moved = self._has_changed = False
        self._earlier: deque[tuple[Frame, Plane]] = deque(maxlen=_AVERAGED - 1)

    def calibrate(self, plane: Plane, centre: np.ndarray) -> None:
        self.plane = plane
        self._earlier.clear()
        around = centre + _FAR * np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])
        if len(shown := around[plane.shows(around)]):
            detail = np.sqrt(plane.resolution(shown).prod(axis=-1).min())
            self._detail = max(LONG_SIDE, max(plane.size) * _LEAST_DETAIL / detail)

    def reduced(self, frame: Frame) -> np.ndarray:
        return _reduced(frame, self._detail)

    def to_search(self) -> np.ndarray:
        """A plane that large held cards have given must not hide the small ones that lie."""
        return self.picture if self._detail >= _SEARCHED else _reduced(self.frame, _SEARCHED)

    def is_frozen(self, picture: np.ndarray) -> bool:
        """Whether a reduced picture that had been changing repeats itself exactly."""
        if not self._halvings:
            return False
        # A few rows mostly tell.
        is_repeated = all(np.array_equal(picture[::by], self.picture[::by]) for by in (32, 1))
        self._has_changed |= not is_repeated
        return is_repeated and self._has_changed

    def remember(self, is_grainy: bool) -> None:
        """Keep the last frame for close-ups, if they need more than one."""
        if is_grainy:
            self._earlier.append((self.frame, self.plane))
        else:
            self._earlier.clear()

    def see(self, frame: Frame, calm: Callable[[np.ndarray], np.ndarray], is_sharp: bool) -> Shot:
        """`calm` says for points of the plane whether nothing has moved there of late."""
        picture, is_first = self.reduced(frame), not self._halvings
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        width, height = (max(16, round(side * LONG_SIDE / max(frame.size))) for side in frame.size)
        small = resized(grey, (width, height))
        after = _from_small(small, frame.size)
        if is_first:
            self.plane, self._from_small = Plane.tilted(frame.size, np.zeros(2)), after
        before = self._from_small
        step = self._registration.see(
            small,
            frame.time,
            lambda at: calm(project(self.plane.matrix @ before, at)),
            is_sharp,
        )
        self.has_moved = (pixels := reach(step, small)) > 0.4
        if pixels > 1e-6 or frame.size != self.plane.size:
            self.plane = self.plane.moved(after @ step @ np.linalg.inv(before), frame.size)
        self.frame, self._halvings, self._from_small = frame, [picture], after
        zoom = np.diag([*(np.array(grey.shape[::-1]) / frame.size), 1])
        return Shot(frame.time, [grey], zoom @ self.plane.inverse)

    @property
    def picture(self) -> np.ndarray:
        return self._halvings[0]

    def above(self, region: np.ndarray, card_width: float) -> Rectified:
        """From the reduced frame."""
        return rectify(self._halvings, self.plane, region, card_width)

    def close_up(self, region: np.ndarray, card_width: float, seconds: float = 0) -> Rectified:
        """From the frames' own pixels. Grain averages out over those of the last `seconds`."""
        is_whole = self.picture.shape[1::-1] == self.frame.size
        last = rectify(
            self._halvings if is_whole else self.frame.picture, self.plane, region, card_width
        )
        recent = (one for one in self._earlier if one[0].time > self.frame.time - seconds - 0.01)
        if not (earlier := [rectify(f.picture, plane, region, card_width) for f, plane in recent]):
            return last
        mean = np.mean([one.picture for one in (last, *earlier)], axis=0, dtype=np.float32)
        return replace(last, picture=cv2.convertScaleAbs(np.asarray(mean)))
