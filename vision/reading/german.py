"""Weigh a German-suited card's picture against its indices, which are small or missing."""

from dataclasses import replace

import numpy as np

from vision.reading.alphabet import RANKS
from vision.reading.patch_readers import CardReading, IndexReading
from vision.sighting import UNKNOWN, Sighting

# Roman numerals and ornaments in a corner can pass for an index, though seldom for a clear one.
_CLEAR, _VERY_CLEAR = 0.7, 0.9
# A suit sign in a corner is tiny and many-coloured, and often not there at all.
_SIGN_WEIGHT = 0.7
_LEAST_ACCORD = 0.1
_PIP_CARDS = np.arange(len(RANKS)) <= RANKS.index("T")
# A picture that is this sure yields only to flawless indices: VII can pass for a very clear 10.
_BEYOND_DOUBT, _FLAWLESS = 0.995, 0.96
# Pips that are counted this surely are miscounted by so many at most, where they overlap.
_COUNTED, _MISCOUNT = 0.95, 2
# The odds of a letter that is too faint to name a card, but can bear out its picture.
_FAINT = 0.3


def _clarity(index: IndexReading) -> float:
    return float(index.is_index * index.letters.max())


def _may_overrule(card: CardReading, indices: list[IndexReading]) -> bool:
    """It takes two very clear indices, and none that says otherwise."""
    least = _FLAWLESS if card.odds["rank"].max() > _BEYOND_DOUBT else _VERY_CLEAR
    ranks = {int(index.rank.argmax()) for index in indices if _clarity(index) > _VERY_CLEAR}
    return len(ranks) == 1 and sum(_clarity(index) > least for index in indices) > 1


def believed(card: CardReading, indices: list[IndexReading]) -> list[IndexReading]:
    """The clear ones, but for those that a plain pip card cannot have."""
    clear, rank = [i for i in indices if _clarity(i) > _CLEAR], card.odds["rank"].argmax()
    is_counted = _PIP_CARDS[rank] and card.odds["rank"][rank] > _COUNTED
    if not is_counted or _may_overrule(card, clear):
        return clear
    is_possible = _PIP_CARDS & (abs(np.arange(len(RANKS)) - rank) <= _MISCOUNT)
    return [index for index in clear if is_possible[index.rank.argmax()]]


def _seconding(indices: list[IndexReading], favourite: int) -> list[IndexReading]:
    """Faint letters that give the picture's rank, if there are several: one may be an ornament."""
    faint = [
        i for i in indices if _clarity(i) <= _CLEAR and i.is_index * i.rank[favourite] > _FAINT
    ]
    return faint if len(faint) > 1 else []


def odds(card: CardReading, indices: list[IndexReading]) -> np.ndarray:
    """Over all 52 names, of which these decks have none below 6.

    They sum to a half where picture and indices are at odds.
    """
    clear, may_overrule = believed(card, indices), _may_overrule(card, indices)
    by_picture, favourite = card.odds["rank"].copy(), card.odds["rank"].argmax()
    # A double-headed card shows more than half of its pips twice, so counting them misleads.
    # Kings and aces have the same two signs, and only the figure tells them apart.
    for kin in [_PIP_CARDS] * (len(clear) > 1) + [~_PIP_CARDS] * may_overrule:
        by_picture[kin] = 0.5 * (by_picture[kin] + by_picture[kin].sum())
    rank, suit = np.log(by_picture + 1e-3), np.log(card.odds["suit"] + 1e-3)
    for index in clear:
        weight = index.is_index / len(clear) ** 0.35
        rank += weight * np.log(index.rank + 1e-3)
        suit += weight * np.log(index.suit + 1e-3) * _SIGN_WEIGHT
    for index in _seconding(indices, int(favourite)):
        rank += index.is_index / 2 * np.log(index.rank + 1e-2)
    rank[: RANKS.index("6")] = -np.inf
    joint = np.exp(rank[:, None] + suit[None, :]).ravel()
    accord = min(by_picture[rank.argmax()], card.odds["suit"][suit.argmax()])
    is_doubtful = accord <= _LEAST_ACCORD or (rank.argmax() != favourite and not may_overrule)
    return np.asarray(joint / joint.sum() * (0.5 if is_doubtful else 1))


def in_a_deck_with_indices(seen: Sighting) -> Sighting:
    """A king would show its K. An ace has the same two signs, and often no index."""
    if seen.indices or not seen.card.startswith("K"):
        return seen
    half = seen.confidence / 2
    shared = {**seen.odds, seen.card: half, f"A{seen.card[1]}": half}
    return replace(seen, card=UNKNOWN, confidence=half, odds=shared)
