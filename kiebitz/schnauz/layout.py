"""Which of the cards on the table are the middle, and which make up shown hands."""

import math
from collections.abc import Collection, Sequence
from functools import cache
from itertools import combinations

import numpy as np

from kiebitz.seats import Point
from vision.steady import Lying, TableView

# Distances between centres, in card widths.
_NEIGHBOURS_IN_HAND = 1.75
_NEIGHBOURS_IN_MIDDLE = 2.6
_SAME_PLACE = 0.95
# The middle lies within this share of the picture's width and height from its centre.
_CENTRAL = 0.22
Trio = tuple[Lying, ...]


def centre_of(cards: Sequence[Lying]) -> Point:
    x, y = np.mean([card.sighting.centre for card in cards], axis=0)
    return float(x), float(y)


def corners_of(cards: Sequence[Lying]) -> np.ndarray:
    return np.concatenate([card.sighting.corners for card in cards])


def apart(one: Lying, other: Lying) -> float:
    width = (one.sighting.width + other.sighting.width) / 2
    return math.dist(one.sighting.centre, other.sighting.centre) / width


def _clusters(cards: Sequence[Lying], reach: float) -> list[list[Lying]]:
    clusters: list[list[Lying]] = []
    for card in cards:
        near = [group for group in clusters if any(apart(card, other) < reach for other in group)]
        clusters = [group for group in clusters if group not in near]
        clusters.append([card, *(other for group in near for other in group)])
    return clusters


def _split(cluster: list[Lying]) -> tuple[Trio, ...]:
    """Hands that touch each other part where that makes each most compact."""

    @cache
    def best(rest: Trio) -> tuple[float, tuple[Trio, ...]]:
        if not rest:
            return 0, ()
        options = []
        for pair in combinations(sorted(rest[1:], key=lambda card: apart(rest[0], card))[:4], 2):
            trio = (rest[0], *pair)
            cost, others = best(tuple(card for card in rest if card not in trio))
            options.append(
                (cost + sum(apart(*two) for two in combinations(trio, 2)), (trio, *others))
            )
        return min(options, key=lambda option: option[0])

    return best(tuple(sorted(cluster, key=lambda card: card.sighting.centre)))[1]


def _without_strays(cluster: list[Lying]) -> list[Lying]:
    """Print on the table can pass for an unreadable card, and make one too many."""
    blank = [
        card for card in cluster if card.sighting.confidence < 0.05 and not card.sighting.indices
    ]
    if len(blank) == len(cluster):
        return []
    extra = len(cluster) % 3 if len(cluster) > 3 else 0
    return [card for card in cluster if len(blank) < extra or card not in blank[:extra]]


def hands_among(cards: Sequence[Lying]) -> list[Trio]:
    hands: list[Trio] = []
    loose: list[Lying] = []
    for cluster in _clusters(cards, _NEIGHBOURS_IN_HAND):
        cluster = _without_strays(cluster)
        if cluster and len(cluster) % 3 == 0 and len(cluster) <= 27:
            hands += _split(cluster)
        else:
            loose += cluster
    wide = _clusters(loose, _NEIGHBOURS_IN_MIDDLE)
    return hands + [tuple(cluster) for cluster in wide if len(cluster) == 3]


def new_middle(cards: Sequence[Lying], size: tuple[int, int], last: Point | None) -> Trio | None:
    """Three cards together, near the centre of the picture or where the last middle lay."""

    def offset(trio: Trio) -> float:
        places = [(size[0] / 2, size[1] / 2), *([last] if last else [])]
        return min(math.hypot(*(np.subtract(centre_of(trio), place) / size)) for place in places)

    trio = min(hands_among(cards), key=offset, default=None)
    return trio if trio and offset(trio) < _CENTRAL else None


def at_places(cards: Sequence[Lying], places: Trio) -> list[Lying]:
    return [card for card in cards if any(apart(card, place) < _SAME_PLACE for place in places)]


def same_middle(cards: Sequence[Lying], places: Trio, names: Collection[str]) -> Trio | None:
    """The middle, once seen at `places` and holding `names`. It may have been nudged since."""
    here = at_places(cards, places)
    if len(here) > 3:
        # Hands may lie close by; a fourth card right on the middle is a swap under way.
        here = [card for card in here if min(apart(card, place) for place in places) < 0.6]
    if len(here) == 3:
        return tuple(here)
    for trio in hands_among(cards):
        is_near = math.dist(centre_of(trio), centre_of(places)) < 1.3 * places[0].sighting.width
        if is_near or sum(card.sighting.card in names for card in trio) >= 2:
            return trio
    return None


def is_held(view: TableView, hand: Trio, middle: Point) -> bool:
    """Whether fingers touch these cards, or an arm leads up to them from outside."""
    centre, width = np.array(centre_of(hand)), hand[0].sighting.width
    outwards = (centre - middle) / max(1, math.dist(centre, middle))
    wrist = centre + 1.5 * width * outwards
    has_wrist = (wrist > 0).all() and (wrist < view.size).all()
    around = wrist + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * width / 4
    return any(card.under_hand for card in hand) or bool(has_wrist and view.is_covered(around))
