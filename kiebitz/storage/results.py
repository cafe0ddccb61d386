"""How each recorded game stands, kept in a cache so that a list of games replays none of them."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from os import stat_result
from pathlib import Path
from typing import TypeVar

import referee
from kiebitz.storage import journal, stored_json
from kiebitz.storage.stamp import Stamp
from kiebitz.storage.unsure import is_certain, unsure
from referee import InputError, Match
from referee.afterwards.replay import starting_point
from referee.games import GAMES
from referee.messages import LANGUAGES

_KIND, _VERSION = "kiebitz-results", 3
Value = TypeVar("Value")


@dataclass(frozen=True)
class Result:
    """`standings` holds each player's standing in words, by language.

    `span` runs from the first timed move to the last, and `lines` is the record's length.
    """

    game: str
    started: str
    moves: int
    winners: list[str]
    scores: dict[str, int]
    places: dict[str, int]
    rounds_lost: dict[str, int]
    standings: dict[str, dict[str, str]]
    stamp: Stamp | None
    span: tuple[float, float] | None
    lines: int
    is_certain: bool = True
    starting_scores: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        by_player = self.places, self.rounds_lost, self.standings
        if any(values.keys() != self.scores.keys() for values in by_player) or any(
            texts.keys() != set(LANGUAGES) for texts in self.standings.values()
        ):
            raise ValueError("a result must have all its values for each player")

    @classmethod
    def of(cls, match: Match, stamp: Stamp | None, changed: str) -> "Result":
        """A record with no stamp is dated by its file's last change."""
        entries = match.timeline.entries
        times = [entry.time for entry in entries if entry.time is not None]
        span = (min(times), max(times)) if times else None
        standings = {
            name: {language: standing.text(language) for language in LANGUAGES}
            for name, standing in match.view.standings.items()
        }
        facts = match.winners, match.scores, match.places, match.rounds_lost, standings
        started = stamp.started if stamp else changed
        result = cls(match.game, started, len(entries), *facts, stamp, span, len(match.lines))
        return replace(result, starting_scores=starting_point(match)[1])

    @property
    def finished(self) -> bool:
        return bool(self.winners)

    @property
    def players(self) -> list[str]:
        return list(self.scores)

    def renamed(self, names: Mapping[str, str]) -> "Result":
        def keyed(values: Mapping[str, Value]) -> dict[str, Value]:
            return {names.get(name, name): value for name, value in values.items()}

        return replace(
            self,
            winners=[names.get(name, name) for name in self.winners],
            scores=keyed(self.scores),
            starting_scores=keyed(self.starting_scores),
            places=keyed(self.places),
            rounds_lost=keyed(self.rounds_lost),
            standings=keyed(self.standings),
        )


@cache
def _rules_fingerprint() -> str:
    """Another release may judge or word a record in another way."""
    digest = hashlib.sha256()
    for path in sorted(Path(referee.__file__).parent.rglob("*")):
        if path.suffix in (".py", ".toml"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


@dataclass(frozen=True)
class _Entry:
    """`file` is the record's size and its times of change."""

    file: tuple[int, int, int]
    result: Result


@dataclass(frozen=True)
class _Cache:
    rules: str
    records: dict[str, _Entry]


class Results:
    """The cache. One that is missing, damaged or outdated is rebuilt from the records."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._known: dict[str, _Entry] = {}
        self._used: dict[str, _Entry] = {}
        with suppress(InputError):
            stored = stored_json.read(path, _KIND, _VERSION, _Cache)
            if stored and stored.rules == _rules_fingerprint():
                self._known = stored.records

    def of(self, record: Path, key: str, status: stat_result) -> Result:
        """Raises InputError for a file that is no record."""
        signature = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        # A script that adds a game of its own shares this cache.
        entry = self._known.get(key)
        if not entry or entry.file != signature or entry.result.game not in GAMES:
            stored = journal.load(record, forgiving=True)
            changed = f"{datetime.fromtimestamp(status.st_mtime):%Y-%m-%d %H:%M:%S}"
            result = Result.of(stored.match, stored.stamp, changed)
            certain = is_certain(unsure(stored.match, record))
            entry = _Entry(signature, replace(result, is_certain=certain))
        self._used[key] = entry
        return entry.result

    def save(self) -> None:
        if self._used != self._known:
            # Without it the next list is only slower.
            with suppress(InputError):
                content = _Cache(_rules_fingerprint(), self._used)
                stored_json.write(self._path, _KIND, _VERSION, content)
