"""The decks that Kiebitz was taught, on the page or in play, as ordinary deck files."""

import secrets
import threading
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from kiebitz.i18n.phrases import phrase
from kiebitz.storage import archive, safe_writing
from kiebitz.storage.archive import Warn
from referee import InputError
from referee.deck_file import DeckFile, read_deck_file

# Two tables may learn the same deck at once.
_changing = threading.Lock()


def _folder() -> Path:
    return archive.data_folder() / "decks"


def paths() -> list[Path]:
    """The one last changed comes first."""
    # Earlier releases kept the one deck that was learnt in play beside the folder.
    found = [*_folder().glob("[!.]*"), archive.data_folder() / "learnt.deck"]
    files = (path for path in found if path.suffix.lower() in (".deck", ".toml") and path.is_file())
    return sorted(files, key=lambda path: -path.stat().st_mtime)


def load(warn: Warn, most: int | None = None) -> list[DeckFile]:
    """A deck with no name of its own is called after its file."""
    decks = []
    for path in paths()[:most]:
        try:
            deck = read_deck_file(path)
            decks.append(replace(deck, name=deck.name or path.stem))
        except InputError as error:
            warn(phrase("own-deck.damaged", path=path, cause=error.message))
    return decks


def _free_name(wanted: str, own: Path | None = None) -> str:
    taken = {deck.name.casefold() for deck in load(lambda _: None) if deck.path != own}
    names = (f"{wanted} {number}" for number in range(2, len(taken) + 3))
    return next(name for name in (wanted, *names) if name.casefold() not in taken)


def add(deck: DeckFile, name: str) -> DeckFile:
    """It never replaces another: a name that is taken gets a number."""
    path = _folder() / f"{datetime.now():%Y-%m-%d}-{secrets.token_hex(3)}.deck"
    with _changing:
        deck = replace(deck, name=_free_name(name), path=path)
        safe_writing.write_new(path, deck.text.encode())
    return deck


def rename(path: Path, name: str) -> None:
    with _changing:
        deck = replace(read_deck_file(path), name=_free_name(name, path))
        safe_writing.replace_file(path, deck.text.encode())


def amend(path: Path, before: Mapping[str, bytes], now: Mapping[str, bytes]) -> None:
    """Make this change of pictures, and leave what others have changed. An empty deck goes."""
    with _changing:
        deck = read_deck_file(path)
        kept = {name: p for name, p in deck.pictures.items() if name in now or name not in before}
        kept |= {name: picture for name, picture in now.items() if before.get(name) != picture}
        safe_writing.replace_file(path, replace(deck, pictures=kept).text.encode())
        if not kept:
            path.unlink()


def forget(path: Path) -> None:
    """The file stays, under a name that no longer counts."""
    with _changing:
        safe_writing.set_aside(path)
