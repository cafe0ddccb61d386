"""From one picture to its sightings. Plain cards get one look; doubtful ones get several."""

from dataclasses import replace
from functools import partial

import numpy as np

from referee.deck_file import NUMBERS, PLAYING, DeckFile
from referee.number_deck import HIGHEST_NUMBER
from vision import geometry
from vision.plane.search import Found
from vision.reading import second_look, slanted
from vision.reading.alphabet import CARD_HEADS
from vision.reading.courts import Courts
from vision.reading.crops import Pyramid
from vision.reading.german import in_a_deck_with_indices
from vision.reading.ground import shows_the_table
from vision.reading.lettering import Lettering
from vision.reading.locator import LEAST_SCORE, CardPlace, IndexPlace, Locator, Places, Region
from vision.reading.merging import (
    Evidence,
    merged,
    misfit,
    sighting_of,
    wary_of_a_strange_deck,
    without_repeats,
)
from vision.reading.patch_readers import (
    CardReader,
    CardReading,
    IndexReader,
    IndexReading,
    corner_guesses,
)
from vision.reading.pattern_reader import PatternReader
from vision.sighting import UNKNOWN, Sighting

# The locator knows cards 25 to 160 pixels wide, so these lengths cover whole tables and close-ups.
_LONG_SIDES = (640, 224, 384, 1024)
# The width in pixels below which cards are too small to be read reliably.
SMALLEST_CARD = 55
_PLAIN = 0.99
_SURE_LETTER = 0.97
_FAINT = 0.4
_NOT_IN_DECK = 0.01
# This many plain cards show that a deck is French-suited.
_FRENCH_PROOF = 6
# So many readings with no plain card among them may be of another deck.
_SAME_DECK = 60


def _number_weights(deck: DeckFile) -> np.ndarray | None:
    if deck.kind != NUMBERS:
        return None
    weights = np.full(CARD_HEADS["tens"] * 10, _NOT_IN_DECK)
    # With no deck file, the cards may be any maker's.
    weights[list(deck.numbers) if deck.path else range(HIGHEST_NUMBER + 1)] = 1
    return weights


def _lies_alone(card: CardReading, cards: list[CardReading]) -> bool:
    others = (other for other in cards if other is not card)
    return all(geometry.overlap(card.corners, other.corners) < 0.06 for other in others)


def _is_anothers(index: IndexPlace, card: CardReading) -> bool:
    """Whether an index shows within the card and at none of its corners, as in a fan."""
    is_within = index.score > _FAINT and geometry.depth_inside(card.corners, index.centre) > 0
    return is_within and misfit(index, card) >= 1


def _has_telling_index(card: CardReading, indices: list[IndexReading]) -> bool:
    telling = (index for index in indices if index.certainty > 0.9 and not index.is_ambiguous)
    return any(misfit(index, card) < 1 for index in telling)


def _is_print(pyramid: Pyramid, card: CardReading) -> bool:
    is_plain_back = card.is_a("back") > 0.5 and not card.is_marked
    return is_plain_back and shows_the_table(pyramid, card.corners)


def _beside(card: CardReading) -> list[CardPlace]:
    step = 1.12 * (card.corners[1] - card.corners[0])
    return [
        CardPlace(card.corners + way, card.corners.mean(axis=0) + way, _FAINT)
        for way in (step, -step)
    ]


def _is_free(corners: np.ndarray, taken: list[np.ndarray]) -> bool:
    return all(geometry.overlap(corners, other) < 0.1 for other in taken)


def _without_faint_strays(cards: list[CardReading]) -> list[CardReading]:
    """A faint outline counts only if it is of the others' size, and lies apart from them."""
    strong = [card for card in cards if card.score > _FAINT]
    usual = float(np.median([card.area for card in strong] or [np.nan]))

    def fits_in(card: CardReading) -> bool:
        return 0.75 < card.area / usual < 1.33 and _lies_alone(card, strong)

    return [
        c for c in cards if c.score > _FAINT or (fits_in(c) if strong else c.score > LEAST_SCORE)
    ]


class TableReader:
    """Reads with the models alone. `DeckReader` also uses a deck file's pictures."""

    def __init__(self, deck: DeckFile | None = None) -> None:
        self.deck = deck or DeckFile(PLAYING)
        self._numbers = _number_weights(self.deck)
        # A number or a shape proves a card by itself, so fainter outlines are worth a look.
        self._least_score = LEAST_SCORE if self._numbers is None else LEAST_SCORE / 5
        self._long_sides = _LONG_SIDES if self._numbers is None else (*_LONG_SIDES, 800, 1440)
        self._locator, self._indices, self._cards = Locator(), IndexReader(), CardReader()
        self._patterns = PatternReader()
        # At one table a deck stays the same, so long as plain cards of it keep turning up.
        self.is_at_one_table = False
        self._begin_deck()

    def _begin_deck(self) -> None:
        """Forget what the cards so far have shown of their deck."""
        self._lettering = Lettering()
        self._plain_names: set[str] = set()
        self._since_plain = 0
        self._has_indices, self._courts = False, Courts()

    def _scales(self, picture: np.ndarray) -> list[float]:
        longest = max(picture.shape[:2])
        return list(dict.fromkeys(min(1.25, side / longest) for side in self._long_sides))

    def locate(
        self, picture: np.ndarray, scale: float | None = None, region: Region | None = None
    ) -> Places:
        """Without a scale, search at several, and leave even faint outlines to the reader."""
        places = Places()
        for each in [scale] if scale else sorted(self._scales(picture)):
            self._locator.locate(picture, each, places, region, self._least_score)
        return places

    def _meant(self, indices: list[IndexReading], cards: list[CardReading]) -> list[IndexReading]:
        """The indices with the ranks that their letters mean in this deck."""
        self._lettering.note(index.letter for index in indices if index.certainty > _SURE_LETTER)
        german = [card for card in cards if card.is_german]
        return [
            index.meant(self._lettering, any(misfit(index, card) < 1 for card in german))
            for index in indices
        ]

    def _plain_cards(
        self, pyramid: Pyramid, cards: list[CardReading], indices: list[IndexPlace]
    ) -> dict[CardReading, Sighting]:
        """The cards on which the picture and a glance at an index or two agree."""
        own: dict[CardReading, list[IndexPlace]] = {}
        centres = np.array([index.centre for index in indices]).reshape(-1, 2)
        for card in cards:
            if card.is_a("playing") > 0.95 and card.is_french and _lies_alone(card, cards):
                inside = ((centres > card.corners.min(0)) & (centres < card.corners.max(0))).all(1)
                near = sorted(
                    (indices[at] for at in np.flatnonzero(inside)), key=lambda i: -i.score
                )
                if any(_is_anothers(index, card) for index in near):
                    continue
                wanted = 1 if card.odds["rank"].max() > 0.95 else 2
                own[card] = [index for index in near[:wanted] if misfit(index, card) < 1]
        glanced = self._indices.glance(pyramid, [i for some in own.values() for i in some])
        glances = iter(self._meant(glanced, cards))
        plain = {}
        for card, places in own.items():
            evidence = Evidence(card, [next(glances) for _ in places])
            is_read = places and all(index.certainty > 0.9 for index in evidence.indices)
            self._courts.note(card, evidence.indices)
            if is_read and (seen := sighting_of(evidence, None)) and seen.confidence > _PLAIN:
                plain[card] = seen
        return plain

    @property
    def _is_french_suited(self) -> bool:
        return len(self._plain_names) >= _FRENCH_PROOF

    def _may_be_foreign(self, card: CardReading) -> bool:
        return card.is_a("playing") > 0.5 and not (card.is_french and self._is_french_suited)

    def _playing_cards(
        self, pyramid: Pyramid, cards: list[CardReading], indices: list[IndexPlace]
    ) -> list[Sighting]:
        plain = self._plain_cards(pyramid, cards, indices)
        rest = [card for card in cards if card not in plain]
        places = [
            index
            for index in indices
            if all(geometry.depth_inside(card.corners, index.centre) < 0 for card in plain)
        ]
        places += [at for card in rest if card.is_a("back") < 0.95 for at in corner_guesses(card)]
        self._plain_names.update(seen.card for seen in plain.values())
        self._since_plain = 0 if plain else self._since_plain + len(rest)
        if self.is_at_one_table and self._is_french_suited and self._since_plain < _SAME_DECK:
            rest = [replace(card, odds=card.odds | {"german": np.zeros(1)}) for card in rest]
        rest = [self._patterns.reread(pyramid, c) if self._may_be_foreign(c) else c for c in rest]
        read = self._meant(self._indices.read(pyramid, places), rest)
        for at, card in enumerate(rest):
            if card.is_a("back") > 0.95 or _has_telling_index(card, read):
                continue
            if wide := self._indices.read_wide(pyramid, card):
                read = [index for index in read if misfit(index, card) >= 1]
                read += self._meant(wide, [])
            if card.sureness > 0.9 and not card.is_german:
                rest[at] = self._cards.both_ways_up(pyramid, card)
        rest = [replace(card, court_doubt=self._courts.doubt) for card in rest]
        others = merged(rest, read, None, list(plain))
        if self.is_at_one_table and all(card.is_french for card in rest):
            self._plain_names.update(s.card for s in others if s.indices and s.confidence > _PLAIN)
        self._has_indices |= any(len(seen.indices) > 1 and seen.card != UNKNOWN for seen in others)
        if self._has_indices:
            others = list(map(in_a_deck_with_indices, others))
        return without_repeats([*plain.values(), *others])

    def _number_cards(
        self, pyramid: Pyramid, cards: list[CardReading], known: list[np.ndarray]
    ) -> list[Sighting]:
        """They lie in rows, so a card with no edge to see, white on white, lies beside another."""
        found = [card for card in cards if card.is_marked]
        while found:
            taken = [*known, *(card.corners for card in cards)]
            beside = [
                place for card in found for place in _beside(card) if _is_free(place.corners, taken)
            ]
            found = [c for c in self._cards.confirm(pyramid, beside) if _is_free(c.corners, taken)]
            cards += found
        both_ways = partial(self._cards.both_ways_up, pyramid)
        return merged(
            [c if c.is_a("back") > 0.9 else both_ways(c) for c in cards], [], self._numbers
        )

    def _read_at(self, pyramid: Pyramid, places: Places) -> list[Sighting]:
        possible = [place for place in places.cards if pyramid.may_lie_in(place.corners)]
        cards = [c for c in self._cards.read(pyramid, possible) if not _is_print(pyramid, c)]
        if self._numbers is None:
            return self._playing_cards(pyramid, cards, places.indices)
        return self._number_cards(pyramid, _without_faint_strays(cards), places.known)

    def _named(self, picture: np.ndarray, seen: list[Sighting], places: Places) -> list[Sighting]:
        """The last word on names, for a subclass that knows the deck."""
        return seen

    def read_at(self, picture: np.ndarray, places: Places) -> list[Sighting]:
        return self._named(picture, self._read_at(Pyramid(picture), places), places)

    def _search(
        self, picture: np.ndarray, pyramid: Pyramid, scales: list[float], is_thorough: bool
    ) -> tuple[list[Sighting], Places]:
        """At one scale, and then at the others: everywhere, or only where a doubt is left."""
        first, *others = scales
        places, settled, region = self.locate(picture, first), [], None
        if not is_thorough:
            seen = self._read_at(pyramid, places)
            settled = second_look.settled_cards(seen, places, first)
            if settled and len(settled) == len(seen):
                return seen, places
            region = second_look.around([s for s in seen if s not in settled]) if settled else None
        for scale in others:
            self._locator.locate(picture, scale, places, region, self._least_score)
        if self._numbers is None:
            for scale, fan in second_look.fans(second_look.beside(places, settled), max(scales)):
                self._locator.locate(picture, scale, places, fan)
        rest = self._read_at(pyramid, second_look.beside(places, settled))
        return without_repeats(settled + rest), places

    def _outlines(self, picture: np.ndarray) -> Found:
        """The outlines of cards that are 25 to 160 pixels wide, each with how sure it is."""
        places = [place for place in self.locate(picture, 1).cards if place.score > LEAST_SCORE]
        cards = self._cards.read(Pyramid(picture), places)
        return [(card.corners, card.certainty * (1 if card.is_clear else 0.5)) for card in cards]

    def read(self, picture: np.ndarray) -> list[Sighting]:
        """All cards in a photo, from left to right. Each photo may show another deck."""
        self._begin_deck()
        scales, are_numbers = self._scales(picture), self._numbers is not None
        sightings, places = self._search(picture, Pyramid(picture), scales, are_numbers)
        if plane := slanted.slanted_plane(picture, sightings, self._outlines):
            self._begin_deck()
            view = slanted.ViewFromAbove(picture, plane)
            seen, its_places = self._search(view.picture, view, view.scales, is_thorough=True)
            sightings = slanted.combined(plane, list(map(view.in_the_photo, seen)), sightings)
            places.cards += view.places_in_the_photo(its_places)
        if not are_numbers:
            sightings = wary_of_a_strange_deck(sightings)
        return sorted(self._named(picture, sightings, places), key=lambda seen: seen.centre)
