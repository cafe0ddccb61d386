"""Frames from a video file or a stream, by their timestamps."""

import re
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import av

from referee.errors import InputError
from referee.text_file import cannot
from vision.sources.frames import Frame, Timed

MOST_PIXELS = 8192 * 4320
_OPENING_SECONDS = 10.0
_STALL_SECONDS = 20.0
_RECONNECTING_SECONDS = 60.0
_WITHOUT_TIMESTAMPS = ("mpjpeg", "mjpeg", "jpeg_pipe")


def _decoded(container: Any, is_live: bool, start: float = 0) -> Timed:
    by_clock = is_live and container.format.name in _WITHOUT_TIMESTAMPS
    offset, moment, arrived = None, start, time.monotonic()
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
                    offset = start - frame.time if offset is None else offset
                    moment = max(moment, frame.time + offset)
                arrived = now
                yield moment, partial(Frame.of_video, moment, frame)


def _video_stream(name: str, container: Any, is_live: bool) -> Any:
    stream = container.streams.video[0] if container.streams.video else None
    if stream is None or not (is_live or stream.width):
        raise InputError(f"{name} holds no video")
    if stream.width * stream.height > MOST_PIXELS:
        raise InputError(f"{name} is larger than 8K")
    return stream


def open_file(path: Path) -> tuple[Timed, float | None]:
    """The frames, and the length in seconds that the file claims."""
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
    stream = _video_stream(str(path), container, is_live=False)
    seconds = (container.duration or 0) / av.time_base
    if stream.duration:
        seconds = float(stream.duration * stream.time_base)
    return _decoded(container, is_live=False), seconds or None


def without_secrets(address: str) -> str:
    """Passwords stand before the host, in the query, or in the path's key=value parts."""
    return re.sub(
        r"[?#].*|/[^/?#]*=.*", "", re.sub(r"//.*@", "//", address, flags=re.S), flags=re.S
    )


def _connect(address: str) -> Any:
    timeouts = _OPENING_SECONDS, _STALL_SECONDS
    return av.open(address, timeout=timeouts, options={"analyzeduration": "500000"})


def _streamed(container: Any, address: str) -> Timed:
    """A stream that its server closes is over; one that stalls is dialled again."""
    moment, last_frame = 0.0, time.monotonic()
    while time.monotonic() - last_frame < _RECONNECTING_SECONDS:
        with suppress(av.FFmpegError, OSError):
            container = container or _connect(address)
            for moment, frame in _decoded(container, True, moment):  # noqa: B020
                last_frame = time.monotonic()
                yield moment, frame
        # FFmpeg reports both ends in many ways, but a stall is silent for long first.
        if container and time.monotonic() - last_frame < _STALL_SECONDS / 2:
            return
        container = None
        yield moment, lambda: None
        time.sleep(1)


def open_stream(address: str) -> Timed:
    name = without_secrets(address)
    try:
        container = _connect(address)
    except (av.FFmpegError, OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "no answer"
        raise InputError(f"cannot open the stream {name}: {cause.lower()}") from None
    _video_stream(name, container, is_live=True)
    return _streamed(container, address)
