"""Renamed players and deleted games. They are a list beside the records, which never change."""

import secrets
import threading
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from kiebitz.i18n.phrases import phrase
from kiebitz.storage import archive, stored_json
from kiebitz.storage.archive import PastGame, Warn
from referee import InputError

_KIND, _VERSION = "kiebitz-season-edits", 1
_editing = threading.Lock()


@dataclass(frozen=True)
class Edit:
    """In the games with these keys, `old` is called `new`. With no names, they are deleted."""

    games: list[str]
    old: str = ""
    new: str = ""
    key: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def is_deletion(self) -> bool:
        return not self.old


def file() -> Path:
    return archive.data_folder() / "season-edits.json"


def load() -> list[Edit]:
    """A list that is damaged, or from a later release, raises InputError and so stays as it is."""
    if not file().exists():
        return []
    unreadable = InputError(phrase("archive.unreadable", path=file()))
    try:
        edits = [
            Edit(**edit) for edit in (stored_json.read(file(), _KIND, _VERSION) or {})["edits"]
        ]
        texts = [text for edit in edits for text in (*edit.games, edit.old, edit.new, edit.key)]
    except (KeyError, TypeError):
        raise unreadable from None
    if not all(isinstance(text, str) for text in texts):
        raise unreadable
    return edits


def readable(warn: Warn) -> list[Edit]:
    try:
        return load()
    except InputError as error:
        warn(error.message)
        return []


def _save(edits: Sequence[Edit]) -> None:
    stored_json.write(file(), _KIND, _VERSION, {"edits": list(map(asdict, edits))})


def add(edit: Edit) -> None:
    with _editing:
        _save([*load(), edit])


def undo(key: str) -> None:
    with _editing:
        _save([edit for edit in load() if edit.key != key])


def would_meet(players: Sequence[str], old: str, new: str) -> bool:
    """Whether both names sat at this table, so that they cannot be one player."""
    both = {old.casefold(), new.casefold()}
    return len(both) == 2 and both <= {name.casefold() for name in players}


def _renaming(players: Sequence[str], edit: Edit) -> dict[str, str]:
    if would_meet(players, edit.old, edit.new):
        return {}
    return {name: edit.new for name in players if name.casefold() == edit.old.casefold()}


def present_names(record: Path, names: Sequence[str]) -> list[str]:
    """What the players of this record are called now."""
    key, now = archive.key_of(record), list(names)
    for edit in readable(lambda _: None):
        renamed = _renaming(now, edit) if key in edit.games else {}
        now = [renamed.get(name, name) for name in now]
    return now


def applied(games: Sequence[PastGame], edits: Sequence[Edit]) -> list[PastGame]:
    by_key = {game.key: game for game in games}
    for edit in edits:
        for game in [by_key[key] for key in dict.fromkeys(edit.games) if key in by_key]:
            if edit.is_deletion:
                del by_key[game.key]
            else:
                result = game.result.renamed(_renaming(game.result.players, edit))
                by_key[game.key] = replace(game, result=result)
    return list(by_key.values())
