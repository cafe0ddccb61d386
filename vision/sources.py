"""Frames from a video file, a stream or a camera, behind one small interface."""

import queue
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np

from referee.errors import InputError
from referee.text_file import cannot

# Cards at rest need no more looks than this, and an arm's visit lasts several.
SECONDS_BETWEEN_FRAMES = 0.09
MOST_PIXELS = 8192 * 4320
_PATIENCE = 10.0
_WITHOUT_TIMESTAMPS = ("mpjpeg", "mjpeg", "jpeg_pipe")


@dataclass(frozen=True)
class Frame:
    time: float
    picture: np.ndarray


Timed = Iterator[tuple[float, Callable[[], np.ndarray]]]


class Source:
    """Decodes on a thread of its own. A live source drops frames sooner than fall behind."""

    def __init__(
        self, name: str, timed: Timed, is_live: bool, seconds: float | None = None
    ) -> None:
        self.name, self.is_live, self.seconds = name, is_live, seconds
        # Why the frames ended early, if they did.
        self.trouble = ""
        self._frames: queue.Queue[Frame | None] = queue.Queue(maxsize=4)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._fill, args=(timed,), daemon=True)
        self._thread.start()

    def _offer(self, frame: Frame | None) -> None:
        while not self._closing.is_set():
            try:
                return self._frames.put(frame, timeout=0.3)
            except queue.Full:
                if self.is_live:
                    with suppress(queue.Empty):
                        self._frames.get_nowait()
        return None

    def _fill(self, timed: Timed) -> None:
        due, moment = 0.0, 0.0
        try:
            for moment, picture in timed:
                if self._closing.is_set():
                    return
                if moment >= due:
                    due = max(due, moment - SECONDS_BETWEEN_FRAMES) + SECONDS_BETWEEN_FRAMES
                    self._offer(Frame(moment, picture()))
            if self.seconds and moment < self.seconds - 3:
                self.trouble = f"{self.name} is cut off after {moment:.0f} of {self.seconds:.0f} s"
        except (av.FFmpegError, OSError, cv2.error):
            self.trouble = f"{self.name} broke off after {moment:.0f} s"
        finally:
            self._offer(None)

    def frames(self) -> Iterator[Frame | None]:
        """Yields None while it waits, so that the caller can attend to other things."""
        while True:
            try:
                if (frame := self._frames.get(timeout=0.2)) is None:
                    return
                yield frame
            except queue.Empty:
                yield None

    def close(self) -> None:
        self._closing.set()
        self._thread.join(timeout=2)


def _upright(frame: av.VideoFrame) -> np.ndarray:
    turns = round(frame.rotation / 90) % 4
    return np.ascontiguousarray(np.rot90(frame.to_ndarray(format="bgr24"), turns))


def _decoded(container: Any, is_live: bool) -> Timed:
    by_clock = is_live and container.format.name in _WITHOUT_TIMESTAMPS
    first, moment, arrived = None, 0.0, time.monotonic()
    with container:
        for packet in container.demux(video=0):
            frames = []
            # One damaged packet spoils a frame or a few, not the rest of the game.
            with suppress(av.InvalidDataError):
                frames = packet.decode()
            for frame in frames:
                now = time.monotonic()
                if by_clock or frame.time is None:
                    moment += max(now - arrived if is_live else 0, 1 / 30)
                else:
                    first = frame.time if first is None else first
                    moment = max(moment, frame.time - first)
                arrived = now
                yield moment, lambda frame=frame: _upright(frame)  # type: ignore[misc]


def _from_container(name: str, container: Any, is_live: bool) -> Source:
    stream = container.streams.video[0] if container.streams.video else None
    if stream is None or not (is_live or stream.width):
        raise InputError(f"{name} holds no video")
    if stream.width * stream.height > MOST_PIXELS:
        raise InputError(f"{name} is larger than 8K")
    seconds = None if is_live or not stream.duration else float(stream.duration * stream.time_base)
    return Source(name, _decoded(container, is_live), is_live, seconds)


def open_video(path: Path) -> Source:
    try:
        with path.open("rb") as file:
            if not file.read(1):
                raise InputError(f"{path} is empty")
    except OSError as error:
        raise cannot("read", path, error) from None
    try:
        # A playlist in disguise must not make Kiebitz fetch from the network.
        container = av.open(str(path.resolve()), options={"protocol_whitelist": "file"})
    except (av.FFmpegError, OSError, ValueError):
        raise InputError(f"{path} is not a video, or is too damaged to open") from None
    kind = container.format.name
    if kind in ("image2", "tty") or (kind.endswith("_pipe") and kind != "jpeg_pipe"):
        raise InputError(f"{path} is not a video; 'kiebitz read' reads photos")
    return _from_container(str(path), container, is_live=False)


def _open_stream(address: str) -> Source:
    name = re.sub(r"\?.*", "", re.sub(r"//.*@", "//", address))
    try:
        container = av.open(address, timeout=_PATIENCE, options={"analyzeduration": "500000"})
    except (av.FFmpegError, OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "no answer"
        raise InputError(f"cannot open the stream {name}: {cause.lower()}") from None
    return _from_container(name, container, is_live=True)


def _captured(camera: cv2.VideoCapture) -> Timed:
    start = last = time.monotonic()
    try:
        while time.monotonic() - last < _PATIENCE:
            has_frame, picture = camera.read()
            if has_frame:
                last = time.monotonic()
                yield last - start, picture.view
            else:
                time.sleep(0.1)
        raise OSError("the camera gives no picture")
    finally:
        camera.release()


def _open_camera(index: int) -> Source:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    camera = cv2.VideoCapture(index)
    if not camera.isOpened():
        raise InputError(
            f"cannot open camera {index}; check that it is plugged in and not in use, "
            "or try another --source"
        )
    # Most webcams reach 1080p only when they compress.
    camera.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    camera.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
    camera.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
    return Source(f"camera {index}", _captured(camera), is_live=True)


def open_source(source: str) -> Source:
    """`source` is a camera index, a stream URL or the path of a video."""
    if re.fullmatch(r"[0-9]{1,3}", source):
        return _open_camera(int(source))
    if re.match(r"[A-Za-z][A-Za-z0-9+]+://", source):
        return _open_stream(source)
    return open_video(Path(source))
