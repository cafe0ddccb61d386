"""The last seconds of reduced frames, fixed to the table."""

from collections import deque

import cv2
import numpy as np

from vision.sources.frames import Frame, resized
from vision.tracking import patches
from vision.tracking.backdrop import Backdrop
from vision.tracking.patches import SAME, SLIP, Shot
from vision.tracking.registration import Registration

SECONDS_BETWEEN_LOOKS = 0.15
# How long a card must be still: one that was just laid, one that may be in a hand, and one that is.
REST, LONG_REST, LONGEST_REST = 0.3, 1.1, 2.4
_REGISTERED_WIDTH = 480
_DARKNESS = 28


def _zoom(picture: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    return np.diag([picture.shape[1] / size[0], picture.shape[0] / size[1], 1])


def _is_same(one: np.ndarray, other: np.ndarray) -> bool:
    """A few rows mostly tell."""
    return np.array_equal(one[::32], other[::32]) and np.array_equal(one, other)


class Steadier:
    def __init__(self, size: tuple[int, int]) -> None:
        self._size, self._registration = size, Registration()
        width, height = (max(8, round(side * _REGISTERED_WIDTH / max(size) / 2)) for side in size)
        self._cells = width, height
        self.backdrop = Backdrop(self._cells, max(size) / max(self._cells))
        self._shots: deque[Shot] = deque(maxlen=round(LONGEST_REST / SECONDS_BETWEEN_LOOKS) + 2)
        self._has_changed = False
        # From the table's pixels to those of the last frame.
        self.to_frame, self._camera_moved = np.eye(3), -np.inf

    @property
    def shot(self) -> Shot:
        return self._shots[-1]

    @property
    def is_dark(self) -> bool:
        return int(self.shot.grey[::8, ::8].max()) < _DARKNESS

    def is_frozen(self, picture: np.ndarray) -> bool:
        """Whether a picture that had been changing repeats itself exactly."""
        is_repeated = bool(self._shots) and _is_same(picture, self.shot.picture)
        self._has_changed |= bool(self._shots) and not is_repeated
        return is_repeated and self._has_changed

    def see(self, frame: Frame, picture: np.ndarray) -> None:
        """`picture` is the frame, reduced."""
        small = resized(picture, (2 * self._cells[0], 2 * self._cells[1]))
        grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        motion = self._registration.see(grey, frame.time, self.backdrop.calm)
        to_small = _zoom(small, self._size)
        before, self.to_frame = self.to_frame, np.linalg.inv(to_small) @ motion @ to_small
        if not np.allclose(before, self.to_frame):
            self._camera_moved = frame.time
        cells, halved = resized(small, self._cells), motion[:2] * (1, 1, 0.5)
        flags, border = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
        self.backdrop.see(
            cv2.warpAffine(cells, halved, self._cells, None, flags, border), frame.time
        )
        self._shots.append(Shot(frame.time, picture, _zoom(picture, self._size) @ self.to_frame))

    def is_at_rest(self, corners: np.ndarray, seconds: float = REST) -> bool:
        shot = self.shot
        if shot.time - self._shots[0].time < seconds:
            return False
        # A hand sways slowly, so a long rest is also a stricter one, while the camera is still.
        is_strict = seconds >= LONG_REST and shot.time - self._camera_moved > seconds + 1
        return self.rested(corners, seconds, SLIP / 2 if is_strict else SLIP) >= seconds

    def rested(self, corners: np.ndarray, enough: float, slip: float = SLIP) -> float:
        """For how many seconds this place has looked as it does, counting no further than that."""
        shot, seconds = self.shot, 0.0
        patch = shot.patch(corners)
        for earlier in list(self._shots)[-2::-1]:
            match = patches.find(patch, earlier, corners)
            if match.likeness < SAME or match.distance > slip:
                break
            if (seconds := shot.time - earlier.time) >= enough:
                break
        return seconds
