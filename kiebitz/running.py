"""The loop of a game: frames and typed lines in, until either runs out."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from kiebitz.phrases import phrase
from kiebitz.reports import score_line
from kiebitz.sitting import Sitting
from referee import InputError, NotationError, words
from referee.events import Correction

if TYPE_CHECKING:
    from kiebitz.schnauz.watcher import SchnauzWatcher
    from vision.sources import Source


class RunningGame:
    """Takes typed lines, each at its time, with or without a camera."""

    def __init__(self, sitting: Sitting, complain: Callable[[str], None]) -> None:
        self.sitting, self._complain = sitting, complain
        self.watcher: SchnauzWatcher | None = None
        self._waiting: deque[str] = deque()
        self._start = max((entry.time or 0 for entry in sitting.match.timeline.entries), default=0)
        self._clock_started = time.monotonic()
        self._frame_time: float | None = None

    @property
    def now(self) -> float:
        elapsed = time.monotonic() - self._clock_started
        return self._start + (elapsed if self._frame_time is None else self._frame_time)

    def _take(self, text: str) -> None:
        parts, match = words.split(text), self.sitting.match
        if not parts.words and not parts.notes:
            return
        if self.watcher and self.watcher.answer(" ".join(parts.words)):
            return
        step, moment = match.parse(parts), self.now if parts.time is None else parts.time
        if not isinstance(step, Correction) and self.watcher:
            self.watcher.call(step, moment)
            return
        is_inferred = parts.notes.get("inferred") == "yes"
        line = f"@{moment:.1f} {step} source=typed{' inferred=yes' * is_inferred}"
        (self.watcher.correct if self.watcher else self.sitting.enter)(line)

    def type(self, lines: Iterable[str], wait_for_time: bool = False) -> None:
        """A line that starts with a time waits for that moment of the video."""
        self._waiting.extend(lines)
        while self._waiting:
            try:
                if wait_for_time and (words.split(self._waiting[0]).time or 0) > self.now:
                    return
                self._take(self._waiting[0])
            except InputError as error:
                cause = error.cause if isinstance(error, NotationError) else str(error)
                self._complain(cause)
            self._waiting.popleft()

    def status(self) -> list[str]:
        view, language = self.sitting.match.view, self.sitting.language
        table, waiting = self.watcher.status() if self.watcher else (None, None)
        lines = [message.text(language) for message in ((table,) if table else view.table)]
        lines.append(score_line(self.sitting.match, language))
        if self.sitting.match.finished:
            return lines
        return [*lines, phrase("watch.waiting", waiting=waiting or view.waiting).text(language)]

    def watch(self, source: "Source", between_frames: Callable[[], bool]) -> None:
        """Follow a source to its end, or until `between_frames` returns False."""
        from kiebitz.schnauz.watcher import SchnauzWatcher
        from vision.reading import TableReader
        from vision.steady import SteadyTable

        self._frame_time = 0
        self.watcher, table = SchnauzWatcher(self.sitting), SteadyTable(TableReader())
        for frame in source.frames():
            if frame:
                self._frame_time = frame.time
                self.watcher.see(table.see(frame), self.now)
            if not between_frames():
                break
        self.watcher.finish()
        self.type([])
