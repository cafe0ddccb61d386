from dataclasses import replace

import numpy as np
import pytest

from vision.reading import german
from vision.reading.alphabet import FRENCH_SUITS, KINDS, RANKS
from vision.reading.merging import merged, wary_of_a_strange_deck
from vision.reading.patch_readers import CardReading, IndexReading
from vision.sighting import UNKNOWN, Sighting

NAMES = [rank + suit for rank in RANKS for suit in FRENCH_SUITS]


def peaked(names, name, height=0.97):
    rest = (1 - height) / (len(names) - 1)
    return np.array([height if each == name else rest for each in names])


def picture(name):
    odds = {"rank": peaked(RANKS, name[0]), "suit": peaked(FRENCH_SUITS, name[1])}
    return CardReading(np.zeros((4, 2)), np.zeros(2), odds, 1, 0, 0)


def index(name, clearness=0.999):
    rank, suit = peaked(RANKS, name[0], clearness), peaked(FRENCH_SUITS, name[1], 0.9)
    return IndexReading(np.zeros(2), np.ones(2), 1, 0, rank, suit, 1, 0, rank, True)


def best(card, *indices):
    odds = german.odds(card, list(indices))
    return NAMES[odds.argmax()], odds.max()


def test_an_ornament_that_looks_a_little_like_an_index_changes_nothing():
    assert best(picture("Ah"), index("7s", 0.5)) == best(picture("Ah"))


def test_two_clear_indices_outweigh_a_count_of_pips():
    name, chance = best(picture("Ts"), index("8s"), index("8s"))
    assert (name, chance) == ("8s", pytest.approx(1, abs=0.05))


def test_indices_that_overrule_a_court_leave_the_card_unsure():
    name, chance = best(picture("Kd"), index("9d"), index("9d"))
    assert (name, chance <= 0.5) == ("9d", True)


def test_it_takes_two_very_clear_indices_to_overrule_the_picture():
    ace = picture("Ad")
    ace.odds["rank"][-2:] = 0.35, 0.62
    assert best(ace, index("Kd"), index("Kd", 0.8))[1] <= 0.5
    assert best(ace, index("Kd"), index("Kd"))[1] > 0.9


def test_the_picture_tells_the_suit_better_than_the_tiny_sign_does():
    assert best(picture("Kd"), index("Kc"), index("Kc"))[0] == "Kd"


def test_no_german_card_is_below_a_six():
    assert best(picture("9s"), index("3s"), index("3s"))[0] == "9s"


def test_a_numeral_between_the_pips_is_no_covered_card():
    def names(is_german):
        corners = np.array([[-50.0, -75], [50, -75], [50, 75], [-50, 75]])
        kind = {"kind": peaked(KINDS, "playing", 0.999), "german": np.array([float(is_german)])}
        card = replace(picture("7s"), corners=corners, odds=picture("7s").odds | kind)
        numeral = replace(index("Th"), up=np.array([0, -10.0]), suit=peaked(FRENCH_SUITS, "h"))
        return [seen.card for seen in merged([card], [index_of(card), numeral], None)]

    def index_of(card):
        return replace(index("7s"), centre=np.array([-39.0, -55]), up=np.array([0, -14.0]))

    assert (names(True), sorted(names(False))) == (["7s"], ["7s", "Th"])


@pytest.mark.parametrize(
    ("name", "indices", "said"), [("Kd", (), "unknown"), ("Kd", (0,), "Kd"), ("Ad", (), "Ad")]
)
def test_a_king_with_no_index_may_be_an_ace_where_other_cards_have_one(name, indices, said):
    seen = Sighting(name, 0.9, (0, 0), np.zeros((4, 2)), {name: 0.9}, indices=indices)
    assert german.in_a_deck_with_indices(seen).card == said


@pytest.mark.parametrize(("unread", "names"), [(3, ["Ah", "7c"]), (4, ["Ah", UNKNOWN])])
def test_a_fair_likeness_names_no_card_where_most_are_unread(unread, names):
    def card(name, confidence):
        return Sighting(name, confidence, (0, 0), np.zeros((4, 2)))

    seen = [card("Ah", 0.99), card("7c", 0.9), *(card(UNKNOWN, 0.3) for _ in range(unread))]
    assert [one.card for one in wary_of_a_strange_deck(seen)[:2]] == names
