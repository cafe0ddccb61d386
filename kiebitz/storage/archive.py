"""Past games: where their records are kept, and how each of them stands."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from kiebitz.i18n.phrases import phrase
from kiebitz.storage.results import Result, Results
from referee import InputError, Message

Warn = Callable[[Message], None]
_LIST_HEADING = "kiebitz-records 1"


@dataclass(frozen=True)
class PastGame:
    """`key` names the record in requests and in the season's edits, which so hold no path."""

    path: Path
    key: str
    changed: float
    result: Result


def data_folder() -> Path:
    return user_data_path("kiebitz", appauthor=False)


def games_folder() -> Path:
    return data_folder() / "games"


def key_of(record: Path, folder: Path | None = None) -> str:
    """The key of a record in the games' folder outlasts a move of that folder."""
    name = record.name if record.parent == (folder or games_folder()) else record
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:16]


def _list_of_others() -> Path:
    return data_folder() / "records-elsewhere"


def new_record_path(game: str, started: datetime | None = None) -> Path:
    stem = f"{started or datetime.now():%Y-%m-%d-%H%M%S}-{game}"
    paths = (games_folder() / f"{stem}{f'-{n}' if n > 1 else ''}.txt" for n in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def stamp(started: str, language: str) -> str:
    """The comment that dates a record of a game played earlier."""
    return f"# started {started} lang={language}"


def _others() -> list[Path]:
    try:
        heading, *lines = _list_of_others().read_bytes().splitlines()
    except (OSError, ValueError):
        return []
    return [Path(os.fsdecode(line)) for line in lines] if heading == _LIST_HEADING.encode() else []


def remember(path: Path) -> None:
    """Note a record kept outside the data folder, so that `games` and `resume` find it."""
    path, listing = path.resolve(), _list_of_others()
    if path.parent != games_folder().resolve() and path not in _others():
        # The game itself is safe without this list.
        with suppress(OSError):
            listing.parent.mkdir(parents=True, exist_ok=True)
            with listing.open("ab") as file:
                heading = b"" if file.tell() else f"{_LIST_HEADING}\n".encode()
                file.write(heading + os.fsencode(path) + b"\n")


def past_games(warn: Warn) -> list[PastGame]:
    """Every record with a move in it, oldest first, as it was played."""
    folder, games = games_folder(), []
    results = Results(data_folder() / "results-cache.json")
    for path in dict.fromkeys([*folder.glob("*.txt"), *_others()]):
        try:
            result = results.of(path, status := path.stat())
        except InputError as error:
            warn(phrase("archive.skipped", cause=error.message))
        except (OSError, ValueError):
            continue  # It was moved or deleted, or lies on a drive that is not plugged in.
        else:
            if result.moves:
                games.append(PastGame(path, key_of(path, folder), status.st_mtime, result))
    results.save()
    return sorted(games, key=lambda game: (game.result.started, game.changed))
