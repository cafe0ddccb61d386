"""Merge index and whole-card readings into one sighting for each physical card."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from vision import geometry
from vision.geometry import project
from vision.reading import german
from vision.reading.alphabet import FRENCH_SUITS, KINDS, RANKS, SHAPES
from vision.reading.courts import COURTS
from vision.reading.locator import CardPlace, IndexPlace
from vision.reading.patch_readers import CardReading, IndexReading
from vision.sighting import BACK, JOKER, UNKNOWN, USUALLY_MIRRORED, Sighting

# A name is given only at this confidence or more; below it the card is "unknown".
NAMING_THRESHOLD = 0.8
# With no index to vouch for it, an outline needs this much from locator and reader together.
_LEAST_CARD = 0.4
NO_LIKENESS, _OUTLINED = 0.05, 0.65
# What a picture needs to name a card with no index, and to tell what a V means.
_PLAIN_PICTURE, _PLAIN_COURT = 0.98, 0.999
# Over this range of strangeness, a card's name is believed ever less.
_STRANGE = 0.3, 0.7
# Over this range of its odds, an index counts ever more against a plain picture.
_BLURRED = 0.6, 0.97
# A picture that is plainly some court's, and the range over which an index says ever more not.
_ANY_COURT, _NO_COURT = 0.995, (0.95, 0.995)
_FEWEST_UNREAD, _BEYOND_CHANCE = 3, 0.97
_NAMES = [rank + suit for rank in RANKS for suit in FRENCH_SUITS]
_SIGNED_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)


@dataclass
class Evidence:
    card: CardReading | None = None
    indices: list[IndexReading] = field(default_factory=list)

    def _doubt_in_courts(self, card: CardReading) -> float:
        is_open = any(index.is_ambiguous for index in self.indices)
        return 0.7 if is_open and card.odds["rank"].max() < _PLAIN_COURT else card.court_doubt

    def _clarity(self, rank: np.ndarray) -> float:
        """Far away all letters blur alike, while the pips can still be counted."""
        is_plain = self.card and self.card.odds["rank"].max() > _PLAIN_PICTURE
        return float(np.interp(rank.max(), _BLURRED, (0.1, 1))) if is_plain else 1

    def _rank_of(self, index: IndexReading) -> np.ndarray:
        """A blurred B passes for an 8, but no court's picture for pips."""
        if not self.card or self.card.odds["rank"][COURTS].sum() < _ANY_COURT:
            return index.rank
        rank = index.rank * np.interp(1 - index.rank[COURTS].sum(), _NO_COURT, (0.05, 1))
        rank[COURTS] = index.rank[COURTS]
        return np.asarray(rank / rank.sum())

    def odds(self) -> np.ndarray:
        """Over all 52 names. No single look may rule a name out, so each has a floor."""
        if self.card and self.card.is_german:
            return german.odds(self.card, self.indices)
        rank, suit = np.zeros(len(RANKS)), np.zeros(len(FRENCH_SUITS))
        for index in self.indices:
            # The corners of one card share their type and light, and so their errors.
            weight = index.is_index / len(self.indices) ** 0.35
            rank += weight * self._clarity(index.rank) * np.log(self._rank_of(index) + 1e-3)
            suit += weight * np.log(index.suit + 1e-3)
        if self.card:
            clearest = max((self._clarity(index.rank) for index in self.indices), default=0)
            weight = (0.9 - 0.2 * clearest) * self.card.is_a("playing")
            by_picture = self.card.odds["rank"].copy()
            courts, doubt = by_picture[COURTS], self._doubt_in_courts(self.card)
            by_picture[COURTS] = (1 - doubt) * courts + doubt * courts.mean()
            rank += weight * np.log(by_picture + (3e-3 if clearest > 0.9 else 1e-3))
            suit += weight * np.log(self.card.odds["suit"] + 3e-3)
        joint = np.exp(rank[:, None] + suit[None, :]).ravel()
        return np.asarray(joint / joint.sum())


def misfit(index: IndexReading | IndexPlace, card: CardReading | CardPlace) -> float:
    """How badly an index fits a corner of this card; above 1 it is not this card's."""
    if geometry.length(index.centre - card.corners.mean(0)) > geometry.length(
        np.ptp(card.corners, axis=0)
    ):
        return np.inf
    matrix = cv2.getPerspectiveTransform(card.corners.astype(np.float32), _SIGNED_SQUARE)
    (x, y), top = project(matrix, np.array([index.centre, index.centre + index.up]))
    lean, half = abs(top[0] - x) / 1.5, (top[1] - y) * np.sign(y)
    if not 0.08 < half < 0.8:
        return np.inf
    # Large print stands further from the edge.
    usual_x = 0.78 - 0.7 * max(0, half - 0.3)
    across, down = abs(abs(x) - usual_x) / 0.3, abs(abs(y) + half - 0.92) / 0.25
    # All decks have an index at the top left; only some have one at the top right.
    return float(np.linalg.norm([across, down, lean / half / 0.5]) + 0.15 * (x * y < 0))


def _contradicts(index: IndexReading, evidence: Evidence) -> bool:
    return any(
        (index.rank @ other.rank) * (index.suit @ other.suit) < 0.003
        and min(index.certainty, other.certainty) > 0.9
        for other in evidence.indices
    )


def _repeats(index: IndexReading, evidence: Evidence) -> bool:
    """Whether it lies on this card and reads as one of the card's own, right or wrong."""
    assert evidence.card
    return geometry.depth_inside(evidence.card.corners, index.centre) > 0 and any(
        (index.letters @ other.letters) * (index.suit @ other.suit) > 0.5
        for other in evidence.indices
    )


def _grouped(
    cards: list[CardReading], indices: list[IndexReading], settled: Sequence[CardReading]
) -> list[Evidence]:
    groups = [Evidence(card) for card in cards]
    pairs = []
    for number, index in enumerate(indices):
        for group, card in zip(groups, cards, strict=True):
            if (its_misfit := misfit(index, card)) < 1:
                accord = (index.rank @ card.odds["rank"]) * (index.suit @ card.odds["suit"])
                pairs.append((its_misfit - 0.1 * np.log(accord + 1e-3), number, group))
    placed = set()
    for _, number, group in sorted(pairs, key=lambda pair: pair[0]):
        if number not in placed and not _contradicts(indices[number], group):
            group.indices.append(indices[number])
            placed.add(number)
    loose = [index for number, index in enumerate(indices) if number not in placed]
    # A numeral between a German card's pips looks just like the index of a card under it.
    ornate = [card.corners for card in cards if not card.is_french]
    loose = [i for i in loose if all(geometry.depth_inside(card, i.centre) < 0 for card in ornate)]
    loose = [index for index in loose if not any(_repeats(index, group) for group in groups)]
    clear = [index for index in indices if index.certainty > 0.9]
    read = [*settled, *(group.card for group in groups if group.card and group.indices)]
    real = [group for group in groups if group.indices or not _is_phantom(group, read, clear)]
    return real + [Evidence(None, [index]) for index in loose if _stands_alone(index)]


def _is_phantom(group: Evidence, read: list[CardReading], clear: list[IndexReading]) -> bool:
    """An outline with no index of its own that lies across other cards is a part of them."""
    assert group.card
    corners, size = group.card.corners, geometry.area(group.card.corners)
    if group.card.is_a("back") > 0.9:
        return False
    if any(geometry.depth_inside(corners, index.centre) > 0 for index in clear):
        return True
    return any(geometry.shared_area(corners, other.corners) > 0.6 * size for other in read)


def _stands_alone(index: IndexReading) -> bool:
    """Whether an index with no outline of its own is sure enough to be a covered card."""
    # In a tight fan the next card hides a part of the suit's sign.
    has_plain_letter = index.is_index * index.letters.max() > 0.85 and index.score > 0.35
    return (index.certainty > 0.85 and index.score > 0.2) or bool(has_plain_letter)


def named(odds: dict[str, float]) -> tuple[str, float]:
    name = max(odds, key=lambda name: odds[name])
    return name if odds[name] >= NAMING_THRESHOLD else UNKNOWN, odds[name]


def _likeliest(names: list[str], odds: np.ndarray) -> dict[str, float]:
    return {names[at]: float(odds[at]) for at in np.argsort(-odds)[:8]}


def _playing_odds(evidence: Evidence) -> dict[str, float]:
    card, indices = evidence.card, evidence.indices
    jokers = [index.is_joker for index in indices] + ([card.is_a("joker")] if card else [])
    is_joker = float(np.mean(jokers))
    is_card = max(
        [index.is_index for index in indices]
        + ([card.is_a("playing") + card.is_a("joker")] if card else [])
    )
    odds = _likeliest(_NAMES, evidence.odds() * (1 - is_joker) * is_card)
    return odds | {JOKER: is_joker * is_card}


def _name_by_picture(card: CardReading) -> str | None:
    """Pips can be counted, and a German court is told by its sign. A French one needs its index."""
    rank, suit = int(card.odds["rank"].argmax()), int(card.odds["suit"].argmax())
    is_plain = card.sureness > _PLAIN_PICTURE and card.score > 0.6
    is_told = card.is_german or rank not in COURTS
    return RANKS[rank] + FRENCH_SUITS[suit] if is_plain and is_told else None


def _weighed(odds: dict[str, float], card: CardReading, has_indices: bool) -> dict[str, float]:
    """Without a telling index, only a very plain picture names a card."""
    best = max(odds, key=lambda name: odds[name])
    # The models know German suits less well than they think.
    if card.is_german or not has_indices:
        trust = odds[best] ** 3 * (1 if has_indices else min(1, card.score / 0.7))
        odds = {name: share * trust for name, share in odds.items()}
    if best != _name_by_picture(card) or odds[best] > NAMING_THRESHOLD:
        return odds
    confidence = float(np.interp(card.sureness, (_PLAIN_PICTURE, 1), (NAMING_THRESHOLD, 0.96)))
    rest = (1 - confidence) / (1 - odds[best])
    return {name: share * rest for name, share in odds.items()} | {best: confidence}


def _number_odds(card: CardReading, numbers: np.ndarray) -> dict[str, float]:
    joint = np.outer(card.odds["tens"], card.odds["units"]).ravel() * numbers
    joint *= card.is_a("number") / joint.sum()
    return _likeliest([str(number) for number in range(len(joint))], joint)


def sighting_of(evidence: Evidence, numbers: np.ndarray | None) -> Sighting | None:
    card = evidence.card
    if card is None:
        index = evidence.indices[0]
        right = np.array([-index.up[1], index.up[0]])
        corners = geometry.outline(
            index.centre + 2.7 * right - 3.7 * index.up, index.up * 5, right * 3.3
        )
        odds = _playing_odds(evidence)
        x, y = index.centre - 0.5 * index.up
        return Sighting(
            *named(odds),
            (float(x), float(y)),
            corners,
            odds,
            is_outlined=False,
            indices=(index.centre,),
        )
    centre = float(card.visible_centre[0]), float(card.visible_centre[1])
    has_index = any(index.certainty > 0.9 for index in evidence.indices)
    is_vouched_for = has_index or (numbers is not None and card.is_marked)
    if not is_vouched_for and card.score * max(map(card.is_a, KINDS[1:])) < _LEAST_CARD:
        return None
    if numbers is not None and card.is_a("playing") > 0.9 and card.score < 2 * _LEAST_CARD:
        return None
    if card.is_a("back") > 0.5 and not (has_index and card.is_a("back") < 0.95):
        shapes = card.odds["shape"]
        shape = SHAPES[shapes.argmax()] if numbers is not None and shapes[:-1].max() > 0.9 else None
        return Sighting(BACK, card.is_a("back"), centre, card.corners, shape=shape)
    odds = _playing_odds(evidence) if numbers is None else _number_odds(card, numbers)
    if numbers is None:
        odds = _weighed(odds, card, bool(evidence.indices))
        # Print on a cloth or a board shows no index and is like no card, and its outline is faint.
        if not evidence.indices and max(odds.values()) < NO_LIKENESS and card.score < _OUTLINED:
            return None
        belief = float(np.interp(card.strangeness, _STRANGE, (1, 0.1)))
        odds = {name: share * belief for name, share in odds.items()}
    # Faces differ too much from deck to deck; numerals and indices do not.
    votes = [index.mirrored for index in evidence.indices] if numbers is None else [card.mirrored]
    mirrored = float(np.mean(votes or [USUALLY_MIRRORED]))
    indices = german.believed(card, evidence.indices) if card.is_german else evidence.indices
    return Sighting(
        *named(odds),
        centre,
        card.corners,
        odds,
        indices=tuple(index.centre for index in indices),
        mirrored=mirrored,
        has_german_suit=card.is_german,
    )


def _is_same_card(one: Sighting, other: Sighting) -> bool:
    # An outline that lies between two cards can borrow an index from either.
    depths = (geometry.depth_inside(other.corners, index) for index in one.indices)
    if other.is_outlined and any(depth > 0 for depth in depths):
        return True
    if one.is_outlined and other.is_outlined:
        shared = geometry.shared_area(one.corners, other.corners)
        return shared > 0.25 * min(geometry.area(one.corners), geometry.area(other.corners))
    reach = 2.1 if not (one.is_outlined or other.is_outlined) else 1.4
    return geometry.length(np.subtract(one.centre, other.centre)) < reach * max(
        one.width, other.width
    )


def _is_same_back(one: Sighting, other: Sighting) -> bool:
    is_alike = other.card == BACK and one.shape == other.shape is not None
    return is_alike and geometry.length(one.middle - other.middle) < 0.4 * other.width


def without_repeats(sightings: list[Sighting]) -> list[Sighting]:
    """Drop second sightings of one card. Of two like playing cards, an unsure one is unknown."""
    kept: list[Sighting] = []
    for sighting in sorted(sightings, key=lambda seen: -seen.confidence - seen.is_outlined / 9):
        likeliest = max(sighting.odds, key=lambda name: sighting.odds[name], default=BACK)
        if likeliest == BACK and any(_is_same_back(sighting, other) for other in kept):
            continue
        twins = [other for other in kept if other.card == likeliest != BACK]
        alike = (
            twins if sighting.is_outlined else [o for o in kept if o.odds.get(likeliest, 0) > 0.3]
        )
        if any(_is_same_card(sighting, twin) for twin in alike):
            continue
        # Many games have each number more than once.
        is_unique, is_half_read = not likeliest.isdecimal(), sighting.confidence > 0.5
        if twins and is_unique and (sighting.confidence < 0.995 or not sighting.is_outlined):
            sighting = replace(sighting, card=UNKNOWN)
        if sighting.is_outlined or sighting.card != UNKNOWN or (is_half_read and not twins):
            kept.append(sighting)
    return kept


def wary_of_a_strange_deck(sightings: list[Sighting]) -> list[Sighting]:
    """Where most faces cannot be read, a fair likeness to some card is often chance."""
    faces = [seen for seen in sightings if seen.is_face_up]
    unread = sum(seen.card == UNKNOWN for seen in faces)
    if unread < max(_FEWEST_UNREAD, 2 * (len(faces) - unread)):
        return sightings
    return [
        replace(seen, card=UNKNOWN) if seen in faces and seen.confidence < _BEYOND_CHANCE else seen
        for seen in sightings
    ]


def merged(
    cards: list[CardReading],
    indices: list[IndexReading],
    numbers: np.ndarray | None,
    settled: Sequence[CardReading] = (),
) -> list[Sighting]:
    """`numbers` weighs each number by whether the deck has it, and is None for playing cards."""
    sightings = (sighting_of(evidence, numbers) for evidence in _grouped(cards, indices, settled))
    return without_repeats([sighting for sighting in sightings if sighting])
