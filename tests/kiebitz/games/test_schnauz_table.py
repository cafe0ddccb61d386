"""Schnauz, decoded from observations."""

import cmath
import math

import pytest

from kiebitz.decoding.observations import Read
from kiebitz.decoding.scorer import is_known
from kiebitz.decoding.table_model import SPREAD, Zone
from kiebitz.storage.unsure import unsure
from referee import parse_record
from referee.afterwards import insights
from tests.tables import MIDDLE, Table

HANDS = {"Anna": "7h Ah Kh", "Ben": "7d 9d Jc", "Cem": "Kd Qd 7s"}


@pytest.fixture
def table():
    """Cem has taken the Kd and Anna the 7h."""
    table = Table("schnauz")
    table.middle("7h 8s Kd")
    table.middle("7h 8s 9c", by="Cem")
    table.middle("Qh 8s 9c", by="Anna")
    return table


def swaps(table):
    return [move for move in table.moves if " swap " in move]


def push_the_middle(table, to):
    table.wait(4)
    table.middle("", by="Anna", then=0)
    for at, name in enumerate(["Qh", "8s", "9c"]):
        table.lay(name, 0.4 * at + to)
    table.wait(1)


def next_round(table):
    """Anna starts it, and Cem loses."""
    table.clear()
    table.middle("8c 8d Th")
    table.middle("8c 8d 9s", by="Anna")
    table.hands(Anna="Th Ah Jh", Ben="Ac Kc 7c", Cem="7s 9d Qh")


def test_a_round_is_scored_with_no_call_and_no_question(table):
    table.hands(**HANDS)
    assert swaps(table) == ["Cem swap 9c for Kd", "Anna swap Qh for 7h"]
    assert (table.scores, table.fouls, table.questions_asked) == (
        [0, 1, 0],
        [],
        0,
    )
    assert table.is_certain


def test_the_result_is_spoken_as_the_last_hand_lies(table):
    table.hands(**HANDS, then=1.5)
    assert "Ben" in table.spoken[-1]


def test_inferred_calls_are_the_fewest_that_fit(table):
    table.middle("Qh 8s Td", by="Cem")
    table.middle("Qh 8d Td", by="Anna")
    table.hands(Anna="7h 8s Kh", Ben="7d 9d Jc", Cem="Kd Qd 9c")
    assert table.moves[3:6] == ["Ben knock", "Cem swap Td for 9c", "Anna swap 8d for 8s"]
    assert not [move for move in table.moves if "pass" in move]


def test_a_knock_that_could_be_anybodys_is_told_without_a_name(table):
    table.hands(**HANDS)
    (knock,) = (e for e in table.match.timeline.entries if " knock" in str(e.event))
    assert "Someone" in knock.ruling.text()


def test_three_cards_changed_one_at_a_time_are_one_swap(table):
    for cards in ("Tc 8s 9c", "Tc Jc 9c", "Tc Jc 8d"):
        table.middle(cards, by="Ben", then=0.5)
    table.wait(4)
    assert (swaps(table)[2:], table.fouls) == (["Ben swap Tc Jc 8d for 8s 9c Qh"], [])


def test_two_cards_swapped_and_put_back_are_a_foul(table):
    table.middle("Tc Jc 9c", by="Ben", then=5)
    table.middle("Qh 8s 9c", by="Ben")
    table.hands(Anna="7h Ah Kh", Ben="7d Tc Jc", Cem="Kd Qd Ad")
    assert (table.fouls, table.scores) == ([("Ben", "swap-two")], [0, 1, 0])


def test_two_cards_changed_by_no_arm_that_was_seen_are_no_foul(table):
    table.middle("Tc Jc 9c", then=8)
    table.end()
    assert table.fouls == []


def test_the_swaps_give_away_a_card_that_cannot_be_read(table):
    table.hands(**HANDS | {"Cem": "? Qd 7s"})
    assert "Cem show Qd 7s Kd" in table.moves
    assert (table.scores, table.question) == ([0, 1, 0], None)


def test_an_unread_card_that_cannot_matter_is_not_asked_for(table):
    table.hands(**HANDS | {"Anna": "7h Ah ?"})
    assert (table.scores, table.question, table.is_certain) == ([0, 1, 0], None, True)


def test_a_hand_thrown_in_is_asked_about_and_spoils_no_later_round(table):
    table.hands(Anna=HANDS["Anna"], Cem=HANDS["Cem"])
    next_round(table)
    assert "Who lost" in table.question and not table.is_certain
    assert (table.scores, table.fouls) == ([0, 1, 1], [])
    assert table.questions.answer("Cem")
    assert (table.scores, table.fouls, table.is_certain) == ([0, 0, 2], [], True)


@pytest.mark.parametrize("answer", ["Ben Cem", "cem, ben", "Ben und Cem", '"Ben" Cem Ben'])
def test_a_tie_with_a_hand_thrown_in_is_answered_with_both_names(table, answer):
    table.hands(Anna=HANDS["Anna"], Cem=HANDS["Cem"])
    next_round(table)
    assert not table.questions.answer("Ben knock")
    assert table.questions.answer(answer)
    assert (table.scores, table.is_certain) == ([0, 1, 2], True)


def test_a_showdown_that_nobody_saw_is_not_lost_in_silence(table):
    table.go_blind()
    table.clear()
    table.middle("8c 8d Th")
    table.see_again()
    table.end()
    assert not table.is_certain and table.fouls == []


def test_hands_that_contradict_the_swaps_are_scored_and_accuse_nobody(table):
    table.hands(Anna="Td Ad Jd", Ben="7d 9d Jc", Cem="Ac Kc 7s")
    assert (table.scores, table.fouls) == ([0, 1, 0], [])


def test_a_fan_held_still_is_neither_scored_nor_public(table):
    table.hands(Anna=HANDS["Anna"])
    assert table.follower.public() == {card.track for card in table.zones["middle"]}
    assert not any("show" in move for move in table.moves)


def test_a_blitz_from_the_deal_needs_no_middle():
    table = Table("schnauz")
    table.hands(Ben="Ac Ad Ah", then=6)
    assert table.scores == [1, 0, 1]


@pytest.mark.parametrize("when", ["before", "after", "while blind"])
def test_a_typed_move_counts_once(table, when):
    if when == "while blind":
        table.go_blind()
        table.wait(2)
    if when != "after":
        table.type("Ben swap Td for 8s")
        assert swaps(table)[2:] == ["Ben swap Td for 8s"]
        table.wait(2)
    table.middle("Qh Td 9c", by="Ben")
    if when == "after":
        table.type("Ben swap Td for 8s")
    if when == "while blind":
        table.see_again()
    table.wait(6)
    assert (swaps(table)[2:], table.fouls) == (["Ben swap Td for 8s"], [])


def test_a_typed_hand_needs_no_knock(table):
    for player, cards in HANDS.items():
        table.type(f"{player} show {cards}")
    assert (table.scores, table.fouls) == ([0, 1, 0], [])


def test_a_typed_move_out_of_turn_is_refused_at_once():
    table = Table("schnauz")
    table.type("Anna swap Td for 8s")
    assert table.fouls == [("Anna", "no-round")]


def test_a_corrected_card_is_not_put_back(table):
    line = table.match.timeline.entries[-1].line
    table.type(f"fix {line} Anna swap Jh for 7h")
    table.wait(12)
    assert (swaps(table), table.fouls) == (["Cem swap 9c for Kd", "Anna swap Jh for 7h"], [])


def test_undo_takes_back_one_seen_move_each_time_and_they_stay_gone(table):
    table.type("undo")
    table.wait(6)
    assert swaps(table) == ["Cem swap 9c for Kd"]
    table.type("undo")
    table.wait(6)
    assert table.moves == ["middle 7h 8s Kd"]


def test_a_called_knock_is_its_callers(table):
    table.call("knock")
    table.wait(3)
    assert table.moves[-1] == "Ben knock"


def test_names_in_the_wrong_order_are_asked_about():
    table = Table("schnauz")
    table.middle("7h 8s Kd")
    for player, card in zip(["Cem", "Ben", "Anna"] * 2, "9c Tc Jc Qc Kc".split(), strict=False):
        table.middle(f"7h 8s {card}", by=player)
    assert "another order" in table.question
    table.questions.answer("Anna")
    assert [move.split()[0] for move in table.moves[1:]] == ["Cem", "Anna", "Ben", "Cem", "Anna"]


def test_a_swap_of_three_that_is_laid_first_and_tidied_is_one_swap(table):
    for cards in "Qh 8s 9c Td", "Qh 8s Td", "Qh 8s Td Jd", "Td Jd", "Td Jd Ac":
        table.middle(cards, by="Ben", then=0.5)
    table.wait(4)
    assert swaps(table)[2:] == ["Ben swap Td Jd Ac for 8s 9c Qh"]


def test_a_player_who_swaps_twice_in_quick_turns_is_followed():
    table = Table("schnauz", "Anna Ben")
    for cards, by in ("8d 8c 8s", None), ("8d Jd 8s", "Ben"), ("8d Jd 8c", "Ben"):
        table.middle(cards, by)
    assert swaps(table) == ["Ben swap Jd for 8c", "Ben swap 8c for 8s"]


def test_swaps_in_a_gap_pin_no_card_on_anybody(table):
    table.go_blind()
    table.middle("Qh Td 9c", by="Ben")
    table.middle("Qh Td 8d", by="Cem")
    table.see_again()
    assert [swap.split(" for ")[1] for swap in swaps(table)[2:]] == ["?", "?"]


def test_a_hand_that_was_undone_is_not_shown_again(table):
    table.hands(**HANDS)
    table.type("undo")
    table.wait(10)
    assert (table.scores, sum(" show " in move for move in table.moves)) == ([0, 0, 0], 2)


def test_one_typed_hand_leaves_the_others_to_the_camera(table):
    table.type("Anna show 7h Ah Kh")
    table.hands(**HANDS)
    assert (table.scores, table.is_certain) == ([0, 1, 0], True)


def test_a_blitz_from_the_deal_of_a_later_round_leaves_no_doubt(table):
    for cards, by in ("Qh 8s Td", "Cem"), ("Qh 8d Td", "Anna"):
        table.middle(cards, by)
    table.hands(Anna="7h 8s Kh", Ben="7d 9d Jc", Cem="Kd Qd 9c")
    table.clear()
    table.hands(Ben="Ac Ad Ah", then=8)
    assert (table.scores, table.is_certain) == ([1, 1, 1], True)


def test_a_hand_that_came_wholly_from_the_middle_need_not_be_shown(table):
    table.middle("Td Js Ac", by="Ben")
    table.hands(Anna=HANDS["Anna"], Cem=HANDS["Cem"], then=4)
    table.clear()
    assert (table.scores, table.question) == ([0, 1, 0], None)


def test_the_seat_of_a_shown_hand_outweighs_an_arm_that_came_crooked(table):
    for given in "Td Jd Ac", "7h Jc As":
        table.middle(given, by="Anna", then=6)
    table.hands(Anna="Td Jd Ac", Ben="Qh 8s 9c", Cem=HANDS["Cem"])
    assert (swaps(table)[2][:8], table.scores) == ("Ben swap", [0, 1, 0])


def test_two_cards_swapped_straight_after_the_same_players_turn_are_a_foul():
    table = Table("schnauz", "Anna Ben")
    table.middle("Ah Td 7s")
    table.middle("Ah Td Qd", by="Ben")
    table.middle("Ah Td Tc", by="Anna")
    table.middle("Ah Jd Qd", by="Anna", then=6)
    table.middle("Ah Td Tc", by="Anna")
    assert table.fouls == [("Anna", "swap-two")]


def test_a_slow_showdown_is_no_lost_thread(table):
    table.hands(Anna=HANDS["Anna"], then=3)
    table.hands(Ben=HANDS["Ben"], then=5)
    table.hands(Cem=HANDS["Cem"])
    assert (table.scores, table.is_certain) == ([0, 1, 0], True)


def test_a_fan_held_still_while_the_middle_is_replaced_ends_no_round():
    table = Table("schnauz", "Anna Ben")
    table.middle("Qd Td Qs")
    table.middle("Ks 8h As", by="Anna")
    table.show("Anna", "Qd Td")
    table.middle("", then=2.5)
    table.show("Anna", "")
    table.middle("Th Qh Ad", then=8)
    assert table.scores == [0, 0] and not table.question


def test_two_cards_changed_under_a_resting_arm_are_no_foul(table):
    for card in table.zones[MIDDLE]:
        card.is_hidden = True
    table.wait(12)
    table.zones[MIDDLE][2].is_hidden = False
    table.middle("Tc Jc 9c", by="Ben", then=8)
    assert (table.fouls, len(swaps(table)), len(table.seen)) == ([], 4, 3)


@pytest.mark.parametrize(("loser", "scores"), [("Ben", [0, 1, 0]), ("Cem", [0, 0, 1])])
def test_an_unread_card_that_decides_makes_a_question_and_no_ruling(table, loser, scores):
    table.hands(**HANDS | {"Ben": "Td 9d ?"}, then=5)
    assert "Who lost" in table.question and not table.is_certain
    assert not any("loses" in said or "Schiff" in said for said in table.spoken)
    assert table.questions.answer(loser)
    assert (table.scores, table.is_certain, table.fouls) == (scores, True, [])
    assert loser in table.spoken[-1]


def test_a_card_that_players_name_counts_from_when_it_was_laid(table):
    table.middle("Qh ? 9c", by="Ben", then=5)
    assert swaps(table)[2:] == ["Ben swap ? for 8s"] and len(table.seen) == 3
    table.report(Read(table.time, table.zones[MIDDLE][1].track, {"Td": 1.0}))
    table.wait(1)
    assert table.seen[3:] == ["Ben swap Td for 8s"]


def test_a_question_is_in_the_record_at_once_and_an_undo_of_its_answer_brings_it_back(table):
    table.hands(Anna=HANDS["Anna"], Cem=HANDS["Cem"], then=12)
    (question,) = unsure(parse_record(table.match.record))
    assert "Who lost" in question.message.text()
    assert table.questions.answer("Cem") and table.is_certain
    table.type("undo")
    assert "Who lost" in table.question and not table.is_certain


def test_a_hand_too_many_is_pointed_out():
    table = Table("schnauz", "Anna Ben")
    table.seats["Cem"] = 1
    table.middle("8c 8d Th")
    table.hands(**HANDS, then=20)
    assert not table.is_certain and any("More hands" in text for text in table.spoken)


def test_two_cards_swapped_by_an_arm_from_between_two_seats_accuse_nobody():
    table = Table("schnauz")
    table.middle("Qh 8s 9c")
    between = table.between("Ben", "Cem")
    table.middle("Td Jd 9c", by=between, then=7)
    table.middle("Qh 8s 9c", by=between)
    assert (table.fouls, table.seen) == ([], ["middle Qh 8s 9c"])


def test_a_card_that_is_drawn_near_and_put_back_is_no_move(table):
    table.middle("Qh 9c", by="Ben", then=0)
    drawn = table.lay("8s", table.seats["Ben"] * 3.5)
    table.wait(4)
    table.take(drawn)
    table.middle("Qh 8s 9c", by="Ben")
    table.middle("Qh 8s Td", by="Ben")
    assert table.seen[3:] == ["Ben swap Td for 9c"]


def test_a_replaced_middle_may_be_pushed_aside_face_up(table):
    push_the_middle(table, 3j)
    table.middle("Tc Jh 8d", by="Anna")
    table.middle("Tc Jh Ac", by="Ben")
    table.hands(**HANDS | {"Ben": "7d 8d Jc"})
    assert table.seen[3:5] == ["middle Tc Jh 8d", "Ben swap Ac for 8d"]
    assert (table.scores, table.is_certain) == ([0, 1, 0], True)


def test_a_middle_card_that_is_tried_after_the_showdown_is_no_move(table):
    table.hands(**HANDS)
    moves = table.moves
    table.middle("Qh 8s", by="Ben", then=0)
    table.lay("9c", table.seats["Ben"] * (5 + 2j))
    table.wait(5)
    table.clear()
    table.end()
    assert (table.moves, table.is_certain) == (moves, True)


def test_moves_in_a_gap_are_guesses_that_say_so_and_prove_nothing(table):
    spoken = len(table.spoken)
    table.go_blind()
    table.middle("Qh Td 9c", by="Ben", then=9)
    table.see_again()
    assert (len(table.seen), len(table.spoken)) == (3, spoken)
    entry = table.match.timeline.entries[-1]
    assert entry.notes["who"] == "open" and "not seen for 11 s" in entry.ruling.text()
    table.hands(**HANDS | {"Ben": "7d 8s Jc"})
    assert (table.scores, table.is_certain, insights(table.match)) == ([0, 1, 0], True, [])


def test_a_long_gap_may_hide_a_round(table):
    table.go_blind()
    table.wait(40)
    table.see_again()
    table.hands(**HANDS)
    assert not table.is_certain


@pytest.mark.parametrize("is_gathered", [False, True])
def test_a_video_that_ends_in_mid_round_is_not_certain(table, is_gathered):
    if is_gathered:
        table.clear()
    table.end()
    assert not table.is_certain and table.fouls == []


@pytest.mark.parametrize(("named", "is_certain"), [((), True), (["dealer Anna"], False)])
def test_the_first_dealer_is_found_from_play(named, is_certain):
    table = Table("schnauz", "Anna Ben Cem Doro", named, lives=5)
    hands = {"Anna": "7h Ah Kh", "Ben": "7d 9d Jc", "Cem": "Kd Qd 7s", "Doro": "As Ts 7c"}
    for first in range(4):
        order = [*hands, *hands][first : first + 4]
        table.middle(f"8c 8d {hands[order[0]][:2]}")
        for player, following in zip(order, [*order[1:], None], strict=True):
            table.middle(f"8c 8d {hands[following][:2] if following else 'Th'}", by=player)
        table.hands(**hands)
        table.clear()
    assert "dealer Cem" in table.moves and table.is_certain == is_certain


def test_a_resumed_round_goes_on_from_the_cards_that_lie_there():
    table = Table("schnauz", lines=["middle 7h 8s Kd", "Cem swap 9c for Kd"])
    table.middle("7h 8s 9c")
    table.middle("Qh 8s 9c", by="Anna")
    table.hands(**HANDS)
    assert (swaps(table)[1:], table.scores) == (["Anna swap Qh for 7h"], [0, 1, 0])


def test_a_tie_that_the_knocker_loses_is_asked_about_if_nobody_heard_the_knock():
    table = Table("schnauz", "Anna Ben", tie="knocker")
    table.middle("8c 8d Th")
    table.hands(Anna="7h 9h Jc", Ben="7d 9d Js", then=5)
    assert "Who lost" in table.question


def test_a_round_that_ends_with_no_hand_shown_is_always_asked_about():
    """Had Anna lost again, the game would be over, so no rival is left."""
    table = Table("schnauz", "Anna Ben", ["lose Anna"], lives=2)
    for middle in "7h 8s Kd", "8c 8d Th":
        table.middle(middle)
        table.middle(f"Qh {middle[3:]}", by="Ben")
        table.clear()
    assert not table.is_certain


def test_a_hand_that_breaks_the_order_of_the_seats_is_a_misfit():
    follower = Table("schnauz", "Anna Ben Cem Doro").follower
    scorer, ben, at = follower.decoder.scorer, Zone(SPREAD, "Ben"), [-5 + 0j]

    def cost(cem):
        hands = {Zone(SPREAD, "Anna"): (5j,), Zone(SPREAD, "Cem"): (cem,)}
        return scorer.place(follower.best._replace(places=hands), ben, at, 0j)

    assert cost(cem=-4 + 3j) - cost(cem=-5j) == pytest.approx(scorer.weights.misfit)


def test_a_name_in_doubt_stays_so_through_a_slow_swap_of_three():
    table = Table("schnauz")
    table.show(MIDDLE, "8d 9d Tc")
    table.zones[MIDDLE][0].odds = {"8d": 0.6, "Jd": 0.4}
    table.wait(4)
    table.reach("Cem")
    table.lay("7h", -1.15 + 1.6j), table.lay("Ah", 1.6j)
    table.wait(1)
    table.lay("Qd", 1.15 + 1.6j)
    table.wait(1)
    table.take(*table.zones[MIDDLE])
    table.wait(8)
    assert swaps(table) and not any("8d" in move for move in table.seen)


def test_a_hand_that_is_shown_settles_whose_swap_it_was():
    table = Table("schnauz", "Anna Ben Cem Doro")
    table.middle("7h 8s Kd")
    table.middle("7h 8s 9c", by=table.between("Cem", "Doro"), then=6)
    assert not any(" swap " in move for move in table.seen)
    table.hands(Anna="Td Ah Kh", Ben="7d 9d Jc", Cem="Ac Qd 7s", Doro="Kd Ad Jd", then=6)
    assert "Doro swap 9c for Kd" in table.seen


def test_cards_that_two_arms_laid_in_a_hurry_are_not_one_swap(table):
    table.middle("Tc 8s 9c", by="Ben", then=0.1)
    table.middle("Tc Jc 9c", by="Cem", then=0.1)
    table.middle("Tc Jc 8d", by="Anna", then=6)
    assert [swap.split()[0] for swap in swaps(table)[2:]] == ["Ben", "Cem", "Anna"]


def test_a_card_laid_in_the_place_of_one_that_is_never_seen_to_leave_replaces_it(table):
    queen = next(card for card in table.zones[MIDDLE] if card.name == "Qh")
    table.reach("Ben")
    queen.is_hidden = True
    table.wait(0.5)
    table.lay("Tc", queen.at + 0.2)
    table.wait(6)
    assert table.seen[-1] == "Ben swap Tc for Qh"


def test_the_first_seat_is_the_one_at_the_bottom_although_all_arms_come_from_aside():
    table = Table("schnauz", "Anna Ben Cem Doro Emil")
    table.middle("7h 8s Kd", then=6)
    for player, middle in [("Doro", "7h 8s 9c"), ("Emil", "7h Qh 9c"), ("Anna", "Tc Qh 9c")]:
        table.seats["arm"] = table.seats[player] * cmath.rect(1, -0.7)
        table.middle(middle, by="arm")
    hands = {"Anna": "7h Ah Kh", "Ben": "7d 9d Jc", "Cem": "Ac Kc 7s"}
    table.hands(**hands, Doro="Kd Ad Jd", Emil="8s As Ks", then=6)
    assert table.scores == [0, 1, 0, 0, 0]


def test_a_half_read_card_is_not_stated_because_its_neighbour_was_misread(table):
    table.hands(**HANDS, then=0)
    seven, _, jack = table.zones["Ben"]
    seven.odds, jack.odds = {"Qd": 0.5, "7d": 0.45}, {"Jc": 0.7, "Js": 0.3}
    table.wait(8)
    assert table.scores == [0, 1, 0] and not any("Jc" in move for move in table.seen)


def test_hands_that_are_each_taken_away_before_the_next_is_shown_are_one_showdown(table):
    for player in ("Cem", "Anna", "Ben"):
        table.hands(**{player: HANDS[player]}, then=3.5)
        table.hands(**{player: ""}, then=1)
    table.clear()
    assert (table.scores, table.is_certain) == ([0, 1, 0], True)
    assert sum(" show " in move for move in table.seen) == 3


def test_a_middle_that_is_pushed_only_a_little_aside_costs_no_swap(table):
    push_the_middle(table, 1.9j)
    table.middle("Tc Jh 8d", by="Anna", then=6)
    assert table.seen[1:3] == swaps(table) == ["Cem swap 9c for Kd", "Anna swap Qh for 7h"]
    assert table.moves[-1] == "middle Tc Jh 8d"


def test_the_first_showdown_puts_the_names_on_their_seats():
    table = Table("schnauz")
    table.seats.update({name: at * cmath.rect(1, 1.1) for name, at in table.seats.items()})
    table.middle("7h 8s Kd", then=6)
    for player, middle in [("Cem", "7h 8s 9c"), ("Anna", "Qh 8s 9c")]:
        table.seats["arm"] = table.seats[player] * cmath.rect(1, 0.5)
        table.middle(middle, by="arm")
    table.hands(**HANDS, then=6)
    assert [move for move in table.seen if " swap " in move] == swaps(table)
    assert swaps(table) == ["Cem swap 9c for Kd", "Anna swap Qh for 7h"]
    assert (table.scores, table.is_certain) == ([0, 1, 0], True)


def test_one_hand_at_the_end_of_a_video_is_asked_about():
    table = Table("schnauz", "Anna Ben")
    table.middle("7h 8s Kd")
    table.middle("Qh 9c Td", by="Ben")
    table.hands(Anna="Ah Kh Jh", then=4)
    assert table.scores == [0, 0]
    table.end()
    assert table.scores == [0, 1] and "Who lost" in table.question


def test_a_hand_that_was_shown_well_before_a_gap_is_no_swap_in_it():
    table = Table("schnauz", "Anna Ben")
    table.middle("7h 8s Kd", then=4)
    for at, name in enumerate(["Ah", "Kh", "Jh"]):
        table.lay(name, table.seats["Anna"] * 3.4 + 0.2 * at)
    table.wait(7)
    table.go_blind()
    table.clear()
    table.see_again()
    table.middle("8c 8d Th", then=6)
    assert not swaps(table) and sum(table.scores) == 1 and not table.is_certain


def test_a_half_hidden_hand_too_many_leaves_no_game_certain():
    table = Table("schnauz", "Anna Ben", lives=1)
    table.seats["Cem"] = 1
    table.middle("8c 8d Th")
    table.hands(**HANDS | {"Cem": "? Qd"}, then=6)
    table.clear()
    table.wait(30)
    assert not table.is_certain


def test_two_cards_are_no_foul_where_the_third_now_reads_as_another(table):
    table.middle("Tc Jc 9c", by="Ben", then=1)
    table.zones["middle"][2].odds = {"9c": 0.6, "9s": 0.4}
    table.wait(8)
    assert table.fouls == []


def test_cards_that_lay_open_before_play_are_nobodys_hand():
    table = Table("schnauz", lead=0)
    table.hands(Ben="Tc 8h Ad", then=0)
    table.middle("7h 8s Kd", then=5)
    table.middle("7h 8s 9c", by="Cem")
    table.middle("Qh 8s 9c", by="Anna")
    table.hands(Anna=HANDS["Anna"], Cem=HANDS["Cem"], then=8)
    table.clear()
    assert not [move for move in table.moves if move.startswith("Ben show")]
    assert not table.is_certain


@pytest.mark.parametrize("still_lies", [True, False])
def test_a_face_is_no_card_of_the_middle_that_still_lies_there(table, still_lies):
    table.middle("Qh 8s 9c" if still_lies else "8s 9c", then=1)
    table.lay("Qh", 6j)
    table.wait(1)
    newest = max(table.follower.decoder.seen.tracks.values())
    assert is_known(table.follower.best, newest) != still_lies


def test_a_hand_is_no_swap_for_a_middle_that_was_gathered_early(table):
    table.middle("", then=2.5)
    for player, hand in HANDS.items():
        table.hands(**{player: hand}, then=0.7)
    table.wait(8)
    assert sum(" show " in move for move in table.seen) == 3
    assert (sum(" swap " in move for move in table.seen), table.scores) == (2, [0, 1, 0])


@pytest.mark.parametrize("has_lost_the_thread", [False, True])
def test_no_foul_is_called_in_a_round_in_which_the_thread_was_lost(table, has_lost_the_thread):
    if has_lost_the_thread:
        table.middle("Qh 8s Kd", by="Ben")
    table.wait(15)
    table.middle(f"Tc Jc {'Kd' if has_lost_the_thread else '9c'}", by="Cem", then=8)
    table.end()
    assert bool(table.fouls) != has_lost_the_thread


@pytest.mark.parametrize(("away", "is_certain"), [(1.8, False), (5, True)])
def test_three_aces_beside_the_middle_are_no_sure_blitz(away, is_certain):
    table = Table("schnauz")
    table.middle("7h 8s Kd")
    seat = table.seats["Anna"]
    for at, name in enumerate(["Ac", "Ad", "Ah"]):
        table.lay(name, seat * (away - 1j * (at - 1)))
    table.wait(8)
    assert (table.scores, table.is_certain) == ([0, 1, 1], is_certain)


def test_a_hand_that_is_made_of_two_half_read_ones_is_neither_stated_nor_certain():
    table = Table("schnauz", "Anna Ben", lives=1)
    table.middle("8c 8d Th")
    table.show("Anna", "9h Ah Kh")
    ben = 5 * table.seats["Ben"]
    for name, aside in (("Ad", -1.5), ("Kd", -2.1), ("As", 1.2)):
        table.lay(name, ben + aside * 1j * table.seats["Ben"])
    table.wait(12)
    assert not table.is_certain and not any(move.startswith("Ben show") for move in table.seen)


def test_a_new_middle_where_a_pushed_one_lay_is_no_hand():
    table = Table("schnauz", "Anna Ben")
    table.middle("7h 8s Kd")
    table.middle("Qh 9c Td", by="Ben", then=6)
    table.middle("", by="Anna", then=0)
    for name, at in [("Qh", -3.9), ("9c", -3.3), ("Td", -2.6)]:
        table.lay(name, at - 0.5j)
    table.wait(1)
    table.middle("As Js Tc", by="Anna", then=5)
    laid_first = [table.lay(name, at + 1.8j) for at, name in enumerate(["7h", "8s", "Kd"], -1)]
    table.wait(1)
    table.take(*laid_first)
    table.middle("7h 8s Kd", by="Ben", then=6)
    assert table.scores == [0, 0] and "middle As Js Tc" in table.moves
    assert not [move for move in table.moves if " show " in move]


def test_a_round_whose_middle_never_showed_is_asked_about():
    table = Table("schnauz", "Anna Ben")
    table.middle("7h 8s Kd")
    table.middle("Qh 9c Td", by="Ben", then=6)
    table.hands(Anna="Ah Kh Jh", Ben="7h 8s Kd")
    table.clear()
    assert table.is_certain
    table.hands(Anna="Th 7c 9d", Ben="Ac Kc Qc", then=25)
    assert table.scores == [1, 1] and not table.is_certain


def test_a_swap_that_the_showdown_contradicts_becomes_a_guess(table):
    table.middle("Qh Td 9c", by="Ben")
    assert "Ben swap Td for 8s" in table.seen
    table.hands(Anna="7h 8s Kh", Ben="7d 9d Jc", Cem="Kd Qd 7s", then=6)
    assert "Ben swap Td for 8s" not in table.seen and "Cem swap 9c for Kd" in table.seen


def test_all_hands_of_a_large_table_get_their_names_from_their_order():
    bearings = {"Ben": 148, "Emil": 252, "Hanne": 18, "Fenna": 305, "Gus": 345}
    bearings |= {"Doro": 195, "Anna": 99, "Cem": 172}
    hands = ["7c 7s 7d", "Tc 9c Ac", "Kd Ad 9d", "9h 8h Th", "Qh Ts As"]
    hands += ["Kc Ah Qc", "Jh 8s Kh", "Jc Ks Jd"]
    table = Table("schnauz", " ".join(sorted(bearings)))
    table.middle("7h 8d Qs", then=20)
    for bearing, hand in zip(bearings.values(), hands, strict=True):
        for at, card in enumerate(hand.split(), -1):
            table.lay(card, cmath.rect(1, math.radians(bearing)) * (9 + 0.3j * at))
        table.wait(2)
    table.wait(4)
    shows = [move.split() for move in table.seen if " show " in move]
    assert {name: set(cards) for name, _, *cards in shows} == {
        name: set(hand.split()) for name, hand in zip(bearings, hands, strict=True)
    }


def test_a_hand_that_fits_no_seat_is_asked_about_if_one_is_missing(table):
    table.middle("Tc Td Js", by="Ben")
    table.hands(Anna=HANDS["Anna"], Cem=HANDS["Cem"], then=0)
    for at, card in enumerate(["Ac", "Kc", "Jc"]):
        table.lay(card, table.seats["Anna"] * (11 + 0.3j * at))
    table.wait(6)
    table.clear()
    table.end()
    assert sum(table.scores) == 1 and not table.is_certain
