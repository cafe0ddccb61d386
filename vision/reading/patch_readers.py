"""Read index corners and whole cards from the full picture, straightening each patch first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vision import geometry
from vision.reading import crops
from vision.reading.alphabet import (
    CARD_HEADS,
    INDEX_HEADS,
    KINDS,
    LETTERS,
    SHAPES,
)
from vision.reading.lettering import PRINTED, Lettering
from vision.reading.locator import CardPlace, IndexPlace
from vision.reading.networks import Network, softmax, split_heads
from vision.reading.wide_index import restacked

_NO_LETTER, _JOKER_MARK = LETTERS.index("none"), LETTERS.index("*")
# Where an index lies on a usual card, in its width and height, and half its height.
_USUAL_INDEX, _LARGE_INDEX = (0.1, 0.14, 0.095), (0.15, 0.24, 0.2)
_WELL_FRAMED = 0.17
USUAL_COURT_DOUBT = 0.2


@dataclass(frozen=True)
class IndexReading:
    centre: np.ndarray
    up: np.ndarray
    is_index: float
    is_joker: float
    rank: np.ndarray
    suit: np.ndarray
    score: float
    mirrored: float
    # The odds over what is printed, whatever it means in this deck.
    letters: np.ndarray
    is_german: bool

    @property
    def certainty(self) -> float:
        return self.is_index * max(self.is_joker, float(self.letters.max() * self.suit.max()))

    @property
    def letter(self) -> str:
        return PRINTED[self.letters.argmax()]

    @property
    def is_ambiguous(self) -> bool:
        """The letter is plain, and its meaning is not."""
        return bool(self.rank.max() < 0.6 * self.letters.max())

    def meant(self, lettering: Lettering, is_german: bool = False) -> "IndexReading":
        return replace(self, rank=lettering.ranks(self.letters, self.is_german or is_german))


@dataclass(frozen=True, eq=False)
class CardReading:
    corners: np.ndarray
    visible_centre: np.ndarray
    odds: dict[str, np.ndarray]
    score: float
    mirrored: float
    # How far the last look moved a corner, in card widths.
    correction: float
    # The odds that its suit signs are neither French nor German.
    strangeness: float = 0
    # The chance that the picture of a court tells nothing, in its deck.
    court_doubt: float = USUAL_COURT_DOUBT

    @cached_property
    def area(self) -> float:
        return geometry.area(self.corners)

    @cached_property
    def is_marked(self) -> bool:
        """Plainly a card, and plainly which. No coaster or newspaper gets this far."""
        is_blank = self.is_a("back") > 0.5 and SHAPES[self.odds["shape"].argmax()] == "none"
        return self.is_clear and not is_blank

    @cached_property
    def is_clear(self) -> bool:
        """Well framed and plainly read, so that another look would tell nothing new."""
        heads = {"playing": ("suit",), "number": ("tens", "units"), "back": ("shape",)}
        kind = KINDS[self.odds["kind"].argmax()]
        sureness = min(float(self.odds[head].max()) for head in ("kind", *heads.get(kind, ())))
        return kind in heads and sureness > 0.98 and self.correction < _WELL_FRAMED

    @property
    def is_german(self) -> bool:
        return bool(self.odds["german"][0] > 0.9)

    @property
    def is_french(self) -> bool:
        return bool(self.odds["german"][0] < 0.5)

    @property
    def sureness(self) -> float:
        """Of its name as a playing card, by the picture alone."""
        return self.is_a("playing") * float(self.odds["rank"].max() * self.odds["suit"].max())

    def is_a(self, kind: str) -> float:
        return float(self.odds["kind"][KINDS.index(kind)])

    @property
    def certainty(self) -> float:
        return (1 - self.is_a("none")) * self.score


def _log_odds(logits: np.ndarray) -> float:
    return float(logits[1:].sum() - logits[:1].sum())


def _french(suit_odds: np.ndarray) -> np.ndarray:
    return np.asarray(suit_odds[:4] + suit_odds[4:])


def _index_at(corners: np.ndarray, where: tuple[float, float, float]) -> IndexPlace:
    (a, b, _, d), (across, down, half) = corners, where
    return IndexPlace(a + (b - a) * across + (d - a) * down, (a - d) * half, 0)


def corner_guesses(card: CardReading) -> list[IndexPlace]:
    orders = [0, 1, 2, 3], [2, 3, 0, 1], [1, 0, 3, 2], [3, 2, 1, 0]
    return [_index_at(card.corners[order], _USUAL_INDEX) for order in orders]


def _is_same_place(one: IndexPlace | IndexReading, other: IndexPlace | IndexReading) -> bool:
    size, other_size = geometry.length(one.up), geometry.length(other.up)
    is_near = geometry.length(one.centre - other.centre) < 0.4 * size
    return (
        is_near and one.up @ other.up > 0.93 * size * other_size and 0.75 < size / other_size < 1.33
    )


class IndexReader:
    def __init__(self) -> None:
        self._network = Network("index-reader")

    def _look(self, pyramid: crops.Pyramid, places: Sequence[IndexPlace]) -> dict[str, np.ndarray]:
        patches = [crops.cut_index(pyramid, place.centre, place.up) for place in places]
        return split_heads(self._network.run(patches), INDEX_HEADS)

    def _straightened(self, pyramid: crops.Pyramid, places: list[IndexPlace]) -> list[IndexPlace]:
        distinct: list[IndexPlace] = []
        for place in sorted(places, key=lambda place: -place.score):
            if geometry.length(place.up) > 2 and not any(
                _is_same_place(place, o) for o in distinct
            ):
                distinct.append(place)
        if not distinct:
            return []
        heads, straight = self._look(pyramid, distinct), []
        for place, letters, pose in zip(
            distinct, softmax(heads["letter"]), heads["pose"], strict=True
        ):
            if letters[_NO_LETTER] < (0.995 if place.score > 0.3 else 0.95):
                axes = np.array([[-place.up[1], place.up[0]], -place.up])
                centre, up = place.centre + pose[:2] @ axes, place.up + pose[2:] @ axes
                straight.append(IndexPlace(centre, up, place.score))
        return straight

    def glance(self, pyramid: crops.Pyramid, places: list[IndexPlace]) -> list[IndexReading]:
        """One look at each place, as it is."""
        return self._readings(self._look(pyramid, places), places) if places else []

    def read_wide(self, pyramid: crops.Pyramid, card: CardReading) -> list[IndexReading]:
        """Indices whose sign stands beside the rank. Both ends of the card must plainly agree."""
        ends = card.corners, np.roll(card.corners, 2, axis=0)
        patches = [patch for end in ends if (patch := restacked(pyramid, end)) is not None]
        if len(patches) < 2:
            return []
        places = [_index_at(end, _LARGE_INDEX) for end in ends]
        one, other = self._readings(split_heads(self._network.run(patches), INDEX_HEADS), places)
        accord = (one.letters @ other.letters) * (one.suit @ other.suit)
        return [one, other] if min(one.certainty, other.certainty, accord) > 0.9 else []

    def _readings(
        self, heads: dict[str, np.ndarray], places: list[IndexPlace]
    ) -> list[IndexReading]:
        readings = []
        odds = softmax(heads["letter"]), softmax(heads["suit"]), heads["mirrored"]
        for place, letters, suits, mirrored in zip(places, *odds, strict=True):
            is_index = max(1e-9, float(1 - letters[_NO_LETTER]))
            printed = (letters[:_JOKER_MARK] + 1e-9) / (letters[:_JOKER_MARK] + 1e-9).sum()
            is_german = bool(suits[4:].sum() > 0.5)
            rank = Lettering().ranks(printed, is_german)
            is_joker = min(1, float(letters[_JOKER_MARK]) / is_index)
            facts = is_index, is_joker, rank, _french(suits), place.score, _log_odds(mirrored)
            readings.append(IndexReading(place.centre, place.up, *facts, printed, is_german))
        return readings

    def read(self, pyramid: crops.Pyramid, places: list[IndexPlace]) -> list[IndexReading]:
        places = self._straightened(pyramid, self._straightened(pyramid, places))
        readings = [reading for reading in self.glance(pyramid, places) if reading.is_index > 0.4]
        kept: list[IndexReading] = []
        for reading in sorted(readings, key=lambda reading: -reading.certainty - reading.score / 9):
            reach = 0.7 * geometry.length(reading.up)
            if all(geometry.length(reading.centre - other.centre) > reach for other in kept):
                same = (other.score for other in readings if _is_same_place(reading, other))
                kept.append(replace(reading, score=max(same)))
        return kept


class CardReader:
    def __init__(self) -> None:
        self._network = Network("card-reader")

    def _look(
        self, pyramid: crops.Pyramid, places: Sequence[CardPlace | CardReading]
    ) -> list[CardReading]:
        if not places:
            return []
        outputs = self._network.run([crops.cut_card(pyramid, place.corners) for place in places])
        heads = split_heads(outputs, CARD_HEADS)
        shifts, mirrored = heads.pop("corners").reshape(-1, 4, 2), heads.pop("mirrored")
        odds = {name: softmax(logits) for name, logits in heads.items()}
        odds["german"] = odds["suit"][:, 4:].sum(axis=1, keepdims=True)
        odds["suit"] = odds["suit"][:, :4] + odds["suit"][:, 4:]
        readings = []
        for at, place in enumerate(places):
            shift = shifts[at] * crops.CORNER_UNIT
            corners = geometry.project(crops.card_frame(place.corners), crops.CARD_IN_PATCH + shift)
            correction = float(np.abs(shift).max() / np.ptp(crops.CARD_IN_PATCH[:, 0]))
            facts = place.score, _log_odds(mirrored[at]), correction
            if geometry.is_plausible(corners):
                its_odds = {name: shares[at] for name, shares in odds.items()}
                readings.append(CardReading(corners, place.visible_centre, its_odds, *facts))
        return readings

    def read(self, pyramid: crops.Pyramid, places: Sequence[CardPlace]) -> list[CardReading]:
        readings = self._look(pyramid, places)
        for most_doubt in (0.98, 0.7):
            readings = _distinct([card for card in readings if card.is_a("none") < most_doubt])
            again = self._look(pyramid, [card for card in readings if not card.is_clear])
            readings = [card for card in readings if card.is_clear] + again
        cards = _distinct([card for card in readings if card.is_a("none") < 0.5])
        # What holds several plain cards is a tray or a mat.
        plain = [card for card in cards if card.is_marked]
        cards = [big for big in cards if sum(_lies_within(card, big) for card in plain) < 2]
        return [card for card in cards if not any(_is_part_of(card, other) for other in cards)]

    def confirm(self, pyramid: crops.Pyramid, places: Sequence[CardPlace]) -> list[CardReading]:
        """The guessed places that hold a number or a shape. No edge may show, so they stay."""
        confirmed = []
        for place in places:
            for card in self._look(pyramid, [place]):
                has_shape = card.odds["shape"][:-1].max() > 0.98
                if max(card.is_a("number"), card.is_a("back") * has_shape) > 0.9:
                    centred = place.corners + (card.corners - place.corners).mean(axis=0)
                    confirmed.append(
                        replace(card, corners=centred, visible_centre=centred.mean(axis=0))
                    )
        return _distinct(confirmed)

    def both_ways_up(self, pyramid: crops.Pyramid, card: CardReading) -> CardReading:
        """A 6 that is a 9 when turned is neither, so the two looks must agree."""
        turned = self._look(pyramid, [replace(card, corners=np.roll(card.corners, 2, axis=0))])
        looks = [card, *turned]
        odds = {head: np.mean([look.odds[head] for look in looks], axis=0) for head in card.odds}
        return replace(card, odds=odds)


def _distinct(readings: list[CardReading]) -> list[CardReading]:
    kept: list[CardReading] = []
    for card in sorted(readings, key=lambda card: -card.certainty - card.is_marked):
        if all(geometry.overlap(card.corners, other.corners) < 0.68 for other in kept):
            kept.append(card)
    return kept


def _lies_within(card: CardReading, other: CardReading) -> bool:
    if (size := card.area) >= 0.72 * other.area:
        return False
    return geometry.shared_area(card.corners, other.corners) > 0.8 * size


def _is_part_of(card: CardReading, other: CardReading) -> bool:
    """A frame or a pip on a card can look like a smaller card."""
    if card.is_marked and not other.is_marked:
        return False
    return _lies_within(card, other) and other.certainty > 0.6 * card.certainty
