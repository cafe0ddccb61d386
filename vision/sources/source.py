"""Frames from a video file, a stream or a camera, behind one small interface."""

import queue
import re
import threading
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import av
import cv2

from vision.sources import cameras, videos
from vision.sources.frames import Frame, Timed

__all__ = ["Frame", "Source", "open_source", "open_video"]

# Cards at rest need no more looks than this, and an arm's visit lasts several.
SECONDS_BETWEEN_FRAMES = 0.09
_STALLED_AFTER = 3.0


class Source:
    """Decodes on a thread of its own. A live source drops frames sooner than fall behind."""

    def __init__(
        self, name: str, timed: Timed, path: Path | None = None, seconds: float | None = None
    ) -> None:
        self.name, self.path, self.seconds, self.is_live = name, path, seconds, path is None
        # Why the frames ended early, if they did.
        self.trouble = ""
        self._arrived = time.monotonic()
        self._frames: queue.Queue[Frame | None] = queue.Queue(maxsize=6)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._fill, args=(timed,), daemon=True)
        self._thread.start()

    @property
    def is_stalled(self) -> bool:
        return self.is_live and time.monotonic() - self._arrived > _STALLED_AFTER

    def _offer(self, frame: Frame | None) -> None:
        if self.is_live and self._frames.full():
            with suppress(queue.Empty):
                self._frames.get_nowait()
        while not self._closing.is_set():
            with suppress(queue.Full):
                self._frames.put(frame, timeout=0.1)
                return

    def _fill(self, timed: Timed) -> None:
        due, moment = 0.0, 0.0
        try:
            with closing(timed):
                for moment, make_frame in timed:
                    if self._closing.is_set():
                        return
                    if moment >= due and (frame := make_frame()):
                        due = max(due, moment - SECONDS_BETWEEN_FRAMES) + SECONDS_BETWEEN_FRAMES
                        self._arrived = time.monotonic()
                        self._offer(frame)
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


def open_video(path: Path) -> Source:
    timed, seconds = videos.open_file(path)
    return Source(str(path), timed, path, seconds)


def open_source(source: str) -> Source:
    """`source` is a camera index, auto for the first that works, a stream URL or a video's path."""
    if source.casefold() == "auto":
        source = str(next(cameras.working_cameras(), 0))
    if re.fullmatch(r"[0-9]{1,3}", source):
        return Source(f"camera {int(source)}", cameras.open_camera(int(source)))
    if re.match(r"[A-Za-z][A-Za-z0-9+]+://", source):
        return Source(videos.without_secrets(source), videos.open_stream(source))
    return open_video(Path(source))
