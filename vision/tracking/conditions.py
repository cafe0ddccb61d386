"""The picture's light and sharpness. They weigh the readings, and give the advice."""

from collections import deque

import cv2
import numpy as np

from vision.plane.plane import Plane
from vision.plane.rectifying import halving
from vision.tracking.causes import Cause
from vision.tracking.patches import Shot

# Pixels to a card's width, in the worst direction: with fewer, names can be read only at times.
READABLE = 20
# From overhead, with a card's whole length to read, it needs this many.
_SMALLEST = 42
# Grey levels of the brightest things in the picture.
_BLACK, _DIM, _WHITE = 28, 95, 190
# A picture that needs more gain than this is brightened, and has grain.
_BRIGHTENED = 1.4
# The sharpest edge of a blurred picture is this many card widths wide.
_BLURRED = 0.1
# Only an edge as strong as a card's can tell, against the brightest grey.
_CONTRAST = 0.36
# In logarithms of brightness, from look to look.
_BANDS = 0.06
# A fault counts if it shows in this share of the last seconds.
_LASTING, _SECONDS = 0.25, 6.0
# The chance that a fault does not spoil a reading.
_TRUST = 0.85


def is_black(picture: np.ndarray) -> bool:
    return int(picture[::8, ::8].max()) < _BLACK


def is_readable(plane: Plane, points: np.ndarray) -> np.ndarray:
    """For each point of the plane, whether a card there is in the picture and large enough."""
    best, worst = np.moveaxis(plane.resolution(points), -1, 0)
    return np.asarray(plane.shows(points) & (worst >= READABLE) & (best >= _SMALLEST))


def _steepest(grey: np.ndarray) -> float:
    return max(cv2.norm(slopes, cv2.NORM_INF) for slopes in cv2.spatialGradient(grey))


def _is_blurred(shot: Shot, plane: Plane, centre: np.ndarray) -> bool:
    """Judged around the centre, where cards are about 32 pixels wide."""
    zoom = shot.halvings[0].shape[1] / plane.size[0]
    width = float(plane.resolution(centre)[0]) * zoom
    level = int(np.log2(np.clip(width / 26, 1, 16)))
    width, (x, y) = width / 2**level, plane.to_pixels(centre) * zoom / 2**level
    rows, columns = (slice(max(0, int(at - 6 * width)), int(at + 6 * width)) for at in (y, x))
    grey = halving(shot.halvings, level)[rows, columns]
    if not grey.size:
        return False
    span = 2 * round(width / 11) + 1
    coarse = _steepest(cv2.blur(grey, (span, span)))
    if coarse <= _CONTRAST * float(grey.max()):
        return False
    return bool(span * coarse / _steepest(grey) > _BLURRED * max(width, 26))


def _has_bands(change: np.ndarray) -> bool:
    """A lamp's bands cross the whole picture, which no arm does."""
    profiles = (np.sort(change, axis).take(change.shape[axis] // 2, axis) for axis in (0, 1))
    quartiles = (np.sort(each)[[len(each) // 4, -len(each) // 4]] for each in profiles)
    return any(high - low > _BANDS for low, high in quartiles)


class Conditions:
    def __init__(self) -> None:
        self._faults: deque[tuple[float, set[Cause]]] = deque()
        self._light: np.ndarray = np.empty(0)
        self._sharp_at = -np.inf
        # What makes a dim picture as bright as a usual one.
        self.gain = 1.0
        # The focus is hunting, and a sharp picture will come soon.
        self.is_unsettled = self.is_blurred = False

    @property
    def is_dim(self) -> bool:
        return self.gain > _BRIGHTENED

    def see(self, shot: Shot, plane: Plane, centre: np.ndarray) -> None:
        small = halving(shot.halvings, max(0, int(np.log2(max(shot.halvings[0].shape) / 160))))
        white = float(
            np.partition(small.ravel(), -(1 + small.size // 1000))[-1 - small.size // 1000]
        )
        light = np.log(small[::3, ::3] + np.float32(12))
        self.is_blurred = _is_blurred(shot, plane, centre)
        shown = {
            Cause.TOO_DARK: white < _DIM,
            Cause.FLICKER: light.shape == self._light.shape and _has_bands(light - self._light),
            Cause.OUT_OF_FOCUS: self.is_blurred,
        }
        self._faults.append((shot.time, {cause for cause, shows in shown.items() if shows}))
        while self._faults[0][0] < shot.time - _SECONDS:
            self._faults.popleft()
        self._light, self.gain = light, float(np.clip(_WHITE / max(white, 1), 1, 4))
        self._sharp_at = self._sharp_at if self.is_blurred else shot.time
        self.is_unsettled = self.is_blurred and shot.time - self._sharp_at < 2

    def trust(self, plane: Plane, point: np.ndarray) -> float:
        """The chance that this picture does not spoil a reading at this point."""
        faults = len(self._faults[-1][1]) + (not is_readable(plane, point))
        return _TRUST**faults

    def cause(self, plane: Plane | None, places: np.ndarray) -> Cause | None:
        """What most harms the reading of cards at these places."""
        for cause in (Cause.TOO_DARK, Cause.OUT_OF_FOCUS, Cause.FLICKER):
            count = sum(cause in faults for _, faults in self._faults)
            if count > max(6, _LASTING * len(self._faults)):
                return cause
        if plane is None or not len(
            poor := places[plane.shows(places) & ~is_readable(plane, places)]
        ):
            return None
        # A card that is wide enough is only foreshortened.
        is_low = np.median(plane.resolution(poor)[:, 0]) >= _SMALLEST
        return Cause.TOO_LOW if is_low else Cause.TOO_FAR
