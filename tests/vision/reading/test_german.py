"""What counts where a German-suited card's picture and its corners disagree."""

from types import SimpleNamespace

import numpy as np
import pytest

from vision.reading import german
from vision.reading.alphabet import RANKS


def spread(rank, share):
    odds = np.full(len(RANKS), (1 - share) / (len(RANKS) - 1))
    odds[RANKS.index(rank)] = share
    return odds


@pytest.mark.parametrize(
    ("picture", "corners", "clarity", "named"),
    [
        (("7", 0.999), "TTTT", 0.93, "7"),
        (("7", 0.97), "TT", 0.85, "7"),
        (("Q", 0.5), "QQ", 0.5, "Q"),
        (("Q", 0.5), "Q", 0.5, None),
        (("9", 0.999), "KK", 0.85, "9"),
        (("9", 0.999), "TT", 0.85, None),
        (("9", 0.999), "TTTT", 0.99, "T"),
        (("K", 0.96), "AAAA", 0.99, "A"),
        (("Q", 0.96), "KAAA", 0.99, None),
    ],
)
def test_only_clear_indices_that_agree_overrule_the_picture(picture, corners, clarity, named):
    suit = np.eye(4)[0]
    card = SimpleNamespace(odds={"rank": spread(*picture), "suit": suit})
    ranks = (spread(corner, clarity) for corner in corners)
    indices = [SimpleNamespace(is_index=1, letters=rank, rank=rank, suit=suit) for rank in ranks]
    odds = german.odds(card, indices).reshape(len(RANKS), 4).sum(axis=1)
    assert (RANKS[odds.argmax()] if odds.max() > 0.8 else None) == named
