"""Past games: where they are kept, and the standings over all of them."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from kiebitz.storage import journal
from referee import InputError, Match

_LIST_HEADING = "kiebitz-records 1"


@dataclass(frozen=True)
class PastGame:
    path: Path
    started: str
    changed: float
    match: Match


@dataclass
class Standing:
    player: str
    played: int = 0
    finished: int = 0
    won: int = 0


def games_folder() -> Path:
    return user_data_path("kiebitz", appauthor=False) / "games"


def _list_of_others() -> Path:
    return games_folder().parent / "records-elsewhere"


def new_record_path(game: str) -> Path:
    stem = f"{datetime.now():%Y-%m-%d-%H%M%S}-{game}"
    paths = (games_folder() / f"{stem}{f'-{n}' if n > 1 else ''}.txt" for n in count(1))
    return next(path for path in paths if not os.path.lexists(path))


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


def past_games(warn: Callable[[str], None]) -> list[PastGame]:
    """Oldest first."""
    games = []
    for path in [*games_folder().glob("*.txt"), *filter(Path.exists, _others())]:
        try:
            stored = journal.load(path, forgiving=True)
        except InputError as error:
            warn(f"skipped {error}")
            continue
        changed = path.stat().st_mtime
        started = stored.started or f"{datetime.fromtimestamp(changed):%Y-%m-%d %H:%M:%S}"
        games.append(PastGame(path, started, changed, stored.match))
    return sorted(games, key=lambda game: (game.started, game.changed))


def last_unfinished(warn: Callable[[str], None]) -> Path:
    unfinished = [game for game in past_games(warn) if not game.match.finished]
    if not unfinished:
        raise InputError("there is no unfinished game to resume")
    return max(unfinished, key=lambda game: game.changed).path


def standings(games: list[PastGame]) -> list[Standing]:
    by_name: dict[str, Standing] = {}
    for game in games:
        for player in game.match.players:
            standing = by_name.setdefault(player.casefold(), Standing(player))
            standing.played += 1
            standing.finished += game.match.finished
            standing.won += player in game.match.winners
    return sorted(by_name.values(), key=lambda one: (-one.won, one.finished, one.player.casefold()))
