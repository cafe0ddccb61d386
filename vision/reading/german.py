"""Weigh a German-suited card's picture against its indices, which are small or missing."""

from dataclasses import replace

import numpy as np

from vision.reading.alphabet import RANKS
from vision.reading.patch_readers import CardReading, IndexReading
from vision.sighting import UNKNOWN, Sighting

# Roman numerals and ornaments in a corner can pass for an index, though seldom for a clear one.
_CLEAR, _VERY_CLEAR = 0.7, 0.9
# A suit sign in a corner is tiny and many-coloured, and often not there at all.
_SIGN_WEIGHT = 0.4
_LEAST_ACCORD = 0.1
_PIP_CARDS = np.arange(len(RANKS)) <= RANKS.index("T")


def clear_ones(indices: list[IndexReading], least: float = _CLEAR) -> list[IndexReading]:
    return [index for index in indices if index.is_index * index.letters.max() > least]


def odds(card: CardReading, indices: list[IndexReading]) -> np.ndarray:
    """Over all 52 names, of which these decks have none below 6.

    They sum to a half where the indices overrule the picture.
    """
    clear = clear_ones(indices)
    by_picture, favourite = card.odds["rank"].copy(), card.odds["rank"].argmax()
    if len(clear) > 1:
        # A double-headed card shows more than half of its pips twice, so counting them misleads.
        by_picture[_PIP_CARDS] = 0.5 * (by_picture[_PIP_CARDS] + by_picture[_PIP_CARDS].sum())
    rank, suit = np.log(by_picture + 1e-3), np.log(card.odds["suit"] + 1e-3)
    for index in clear:
        weight = index.is_index / len(clear) ** 0.35
        rank += weight * np.log(index.rank + 1e-3)
        suit += weight * np.log(index.suit + 1e-3) * _SIGN_WEIGHT
    rank[: RANKS.index("6")] = -np.inf
    joint = np.exp(rank[:, None] + suit[None, :]).ravel()
    accord = min(by_picture[rank.argmax()], card.odds["suit"][suit.argmax()])
    # It takes two very clear indices to overrule the picture.
    may_overrule = len(clear_ones(indices, _VERY_CLEAR)) > 1
    is_doubtful = accord <= _LEAST_ACCORD or (rank.argmax() != favourite and not may_overrule)
    return np.asarray(joint / joint.sum() * (0.5 if is_doubtful else 1))


def in_a_deck_with_indices(seen: Sighting) -> Sighting:
    """A king would show its K. An ace has the same two signs, and often no index."""
    if seen.indices or not seen.card.startswith("K"):
        return seen
    half = seen.confidence / 2
    shared = {**seen.odds, seen.card: half, f"A{seen.card[1]}": half}
    return replace(seen, card=UNKNOWN, confidence=half, odds=shared)
