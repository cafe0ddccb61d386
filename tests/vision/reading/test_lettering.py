import numpy as np
import pytest

from vision.reading.alphabet import RANKS
from vision.reading.lettering import PRINTED, Lettering


def meanings(letter, seen, is_german=False):
    lettering = Lettering()
    lettering.note(seen)
    odds = lettering.ranks(np.eye(len(PRINTED))[PRINTED.index(letter)], is_german)
    return "".join(rank for rank, share in zip(RANKS, odds, strict=True) if share > 0.4)


@pytest.mark.parametrize(
    ("letter", "seen", "ranks"),
    [
        ("V", "", "JQ"),
        ("V", "79TAV", "JQ"),
        ("V", "R", "J"),
        ("V", "D", "J"),
        ("V", "H", "Q"),
        ("V", "B", "Q"),
        ("V", "RB", "JQ"),
        ("V", "RDRDRB", "J"),
        ("V", "R" * 500 + "HB" * 40, "Q"),
        ("D", "", "Q"),
        ("D", "BKO", "Q"),
        ("D", "UO", "A"),
        ("B", "R", "J"),
    ],
    ids=lambda value: value[:8],
)
def test_a_letter_means_what_the_other_cards_say(letter, seen, ranks):
    assert meanings(letter, seen) == ranks


def test_a_d_on_what_looks_like_a_german_suit_is_in_doubt():
    assert meanings("D", "", is_german=True) == "QA"
    assert meanings("D", "B", is_german=True) == "Q"
