"""Past games: where their records are kept, and how each of them stands."""

import hashlib
import os
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from kiebitz.i18n.phrases import phrase
from kiebitz.storage import companions, locks
from kiebitz.storage.journal import Journal
from kiebitz.storage.pictures import Album
from kiebitz.storage.results import Result, Results
from kiebitz.storage.safe_writing import replace_file, set_aside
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
    # The keys of its record's copies, and the later reviews of its video. None of them counts.
    copies: tuple[str, ...] = ()
    later_reviews: tuple["PastGame", ...] = ()

    @property
    def id(self) -> str:
        return (self.result.stamp and self.result.stamp.id) or self.key

    @property
    def keys(self) -> list[str]:
        """Of all records of this game."""
        return [self.key, *self.copies, *(key for one in self.later_reviews for key in one.keys)]


def data_folder() -> Path:
    return user_data_path("kiebitz", appauthor=False)


def games_folder() -> Path:
    return data_folder() / "games"


def key_of(record: Path, folder: Path | None = None) -> str:
    """The key of a record in the games' folder outlasts a move of that folder."""
    name = record.name if record.parent == (folder or games_folder()) else record
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:16]


def key_for(named: Path) -> str:
    """The key of a record by any path that leads to it."""
    return key_of(named.resolve(), games_folder().resolve())


def _list_of_others() -> Path:
    return data_folder() / "records-elsewhere"


def _new_record_path(game: str, started: datetime | None, reserved: Collection[Path]) -> Path:
    stem = f"{started or datetime.now():%Y-%m-%d-%H%M%S}-{game}"
    paths = (games_folder() / f"{stem}{f'-{n}' if n > 1 else ''}.txt" for n in count(1))
    return next(path for path in paths if not (os.path.lexists(path) or path in reserved))


def _others(warn: Warn) -> list[Path]:
    """Of a list that was cut short, those before the cut."""
    try:
        heading, *lines = _list_of_others().read_bytes().splitlines(keepends=True)
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, ValueError):
        heading, lines = b"", []
    is_known = heading.strip() == _LIST_HEADING.encode()
    if not is_known or (lines and not lines[-1].endswith(b"\n")):
        warn(phrase("archive.list-damaged", path=_list_of_others()))
    return [Path(os.fsdecode(line.rstrip(b"\r\n"))) for line in lines if is_known]


def remember(path: Path) -> None:
    """Note a record kept outside the data folder, so that `games` and `resume` find it."""
    path, listing = path.resolve(), _list_of_others()
    if path.parent == games_folder().resolve():
        return
    # The game itself is safe without this list. A damaged one is kept beside it.
    with suppress(OSError, InputError), locks.in_turn(listing):
        damage: list[Message] = []
        if path not in (known := _others(damage.append)):
            if damage:
                set_aside(listing)
            lines = [_LIST_HEADING.encode(), *map(os.fsencode, [*known, path])]
            replace_file(listing, b"".join(line + b"\n" for line in lines))


def create_record(
    game: str,
    lines: Sequence[str],
    path: Path | None = None,
    started: datetime | None = None,
    reserved: Collection[Path] = (),
) -> Journal:
    """Write a record that joins the season: at `path`, or else in the games' folder."""
    with locks.in_turn(games_folder()):
        created = Journal.create(path or _new_record_path(game, started, reserved), lines)
    companions.set_aside(created.path)
    remember(created.path)
    return created


def records(warn: Warn = lambda _: None) -> list[Path]:
    """Hidden files are none: drafts that a kill left, or what macOS puts on other drives."""
    own = (path for path in games_folder().glob("*.txt") if not path.name.startswith("."))
    return list(dict.fromkeys([*own, *_others(warn)]))


def past_games(warn: Warn) -> list[PastGame]:
    """Every record with a move or a video, oldest first, as it was played."""
    folder, games = games_folder(), []
    results = Results(data_folder() / "results-cache.json")
    for path in records(warn):
        try:
            result = results.of(path, key := key_of(path, folder), status := path.stat())
        except InputError as error:
            warn(phrase("archive.skipped", cause=error.message))
        except (OSError, ValueError):
            continue  # It was moved or deleted, or lies on a drive that is not plugged in.
        else:
            if result.moves or Album.beside(path).videos():
                games.append(PastGame(path, key, status.st_mtime, result))
    results.save()
    return sorted(games, key=lambda game: (game.result.started, game.changed))
