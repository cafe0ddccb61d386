"""Spare the processor while nothing on the table moves."""

from math import inf

import cv2
import numpy as np

from vision.sources.frames import Frame
from vision.tracking.history import LONGEST_REST

# In seconds: by then every card has come to rest and been read, and a look is due all the same.
_STILL_FOR, _LONGEST_NAP = LONGEST_REST + 0.6, 1.5
# Grey levels of the thumbnail, in which a camera's noise has averaged out.
_STIRRING = 8


class Doze:
    def __init__(self) -> None:
        self._last: np.ndarray = np.empty((0, 0), np.uint8)
        self._stirred = self._looked = -inf
        # Whether the last frame differed from the one that was looked at before it.
        self.is_stirred = False

    @property
    def is_still(self) -> bool:
        return self._looked > self._stirred + _STILL_FOR

    def skips(self, frame: Frame, may_doze: bool) -> bool:
        """Whether this frame shows what the last one that was looked at did, on a still table."""
        grey = cv2.blur(cv2.cvtColor(frame.thumbnail, cv2.COLOR_BGR2GRAY), (2, 2))
        is_alike = self._last.shape == grey.shape
        self.is_stirred = not is_alike or bool(cv2.absdiff(grey, self._last).max() > _STIRRING)
        if self.is_stirred or not may_doze:
            self._stirred = frame.time
        elif self.is_still and frame.time < self._looked + _LONGEST_NAP:
            return True
        self._last, self._looked = grey, frame.time
        return False
