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


def test_lose_ends_a_round_begun_or_not():
    match = clean(SCHNAUZ, "lose Ben Cem;" + OPEN + "Anna pass; lose ben;" + OPEN)
    assert (lost(match), match.view.turn, match.rounds_lost["Ben"]) == ([0, 2, 1], "Ben", 2)


def test_places_follow_the_order_of_going_out():
    match = clean(SCHNAUZ, "lose Doro; lose Anna Cem", "Anna Ben Cem Doro", lives=1)
    assert match.places == {"Ben": 1, "Anna": 2, "Cem": 2, "Doro": 4}


def test_whoever_comes_or_goes_in_mid_round_does_so_at_the_next_deal():
    match = clean(SCHNAUZ, TIE.replace("Anna pass;", "Anna leave; Doro join after Ben; Anna pass;"))
    assert (match.timeline.game.still_in, match.scores["Doro"]) == (["Ben", "Doro", "Cem"], 1)


def test_a_game_starts_from_given_lives_and_the_last_life_is_the_schwimmer():
    match = clean(SCHNAUZ, "Anna lives 1; Ben lives 2; Cem lives 3", lives=3)
    assert [match.timeline.game.stage_of(n) for n in match.players] == ["swimmer", "ship", "dry"]
    match.play("lose Anna")
    assert match.timeline.game.still_in == ["Ben", "Cem"]


def test_schnauz_on_the_deal_ends_the_round_at_once_unless_play_goes_on():
    match = clean(SCHNAUZ, OPEN + "Anna schnauz", thirty_one="at-once")
    assert (match.view.turn, match.view.waiting.key) == (None, "waiting.showdown")
    match.play("Cem pass")
    assert (match.view.turn, match.fouls) == ("Ben", [])


def test_knock_after_swap():
    script = OPEN + "Cem swap 9c for Kd; Cem knock; Anna pass; Ben pass"
    assert clean(SCHNAUZ, script, knock_after_swap="yes").view.waiting.key == "waiting.showdown"
    assert played(SCHNAUZ, script).fouls[0].rule == "out-of-turn"


def test_ranked_triples():
    script = KNOCKED + "Anna show Ah Kh Th; Ben show Qc Qs Qd; Cem show Jc Js Jd"
    assert lost(clean(SCHNAUZ, script)) == [0, 1, 1]
    assert lost(clean(SCHNAUZ, script, triples="ranked")) == [0, 0, 1]


def test_a_blitz_after_which_the_lowest_loses():
    script = OPEN + "Ben show Ah As Ad; Anna show 7c 8c 9d; Cem show Jc Js Jd"
    assert lost(clean(SCHNAUZ, script, blitz="lowest-loses")) == [1, 0, 0]


def test_sixes_count_six_and_lengthen_the_stock():
    match = clean(SCHNAUZ, "middle 6h 6s Kd", cards=36)
    assert (match.timeline.game.round.stock, len(match.timeline.game.deck_cards)) == (24, 36)


def test_a_second_pass_is_open_only_in_the_last_turns():
    script = OPEN + "Cem pass; Anna swap 9c for Kd; Ben "
    assert clean(SCHNAUZ, script + "pass", pass_twice="no").view.calls == ("knock", "schnauz")
    assert clean(SCHNAUZ, script + "knock", pass_twice="no").view.calls == ("pass",)


def test_a_knock_of_nobody_known_is_told_without_a_name():
    ruling = clean(SCHNAUZ, OPEN).play("Cem knock inferred=yes who=open")
    assert ruling.text() == "Someone has knocked."
