"""How each recorded game stands, kept in a cache so that a list of games replays none of them."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from os import stat_result
from pathlib import Path
from typing import TypeVar

import referee
from kiebitz.storage import journal, stored_json
from referee import InputError, Match
from referee.messages import LANGUAGES

_KIND, _VERSION = "kiebitz-results", 1
Value = TypeVar("Value")


@dataclass(frozen=True)
class Result:
    """`standings` holds each player's standing in words, by language."""

    game: str
    started: str
    moves: int
    winners: list[str]
    scores: dict[str, int]
    places: dict[str, int]
    rounds_lost: dict[str, int]
    standings: dict[str, dict[str, str]]

    @classmethod
    def of(cls, match: Match, started: str) -> "Result":
        standings = {
            name: {language: standing.text(language) for language in LANGUAGES}
            for name, standing in match.view.standings.items()
        }
        facts = match.winners, match.scores, match.places, match.rounds_lost, standings
        return cls(match.game, started, len(match.timeline.entries), *facts)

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


class Results:
    """The cache. It can be deleted at any time, and a record that changed is replayed."""

    def __init__(self, path: Path) -> None:
        stored = stored_json.read(path, _KIND, _VERSION) or {}
        known = stored.get("records") if stored.get("rules") == _rules_fingerprint() else None
        self._path, self._known = path, known if isinstance(known, dict) else {}
        self._used: stored_json.Json = {}

    def of(self, record: Path, status: stat_result) -> Result:
        """Raises InputError for a file that is no record."""
        signature = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        with suppress(KeyError, TypeError):
            if (known := self._known[str(record)])["file"] == signature:
                result = Result(**known["result"])
                self._used[str(record)] = known
                return result
        stored = journal.load(record, forgiving=True)
        changed = f"{datetime.fromtimestamp(status.st_mtime):%Y-%m-%d %H:%M:%S}"
        result = Result.of(stored.match, stored.started or changed)
        self._used[str(record)] = {"file": signature, "result": vars(result)}
        return result

    def save(self) -> None:
        if self._used != self._known:
            content = {"rules": _rules_fingerprint(), "records": self._used}
            # Without it the next list is only slower.
            with suppress(InputError):
                stored_json.write(self._path, _KIND, _VERSION, content, indent=None)
