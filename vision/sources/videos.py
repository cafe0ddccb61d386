"""Frames from a video, by their timestamps."""

import os
from contextlib import suppress
from functools import partial
from itertools import islice
from math import inf
from pathlib import Path
from typing import Any

import av

from referee.errors import InputError
from referee.text_file import cannot
from vision.sources.containers import open_local
from vision.sources.errors import refusal
from vision.sources.feed import ROUNDING, Clock, Feed
from vision.sources.frames import Frame, Timed

MOST_PIXELS = 8192 * 4320
# Each thread holds frames of its own.
_FULL_HD, _MOST_THREADS = 1920 * 1088, 4
WITHOUT_TIMESTAMPS = ("mpjpeg", "mjpeg", "jpeg_pipe")
# Clocks and timestamps drift apart. Past this, a stream has lost time that it does not own up to.
_MOST_SECONDS_BEHIND = 5.0
# A phone's JPEG holds a few more, such as a preview, a depth map and a gain map.
_MOST_PICTURES_IN_A_PHOTO = 9
_PHOTO_BRANDS = ("heic", "heix", "mif1", "avif")


def no_frame() -> None:
    return None


class _Skipper:
    """Spares the decoder the frames that nobody will look at, and that no other frame needs."""

    def __init__(self, codec: Any, feed: Feed | None) -> None:
        self._codec, self._feed = codec, feed
        # The earliest time in each recent interval between two looks.
        self._earliest: dict[tuple[float, int], float] = {}

    def _is_wanted(self, moment: float) -> bool:
        if not self._feed:
            return True
        interval = (pace := self._feed.pace), int((moment + ROUNDING) / pace)
        if moment > self._earliest.get(interval, inf):
            return False
        self._earliest[interval] = moment
        if len(self._earliest) > 100:
            del self._earliest[next(iter(self._earliest))]
        return True

    def decode(self, packet: Any, offset: float | None) -> list[av.VideoFrame]:
        is_wanted = True
        if offset is not None and packet.pts is not None:
            is_wanted = self._is_wanted(float(packet.pts * packet.time_base) + offset)
        if not is_wanted and self._codec.codec.intra_only:
            return []
        self._codec.skip_frame = "DEFAULT" if is_wanted else "NONREF"
        # One damaged packet spoils a frame or a few, not the rest of the game.
        with suppress(av.InvalidDataError):
            return list(packet.decode())
        return []


def decoded(container: Any, feed: Feed | None, clock: Clock | None = None) -> Timed:
    """A file's frames; or, with a clock, a stream's, and `no_frame` for a packet without one.

    Frames that come faster than the feed's pace may be left out.
    """
    by_clock = bool(clock) and container.format.name in WITHOUT_TIMESTAMPS
    offset, moment = None, 0.0
    with container:
        skipper = _Skipper(container.streams.video[0].codec_context, feed)
        for packet in container.demux(video=0):
            frames = skipper.decode(packet, offset)
            if clock and not frames:
                yield moment, no_frame
            for frame in frames:
                now = clock.now() if clock else 0.0
                if by_clock or frame.time is None:
                    moment = max(moment + 1 / 30, now)
                else:
                    if offset is None or (
                        clock and frame.time + offset < now - _MOST_SECONDS_BEHIND
                    ):
                        offset = now - frame.time
                    moment = max(moment, frame.time + offset)
                if clock:
                    clock.keep_up_with(moment)
                yield moment, partial(Frame.of_video, moment, frame)


def video_stream(name: str, container: Any, is_live: bool) -> Any:
    stream = container.streams.video[0] if container.streams.video else None
    codec = stream and stream.codec_context
    if codec is None or not (is_live or codec.width):
        raise refusal("no-video", name=name)
    if codec.width * codec.height > MOST_PIXELS:
        raise refusal("large-video", name=name)
    return stream


def _is_photo(path: Path, container: Any) -> bool:
    """FFmpeg opens any photo as a short video."""
    kind = container.format.name
    if kind in ("jpeg_pipe", "mjpeg"):
        with suppress(av.FFmpegError), open_local(path) as again:
            pictures = (packet for packet in again.demux() if packet.size)
            return not any(islice(pictures, _MOST_PICTURES_IN_A_PHOTO, None))
        return False
    is_heif = container.metadata.get("major_brand") in _PHOTO_BRANDS
    return is_heif or kind in ("image2", "tty") or kind.endswith("_pipe")


def open_file(path: Path, feed: Feed | None = None) -> tuple[Timed, float | None]:
    """The frames, and the length in seconds that the file claims.

    With a feed, frames that come faster than its pace may be left out.
    """
    try:
        with path.open("rb") as file:
            if not file.read(1):
                raise refusal("empty", path=path)
    except OSError as error:
        raise cannot("read", path, error) from None
    try:
        container = open_local(path)
    except (av.FFmpegError, OSError, ValueError):
        raise refusal("damaged-video", path=path) from None
    try:
        if _is_photo(path, container):
            raise refusal("photo-for-video", path=path)
        stream = video_stream(str(path), container, is_live=False)
    except InputError:
        container.close()  # Windows cannot remove a file that is open.
        raise
    # Frame threads cost a third more processor time, which only a large picture's decoding repays.
    if (codec := stream.codec_context).width * codec.height > _FULL_HD:
        codec.thread_type = "AUTO"
        codec.thread_count = min(_MOST_THREADS, os.cpu_count() or 1)
    seconds = (container.duration or 0) / av.time_base
    if stream.duration:
        seconds = float(stream.duration * stream.time_base)
    return decoded(container, feed), seconds or None
