"""A recording that comes in several files, or a stretch of one, as a single run of frames."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from referee.messages import Message
from vision.sources.feed import REVIEW_PACE
from vision.sources.frames import Frame
from vision.sources.source import open_video


def _seconds(path: Path) -> float | None:
    with closing(open_video(path)) as source:
        return source.seconds


class Parts:
    """Times count from the start of the first file. Every file is checked at once."""

    is_live = False

    def __init__(self, paths: Sequence[Path], start: float = 0, end: float | None = None) -> None:
        self._paths, self._start, self._end = paths, start, math.inf if end is None else end
        self._lengths = [_seconds(path) for path in paths]
        whole = sum(filter(None, self._lengths)) if all(self._lengths) else None
        self.seconds = whole and min(whole, self._end)
        # Why a file's frames ended early, each with the time at which they did.
        self.faults: list[tuple[float, Message]] = []

    def frames(self) -> Iterator[Frame | None]:
        offset = last = 0.0
        for path, length in zip(self._paths, self._lengths, strict=True):
            if not length or offset + length > self._start:
                with closing(open_video(path, REVIEW_PACE)) as source:
                    for frame in source.frames():
                        if frame:
                            frame.time = last = frame.time + offset
                        if last > self._end:
                            return
                        yield frame if last >= self._start else None
                    self.faults += [(last, source.fault)] if source.fault else []
            offset = offset + length if length else last
