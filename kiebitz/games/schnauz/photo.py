"""Tell the middle from the hands in a photo of a showdown."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from kiebitz.decoding.seats import bearing
from kiebitz.i18n.phrases import phrase
from referee import InputError
from vision.sighting import Sighting

Trio = list[Sighting]
_MOST_CARDS = 30
# The middle lies within this share of the radius of the ring of hands.
_AT_THE_CENTRE = 0.6


@dataclass(frozen=True)
class Showdown:
    """The hands run clockwise from the bottom edge. `middle` is empty where none lies between."""

    hands: list[Trio]
    middle: Trio


def _centre(cards: Sequence[Sighting]) -> np.ndarray:
    return np.asarray(np.mean([card.centre for card in cards], axis=0))


def _spread(cards: Sequence[Sighting]) -> float:
    return sum(math.dist(one.centre, other.centre) for one, other in combinations(cards, 2))


def _trios(faces: list[Sighting]) -> list[Trio]:
    """The outermost card is grouped first, since it has the fewest neighbours to choose from."""
    left, trios = list(faces), []
    while left:
        centre = _centre(left)
        left.remove(outermost := max(left, key=lambda card: math.dist(card.centre, centre)))
        trios.append(min(([outermost, *pair] for pair in combinations(left, 2)), key=_spread))
        left = [card for card in left if card not in trios[-1]]
    return [sorted(trio, key=lambda card: card.centre) for trio in trios]


def _middle(trios: list[Trio]) -> Trio:
    """The group that the others lie around, if one does."""
    for trio in sorted(trios, key=lambda trio: math.dist(_centre(trio), _centre(sum(trios, [])))):
        others = [_centre(other) for other in trios if other is not trio]
        if len(others) < 2:
            break
        ring = np.mean(others, axis=0)
        radius = np.mean([math.dist(other, ring) for other in others])
        return trio if math.dist(_centre(trio), ring) < _AT_THE_CENTRE * radius else []
    return []


def showdown(sightings: Sequence[Sighting], size: tuple[int, int]) -> Showdown:
    faces = [seen for seen in sightings if seen.is_face_up]
    if not faces or len(faces) % 3 or len(faces) > _MOST_CARDS:
        found = " ".join(seen.card for seen in faces) or phrase("photo.no-cards")
        raise InputError(phrase("photo.no-hands", found=found))
    trios = _trios(faces)
    middle, (x, y) = _middle(trios), _centre(faces)
    hands = [trio for trio in trios if trio is not middle]

    def from_the_bottom(hand: Trio) -> float:
        across, down = _centre(hand)
        return (
            bearing((across, down), (x, y), size) - math.pi / 2 + math.pi / len(hands)
        ) % math.tau

    return Showdown(sorted(hands, key=from_the_bottom), middle)
