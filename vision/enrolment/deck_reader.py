"""Read a table with the models and with what is known of the user's own deck."""

from dataclasses import replace

import numpy as np

from referee.deck_file import NUMBERS, DeckFile
from vision import geometry
from vision.enrolment.gallery import Gallery
from vision.enrolment.memory import Memory
from vision.enrolment.pictures import PICTURE_WIDTH, decoded, encoded
from vision.enrolment.templates import cut
from vision.reading.crops import Pyramid
from vision.reading.locator import Places
from vision.reading.table_reader import TableReader
from vision.sighting import Sighting

_SMALLEST_DECK = 20


def _is_whole(deck: DeckFile) -> bool:
    """Whether the pictures make a deck, and are not just some cards of one."""
    names = deck.pictures.keys()
    if deck.kind == NUMBERS:
        return names >= set(map(str, deck.numbers))
    ranks, suits = {name[0] for name in names}, {name[1] for name in names}
    return len(names) == len(ranks) * len(suits) >= _SMALLEST_DECK


class DeckReader(TableReader):
    """A `TableReader` that uses a deck file's pictures, and learns more during play."""

    def __init__(self, deck: DeckFile | None = None) -> None:
        super().__init__(deck)
        self._memory, self._learnt = Memory(self.deck.kind), dict[str, bytes]()
        self._gallery = Gallery(self.deck.pictures) if _is_whole(self.deck) else None
        self.has_learnt = False
        if not self._gallery:
            self.recall(self.deck)

    def _named(self, picture: np.ndarray, seen: list[Sighting], places: Places) -> list[Sighting]:
        if self._gallery:
            seen = self._gallery.recognise(picture, seen, places.cards)
        return self._memory.recognise(picture, seen)

    def recall(self, kept: DeckFile) -> None:
        """Know the cards of a kept deck by sight. It does no harm if another deck is in use."""
        if kept.kind == self.deck.kind:
            for name, picture in kept.pictures.items():
                self._memory.keep(name, decoded(name, picture))
                self._learnt[name] = picture

    def learn(self, name: str, picture: np.ndarray, corners: np.ndarray) -> bool:
        """Remember the uncovered card in this outline, and forget any other name that it had.

        False if the outline is no whole card's, and nothing was learnt.
        """
        pyramid, size = Pyramid(picture), (picture.shape[1], picture.shape[0])
        width, height = (geometry.length(corners[at] - corners[0]) for at in (1, 3))
        if not geometry.is_plausible(corners) or (corners < 0).any() or (corners > size).any():
            return False
        for old in self._memory.names(pyramid, size, corners):
            self.forget(old)
        shape = float(np.clip(height / width, 1.3, 1.9))
        card = cut(pyramid, corners, (PICTURE_WIDTH, round(PICTURE_WIDTH * shape)))
        self._memory.keep(name, card)
        self._learnt[name], self.has_learnt = encoded(card), True
        return True

    def forget(self, name: str) -> None:
        self._memory.drop(name)
        self.has_learnt |= self._learnt.pop(name, None) is not None

    def mend(self, wrong: str, right: str) -> None:
        """The card that was learnt as `wrong` is `right`."""
        if picture := self._learnt.get(wrong):
            self.forget(wrong)
            self._memory.keep(right, decoded(right, picture))
            self._learnt[right] = picture

    @property
    def learnt_deck(self) -> DeckFile:
        """The deck with all that is known of it now. Its `text` is a deck file."""
        enrolled = self.deck.pictures if self._gallery else {}
        return replace(self.deck, pictures={**enrolled, **self._learnt})
