"""What is waiting to be said. Rulings are kept; remarks go stale."""

import threading
import time
from dataclasses import dataclass, field

from kiebitz.audio.speaking import pace

# A remark outlasts the one ruling that it follows.
_STALE_AFTER = pace.LONGEST_RULING_SECONDS + 1


@dataclass(frozen=True)
class Utterance:
    text: str
    keep: bool = True
    topic: str = ""
    time: float = field(default_factory=time.monotonic)


class Backlog:
    def __init__(self) -> None:
        self._waiting: list[Utterance] = []
        self._news = threading.Condition()
        self._has_ended = False

    def add(self, new: Utterance) -> None:
        """It replaces every waiting remark, and whatever waits on the same topic."""
        with self._news:
            kept = [old for old in self._waiting if old.keep]
            self._waiting = [old for old in kept if not new.topic or old.topic != new.topic]
            self._waiting.append(new)
            self._news.notify()

    def take(self) -> tuple[Utterance, float] | None:
        """Wait for the next, and give it with its speed. None once it has ended and is empty."""
        with self._news:
            while self._news.wait_for(lambda: self._waiting or self._has_ended) and self._waiting:
                first = self._waiting.pop(0)
                if first.keep or time.monotonic() - first.time < _STALE_AFTER:
                    rulings = (later.text for later in self._waiting if later.keep)
                    return first, pace.speed_for(first.text, *rulings)
        return None

    @property
    def has_ruling(self) -> bool:
        with self._news:
            return any(waiting.keep for waiting in self._waiting)

    def end(self) -> None:
        with self._news:
            self._has_ended = True
            self._news.notify()
