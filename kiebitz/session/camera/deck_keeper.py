"""Bring the stored decks to a reader, and store what it learns as it learns it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from kiebitz.i18n.phrases import phrase
from kiebitz.storage import decks
from kiebitz.storage.archive import Warn
from referee import InputError
from referee.deck_file import DeckFile
from vision.enrolment.deck_reader import DeckReader
from vision.enrolment.known_deck import KnownDeck

# Each takes about 30 MB and a fifth of a second. Older decks can still be chosen.
_MOST_KNOWN_BY_SIGHT = 8


def recall(reader: DeckReader, warn: Warn) -> None:
    for deck in decks.load(warn, _MOST_KNOWN_BY_SIGHT):
        try:
            reader.recall(deck)
        except InputError as error:
            warn(phrase("own-deck.damaged", path=deck.path, cause=error.message))


def knowing_all_decks(deck: DeckFile | None) -> DeckReader:
    """A damaged deck is left out here, and named when a game begins."""
    recall(reader := DeckReader(deck), lambda _: None)
    return reader


class DeckKeeper:
    def __init__(self, reader: DeckReader) -> None:
        self._reader = reader
        # Each deck that was in use: its file, and its pictures as they were last written.
        self._files: dict[KnownDeck, Path | None] = {}
        self._written: dict[KnownDeck, Mapping[str, bytes]] = {}
        self._has_stopped = False

    def _write(self, deck: KnownDeck, pictures: Mapping[str, bytes], language: str) -> None:
        if pictures == (before := self._written[deck]):
            return
        if (path := self._files[deck]) and path.exists():
            # A deck file from elsewhere is the user's own.
            if any(map(path.samefile, decks.paths())):
                decks.amend(path, before, pictures)
        elif pictures:
            name = deck.stored.name or phrase("own-deck.learnt").text(language)
            self._files[deck] = decks.add(replace(deck.stored, pictures=pictures), name).path
        self._written[deck] = dict(pictures)

    def store(self, language: str) -> None:
        """Write what has changed. After an error it writes no more."""
        if (in_use := self._reader.in_use) not in self._files:
            # It is written first, since it may have taken over the cards of the one before.
            self._files = {in_use: in_use.stored.path} | self._files
            self._written[in_use] = in_use.stored.pictures
        try:
            for deck in () if self._has_stopped else self._files:
                self._write(deck, deck.pictures, language)
        except InputError:
            self._has_stopped = True
            raise

    def take_back(self, language: str) -> None:
        """Leave the files as this game found them, and write no more."""
        self._has_stopped = True
        for deck in self._files:
            self._write(deck, deck.stored.pictures, language)
