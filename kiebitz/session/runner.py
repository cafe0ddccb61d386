"""Run one table on a thread of its own, with its camera, microphone, voice and recording."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from kiebitz.i18n.phrases import phrase
from kiebitz.session.awake import staying_awake
from kiebitz.session.camera.outages import Outages
from kiebitz.session.host import Display, Host
from kiebitz.session.lapses import Lapses
from kiebitz.session.scorekeeper import Scorekeeper
from kiebitz.session.setups import Setup, camera_note
from kiebitz.session.station import Station
from kiebitz.session.table import Table
from kiebitz.storage import companions
from referee import InputError, Message
from referee.events import Lives

if TYPE_CHECKING:
    from kiebitz.session.camera.pipeline import Camera
    from vision.sources.source import Source

IDLE_SECONDS = 0.1


class _Labelled:
    """Tables share the terminal, so each of several puts its name before its lines."""

    def __init__(self, display: Display, station: Station, language: str) -> None:
        self._display, self._station, self._language = display, station, language

    def show(self, text: str, style: str = "") -> None:
        if self._station.is_in_club:
            text = self._station.labelled(text).text(self._language)
        self._display.show(text, style)

    def warn(self, message: Message) -> None:
        self._display.warn(self._station.labelled(message) if self._station.is_in_club else message)


class Runner:
    """Made, changed and closed by `Tables`. Its thread waits for `may_run`."""

    def __init__(
        self,
        setup: Setup,
        station: Station,
        host: Host,
        changed: Callable[[], None],
        may_run: threading.Event,
    ) -> None:
        self._host, self._changed, self._may_run = host, changed, may_run
        self.station, self.options, self.source = station, setup.options, setup.source
        self._display = display = _Labelled(host.display(setup.language), station, setup.language)
        self._notice: tuple[Message, int] | None = None
        self._match, self.starting_players = setup.match, setup.match.players
        events = (entry.event for entry in setup.match.timeline.entries)
        self.starting_lives = {one.player: one.count for one in events if isinstance(one, Lives)}
        self.voice = host.voice(setup.language, self.notify, setup.options.mute, station)
        scorekeeper = Scorekeeper(setup.match, setup.language, setup.journal, display, self.voice)
        self.table = Table(scorekeeper, display.warn, station)
        # What stopped the game: a full disk, or a fault of Kiebitz's.
        self.failure: Exception | None = None
        # Whether frames may still come.
        self.is_watching = False
        self.outages: Outages | None = None
        self._thread: threading.Thread | None = None
        self._halting, self._equipment = threading.Event(), ExitStack()
        self._keep_up: Callable[[], None] = lambda: None
        self.table.on_change.append(changed)
        if setup.notice:
            self.table.tell(setup.notice)

    @property
    def is_recording(self) -> bool:
        return self.options.keep_video and self.is_watching

    @property
    def notice(self) -> Message | None:
        """The last warning, until the next move."""
        if self.failure and self.station.is_in_club:
            return phrase("club.stopped")
        notice, line = self._notice or (None, 0)
        return notice if line == len(self._match.lines) else None

    def notify(self, warning: Message) -> None:
        """Warn the terminal and the pages. It takes no lock, so any thread may call it."""
        self._display.warn(warning)
        self._notice = warning, len(self._match.lines)
        self._changed()

    def fail(self, error: Exception) -> None:
        """A lone table's failure ends Kiebitz. One of several waits to be resumed."""
        self.table.close()
        is_news, self.failure = not self.failure, self.failure or error
        if is_news and self.station.is_in_club:
            self._display.warn(phrase("club.fault", cause=f"{type(error).__name__}: {error}"))
            self._changed()

    def _log(self) -> Path | None:
        """A game is safe without its log, unless the user asked for that file."""
        if self.options.observations or not (journal := self.table.journal):
            return self.options.observations
        with suppress(OSError):
            return companions.new_log(journal.path)
        return None

    def _attach_camera(self, source: "Source", start: float | None) -> None:
        from kiebitz.session.camera.pipeline import Camera

        table, options = self.table, self.options
        camera = Camera(
            table, source, options.deck, options.mirror, learns=True, log=self._log(), start=start
        )
        self._equipment.callback(self._detach_camera, camera)
        if options.placement:
            options.placement.apply_to(camera)
        if options.keep_video and table.journal:
            from kiebitz.storage.recording import Recorder

            recorder = Recorder(table.album, lambda: table.tell(phrase("name.video-stopped")))
            camera.on_frame.append(self._equipment.enter_context(closing(recorder)).add)

    def _detach_camera(self, camera: "Camera") -> None:
        with self.table.lock, closing(camera):
            if not self.failure:
                camera.write_all()
            # The pages of a game that has ended keep its last picture.
            if not self.table.is_closed:
                self.table.detach()

    def start(self, at: float | None = None) -> None:
        """`at` is the game's time at the camera's first frame."""
        if self.source:
            self._equipment.callback(self.source.close)
            self._attach_camera(self.source, at)
            self.is_watching = True
        self.table.input.type(self.options.calls, wait_for_time=True)
        self._halting.clear()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _listen(self, until_halted: ExitStack) -> None:
        video = self.source.path if self.source else None
        try:
            ears = self._host.listen(self.table, video, self.notify)
            self._keep_up = until_halted.enter_context(ears)
        except InputError as error:
            # Whoever started on the page does not see the terminal, and can still tap.
            if not self.options.is_from_page:
                raise
            self.notify(phrase("name.deaf", cause=error.message))

    def _pass(self, wait: float) -> bool:
        """Enter what was heard or is due, and wait. False once the runner is to halt."""
        self._keep_up()
        self.table.input.type([], wait_for_time=True)
        return not self._halting.wait(wait)

    def _follow_video(self, camera: "Camera") -> None:
        """A video runs at its own speed while someone watches, and else as fast as it can."""
        least_lead = self.table.now - time.monotonic()

        def between_frames() -> bool:
            nonlocal least_lead
            while self.table.is_paused:
                if not self._pass(IDLE_SECONDS):
                    return False
            lead = self.table.now - time.monotonic()
            least_lead = min(least_lead, lead + 0.5) if self._host.is_watched else lead
            return self._pass(lead - least_lead)

        camera.run(between_frames)

    def _follow_live(self, camera: "Camera", source: "Source") -> None:
        table = self.table
        self.outages = outages = Outages(source, self.station.name)
        lapses = Lapses(table)

        def between_frames() -> bool:
            source.is_attended = self._host.is_attended
            if news := outages.news():
                table.tell(news)
            lapses.note(camera.view, bool(source.outage), bool(outages.slowness))
            goes_on = self._pass(0)
            with table.lock:
                return goes_on and (source.is_attended or not table.match.finished)

        camera.run(between_frames)

    def _camera_ended(self, source: "Source") -> None:
        is_finished = self.table.match.finished
        if source.trouble or (source.is_live and not is_finished):
            self._display.warn(source.fault or phrase("typed.source-ended", name=source.name))
        if self.options.is_from_page:
            self._equipment.close()
            if not is_finished:
                self.notify(phrase("name.source-ended"))

    def _run(self) -> None:
        while not self._may_run.wait(IDLE_SECONDS):
            if self._halting.is_set():
                return
        try:
            with ExitStack() as until_halted:
                until_halted.enter_context(staying_awake())
                if self.options.listen:
                    self._listen(until_halted)
                if (source := self.source) and (camera := self.table.camera):
                    if source.is_live:
                        self._follow_live(camera, source)
                    else:
                        self._follow_video(camera)
                    if not self._halting.is_set():
                        self._camera_ended(source)
                    self.is_watching = False
                    self._changed()
                while self._pass(IDLE_SECONDS):
                    pass
        except Exception as error:
            self.fail(error)
        finally:
            self.is_watching, self._keep_up = False, lambda: None

    def halt(self) -> None:
        """Stop watching and listening. The table still takes answers."""
        self._halting.set()
        if self._thread:
            self._thread.join()

    def change_source(self, address: str, source: "Source | None") -> None:
        """Go on with another source, which is already open, or with none."""
        self.halt()
        self._equipment.close()
        self.source = source
        self.options = replace(
            self.options, source=address, is_from_page=True, observations=None, placement=None
        )
        with self.table.changing():
            self.table.scorekeeper.record([camera_note(source)])
        self.start(self.table.now)
        self._changed()

    def close(self, patience: float = 0) -> None:
        """`patience` is how many seconds the voice may take for its last words."""
        table = self.table
        try:
            table.close()
            self.halt()
            self._equipment.close()
            with table.lock:
                # Another program may also have changed the record after the last move.
                if table.journal and not self.failure and (mended := table.journal.restore()):
                    self._display.warn(mended)
        finally:
            if table.journal and table.match.timeline.last and not table.match.finished:
                self._display.warn(phrase("play.resume", path=table.journal.path))
            self.voice.close(patience)
