"""Read index corners and whole cards from the full picture, straightening each patch first."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision import crops, geometry
from vision.alphabet import CARD_HEADS, INDEX_HEADS, KINDS, LETTERS, RANKS, SUITS, rank_of
from vision.locating import CardPlace, IndexPlace
from vision.networks import Network, softmax, split_heads

_NO_LETTER, _JOKER_MARK = LETTERS.index("none"), LETTERS.index("*")
# Where an index lies on a usual card, in its width and height, and half its height.
_USUAL_INDEX = 0.1, 0.14, 0.095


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

    @property
    def certainty(self) -> float:
        return self.is_index * max(self.is_joker, float(self.rank.max() * self.suit.max()))


@dataclass(frozen=True)
class CardReading:
    corners: np.ndarray
    visible_centre: np.ndarray
    odds: dict[str, np.ndarray]
    score: float
    mirrored: float

    def is_a(self, kind: str) -> float:
        return float(self.odds["kind"][KINDS.index(kind)])

    @property
    def certainty(self) -> float:
        return (1 - self.is_a("none")) * self.score


def _log_odds(logits: np.ndarray) -> float:
    return float(logits[1:].sum() - logits[:1].sum())


def _french(suit_odds: np.ndarray) -> np.ndarray:
    return np.asarray(suit_odds[:4] + suit_odds[4:])


def _rank_odds(letters: np.ndarray, suit: str) -> np.ndarray:
    odds = np.full(len(RANKS), 1e-9)
    for letter, share in zip(LETTERS[:_JOKER_MARK], letters, strict=False):
        odds[RANKS.index(rank_of(letter, suit))] += share
    return np.asarray(odds / odds.sum())


def corner_guesses(card: CardReading) -> list[IndexPlace]:
    across, down, half = _USUAL_INDEX
    guesses = []
    for a, b, _, d in (
        card.corners[list(order)]
        for order in ((0, 1, 2, 3), (2, 3, 0, 1), (1, 0, 3, 2), (3, 2, 1, 0))
    ):
        guesses.append(IndexPlace(a + (b - a) * across + (d - a) * down, (a - d) * half, 0))
    return guesses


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

    def read(self, pyramid: crops.Pyramid, places: list[IndexPlace]) -> list[IndexReading]:
        places = self._straightened(pyramid, self._straightened(pyramid, places))
        if not places:
            return []
        heads, readings = self._look(pyramid, places), []
        odds = softmax(heads["letter"]), softmax(heads["suit"]), heads["mirrored"]
        for place, letters, suits, mirrored in zip(places, *odds, strict=True):
            is_index = float(1 - letters[_NO_LETTER])
            if is_index > 0.4:
                rank = _rank_odds(letters, SUITS[suits.argmax()])
                is_joker = float(letters[_JOKER_MARK]) / is_index
                facts = is_index, is_joker, rank, _french(suits), place.score, _log_odds(mirrored)
                readings.append(IndexReading(place.centre, place.up, *facts))
        kept: list[IndexReading] = []
        for reading in sorted(readings, key=lambda reading: -reading.certainty - reading.score / 9):
            reach = 0.7 * geometry.length(reading.up)
            if all(geometry.length(reading.centre - other.centre) > reach for other in kept):
                kept.append(reading)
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
        readings = []
        for place, output in zip(places, outputs, strict=True):
            heads = split_heads(output, CARD_HEADS)
            in_patch = crops.CARD_IN_PATCH + heads.pop("corners").reshape(4, 2) * crops.CORNER_UNIT
            corners = crops.project(crops.card_frame(place.corners), in_patch)
            mirrored = _log_odds(heads.pop("mirrored"))
            odds = {name: softmax(logits) for name, logits in heads.items()}
            odds["suit"] = _french(odds["suit"])
            if geometry.is_plausible(corners):
                readings.append(
                    CardReading(corners, place.visible_centre, odds, place.score, mirrored)
                )
        return readings

    def read(self, pyramid: crops.Pyramid, places: Sequence[CardPlace]) -> list[CardReading]:
        readings = self._look(pyramid, places)
        for most_doubt in (0.98, 0.7):
            readings = _distinct([card for card in readings if card.is_a("none") < most_doubt])
            readings = self._look(pyramid, readings)
        cards = _distinct([card for card in readings if card.is_a("none") < 0.5])
        return [card for card in cards if not any(_is_part_of(card, other) for other in cards)]


def _distinct(readings: list[CardReading]) -> list[CardReading]:
    kept: list[CardReading] = []
    for card in sorted(readings, key=lambda card: -card.certainty):
        if all(geometry.overlap(card.corners, other.corners) < 0.68 for other in kept):
            kept.append(card)
    return kept


def _is_part_of(card: CardReading, other: CardReading) -> bool:
    """A frame or a pip on a card can look like a smaller card."""
    size = geometry.area(card.corners)
    is_smaller = (
        size < 0.72 * geometry.area(other.corners) and other.certainty > 0.6 * card.certainty
    )
    return is_smaller and geometry.shared_area(card.corners, other.corners) > 0.8 * size
