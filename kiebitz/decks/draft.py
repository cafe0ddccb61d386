"""A deck while it is taught on the page: cards in any order, named by the models or by a tap."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from kiebitz.decks.layout import SMALLEST_CARD, SURE, Photo
from kiebitz.decks.order import SUIT_ORDER, Order
from kiebitz.i18n.phrases import phrase
from referee import Message
from referee.cards import RANKS, SKAT_DECK
from referee.deck_file import NUMBERS, DeckFile
from vision.enrolment import layout
from vision.enrolment.memory import Memory
from vision.enrolment.pictures import encoded
from vision.reading.crops import Pyramid
from vision.reading.table_reader import TableReader
from vision.sighting import UNKNOWN, Sighting

# So many readings, and this share of all, must agree with their places to show a sorted deck.
_FEWEST_IN_PLACE, _SHARE_IN_PLACE = 4, 0.75


@dataclass(eq=False)
class Card:
    """`picture` is a JPEG, and `reading` what the models made of it."""

    picture: bytes
    reading: Sighting
    name: str | None = None
    is_tapped: bool = False
    is_left_out: bool = False


def _in_reading_order(cards: Sequence[Card], turns: int = 0) -> list[Card]:
    by_reading = {card.reading: card for card in cards}
    rows = layout.in_rows(list(by_reading), turns)
    return [by_reading[seen] for seen in chain.from_iterable(rows)]


def _likeliest(seen: Sighting) -> str:
    return next((name for name, share in seen.odds.items() if share > 0.5), seen.card)


def _in_place(cards: Sequence[Card], names: Sequence[str]) -> int:
    return sum(card.reading.card == name for card, name in zip(cards, names, strict=True))


class Draft:
    """`deck` says which kind of deck is taught, and which numbers it has."""

    def __init__(self, deck: DeckFile) -> None:
        self._deck = replace(deck, pictures={}, path=None, name="")
        self._photos: list[list[Card]] = []
        self._prints = Memory(deck.kind)
        self.names = [rank + suit for suit in SUIT_ORDER for rank in RANKS]
        if deck.kind == NUMBERS:
            self.names = list(map(str, sorted(deck.numbers)))

    @property
    def kind(self) -> str:
        return self._deck.kind

    @property
    def cards(self) -> list[Card]:
        return list(chain.from_iterable(self._photos))

    @property
    def _wanted(self) -> list[Card]:
        return [card for card in self.cards if not card.is_left_out]

    def add(self, name: str | Message, picture: np.ndarray) -> list[Message]:
        """Take the whole cards of a photo. Gives what was wrong with it."""
        photo = Photo.of(name, picture, TableReader(self._deck), None)
        if not photo.cards:
            return [phrase("own-deck.no-cards", photo=name)]
        if np.median([card.width for card in photo.cards]) < SMALLEST_CARD:
            return [phrase("own-deck.too-small", photo=name)]
        whole = [card for card in photo.cards if not layout.is_cut_off(card, photo.picture)]
        # Photos may overlap.
        known = {card.name for card in self.cards if card.name == self._sure_name(card)}
        new = [seen for seen in whole if not (seen.card in known and seen.confidence > SURE)]
        if new := self._not_seen_before(photo.picture, new):
            pictures = layout.pictures_of(photo.picture, new)
            for place, print_ in enumerate(pictures, len(self.cards)):
                self._prints.keep(str(place), print_)
            self._photos.append(_in_reading_order(list(map(Card, map(encoded, pictures), new))))
            self._propose()
        cut_off = len(photo.cards) - len(whole)
        return [phrase("own-deck.cut-off", photo=name, count=cut_off)] if cut_off else []

    def _not_seen_before(self, picture: np.ndarray, cards: list[Sighting]) -> list[Sighting]:
        """Those whose print no earlier photo showed."""
        pyramid, size = Pyramid(picture), (picture.shape[1], picture.shape[0])
        return [seen for seen in cards if not self._prints.names(pyramid, size, seen.corners)]

    def _sure_name(self, card: Card) -> str | None:
        seen = card.reading
        return seen.card if seen.card in self.names and seen.confidence > SURE else None

    def contradiction(self, card: Card) -> str | None:
        """The name that a card plainly shows, where it was given another."""
        shown = self._sure_name(card)
        return shown if card.name not in (None, shown) else None

    def _by_place(self) -> dict[Card, str]:
        """The names of a sorted deck, if there are as many cards. A photo may be turned."""
        names = list(chain.from_iterable(Order(self._deck).rows(len(self._wanted))))
        if len(names) != len(self._wanted):
            return {}
        places: dict[Card, str] = {}
        for photo in self._photos:
            cards = [card for card in photo if not card.is_left_out]
            own = names[len(places) : len(places) + len(cards)]
            upright, *turned = (_in_reading_order(cards, turns) for turns in range(4))
            best = max(turned, key=lambda lying: _in_place(lying, own))
            is_turned = _in_place(best, own) > 2 * _in_place(upright, own) + 2
            places |= zip(best if is_turned else upright, own, strict=True)
        return places

    def _order_shown(self) -> bool | None:
        """Whether the deck is sorted. None where too few cards were read to tell."""
        if not (places := self._by_place()):
            return False
        fits = [card.reading.card == places[card] for card in places if self._sure_name(card)]
        return None if len(fits) < _FEWEST_IN_PLACE else sum(fits) >= _SHARE_IN_PLACE * len(fits)

    @property
    def may_be_sorted(self) -> bool:
        """A few readings against the order may be slips on a strange deck."""
        is_mostly_unread = 2 * len(self.unnamed) > len(self._wanted)
        is_open = is_mostly_unread or self._order_shown() is not False
        return bool(self.unnamed and self._by_place() and is_open)

    def name_by_place(self, unless_shuffled: bool = False) -> None:
        if unless_shuffled and self._order_shown() is False:
            return
        for card, name in self._by_place().items():
            card.name, card.is_tapped = name, True

    def _proposals(self) -> dict[Card, str]:
        read = [card for card in self._wanted if card.reading.card != UNKNOWN]
        if not self._order_shown():
            # Of two cards that look like one name, the surer is not always the right one.
            claims = Counter(_likeliest(card.reading) for card in self._wanted)
            unique = (card for card in read if claims[card.reading.card] == 1)
            return {card: card.reading.card for card in unique if card.reading.card in self.names}
        places = self._by_place()
        strays = {card: name for card in read if (name := card.reading.card) != places[card]}
        # Cards that show each other's names have changed places. One alone is misread.
        are_exchanged = set(strays.values()) == {places[card] for card in strays}
        return places | strays if are_exchanged else places

    def _propose(self) -> None:
        taken = {card.name for card in self.cards if card.is_tapped}
        for card in self.cards:
            card.name = card.name if card.is_tapped else None
        for card, name in self._proposals().items():
            if not (card.is_tapped or name in taken):
                card.name = name
                taken.add(name)

    def give(self, card: Card, name: str | None) -> None:
        """No name leaves the card out. Another card that had this name loses it meanwhile."""
        for other in self.cards:
            if name and other.name == name:
                other.name, other.is_tapped = None, False
        card.name, card.is_tapped, card.is_left_out = name, True, not name
        self._propose()

    @property
    def unnamed(self) -> list[Card]:
        return [card for card in self._wanted if not card.name]

    @property
    def missing(self) -> list[str]:
        """Of the ranks that were named, in all suits; and of a Skat deck until any is."""
        given = {card.name for card in self.cards if card.name}
        ranks = {name[0] for name in given} or {name[0] for name in SKAT_DECK}
        due = (name for name in self.names if self.kind == NUMBERS or name[0] in ranks)
        return [name for name in due if name not in given]

    @property
    def suits(self) -> str:
        """As far as the models can tell."""
        german = sum(card.reading.has_german_suit for card in self._wanted)
        return "german" if 2 * german > len(self._wanted) else "french"

    def deck(self, suits: str) -> DeckFile:
        """Of the cards that have a name."""
        pictures = {card.name: card.picture for card in self.cards if card.name}
        return replace(self._deck, pictures=pictures, suits=suits)
