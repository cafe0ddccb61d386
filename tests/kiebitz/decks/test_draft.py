"""Cards are named by their reading, by their place if the deck is sorted, and by a tap."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from datasets.scenes.canvas import rectangle
from kiebitz.decks.draft import Draft
from kiebitz.decks.layout import Photo
from referee.deck_file import PLAYING, DeckFile
from tests.own_decks import ROWS
from vision.sighting import UNKNOWN, Sighting

SORTED = [name for row in ROWS for name in row]
SHUFFLED = Random(0).sample(SORTED, 32)


@pytest.fixture
def drafted(monkeypatch):
    """From photos in which the models read these names, in rows of eight."""

    def draft_of(*photos):
        draft = Draft(DeckFile(PLAYING))
        for readings in photos:
            centres = [(60 + 80 * (at % 8), 70 + 120 * (at // 8)) for at in range(len(readings))]
            cards = [
                Sighting(name, 0.99, centre, rectangle(np.array(centre), 60, 90, 0))
                for name, centre in zip(readings, centres, strict=True)
            ]
            photo = Photo("photo", np.zeros((520, 700, 3), np.uint8), cards)
            monkeypatch.setattr(Photo, "of", lambda *_, photo=photo: photo)
            assert draft.add(photo.name, photo.picture) == []
        return draft

    return draft_of


def names(draft):
    return [card.name for card in draft.cards]


def marked(draft):
    return {card.name: other for card in draft.cards if (other := draft.contradiction(card))}


def test_a_shuffled_deck_in_overlapping_photos_is_named_as_it_reads(drafted):
    draft = drafted(*(SHUFFLED[start : start + 8] for start in range(0, 32, 5)))
    draft.name_by_place(unless_shuffled=True)
    assert (names(draft), draft.missing, marked(draft)) == (SHUFFLED, [], {})


def test_of_two_cards_that_read_alike_neither_is_named(drafted):
    assert names(drafted(["Kd", "7h", "Kd"])) == [None, "7h", None]


def test_a_sorted_deck_names_its_unread_cards_and_marks_a_misread_one(drafted):
    draft = drafted([{"Qc": "Kc", "Kc": UNKNOWN, "Ad": UNKNOWN}.get(n, n) for n in SORTED])
    assert (names(draft), marked(draft)) == (SORTED, {"Qc": "Kc"})


def test_two_cards_that_changed_places_in_a_sorted_deck_keep_their_names(drafted):
    lying = [{"Qc": "Kc", "Kc": "Qc"}.get(name, name) for name in SORTED]
    assert names(drafted(lying)) == lying


def test_a_sorted_deck_may_be_photographed_upside_down(drafted):
    assert names(drafted([UNKNOWN, *SORTED[-2::-1]])) == SORTED[::-1]


def test_an_unread_deck_is_not_taken_for_sorted_until_the_players_say_so(drafted):
    draft = drafted([UNKNOWN] * 32)
    assert len(draft.unnamed) == 32 and draft.may_be_sorted
    draft.name_by_place()
    assert names(draft) == SORTED


def test_a_tap_takes_a_name_from_another_card_and_is_marked_against_a_sure_reading(drafted):
    draft = drafted(["7h", "8h", UNKNOWN])
    draft.give(draft.cards[0], "8h")
    assert (names(draft), marked(draft)) == (["8h", None, None], {"8h": "7h"})
    draft.give(draft.cards[2], None)
    assert draft.unnamed == [draft.cards[1]] and list(draft.deck("german").pictures) == ["8h"]


def test_the_suits_are_those_of_most_cards(drafted):
    draft = drafted(SORTED[:3])
    assert draft.suits == "french"
    for card in draft.cards[:2]:
        card.reading = replace(card.reading, has_german_suit=True)
    assert draft.suits == "german"


def test_a_card_gets_its_name_back_once_a_slip_is_mended(drafted):
    draft = drafted(["Qc", "Qh"])
    draft.give(draft.cards[0], "Qh")
    assert names(draft) == ["Qh", None]
    draft.give(draft.cards[0], "Qc")
    assert names(draft) == ["Qc", "Qh"]
