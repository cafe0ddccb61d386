"""The tables of one running Kiebitz. Terminal and page open, resume and close games here."""

import ctypes
import gc
import platform
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kiebitz.games.page_parts.base import parts_of
from kiebitz.i18n.phrases import choose_language, phrase
from kiebitz.session import reopening, setups
from kiebitz.session.host import Host
from kiebitz.session.runner import Runner
from kiebitz.session.setups import Options, Setup
from kiebitz.session.station import NUMBERS, Station
from kiebitz.storage import season, season_edits
from kiebitz.storage.journal import CannotRecord
from kiebitz.storage.open_tables import OpenTable
from referee import InputError, Match, Message

if TYPE_CHECKING:
    from vision.sources.source import Source

Game = Callable[[Station], AbstractContextManager[Setup]]


class GameRunning(Exception):
    """A game that is to be the only one meets another."""


class NoFreeTable(Exception):
    pass


class TableClosed(Exception):
    """The table, or Kiebitz itself, was closed meanwhile."""


def _free_closed_games() -> None:
    # They hold their pictures in reference cycles, which Python seldom collects.
    gc.collect()
    # glibc keeps what a thread has freed, some 70 MB a game, and each game has new threads.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


class Tables:
    """Any thread may call it, but none that holds a table's lock.

    A table's changes happen one at a time, and hold up no other table. A game that cannot begin
    raises InputError or CannotRecord, and leaves nothing behind.
    """

    def __init__(self, host: Host) -> None:
        self._host, self._may_run = host, threading.Event()
        self.stations = {number: Station(number) for number in NUMBERS}
        # Guards the next two. It is never held while a game opens or closes.
        self._listing = threading.Lock()
        # Those whose table is open or opening.
        self._taken: set[Station] = set()
        # In the order opened, each with what it holds open. Readers need no lock.
        self._open: dict[Station, tuple[Runner, ExitStack]] = {}
        self._register, self._resuming = reopening.Register(), threading.Lock()
        # Called whenever a table changes, with its station; with None when one opens or closes.
        self.on_change: list[Callable[[Station | None], None]] = []
        self.has_ended = False
        # Whether the codes let phones in.
        self.is_shared = False

    def __iter__(self) -> Iterator[Runner]:
        return (runner for runner, _ in self._open.values())

    @property
    def first(self) -> Runner | None:
        return next(iter(self), None)

    def at(self, station: Station) -> Runner | None:
        return next((runner for runner in self if runner.station is station), None)

    def station(self, number: int | None = None) -> Station:
        """With no number, that of the first table, or of the next if none is open."""
        return self.stations[number] if number else next(iter(self._open or self.stations.values()))

    @property
    def is_club(self) -> bool:
        return any(station.is_in_club for station in self._open)

    @property
    def left_open(self) -> list[OpenTable]:
        """The tables that `resume_all` would open."""
        return self._register.left_open

    def start(self) -> None:
        """Let the tables run. Until then no frame is looked at, so that no ruling is missed."""
        self._may_run.set()

    def changed(self, station: Station | None = None) -> None:
        self._register.save(reopening.noted(runner, self.is_shared) for runner in self)
        for tell in self.on_change:
            tell(station)

    def _list(self, station: Station, running: tuple[Runner, ExitStack] | None) -> None:
        """With None, the table is closed."""
        if not running and station in self._open:
            station.clear()
        with self._listing:
            if running:
                self._open = self._open | {station: running}
            else:
                self._open = {one: game for one, game in self._open.items() if one is not station}
                self._taken.discard(station)

    @contextmanager
    def _changing(self, station: Station, runner: Runner | None) -> Iterator[None]:
        with station.lock:
            if self.has_ended or self.at(station) is not runner:
                raise TableClosed
            try:
                yield
            finally:
                self.changed()

    def _run(self, station: Station, game: Game) -> tuple[Runner, ExitStack]:
        _free_closed_games()
        with ExitStack() as held:
            setup, changed = held.enter_context(game(station)), partial(self.changed, station)
            runner = Runner(setup, station, self._host, changed, self._may_run)
            try:
                runner.start()
            except BaseException:
                runner.close()
                raise
            return runner, held.pop_all()

    def _take(self, is_further: bool, wanted: int = 0) -> Station:
        with self._listing:
            if self._taken and not is_further:
                raise GameRunning
            free = {number: one for number, one in self.stations.items() if one not in self._taken}
            if not free:
                raise NoFreeTable
            # A table that may yet be resumed has its number on a printed sheet.
            kept = {note.number for note in self.left_open if self._taken}
            lowest = min(free, key=lambda number: (number in kept, number))
            self._taken.add(station := free.get(wanted) or free[lowest])
            return station

    def _add(self, station: Station, game: Game, is_in_club: bool = False) -> Runner:
        with self._changing(station, None):
            running = None
            try:
                running = self._run(station, game)
            finally:
                self._list(station, running)
            for one in self._open if is_in_club or len(self._open) > 1 else ():
                one.is_in_club = True
            return running[0]

    def _bring_back(self, note: OpenTable, game: Game, is_further: bool) -> Runner:
        station = self._take(is_further, wanted=note.number)
        runner = self._add(station, game, note.is_in_club)
        reopening.restore(note, station)
        self.is_shared |= note.is_shared
        self._register.drop([note])
        self.changed()
        return runner

    def _begin(self, game: Game, is_further: bool = False, note: OpenTable | None = None) -> Runner:
        """A new evening replaces the last, but a single game does not replace a club's tables."""
        is_new_evening = not self._open
        if note:
            runner = self._bring_back(note, game, is_further)
        else:
            runner = self._add(self._take(is_further), game, is_further)
        if is_new_evening and runner.table.journal:
            self._register.drop(one for one in self.left_open if is_further or not one.is_in_club)
            self.changed()
        return runner

    def play(
        self, match: Match, record: Path | None, options: Options, is_further: bool = False
    ) -> Runner:
        """Unless it `is_further`, the game must be the only one."""
        return self._begin(partial(setups.new_game, match, record, options, self._host), is_further)

    def resume(self, record: Path | None, options: Options, known_stream: str = "") -> Runner:
        """With no `record`, the unfinished game that was played last.

        A table that was left open comes back with its number and its code.
        """
        warn = self._host.display(choose_language(options.language)).warn
        record = record or season.last_unfinished(warn)
        game = partial(setups.resumed_game, record, options, self._host, known_stream=known_stream)
        return self._begin(game, note=self._register.note_of(record))

    def demo(self, game: str, options: Options) -> Runner:
        return self._begin(partial(setups.demo_game, game, options, self._host))

    def resume_all(self) -> list[Message]:
        """Open the tables of the last run, and those that a fault has stopped.

        Returns why some stay closed. They are tried again the next time.
        """
        with self._resuming:
            for runner in self:
                if runner.failure and (note := reopening.noted(runner, self.is_shared)):
                    with suppress(TableClosed):
                        self._set_aside(runner, note)
            problems = [self._register.damage.message] if self._register.damage else []
            for note in self.left_open:
                if cause := self._reopen(note):
                    problems.append(phrase("club.at-table", number=note.number, text=cause))
            return problems

    def _set_aside(self, runner: Runner, note: OpenTable) -> None:
        with self._changing(runner.station, runner):
            # What stopped it may well stop it from closing in good order.
            with suppress(Exception):
                self._stop(runner)
            self._list(runner.station, None)
            self._register.add(note)

    def _reopen(self, note: OpenTable) -> Message | None:
        try:
            self._bring_back(note, partial(reopening.game_of, note, self._host), is_further=True)
        except NoFreeTable:
            return phrase("refusal.no-free-table", count=len(NUMBERS))
        except CannotRecord:
            return phrase("refusal.disk-full")
        except setups.NoPicture:
            return phrase("refusal.no-camera")
        except InputError as error:
            return error.message
        return None

    def _stop(self, runner: Runner, patience: float = 0) -> None:
        with self._open[runner.station][1]:
            runner.close(patience)

    def _rematch(self, last: Runner, station: Station) -> AbstractContextManager[Setup]:
        """Whether to record the video is asked anew for each game."""
        table, match = last.table, last.table.match
        players = parts_of(match.game)(match).players_of_next_game()
        if table.journal:
            players = season_edits.present_names(table.journal.path, players)
        options = replace(last.options, language=table.language, mute=last.voice.is_muted)
        options = replace(options, is_from_page=True, observations=None, keep_video=False)
        again = Match(match.game, players, match.rules, match.deck)
        return setups.new_game(again, None, options, self._host, station)

    def _replace(self, last: Runner, game: Game) -> Runner:
        station, running = last.station, None
        with self._changing(station, last):
            try:
                self._stop(last)
                station.winners = tuple(last.table.match.winners) or station.winners
                running = self._run(station, game)
            finally:
                self._list(station, running)
            return running[0]

    def next_game(self, last: Runner) -> None:
        """Close a table's game, and open the next in its place."""
        self._replace(last, partial(self._rematch, last))

    def other_game(self, last: Runner, match: Match, options: Options) -> Runner:
        """As `next_game`, with other players or rules."""
        if options.listen:
            self._host.check_listening()
        return self._replace(last, partial(setups.new_game, match, None, options, self._host))

    def change_source(self, runner: Runner, address: str, source: "Source | None") -> None:
        with self._changing(runner.station, runner):
            try:
                runner.change_source(address, source)
            except CannotRecord as error:
                runner.fail(error)
                raise

    def close(self, runner: Runner) -> None:
        with self._changing(runner.station, runner):
            try:
                self._stop(runner)
            finally:
                self._list(runner.station, None)

    def _end_at(self, station: Station, patience: float) -> None:
        with station.lock:
            if runner := self.at(station):
                self._stop(runner, patience)

    def end(self, patience: float = 0) -> None:
        """Close all tables for good. They stay listed, so that pages keep their last scores."""
        with self._resuming, ExitStack() as closing:
            if not self.has_ended:
                self.has_ended = True
                closing.callback(self.changed)
                for station in self.stations.values():
                    closing.callback(self._end_at, station, patience)
