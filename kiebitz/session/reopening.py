"""Keep the list of open tables up to date, and get a table from an earlier run ready again."""

import os
import threading
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from kiebitz.session import setups
from kiebitz.session.host import Host
from kiebitz.session.new_match import new_match, open_deck
from kiebitz.session.runner import Runner
from kiebitz.session.setups import Options, Setup
from kiebitz.session.station import Station
from kiebitz.storage import open_tables
from kiebitz.storage.open_tables import OpenTable
from referee import InputError


def noted(runner: Runner, is_shared: bool) -> OpenTable | None:
    """None for a demo. A video would play its moves twice, and a password is never stored."""
    table, options, station = runner.table, runner.options, runner.station
    if not table.journal:
        return None
    match, source = table.match, runner.source
    is_kept = source and source.is_live and not setups.may_hold_password(options.source or "")
    return OpenTable(
        number=station.number,
        record=str(table.journal.path.absolute()),
        game=match.game,
        players=list(runner.starting_players),
        rules=dict(match.rules),
        lives=runner.starting_lives,
        deck=str(options.deck.path.absolute()) if options.deck and options.deck.path else None,
        source=options.source if is_kept else None,
        language=table.language,
        mute=runner.voice.is_muted,
        mirror=options.mirror,
        listen=options.listen,
        is_in_club=station.is_in_club,
        is_shared=is_shared,
        code=station.code,
        camera_key=station.camera_key,
        camera_device=station.camera_device,
        lender=station.lender,
    )


def game_of(note: OpenTable, host: Host, station: Station) -> AbstractContextManager[Setup]:
    deck = open_deck(Path(note.deck) if note.deck else None)
    options = Options(
        note.source,
        note.language,
        note.mute,
        deck,
        note.mirror,
        listen=note.listen,
        is_from_page=True,
    )
    if (record := Path(note.record)).exists():
        return setups.resumed_game(record, options, host, station, known_stream="")
    match = new_match(note.game, note.players, note.rules, deck, note.lives)
    return setups.new_game(match, None, options, host, station)


def restore(note: OpenTable, station: Station) -> None:
    """The printed code, and the phone that was the camera, work again."""
    station.code, station.lender = note.code, note.lender
    # At a lone table, the start page may have got another phone ready meanwhile.
    if note.is_in_club or not station.camera_key:
        station.camera_key, station.camera_device = note.camera_key, note.camera_device


class Register:
    """The file of open tables. Those of the last run stay in it until they are dropped."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.damage: InputError | None = None
        try:
            self.left_open = open_tables.load()
        except InputError as error:
            self.left_open, self.damage = [], error
        self._saved = self.left_open

    def note_of(self, record: Path) -> OpenTable | None:
        path = os.path.realpath(record)
        return next((one for one in self.left_open if os.path.realpath(one.record) == path), None)

    def add(self, note: OpenTable) -> None:
        with self._lock:
            self.left_open = [*self.left_open, note]

    def drop(self, notes: Iterable[OpenTable]) -> None:
        with self._lock:
            dropped = list(notes)
            self.left_open = [note for note in self.left_open if note not in dropped]

    def save(self, notes: Iterable[OpenTable | None]) -> None:
        """`notes` is read under the lock, so that an older list never replaces a newer one."""
        with self._lock:
            now_open = list(filter(None, notes))
            records = {note.record for note in now_open}
            self.left_open = [note for note in self.left_open if note.record not in records]
            if (tables := now_open + self.left_open) != self._saved:
                self._saved = tables
                open_tables.save(tables)
