"""One frame of a source. Most need only a thumbnail, so the full picture is made on demand."""

from collections.abc import Callable, Generator
from functools import cached_property

import av
import cv2
import numpy as np

CELLS_ACROSS = 160
_PLANAR = ("yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p")


def _reduced(picture: np.ndarray, width: int, height: int, samples: int) -> np.ndarray:
    fine = cv2.resize(picture, (width * samples, height * samples))
    return cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA)


def _cells(width: int, height: int) -> tuple[int, int]:
    cell = max(width, height) / CELLS_ACROSS
    return max(1, round(width / cell)), max(1, round(height / cell))


class Frame:
    def __init__(
        self,
        time: float,
        size: tuple[int, int],
        thumbnail: np.ndarray,
        make_picture: Callable[[], np.ndarray],
    ) -> None:
        self.time, self.size, self.thumbnail = time, size, thumbnail
        self._make_picture = make_picture

    @cached_property
    def picture(self) -> np.ndarray:
        return self._make_picture()

    def mirrored(self) -> "Frame":
        thumbnail = cv2.flip(self.thumbnail, 1)
        return Frame(self.time, self.size, thumbnail, lambda: cv2.flip(self.picture, 1))

    @classmethod
    def of_picture(cls, time: float, picture: np.ndarray) -> "Frame":
        size = picture.shape[1], picture.shape[0]
        return cls(time, size, _reduced(picture, *_cells(*size), samples=4), lambda: picture)

    @classmethod
    def of_video(cls, time: float, frame: av.VideoFrame) -> "Frame":
        turns = round(frame.rotation / 90) % 4

        def upright(picture: np.ndarray) -> np.ndarray:
            return np.ascontiguousarray(np.rot90(picture, turns))

        def picture() -> np.ndarray:
            return upright(frame.to_ndarray(format="bgr24"))

        if frame.format.name not in _PLANAR:
            return cls.of_picture(time, picture())
        cells, planes = _cells(frame.width, frame.height), []
        for plane, samples in zip(frame.planes, (4, 2, 2), strict=True):
            rows = np.frombuffer(memoryview(plane), np.uint8).reshape(-1, plane.line_size)
            planes.append(_reduced(rows[: plane.height, : plane.width], *cells, samples))
        light, blue, red = planes
        thumbnail = cv2.cvtColor(cv2.merge([light, red, blue]), cv2.COLOR_YCrCb2BGR)
        size = (frame.height, frame.width) if turns % 2 else (frame.width, frame.height)
        return cls(time, size, upright(thumbnail), picture)


# Each frame's time, and a way to make it, which gives None while a device has no picture.
Timed = Generator[tuple[float, Callable[[], Frame | None]], None, None]
