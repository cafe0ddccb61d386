"""The deck that was learnt during play and kept, as an ordinary deck file."""

from pathlib import Path

from kiebitz.storage import archive, safe_writing
from referee.deck_file import DeckFile, read_deck_file


def path() -> Path:
    return archive.data_folder() / "learnt.deck"


def load() -> DeckFile | None:
    return read_deck_file(path()) if path().is_file() else None


def save(deck: DeckFile) -> None:
    safe_writing.replace_file(path(), deck.text.encode())
