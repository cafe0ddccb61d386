import pytest

from tests.scripts import SCHNAUZ, clean, played

OPEN = "middle 7h 8s Kd;"
KNOCKED = OPEN + "Cem knock; Anna pass; Ben pass;"
TIE = KNOCKED + "Anna show Ah Kh Qh; Ben show 7c 8c 9d; Cem show 7d 8d 9s;"


def lost(match):
    return list(match.scores.values())


def test_the_lowest_hand_loses_and_the_deal_moves_left():
    match = clean(
        SCHNAUZ, KNOCKED + "Anna show Ah Kh Qh; Ben show 7c 8c 9d; Cem show Jc Js Jd;" + OPEN
    )
    assert lost(match) == [0, 1, 0]
    assert match.view.turn == "Anna"


def test_who_starts():
    assert clean(SCHNAUZ, OPEN).view.turn == "Cem"
    assert clean(SCHNAUZ, OPEN, "Anna Ben").view.turn == "Anna"
    assert clean(SCHNAUZ, OPEN, chooser="dealer").view.turn == "Ben"


def test_ties():
    assert lost(clean(SCHNAUZ, TIE)) == [0, 1, 1]
    assert lost(clean(SCHNAUZ, TIE, tie="knocker")) == [0, 0, 1]


def test_a_tie_never_puts_everyone_out():
    match = clean(
        SCHNAUZ,
        OPEN + "Anna knock; Ben pass; Anna show 7c 8c 9d; Ben show 7d 8d 9s",
        "Anna Ben",
        lives=1,
    )
    assert (lost(match), match.finished) == ([0, 0], False)


def test_the_stages_of_losing():
    match = clean(SCHNAUZ, "", "Anna Ben")
    for stage in ("Schiff", "Rettungsboot", "Schwimmer", "abgesoffen"):
        assert f"Ben loses a life: {stage}" in match.play("Anna show Ah As Ad").text()
    assert match.winners == ["Anna"]


@pytest.mark.parametrize("before", ["", OPEN, OPEN + "Cem knock;", KNOCKED + "Cem show Jc Js Jd;"])
def test_a_blitz_ends_the_round_at_any_time(before):
    match = clean(SCHNAUZ, before + "Ben show Ah As Ad; Anna show 7c 8c 9d;" + OPEN)
    assert (lost(match), match.view.turn) == ([1, 0, 1], "Anna")


def test_the_first_who_passed_goes_on_with_the_new_middle():
    match = clean(
        SCHNAUZ, OPEN + "Cem swap 9c for Kd; Anna pass; Ben pass; Cem pass; middle Ac Tc Jc"
    )
    assert match.view.turn == "Anna"


def test_an_empty_stock_forces_the_showdown():
    match = clean(
        SCHNAUZ, OPEN + ";".join(f"{name} pass" for name in "CDEFGHIAB"), " ".join("ABCDEFGHI")
    )
    assert match.view.waiting.key == "waiting.showdown"


def test_schnauz_after_the_deal_gives_last_turns_from_whoever_is_due():
    match = clean(SCHNAUZ, OPEN + "Anna schnauz; Cem pass; Ben pass")
    assert match.view.waiting.key == "waiting.showdown"


@pytest.mark.parametrize("call", ["", "Cem schnauz;"])
def test_thirty_one_at_once(call):
    script = (
        OPEN
        + f"Cem swap 9c for Kd; {call} Cem show Ad Kd Qd; Anna show 7c 8c 9d; Ben show Jc Js Jd"
    )
    assert lost(clean(SCHNAUZ, script, thirty_one="at-once")) == [1, 0, 0]
    assert played(SCHNAUZ, script).fouls[0].rule == "show-too-early"


def test_a_middle_of_7_8_9_may_be_replaced_without_a_turn():
    script = "middle 7h 8s 9d; middle Ac Tc Jc"
    assert clean(SCHNAUZ, script, middle_789="replace").view.turn == "Cem"
    assert played(SCHNAUZ, script).fouls[0].rule == "middle-not-due"


def test_unseen_cards_accuse_nobody():
    swaps = "middle 7h ? Kd; Cem swap 9c for Kd; Anna swap ? for Ac; Ben pass; Cem swap ? for 7h;"
    shows = (
        "Anna knock; Ben pass; Cem pass; Anna show Ac Kc Qc; Ben show Jc Js Jd; Cem show 7h 8d 9s"
    )
    assert lost(clean(SCHNAUZ, swaps + shows)) == [0, 0, 1]


def test_a_fold_counts_as_lowest():
    match = clean(SCHNAUZ, KNOCKED + "Anna show Ah Kh Qh; Ben show 7c 8c 9d; Cem fold")
    assert lost(match) == [0, 0, 1]


def test_a_folded_player_has_no_more_turns():
    assert (
        clean(SCHNAUZ, OPEN + "Anna fold; Cem pass; Ben pass; middle Ac Tc Jc").view.turn == "Cem"
    )


def test_a_penalty_can_put_a_player_out_in_mid_round():
    match = clean(SCHNAUZ, OPEN + "Cem penalty", lives=1)
    assert (lost(match), match.view.turn) == ([0, 0, 1], "Anna")


def test_redeal_and_dealer():
    assert clean(SCHNAUZ, OPEN + "Cem pass; redeal;" + OPEN).view.turn == "Cem"
    assert clean(SCHNAUZ, OPEN + "redeal; dealer Cem;" + OPEN).view.turn == "Ben"


def test_leaving_and_joining():
    match = clean(SCHNAUZ, TIE + "Cem leave; Doro join after Ben;" + OPEN)
    assert match.scores == {"Anna": 0, "Ben": 1, "Doro": 1, "Cem": 1}
    assert match.view.turn == "Anna"
    assert clean(SCHNAUZ, "Anna leave; Ben leave").winners == ["Cem"]
