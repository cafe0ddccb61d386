"""A table's camera: its frames, and the table's calls and moves, go to the decoder.

The table, its runner and the pages reach this folder's decoder through `Camera` alone.
"""

from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from kiebitz.decoding.log import LogWriter
from kiebitz.decoding.observations import HEARD, Corrected, Said, Told
from kiebitz.session.camera import outages
from kiebitz.session.camera.deck_keeper import recall
from kiebitz.session.camera.follower import Follower
from kiebitz.session.camera.learner import Learner
from kiebitz.session.camera.scene import Scene
from kiebitz.session.camera.watcher import Watcher
from kiebitz.session.input.calls import LooseCall
from kiebitz.session.scorekeeper import Step
from kiebitz.session.table import Table
from kiebitz.storage.questions import OpenQuestion
from referee import Message
from referee.deck_file import DeckFile
from referee.events import Correction
from vision.sources.frames import Frame
from vision.sources.parts import Parts
from vision.sources.source import Source
from vision.tracking.history import SECONDS_BETWEEN_LOOKS
from vision.tracking.view import TableView


class Camera:
    """Attaches itself to the table. Hold the table's lock for all but `run`.

    `mirror` says whether the picture is mirrored; None leaves it to the cards to show. It `learns`
    a strange deck where players are there to name its cards. Observations go to the new file `log`.
    `start` is the game's time at the first frame, by default that of its last move.
    """

    def __init__(
        self,
        table: Table,
        source: Source | Parts,
        deck: DeckFile | None = None,
        mirror: bool | None = None,
        *,
        learns: bool = False,
        log: Path | None = None,
        start: float | None = None,
    ) -> None:
        self._table, self._source, match = table, source, table.match
        self._start = table.start if start is None else start
        # Called, without the lock, with the time and each frame that is not dropped.
        self.on_frame: list[Callable[[float, Frame], None]] = []
        deck = deck or DeckFile(match.timeline.game.deck_kind, match.deck)
        follower = Follower(table.scorekeeper, table.questions)
        self.watcher = Watcher(follower, deck, mirror, LogWriter(log, match) if log else None)
        self.learner: Learner | None = None
        if learns:
            self.learner = Learner(table.questions, self.watcher.reader, self.watcher.name_card)
            recall(self.watcher.reader, table.warn)
            self.watcher.learner = self.learner
        table.clock.set(self._start, source.is_live)
        table.attach(self)

    def take_call(self, call: LooseCall, time: float, source: str) -> None:
        said = call.word if call.number is None else str(call.number)
        self.watcher.report(Said(time, {said: 1.0}, source, call.player))

    def take_heard(self, chances: Mapping[str, float], time: float) -> None:
        self.watcher.report(Said(time, dict(chances), HEARD))

    def take_step(self, step: Step) -> None:
        event, learner = step.event, self.learner
        if not isinstance(event, Correction):
            self.watcher.report(Told(step.time, event, step.source))
        elif not (event.word == "undo" and learner and learner.undo(self.watcher.follower)):
            self.watcher.report(Corrected(step.time, event, step.source))

    def take_answer(self, question: OpenQuestion, place: int) -> None:
        self.watcher.follower.take_answer(question, f"#{place}")

    @property
    def seats(self) -> Mapping[str, float]:
        """Each player's bearing on the table's plane, in radians."""
        return self.watcher.seats.bearings

    def move_seat(self, player: str, bearing: float) -> None:
        self.watcher.move_seat(player, bearing)

    @property
    def view(self) -> TableView | None:
        return self.watcher.view

    def set_area(self, centre: np.ndarray, radius: float) -> None:
        self.watcher.set_area(centre, radius)

    @property
    def is_mirrored(self) -> bool:
        return bool(self.watcher.is_mirrored)

    def earlier_scene(self, time: float) -> Scene | None:
        return self.watcher.earlier_scene(time)

    def in_view(self) -> tuple[Message, ...]:
        return self.watcher.follower.table()

    def waiting(self) -> Message | None:
        source = self._source
        outage = isinstance(source, Source) and source.is_live and outages.describe(source)
        return outage or self.watcher.waiting()

    def _look(self, frame: Frame | None) -> None:
        table, watcher, is_paused = self._table, self.watcher, self._table.is_paused
        view = watcher.track(frame) if frame and not is_paused else None
        # Until the first picture, a source is still opening, or passing over what comes before.
        if (frame and not (view or is_paused)) or not (frame or watcher.view):
            return
        with table.changing():
            now = self._start + frame.time if frame else table.now
            table.clock.set(now, self._source.is_live)
            watcher.wait(now, bool(view and not view.is_blind), view.missed if view else 0)
            # What was called during a gap in a file comes before what shows after it.
            table.input.type([], wait_for_time=True)
            table.questions.expire(now)
            if view:
                watcher.see(view, now)
                table.show(watcher.scene(view, now))

    def run(self, between_frames: Callable[[], bool]) -> None:
        """Follow the source to its end, or until `between_frames` returns False."""
        table, source, watcher = self._table, self._source, self.watcher
        between_frames()
        for frame in source.frames():
            if frame and not table.is_paused:
                for take in self.on_frame:
                    take(self._start + frame.time, frame)
            self._look(frame)
            # A recording of the game needs every frame.
            if isinstance(source, Source) and source.is_live and not self.on_frame:
                is_still = bool(watcher.view and watcher.view.is_still)
                source.slow_down(is_still, SECONDS_BETWEEN_LOOKS)
            if not between_frames():
                break
        table.input.type([])
        with table.changing():
            watcher.finish(table.now, is_whole=not source.is_live)

    def write_all(self) -> None:
        """Write the moves that were still waiting to be firm."""
        self.watcher.follower.finish()

    def close(self) -> None:
        self.watcher.close()
