from collections import Counter
from itertools import combinations

import pytest

from datasets.games.schnauz import worth
from referee import BLITZ, InputError, hand_value, parse_card
from referee.cards import SKAT_DECK


def test_all_hands_agree_with_a_separate_valuation():
    values = Counter()
    for hand in combinations(SKAT_DECK, 3):
        value, expected = hand_value(hand), worth(list(hand))
        assert value == (BLITZ if expected > 31 else expected), hand
        values[value] += 1
    assert (values.total(), values[BLITZ], values[30.5], values[31]) == (4960, 4, 28, 24)


@pytest.mark.parametrize(
    ("text", "card"),
    [
        *[
            (text, "Ah")
            for text in ("AH", "ah", "A♥", "♥A", "A♥️", "Herz-Ass", "ace of hearts", "Rot-Daus")
        ],
        ("10h", "Th"),
        ("Eichel-Unter", "Jc"),
        ("schoppen-vrouw", "Qs"),
        ("GRÜN_OBER", "Qs"),
        ("ruitenheer", "Kd"),
        ("Schellen 10", "Td"),
    ],
)
def test_card_names(text, card):
    assert parse_card(text) == card


@pytest.mark.parametrize(
    ("hand", "cause"),
    [
        ("Ah Kh", "three"),
        ("Ah Ah Kh", "twice"),
        ("6h Ah Kh", "7 to ace"),
        ("Herz-Asss Kh Qh", "herz-ass"),
    ],
)
def test_impossible_hands(hand, cause):
    with pytest.raises(InputError, match=cause):
        hand_value(hand.split())
