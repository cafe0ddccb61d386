"""The tables that are open, so that they can be opened again after Kiebitz has ended."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from kiebitz.storage import archive, stored_json
from referee import InputError

_KIND, _VERSION = "kiebitz-open-tables", 1


@dataclass(frozen=True)
class OpenTable:
    number: int
    record: str
    # A game with no move leaves no record, and begins anew from these.
    game: str
    players: list[str]
    rules: dict[str, str]
    lives: dict[str, int]
    deck: str | None
    source: str | None
    language: str
    mute: bool
    mirror: bool | None
    listen: bool
    is_in_club: bool
    is_shared: bool
    code: str
    camera_key: str
    camera_device: str
    lender: str


@dataclass(frozen=True)
class _Stored:
    tables: list[OpenTable]


def _file() -> Path:
    return archive.data_folder() / "open-tables.json"


def load() -> list[OpenTable]:
    """In the order opened. A damaged file raises InputError."""
    stored = stored_json.read(_file(), _KIND, _VERSION, _Stored)
    return stored.tables if stored else []


def records() -> list[Path]:
    """That of a game with no move is deleted, and no other game may take its name."""
    with suppress(InputError):
        return [Path(table.record) for table in load()]
    return []


def save(tables: list[OpenTable]) -> None:
    # Without it, each game can still be resumed from its record.
    with suppress(InputError):
        stored_json.write(_file(), _KIND, _VERSION, _Stored(tables), private=True)
