"""One game in play: its match, its lock and its open question."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from kiebitz.i18n.phrases import phrase
from kiebitz.session.announcer import Announcer
from kiebitz.session.camera.photographer import Photographer
from kiebitz.session.clock import Clock
from kiebitz.session.input.path import Input
from kiebitz.session.questions import Questions
from kiebitz.session.scorekeeper import Scorekeeper
from kiebitz.session.station import Station
from kiebitz.storage.journal import Journal
from kiebitz.storage.pictures import Album
from referee import Match, Message, words

if TYPE_CHECKING:
    from kiebitz.session.camera.learner import Learner
    from kiebitz.session.camera.pipeline import Camera
    from kiebitz.session.camera.scene import Scene


class Table:
    """Any thread may use it. Hold `lock` to read its state, and change it inside `changing`."""

    def __init__(
        self,
        scorekeeper: Scorekeeper,
        warn: Callable[[Message], None],
        station: Station | None = None,
    ) -> None:
        self.scorekeeper, self.warn, self.station = scorekeeper, warn, station
        self.lock, self.questions = threading.RLock(), Questions(scorekeeper)
        # A resumed game's time goes on from its last move.
        self.start = max((entry.time or 0 for entry in self.match.timeline.entries), default=0)
        self.clock, self.input = Clock(self.start), Input(self)
        self.album = Album.beside(self.journal.path) if self.journal else Album.temporary()
        self._photographer = Photographer(self.album)
        self.camera: Camera | None = None
        # It outlasts its camera, so that its cards can be kept after a video has ended.
        self.learner: Learner | None = None
        self.scene: Scene | None = None
        # While paused, frames and sound are dropped; taps and typed calls still count.
        self.is_paused = False
        self.is_closed = False
        # Called, with the lock held, whenever the record, a question or the status has changed.
        self.on_change: list[Callable[[], None]] = []
        self._last_state: object = None

    @property
    def match(self) -> Match:
        return self.scorekeeper.match

    @property
    def language(self) -> str:
        return self.scorekeeper.language

    @property
    def journal(self) -> Journal | None:
        return self.scorekeeper.journal

    @property
    def announcer(self) -> Announcer:
        return self.scorekeeper.announcer

    @property
    def now(self) -> float:
        return self.clock.now

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Hold the lock, and afterwards keep the pictures of new moves and call `on_change`."""
        with self.lock:
            match = self.match
            known = len(match.lines)
            try:
                yield
            finally:
                times = {words.split(line).time for line in match.lines[known:]}
                self.keep_pictures(time for time in times if time is not None)
                seen = self.camera and (self.in_view(), self.waiting())
                told, asked = self.announcer.told, self.questions.open
                if (state := (len(match.lines), told, asked, seen, self.is_paused)) != (
                    self._last_state
                ):
                    self._last_state = state
                    for tell in self.on_change:
                        tell()

    def attach(self, camera: "Camera") -> None:
        """From now on calls and moves go to this camera's decoder."""
        with self.changing():
            self.camera, self.learner = camera, camera.learner

    def detach(self) -> None:
        """Play on with no camera."""
        with self.changing():
            self.camera, self.scene, self.is_paused = None, None, False
            self.clock.set(self.now)

    def show(self, scene: "Scene") -> None:
        """Take the camera's latest picture."""
        self.scene = scene

    def begin_next_game(self, scorekeeper: Scorekeeper) -> None:
        """A recording may go on with another game."""
        self.scorekeeper = scorekeeper

    def keep_pictures(self, times: Iterable[float]) -> None:
        if self.scene:
            self._photographer.keep(times, self.scene, self._earlier_scene)

    def _earlier_scene(self, time: float) -> "Scene | None":
        return self.camera.earlier_scene(time) if self.camera else None

    def pause(self, is_paused: bool) -> None:
        with self.changing():
            self.is_paused = is_paused

    def tell(self, message: Message) -> None:
        with self.changing():
            self.announcer.tell(message)

    def close(self) -> None:
        """Pages may no longer change it."""
        with self.lock:
            self.is_closed = True

    def in_view(self) -> tuple[Message, ...]:
        """What lies open on the table. A camera may be a moment ahead of the record."""
        return self.camera.in_view() if self.camera else self.match.view.table

    def waiting(self) -> Message:
        if question := self.questions.open:
            return phrase("watch.answer", question=question.message)
        return (self.camera and self.camera.waiting()) or self.match.view.waiting

    def status(self) -> list[str]:
        """The open cards, the score and what is awaited, as lines of text."""
        with self.lock:
            language, standings = self.language, self.match.view.standings.items()
            lines = [
                *(message.text(language) for message in self.in_view()),
                " | ".join(f"{name}: {standing.text(language)}" for name, standing in standings),
            ]
            if not self.match.finished:
                lines.append(phrase("watch.waiting", waiting=self.waiting()).text(language))
            return lines
