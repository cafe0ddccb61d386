"""The worked examples of the Dutch rule sheet, and what the referee knows of closed cards."""

import pytest

from referee.number_deck import DEFAULT_DECK, numbers_of
from tests.scripts import KRAAK, TWIJFELEN, clean, played

SHEET_ROW = [14, 20, 29, 33, 40, 42, 49]


def after_35(extra):
    row = " ".join(map(str, sorted(SHEET_ROW + extra)))
    return clean(TWIJFELEN, f"Ben row {row}; Anna claim 35")


def test_the_shapes_fit_the_sheet():
    assert {DEFAULT_DECK[number] for number in (14, 33, 35, 46, 49, 55)} == {"square"}
    assert "square" not in {DEFAULT_DECK[number] for number in (20, 29, 40, 42)}
    assert numbers_of(DEFAULT_DECK, "cross") == {32, 48}


def test_after_35_the_playable_cards_are_14_33_and_49():
    match = after_35([53, 59, 60])
    assert [card for card in SHEET_ROW if not match.objection(f"Ben claim 55 card={card}")] == [
        14,
        33,
        49,
    ]


def test_with_46_in_the_row_49_may_not_be_played():
    match = after_35([46, 59, 60])
    assert match.objection("Ben claim 46 card=46") is None
    assert match.objection("Ben claim 49 card=49").rule == "not-next-higher"
    assert match.objection("Ben claim 55 card=20").rule == "wrong-shape"


@pytest.mark.parametrize(
    ("card", "verdict"),
    [
        (6, "A bluff! Ben said 35, but the card is 6. Ben takes 2 cards. Anna opens."),
        (35, "True! Ben said 35, and the card is 35. Anna takes 2 cards. Ben opens."),
    ],
)
def test_a_doubt_is_settled_in_plain_words(card, verdict):
    match = clean(TWIJFELEN, "Anna claim 4; Ben claim 35; Anna doubt")
    assert match.play(f"reveal {card}").text() == verdict
    assert sorted(match.scores.values()) == [9, 11]


def test_a_pile_that_nobody_can_play_on_goes_in_the_box():
    match = clean(TWIJFELEN, "Anna claim 32; Ben claim 48; Anna pass; Ben pass")
    assert (match.scores, match.view.turn) == ({"Anna": 9, "Ben": 9}, "Anna")


@pytest.mark.parametrize(("count", "rule", "cards"), [(5, 6, 10), (6, 6, 6), (6, 8, 8), (7, 6, 7)])
def test_the_size_of_a_row(count, rule, cards):
    match = clean(TWIJFELEN, "", " ".join("ABCDEFG"[:count]), six_player_cards=rule)
    assert set(match.scores.values()) == {cards}


def test_free_claims():
    script = "Anna claim 35; Ben claim 20 card=6"
    assert clean(TWIJFELEN, script, claims="free").view.turn == "Anna"
    assert played(TWIJFELEN, script).fouls[0].rule == "claim-wrong-shape"


def test_closed_cards_stay_out_of_everything_public():
    def public(row, card):
        match = clean(TWIJFELEN, "")
        lines = [f"Ben row {row}", "Anna claim 35", f"Ben claim 55 card={card}", "Ben pass"]
        return (
            [match.play(line).text() for line in lines],
            match.view,
            match.possible("Ben"),
            match.possible("Anna"),
        )

    assert public("14 20 29 33 40 42 49 53 59 60", 14) == public(
        "10 18 23 26 36 44 51 53 59 60", 51
    )


def test_the_closed_circle_between_15_and_30():
    turns = [(4, 0), (5, 0), (9, 0), (12, 0), (15, 0), (30, 1)]
    script = "".join(
        f"Anna give {card} after {below}; Anna guess 2 miss; Ben exchange;" for card, below in turns
    )
    match = clean(KRAAK, "Ben row circle square square circle square circle;" + script)
    assert match.possible("Ben")[0] == {17, 19, 23, 29}
    match.play("Anna guess 19 miss")
    assert (match.fouls, match.possible("Ben")[0]) == ([], {17, 23, 29})


def test_refill():
    script = "".join(
        f"Anna give {card} after 0; Anna guess 2 miss; Ben exchange;" for card in range(3, 9)
    )
    assert clean(KRAAK, script).objection("Anna give 9 after 0").rule == "no-cards"
    assert clean(KRAAK, script, refill="yes").objection("Anna give 9 after 0") is None


def test_untidy_lines():
    match = clean(TWIJFELEN, "Anna claim 4; Anna penalty; redeal; dealer Ben; Ben claim 2")
    assert match.scores == {"Anna": 11, "Ben": 9}
    match = clean(
        KRAAK,
        "Anna give 9 after 1; Anna guess 3 hit 1; redeal; dealer Ben; Ben exchange; Anna penalty",
    )
    assert match.scores == {"Anna": 0, "Ben": 1}


def test_a_number_that_nobody_heard_accuses_nobody():
    rows = "Anna row " + "square " * 10 + "; Ben row " + "square " * 10
    match = clean(TWIJFELEN, f"{rows}; Anna claim ?; Ben claim 6; Anna claim ?; Ben doubt")
    assert match.objection("reveal 9").rule == "number-due"
    assert (
        match.play("reveal 9 verdict=bluff")
        .text()
        .startswith("A bluff by Anna! Anna takes 3 cards.")
    )
    match = clean(KRAAK, "Anna give ?; Anna guess ? hit 2; Ben give ?; Ben guess ? miss")
    assert match.scores == {"Anna": 1, "Ben": 0}


def test_a_card_on_the_wrong_side_of_a_given_one_is_refused():
    match = clean(KRAAK, "Anna give 15 after 2; Anna guess 17 miss; Ben exchange")
    assert match.objection("Anna give 30 after 2 past=15").rule == "out-of-order"


def test_the_calls_on_offer_give_no_closed_card_away():
    numbers, shapes = (
        "14 20 29 33 40 42 46 49 53 59",
        "square triangle circle square star triangle square square circle circle",
    )
    views = [clean(TWIJFELEN, f"Ben row {row}; Anna claim 35").view for row in (numbers, shapes)]
    assert views[0] == views[1]
    assert (views[0].calls, views[0].numbers) == (("doubt",), (38, 39, 46, 49, 51, 55, 57, 58))
