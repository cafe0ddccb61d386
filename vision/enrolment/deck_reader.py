"""Read a table with the models and with what is known of the user's own decks."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from referee.deck_file import DeckFile
from vision import geometry
from vision.enrolment.court_pictures import CourtPictures
from vision.enrolment.known_deck import KnownDeck, unread_outlines
from vision.enrolment.templates import Patch, cut
from vision.reading.crops import Pyramid
from vision.reading.locator import Places
from vision.reading.table_reader import TableReader
from vision.sighting import Sighting

# One card proves little, since the pip cards of two decks can be alike.
_CARDS_TO_KNOW_A_DECK, _CARDS_WEIGHED = 2, 8
_SURE = 0.99


class DeckReader(TableReader):
    """A `TableReader` that uses a deck's pictures, and learns more during play.

    `in_use` is the deck that was given, until one that was recalled is seen on the table.
    """

    def __init__(self, deck: DeckFile | None = None) -> None:
        super().__init__(deck)
        self.in_use = KnownDeck(self.deck)
        self._court_pictures = CourtPictures()
        self._others: list[KnownDeck] = []
        # The cards that were last known by a stored picture, each once, the latest last.
        self._recognised: list[tuple[KnownDeck, str]] = []

    def recall(self, stored: DeckFile) -> None:
        """Know a deck by sight. It does no harm if another is in use."""
        is_given = stored.pictures == self.deck.pictures
        if stored.kind == self.deck.kind and stored.pictures and not is_given:
            self._others.append(KnownDeck(stored))

    def _note(self, deck: KnownDeck, name: str) -> None:
        earlier = [card for card in self._recognised if card != (deck, name)]
        self._recognised = [*earlier, (deck, name)][-_CARDS_WEIGHED:]

    def _of_other_decks(
        self, picture: np.ndarray, cards: list[Sighting]
    ) -> dict[Sighting, Sighting]:
        """Each card is compared closely with one deck only, so that many decks cost little."""
        pyramid, suspects = Pyramid(picture), defaultdict[KnownDeck, list[Sighting]](list)
        for card in cards:
            patch = Patch(cut(pyramid, card.corners))
            suspects[max(self._others, key=lambda d: d.by_sight.likeness(patch))].append(card)
        known = {}
        for deck, its_cards in suspects.items():
            recognised = deck.by_sight.recognise(picture, its_cards)
            for card, named in zip(its_cards, recognised, strict=True):
                if named.is_learnt:
                    known[card] = named
                    self._note(deck, named.card)
        return known

    def _may_be_anothers(self, card: Sighting) -> bool:
        is_plain = card.confidence > _SURE and (self.in_use.is_whole or self._is_french_suited)
        is_open = card.is_face_up and not (card.is_learnt or is_plain)
        return is_open and card.is_outlined and geometry.is_plausible(card.corners)

    def _take_up(self, deck: KnownDeck) -> None:
        """Cards that were learnt before their deck was recognised belong to it."""
        last, self.in_use = self.in_use, deck
        self._others.remove(deck)
        is_apart = deck.is_whole or last.stored.pictures or last.pictures.keys() & deck.pictures
        if not is_apart:
            for name, picture in last.pictures.items():
                deck.keep(name, picture)
            last.pictures = {}
        elif last.pictures:
            self._others.append(last)

    def _named(self, picture: np.ndarray, seen: list[Sighting], places: Places) -> list[Sighting]:
        if self.is_at_one_table and not self.in_use.pictures:
            seen = self._court_pictures.weigh(picture, seen, places.known)
        named, deck = self.in_use.named(picture, seen, places), self.in_use
        if not self._others:
            return named
        for card in named:
            is_known = card.is_learnt or (deck.is_whole and card.confidence > _SURE)
            if is_known and card.card in deck.stored.pictures:
                self._note(deck, card.card)
        cards = named + unread_outlines(named, places)
        known = self._of_other_decks(picture, list(filter(self._may_be_anothers, cards)))
        counts = Counter(its_deck for its_deck, _ in self._recognised)
        for leader, count in counts.most_common(1):
            if count >= max(_CARDS_TO_KNOW_A_DECK, counts[deck] + 1):
                self._take_up(leader)
                return leader.named(picture, seen, places)
        return [known.get(card, card) for card in cards if card in known or card in named]

    def learn(self, name: str, picture: np.ndarray, corners: np.ndarray) -> bool:
        return self.in_use.learn(name, picture, corners)

    def forget(self, name: str) -> None:
        self.in_use.forget(name)

    def mend(self, wrong: str, right: str) -> None:
        self.in_use.mend(wrong, right)

    @property
    def learnt_deck(self) -> DeckFile:
        """The deck in use, with all that is worth storing. Its `text` is a deck file."""
        return replace(self.in_use.stored, pictures=dict(self.in_use.pictures))
