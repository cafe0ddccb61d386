"""Frames from a camera that may open slowly, or be unplugged and come back."""

import importlib
import sys
import time
from collections.abc import Iterator
from functools import partial

import cv2

from referee.errors import InputError
from vision.sources.errors import refusal
from vision.sources.feed import Feed
from vision.sources.frames import Frame, Timed

_FIRST_FRAME_SECONDS = 10.0
_REOPEN_AFTER = 2.0
_PERMISSION_SECONDS = 30.0
_INDICES_TRIED = 6
# DirectShow's grab() returns at once, frame or none. No camera that we ask for is this fast.
_SHORTEST_GRAB = 0.015
# AVAuthorizationStatus on macOS.
_UNDECIDED, _ALLOWED = 0, 3


class _Camera:
    """One opening of a device."""

    def __init__(self, index: int) -> None:
        # Silent. Older versions have the switch at the top of the package.
        getattr(cv2.utils, "logging", cv2).setLogLevel(0)
        self.index, self._capture = index, cv2.VideoCapture(index)
        self.is_open = self._capture.isOpened()
        if self.is_open:
            # Most webcams reach 1080p only when they compress. V4L2 needs to know that before
            # the size, and DirectShow forgets it with each change of size.
            compressed = cv2.VideoWriter.fourcc(*"MJPG")
            self._capture.set(cv2.CAP_PROP_FOURCC, compressed)
            self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
            self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
            self._capture.set(cv2.CAP_PROP_FOURCC, compressed)
        self.last_picture_at = time.monotonic()

    def grab(self) -> bool:
        due = time.monotonic() + _SHORTEST_GRAB
        has_grabbed = self._capture.grab()
        time.sleep(max(0, due - time.monotonic()))
        return has_grabbed

    def retrieve(self, moment: float) -> Frame | None:
        """Only this proves a picture: DirectShow grabs with success while it is plugged in."""
        has_frame, picture = self._capture.retrieve()
        if not has_frame:
            return None
        self.last_picture_at = time.monotonic()
        return Frame.of_picture(moment, picture)

    def gives_picture(self) -> bool:
        deadline = time.monotonic() + _FIRST_FRAME_SECONDS
        while not (self.grab() and self.retrieve(0)):
            if time.monotonic() > deadline:
                return False
        return True

    def release(self) -> None:
        self._capture.release()


def working_cameras() -> Iterator[int]:
    for index in range(_INDICES_TRIED):
        camera = _Camera(index)
        camera.release()
        if camera.is_open:
            yield index


def _first_open(index: int | None) -> _Camera | None:
    for tried in range(_INDICES_TRIED) if index is None else [index]:
        if (camera := _Camera(tried)).is_open:
            return camera
        camera.release()
    return None


def _permission() -> int:
    """What the user has answered to macOS. pyttsx3 brings the bridge to AVFoundation along."""
    if sys.platform != "darwin":
        return _ALLOWED
    try:
        system = importlib.import_module("AVFoundation")
    except ImportError:
        return _UNDECIDED
    return int(system.AVCaptureDevice.authorizationStatusForMediaType_(system.AVMediaTypeVideo))


def _once_allowed(index: int | None) -> _Camera | None:
    """On macOS OpenCV brings the permission prompt up, and fails without waiting for the answer."""
    deadline = time.monotonic() + _PERMISSION_SECONDS
    while True:
        is_undecided = _permission() == _UNDECIDED
        if (camera := _first_open(index)) or not is_undecided or time.monotonic() > deadline:
            return camera
        time.sleep(0.5)


def _captured(camera: _Camera, feed: Feed) -> Timed:
    """Every frame is grabbed, so that none goes stale; only those wanted are decoded."""
    try:
        while True:
            has_grabbed, moment = camera.grab(), feed.clock.now()
            yield moment, partial(camera.retrieve, moment) if has_grabbed else lambda: None
            is_silent = time.monotonic() - camera.last_picture_at > _REOPEN_AFTER
            if is_silent or feed.reconnecting.is_set():
                feed.reconnecting.clear()
                camera.release()
                camera = _Camera(camera.index)
    finally:
        camera.release()


def _cannot_open(index: int) -> InputError:
    if _permission() != _ALLOWED:
        return refusal("forbidden-camera")
    if (other := next(working_cameras(), None)) is not None:
        return refusal("other-camera", index=index, other=other)
    return refusal("no-camera", index=index)


def open_camera(index: int | None, feed: Feed) -> tuple[int, Timed]:
    """The camera's index and its frames. None takes the first camera that opens."""
    if not (camera := _once_allowed(index)):
        raise _cannot_open(index or 0)
    if not camera.gives_picture():
        camera.release()
        raise refusal("blind-camera", index=camera.index)
    return camera.index, _captured(camera, feed)
