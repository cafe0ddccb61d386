"""From one picture to its sightings."""

import numpy as np

from referee.deck_file import NUMBERS, PLAYING, DeckFile
from vision.crops import Pyramid
from vision.locating import Locator, Places, Region
from vision.merging import merged
from vision.patch_reading import CardReader, IndexReader, corner_guesses
from vision.sighting import Sighting

# The locator knows cards 25 to 160 pixels wide, so these lengths cover whole tables and close-ups.
_LONG_SIDES = (1024, 640, 384, 224)
# The width in pixels below which cards are too small to be read reliably.
SMALLEST_CARD = 55


class TableReader:
    def __init__(self, deck: DeckFile | None = None) -> None:
        self.deck = deck or DeckFile(PLAYING)
        self._numbers = self.deck.kind == NUMBERS
        self._locator, self._indices, self._cards = Locator(), IndexReader(), CardReader()

    def locate(
        self, picture: np.ndarray, scale: float | None = None, region: Region | None = None
    ) -> Places:
        """Without a scale, look at several."""
        longest, places = max(picture.shape[:2]), Places()
        scales = [scale] if scale else sorted({min(1.25, side / longest) for side in _LONG_SIDES})
        for each in scales:
            self._locator.locate(picture, each, places, region)
        return places

    def read_at(self, picture: np.ndarray, places: Places) -> list[Sighting]:
        pyramid = Pyramid(picture)
        cards = self._cards.read(pyramid, places.cards)
        if self._numbers:
            return merged(cards, [], numbers=True)
        faces = [card for card in cards if card.is_a("back") < 0.95]
        guesses = [guess for card in faces for guess in corner_guesses(card)]
        return merged(cards, self._indices.read(pyramid, places.indices + guesses), numbers=False)

    def read(self, picture: np.ndarray) -> list[Sighting]:
        """All cards in a photo, from left to right."""
        return sorted(self.read_at(picture, self.locate(picture)), key=lambda seen: seen.centre)
