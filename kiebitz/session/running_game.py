"""The loop of a game: frames and calls in, until either runs out."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from kiebitz.i18n.phrases import phrase
from kiebitz.reports.summary import score_line
from kiebitz.session.announcer import Sitting, Step
from kiebitz.session.calls import LooseCall, in_notation, loose_call
from kiebitz.session.hints import hints
from kiebitz.session.questions import Answers, Questions
from referee import InputError, Message, NotationError, words
from referee.deck_file import DeckFile
from referee.events import Call, Claim, Correction, Guess

if TYPE_CHECKING:
    from kiebitz.lookout import Lookout
    from kiebitz.session.scene import Album, Scene
    from kiebitz.watching import Watcher
    from vision.sources.source import Source

_GUESS_PATIENCE = 120.0


def _read_place(text: str) -> int:
    """0 stands for a miss."""
    word = text.casefold().removeprefix("hit").strip()
    return 0 if word in ("miss", "daneben", "mis") else words.whole_number(word)


class RunningGame:
    """Takes calls from any thread, with or without a camera. Hold `lock` to read its state."""

    def __init__(self, sitting: Sitting, complain: Callable[[str], None]) -> None:
        self.sitting, self._complain = sitting, complain
        self.lock, self.questions = threading.RLock(), Questions(sitting)
        self.watcher: Watcher | None = None
        self.scene: Scene | None = None
        self.album: Album | None = None
        # While paused, frames are dropped; calls still count.
        self.is_paused = False
        # Called, with the lock held, whenever the record, a question or the status has changed.
        self.on_change: list[Callable[[], None]] = []
        self._lookout: Lookout | None = None
        self._waiting: deque[str] = deque()
        self._start = max((entry.time or 0 for entry in sitting.match.timeline.entries), default=0)
        self._clock_started = time.monotonic()
        self._frame_time: float | None = None
        self._last_state: object = None

    @property
    def now(self) -> float:
        elapsed = time.monotonic() - self._clock_started
        return self._start + (elapsed if self._frame_time is None else self._frame_time)

    @property
    def is_mirrored(self) -> bool:
        """Whether the frames are flipped before they are read."""
        return bool(self._lookout and self._lookout.is_mirrored)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Every change happens inside this, so that pictures are kept and pages are told."""
        with self.lock:
            match = self.sitting.match
            known = len(match.lines)
            try:
                yield
            finally:
                if self.album and self.scene and match.lines[known:]:
                    times = {words.split(line).time for line in match.lines[known:]}
                    self.album.add({time for time in times if time is not None}, self.scene)
                seen = self.watcher and (self.watcher.table(), self.watcher.waiting())
                trouble = self._lookout and self._lookout.trouble
                state = len(match.lines), self.sitting.told, self.questions.open, seen, trouble
                if (state, self.is_paused) != self._last_state:
                    self._last_state = state, self.is_paused
                    for tell in self.on_change:
                        tell()

    def _complete(self, call: LooseCall, moment: float, source: str) -> None:
        """With no camera, a call is that of the player in turn."""
        player = call.player or self.sitting.match.view.turn
        if player is None:
            raise InputError(f"it is nobody's turn; say who: NAME {call.word}")

        def answered(place: int | None) -> None:
            if place is not None:
                self.sitting.enter(
                    str(Step(Guess(player, call.number, place or None), moment, source))
                )

        if call.word == "guess":
            message = phrase("ask.hit-or-miss", player=player, number=call.number)
            answers = Answers("place", _read_place, ("miss", *"123456"))
            self.questions.ask(message, answers, answered, moment, _GUESS_PATIENCE)
        else:
            event = Call(player, call.word) if call.number is None else Claim(player, call.number)
            self.sitting.enter(str(Step(event, moment, source)))

    def _take(self, text: str, source: str) -> None:
        parts, match = words.split(text), self.sitting.match
        moment = self.now if parts.time is None else parts.time
        if not (parts.words or parts.notes) or self.questions.answer(" ".join(parts.words)):
            return
        parts = replace(parts, words=in_notation(parts.words, match))
        first = "".join(parts.words[:1]).casefold()
        if first == "hint" and first not in map(str.casefold, match.players):
            for message in hints(parts.words[1:], match):
                self.sitting.tell(message)
        elif not parts.notes and (call := loose_call(parts.words, match)):
            (self.watcher.hear if self.watcher else self._complete)(call, moment, source)
        elif isinstance(step := match.parse(parts), Correction):
            line = f"@{moment:.1f} {step} source={source}"
            (self.watcher.correct if self.watcher else self.sitting.enter)(line)
        elif self.watcher:
            self.watcher.call(Step(step, moment, source))
        else:
            if not match.timeline.game.objection(step):
                self.questions.withdraw("ask.hit-or-miss")
            is_inferred = parts.notes.get("inferred") == "yes"
            self.sitting.enter(str(Step(step, moment, source, is_inferred)))

    def enter(self, text: str, source: str = "typed") -> None:
        """Take a line of notation, a loose call or an answer. A bad one raises InputError."""
        try:
            with self.changing():
                self._take(text, source)
        except NotationError as error:
            raise InputError(error.cause) from None

    def type(self, lines: Iterable[str], wait_for_time: bool = False) -> None:
        """A line that starts with a time waits for that moment of the video."""
        self._waiting.extend(lines)
        while self._waiting:
            try:
                if wait_for_time and (words.split(self._waiting[0]).time or 0) > self.now:
                    return
                self.enter(self._waiting[0])
            except InputError as error:
                self._complain(str(error))
            self._waiting.popleft()

    def table(self) -> tuple[Message, ...]:
        seen = self.watcher and self.watcher.table()
        return (seen,) if seen else self.sitting.match.view.table

    def waiting(self) -> Message:
        if question := self.questions.open:
            return phrase("watch.answer", question=question.message)
        trouble = self._lookout.trouble if self._lookout else None
        seen = self.watcher.waiting() if self.watcher else None
        return trouble or seen or self.sitting.match.view.waiting

    def status(self) -> list[str]:
        with self.lock:
            match, language = self.sitting.match, self.sitting.language
            lines = [
                *(message.text(language) for message in self.table()),
                score_line(match, language),
            ]
            if not match.finished:
                lines.append(phrase("watch.waiting", waiting=self.waiting()).text(language))
            return lines

    def watch(
        self,
        source: "Source",
        between_frames: Callable[[], bool],
        deck: DeckFile | None = None,
        mirror: bool | None = None,
    ) -> None:
        """Follow a source to its end, or until `between_frames` returns False.

        `mirror` says whether the picture is mirrored; None leaves it to the cards to show.
        """
        from kiebitz.lookout import Lookout, watcher_for
        from kiebitz.session.scene import Album, Scene

        lookout = Lookout(self.sitting, source, deck, mirror)
        with self.changing():
            self._frame_time, self._lookout, self.album = 0, lookout, Album()
            self.watcher = watcher = watcher_for(self.sitting, self.questions)
        between_frames()
        for frame in source.frames():
            view = lookout.look(frame) if frame and not self.is_paused else None
            with self.changing():
                self._frame_time = frame.time if frame else self._frame_time
                watcher.time = self.now
                lookout.advise(view, watcher)
                if view:
                    self.questions.expire(self.now)
                    watcher.see(view)
                    self.scene = Scene(self.now, view.frame, view.in_plain_sight(watcher.public))
            if not between_frames():
                break
        with self.changing():
            watcher.finish()
        self.type([])
