"""The main thread's loop during one game: the camera, the keyboard, the microphone and the page."""

import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING

from kiebitz.audio.speaking.loudspeaker import Loudspeaker
from kiebitz.cli.setups import Setup
from kiebitz.cli.terminal import Keyboard, Terminal
from kiebitz.i18n.phrases import phrase
from kiebitz.session.running_game import RunningGame
from kiebitz.storage import archive
from kiebitz.web.wishes import Wish
from kiebitz.web.wording import wording
from referee import InputError, Message
from referee.timeline import Entry

if TYPE_CHECKING:
    from kiebitz.web.house import House
    from kiebitz.web.table import Table
    from vision.sources.source import Source

QUIT = ("quit", "exit", "stop", "ende")
IDLE_SECONDS = 0.1
_HELP = ("help", "?", "hilfe", "hulp")
_LAST_WORDS_SECONDS = 20.0


class Attendant:
    def __init__(self, setup: Setup, keyboard: Keyboard, house: "House | None") -> None:
        self._sitting, self._source, self._options = setup.sitting, setup.source, setup.options
        self._keyboard, self._house = keyboard, house
        self._table: Table | None = None
        self._terminal = terminal = Terminal(self._sitting.language)
        self.loudspeaker = Loudspeaker(terminal.language, self._warn, setup.options.mute)
        self._sitting.display, self._sitting.voice = terminal, self.loudspeaker
        self._running = RunningGame(self._sitting, terminal.warn)
        self._wish: Wish | None = None
        self._explained: Entry | None = None
        self._keep_up: Callable[[], None] = lambda: None
        # The game's clock less the wall's, while a video runs at its own speed.
        self._lead = self._running.now - time.monotonic()

    def _warn(self, warning: Message | str) -> None:
        self._terminal.warn(warning)
        if self._table:
            self._table.notify(warning)

    def _show_page(self) -> None:
        if self._house:
            from kiebitz.web.table import Table

            is_video = bool(self._source and not self._source.is_live)
            self._table = Table(self._running, self.loudspeaker, self._house.changed, not is_video)
            self._house.show(self._table)

    def _listen(self, until_the_end: ExitStack) -> None:
        from kiebitz.audio import listening

        video = self._source.path if self._source else None
        try:
            ears = listening.attach(self._running, video, self._warn)
            self._keep_up = until_the_end.enter_context(ears)
        except InputError as error:
            # Whoever started on the page does not see the terminal, and can still tap.
            if not self._options.is_from_page:
                raise
            self._warn(wording("name.deaf", cause=str(error)))

    def _attend(self, wait: float) -> bool:
        """One pass. False once someone wants the game to end."""
        running, terminal = self._running, self._terminal
        if self._wish:
            return False
        self._keep_up()
        running.type([], wait_for_time=True)
        for line in self._keyboard.lines(wait):
            if line.casefold() in QUIT:
                self._wish = Wish("quit")
                return False
            if line.casefold() in _HELP:
                terminal.show(phrase(f"help.{self._sitting.match.game}").text(terminal.language))
                terminal.show(phrase("help.corrections").text(terminal.language))
            elif line.casefold() != "undo" or self._may_undo():
                running.type([line], wait_for_time=running.watcher is not None)
            self._show_status()
        self._show_status()
        if self._table and self._table.failure:
            raise self._table.failure
        self._wish = self._house.next_wish() if self._house else None
        return self._wish is None

    def _may_undo(self) -> bool:
        """After "take it back", a person's undo may mean the refused move, which never counted."""
        with self._running.lock:
            entries = self._sitting.match.timeline.entries
        last = entries[-1] if entries else None
        if (
            not self._keyboard.is_terminal
            or not last
            or last.ruling.accepted
            or last is self._explained
        ):
            return True
        self._explained = last
        self._terminal.show(phrase("play.nothing-to-undo").text(self._terminal.language), "yellow")
        return False

    def _show_status(self) -> None:
        with self._running.lock:
            self._terminal.status(self._running.status())

    def _between_video_frames(self) -> bool:
        """A video runs at its own speed while someone watches, and else as fast as it can."""
        while self._running.is_paused:
            if not self._attend(IDLE_SECONDS):
                return False
        lead = self._running.now - time.monotonic()
        is_watched = sys.stdout.isatty() or (self._house and self._house.listeners)
        self._lead = min(self._lead, lead + 0.5) if is_watched else lead
        return self._attend(max(0, lead - self._lead))

    def _between_live_frames(self) -> bool:
        # At a terminal or on a page the players may still want to correct the last verdict.
        at_terminal = self._keyboard.is_terminal and not self._keyboard.is_closed
        can_correct = at_terminal or (self._house and self._house.was_visited)
        goes_on = self._attend(0)
        with self._running.lock:
            return goes_on and bool(can_correct or not self._sitting.match.finished)

    def _watch(self, source: "Source") -> None:
        running, options = self._running, self._options
        between = self._between_live_frames if source.is_live else self._between_video_frames
        running.watch(source, between, options.deck, options.mirror)
        self._show_status()
        if self._wish:
            return
        with running.changing():
            has_broken_off = source.trouble or (source.is_live and not self._sitting.match.finished)
            if options.is_from_page:
                running.watcher, running.scene, running.is_paused = None, None, False
        if has_broken_off:
            self._terminal.warn(source.trouble or f"{source.name} has ended")
        if self._table and options.is_from_page and not self._sitting.match.finished:
            self._table.notify(wording("name.source-ended"))

    def _loop(self) -> None:
        self._running.type(self._options.calls, wait_for_time=True)
        self._show_status()
        if self._source:
            self._watch(self._source)
        stays = self._options.is_from_page
        while not self._wish and (stays or not (self._source or self._keyboard.is_closed)):
            self._attend(IDLE_SECONDS)

    def run(self, has_begun: Callable[[], None]) -> Wish | None:
        """Returns the wish that ended the game, if it did not end by itself."""
        sitting, terminal, patience = self._sitting, self._terminal, 0.0
        try:
            if sitting.journal:
                archive.remember(path := sitting.journal.path)
                terminal.show(phrase("play.record", path=path).text(sitting.language))
                terminal.show(phrase("play.hint").text(sitting.language))
            self._show_page()
            has_begun()
            with ExitStack() as stack:
                if self._options.listen:
                    self._listen(stack)
                self._loop()
            patience = 0 if self._wish else _LAST_WORDS_SECONDS
        finally:
            with self._running.lock:
                if self._table:
                    self._table.is_over = True
            if sitting.journal and not sitting.match.finished:
                terminal.warn(phrase("play.resume", path=sitting.journal.path))
            self.loudspeaker.close(patience)
        return self._wish
