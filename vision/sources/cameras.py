"""Frames from a camera that may open slowly, or be unplugged and come back."""

import time
from collections.abc import Iterator
from functools import partial

import cv2

from referee.errors import InputError
from vision.sources.frames import Frame, Timed

_FIRST_FRAME_SECONDS = 10.0
_REOPEN_AFTER = 2.0
_INDICES_TRIED = 6


def _capture(index: int) -> cv2.VideoCapture:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    camera = cv2.VideoCapture(index)
    if camera.isOpened():
        # Most webcams reach 1080p only when they compress.
        camera.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        camera.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
        camera.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
    return camera


def working_cameras() -> Iterator[int]:
    for index in range(_INDICES_TRIED):
        camera = _capture(index)
        is_open = camera.isOpened()
        camera.release()
        if is_open:
            yield index


def _wait_for_frame(camera: cv2.VideoCapture, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not camera.grab():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def _retrieved(camera: cv2.VideoCapture, moment: float) -> Frame | None:
    has_frame, picture = camera.retrieve()
    return Frame.of_picture(moment, picture) if has_frame else None


def _captured(camera: cv2.VideoCapture, index: int) -> Timed:
    """Every frame is grabbed, so that none goes stale; only those wanted are decoded."""
    start = time.monotonic()
    try:
        while True:
            if _wait_for_frame(camera, _REOPEN_AFTER):
                moment = time.monotonic() - start
                yield moment, partial(_retrieved, camera, moment)
            else:
                yield time.monotonic() - start, lambda: None
                camera.release()
                camera = _capture(index)
    finally:
        camera.release()


def open_camera(index: int) -> Timed:
    camera = _capture(index)
    if not camera.isOpened():
        other = next(working_cameras(), None)
        advice = "check that it is plugged in and not in use, or try another --source"
        if other is not None:
            advice = f"camera {other} works: use --source {other}"
        raise InputError(f"cannot open camera {index}; {advice}")
    if not _wait_for_frame(camera, _FIRST_FRAME_SECONDS):
        camera.release()
        raise InputError(f"camera {index} gives no picture; is another program using it?")
    return _captured(camera, index)
