"""Niet twijfelen and Kraak de code, decoded from observations."""

import cmath
import math

import pytest

from kiebitz.decoding.observations import Seated
from kiebitz.storage.unsure import unsure
from referee import parse_record
from tests.tables import Table

ROWS = {
    "Anna": "square square triangle circle square star triangle square circle circle",
    "Ben": "circle square triangle square circle square star circle circle triangle",
}


class Twijfelen(Table):
    def __init__(self):
        super().__init__("niet-twijfelen", "Anna Ben")
        self.hands(**ROWS)
        self.pile = []

    def without(self, player, shape):
        row = [card.name for card in self.zones[player]]
        row.remove(shape)
        self.show(player, " ".join(row))

    def play(self, player, shape, number=None, late=0):
        self.without(player, shape)
        self.pile.append(shape)
        self.middle(" ".join(self.pile), by=player, then=late)
        if number:
            self.call(number)
        self.wait(2.5 - late)

    def turn(self, by, number, taken_by=None):
        self.middle(" ".join([*self.pile[:-1], str(number)]), by=by, then=5 if taken_by else 7)
        if taken_by:
            self.pile = []
            self.middle("", by=taken_by)


@pytest.fixture
def table():
    table = Twijfelen()
    table.play("Anna", "square", 4)
    return table


@pytest.mark.parametrize(("card", "scores"), [(6, [11, 9]), (15, [9, 11])])
@pytest.mark.parametrize("late", [0, 2])
def test_a_doubt_is_settled_by_the_number_and_the_card(table, card, scores, late):
    table.play("Ben", "square", 6 if card == 6 else 21, late)
    table.turn("Anna", card)
    assert (table.scores, table.fouls, table.question) == (scores, [], None)


def test_numbers_that_come_after_the_next_card_keep_their_order(table):
    table.without("Ben", "square")
    table.middle("square square", by="Ben", then=0.5)
    table.without("Anna", "square")
    table.middle("square square square", by="Anna", then=0.5)
    for number in (6, 14):
        table.call(number)
        table.wait(1.5)
    table.wait(2)
    assert [move.split()[:3] for move in table.moves[-2:]] == [
        ["Ben", "claim", "6"],
        ["Anna", "claim", "14"],
    ]


def test_a_card_that_was_lost_from_sight_long_ago_is_not_counted_for_certain(table):
    table.play("Ben", "square", 6)
    table.turn("Anna", 6, taken_by="Anna")
    table.without("Anna", "circle")
    table.wait(8)
    table.play("Ben", "circle", 29)
    table.wait(15)
    assert not table.is_certain


def test_a_peek_is_no_move_and_its_face_is_not_public(table):
    table.without("Ben", "square")
    table.wait(2)
    table.hands(Ben=ROWS["Ben"])
    assert (table.scores, table.fouls) == ([9, 10], [])
    table.show("Ben", ROWS["Ben"].replace("star", "24"))
    (face,) = (card.track for card in table.zones["Ben"] if card.is_face_up)
    assert face not in table.follower.public()


@pytest.mark.parametrize(("answer", "scores"), [("15", [11, 9]), ("21", [9, 11])])
def test_a_number_that_never_came_is_asked_for_at_the_doubt(table, answer, scores):
    table.play("Ben", "square")
    assert table.question is None
    table.turn("Anna", 15)
    assert "Which number" in table.question and not table.is_certain
    table.questions.answer(answer)
    assert (table.scores, table.fouls, table.is_certain) == (scores, [], True)


def test_who_opens_next_settles_a_doubt_that_nobody_answered(table):
    table.play("Ben", "square")
    table.turn("Anna", 15, taken_by="Anna")
    table.play("Ben", "circle", 3)
    assert (table.scores, table.question, table.is_certain) == ([11, 8], None, True)


def test_the_piles_shape_chooses_between_two_numbers_that_sound_alike(table):
    table.play("Ben", "square")
    table.call(None, "heard", **{"16": 0.6, "6": 0.35})
    table.wait(6)
    assert (table.moves[-1].split()[:3], table.fouls) == (["Ben", "claim", "6"], [])


def test_an_illegal_number_is_confirmed_before_it_is_a_foul(table):
    table.play("Ben", "square", 7)
    table.wait(8)
    assert table.fouls == [] and "Did I see that right" in table.question
    table.questions.answer("yes")
    assert table.fouls == [("Ben", "claim-wrong-shape")]


def test_a_card_of_the_wrong_shape_is_a_foul_and_is_taken_back(table):
    table.play("Ben", "circle", 6)
    table.wait(3)
    table.pile.pop()
    table.middle("square", by="Ben", then=0)
    table.hands(Ben=ROWS["Ben"])
    table.play("Ben", "square", 6)
    table.end()
    assert (table.fouls, table.scores) == ([("Ben", "wrong-shape")], [9, 9])


@pytest.mark.parametrize(("is_lost", "fouls"), [(False, [("Ben", "wrong-shape")]), (True, [])])
def test_no_foul_is_called_just_after_all_rows_were_lost_from_sight(table, is_lost, fouls):
    table.play("Ben", "square", 6)
    table.play("Anna", "square", 14)
    table.wait(12)
    rows = {name: " ".join(card.name for card in table.zones[name]) for name in ROWS}
    if is_lost:
        table.hands(Anna="", Ben="", then=1)
        table.hands(**rows)
    table.play("Ben", "circle", 15)
    table.wait(3)
    table.pile.pop()
    table.middle(" ".join(table.pile), by="Ben", then=0)
    table.hands(Ben=rows["Ben"])
    table.play("Ben", "square", 15)
    table.end()
    assert (table.fouls, table.scores) == (fouls, [8, 8])


def test_the_opening_move_tells_whose_row_is_whose_where_the_seats_leave_it_open():
    bearings = {"Anna": 78, "Ben": 144, "Cem": 204, "Doro": 298, "Emil": 353}
    table = Table("niet-twijfelen", " ".join(bearings))
    table.seats.update({name: cmath.rect(1.3, math.radians(at)) for name, at in bearings.items()})
    table.hands(**dict.fromkeys(bearings, ROWS["Anna"]))
    for count, (player, number) in enumerate([("Anna", 4), ("Ben", 6), ("Cem", 14)], 1):
        table.show(player, ROWS["Anna"].removeprefix("square "))
        table.middle("square " * count, by=player, then=0)
        table.call(number)
        table.wait(3)
    table.end()
    claims = [move.split(" shape")[0] for move in table.moves if " claim " in move]
    assert claims == ["Anna claim 4", "Ben claim 6", "Cem claim 14"]


def test_a_number_tapped_while_blind_counts_once(table):
    table.go_blind()
    table.wait(2)
    table.play("Ben", "square", 6)
    table.wait(2)
    assert table.scores == [9, 9]
    table.see_again()
    table.end()
    assert (table.scores, table.fouls, table.is_certain) == ([9, 9], [], True)


def test_an_opener_at_another_seat_is_asked_for_their_name():
    table = Twijfelen()
    table.play("Ben", "circle", 3)
    table.wait(5)
    assert "another seat" in table.question and not table.is_certain
    table.questions.answer("Anna")
    assert (table.scores, table.fouls, table.is_certain) == ([9, 10], [], True)


def test_a_dragged_seat_takes_its_row_along():
    table = Twijfelen()
    table.report(Seated(table.time, "Anna", 1.5 * math.pi))
    table.report(Seated(table.time, "Ben", 0.5 * math.pi))
    table.play("Ben", "circle", 3)
    assert (table.scores, table.question) == ([9, 10], None)


def test_a_game_joined_late_says_so():
    table = Table("niet-twijfelen", "Anna Ben", lead=0)
    table.middle("square", then=0)
    table.hands(Anna=ROWS["Anna"].split(" ", 2)[2], Ben=ROWS["Ben"].split(" ", 1)[1], then=12)
    table.end()
    assert (table.fouls, table.is_certain) == ([], False)


@pytest.fixture
def codes():
    """Anna holds 3 9 20 31 44 58 and Ben 5 14 19 28 35 46; she has given him the 15."""
    table = Table("kraak-de-code", "Anna Ben")
    table.hands(
        Anna="circle square triangle circle triangle square",
        Ben="circle square circle triangle square square",
    )
    table.hands(Ben="circle square 15 circle triangle square square")
    return table


@pytest.mark.parametrize("call", ["none", "before", "after", "long before"])
def test_a_turned_card_is_one_hit_whenever_its_call_comes(codes, call):
    if "before" in call:
        codes.call(19)
        codes.wait(9 if "long" in call else 1)
    codes.hands(Ben="circle square 15 19 triangle square square", then=1.5)
    if call == "after":
        codes.call(19)
    codes.wait(8)
    assert codes.moves[2:] == ["Anna give 15 after 2", "Anna guess 19 hit 3"]


def test_stacked_cards_are_remembered(codes):
    codes.hands(Ben="circle square 15 19 triangle square square")
    codes.hands(Ben="circle square 19 triangle square square")
    codes.hands(Anna="circle square triangle circle 40 triangle square")
    codes.end()
    assert (codes.scores, codes.moves[-1], codes.fouls) == ([1, 0], "Ben give 40 after 4", [])


def test_a_card_laid_out_of_order_is_a_foul(codes):
    codes.hands(Ben="circle square 15 19 triangle square square")
    codes.hands(Anna="circle square triangle circle 40 triangle square")
    codes.hands(Ben="circle 30 square 15 19 triangle square square", then=4)
    codes.hands(Ben="circle square 15 19 triangle square square")
    codes.hands(Ben="circle square 15 19 triangle 30 square square")
    codes.hands(Anna="circle square triangle circle 40 triangle square 60")
    assert (codes.fouls, codes.seen[-2]) == ([("Ben", "out-of-order")], "Anna give 30 after 4")


def test_codes_that_are_half_open_at_the_start_make_no_moves():
    table = Table("kraak-de-code", "Anna Ben", lead=0)
    table.hands(
        Anna="circle 9 triangle circle 40 triangle square",
        Ben="5 square 15 19 triangle square square",
        then=12,
    )
    table.end()
    assert (table.fouls, table.seen) == ([], [])


def test_a_row_with_many_cards_in_stacks_keeps_its_places(codes):
    theirs, ours = "circle square 15", "circle square triangle circle"
    for given, returned in zip((16, 17, 18, 20, 22), (32, 33, 34, 36, 38), strict=True):
        theirs, ours = f"{theirs} {given}", f"{ours} {returned}"
        codes.hands(Anna=f"{ours} triangle square")
        codes.hands(Ben=f"{theirs} circle triangle square square")
    moves = codes.moves
    codes.hands(Ben="circle square 22 circle triangle square square", then=20)
    codes.hands(Anna="circle square triangle circle 38 triangle square", then=20)
    assert (codes.moves, codes.is_certain) == (moves, True)


def test_the_next_piles_number_is_no_answer_to_an_open_question():
    table = Twijfelen()
    table.play("Anna", "square", 4)
    table.play("Ben", "square")
    table.turn("Anna", 35)
    assert "Which number" in table.question
    table.middle("", then=0.5)
    table.play("Anna", "circle")
    table.wait(2)
    assert table.question is None


def test_a_blur_on_the_pile_is_no_turned_card():
    table = Twijfelen()
    table.play("Anna", "square", 4)
    table.middle("square ?", then=0.5)
    table.play("Ben", "square", 6)
    table.wait(4)
    assert [move.split(" shape")[0] for move in table.moves[2:]] == ["Anna claim 4", "Ben claim 6"]


def test_a_pile_that_was_boxed_unseen_makes_no_foul_of_the_next_opening():
    table = Twijfelen()
    table.play("Anna", "square", 4)
    table.play("Ben", "square", 58)
    table.wait(4)
    table.play("Anna", "square", 14)
    table.play("Ben", "square", 15)
    assert (table.fouls, table.moves[-4:-2]) == ([], ["Anna pass", "Ben pass"])


def test_a_faint_call_settles_a_doubt_if_it_names_the_very_card():
    table = Twijfelen()
    table.play("Anna", "square", 4)
    table.without("Ben", "square")
    table.middle("square square", by="Ben", then=0)
    table.call(None, "heard", **{"35": 0.5, "55": 0.05})
    table.wait(2.5)
    table.pile = ["square", "square"]
    table.turn("Anna", 35)
    assert (table.scores, table.questions_asked) == ([11, 9], 0)


def test_a_lost_call_shifts_no_number_to_another_card():
    table = Twijfelen()
    for player, number in ("Anna", 4), ("Ben", 6), ("Anna", None), ("Ben", 15), ("Anna", 21):
        table.play(player, "square", number, late=2)
    table.wait(4)
    numbers = [move.split()[2] for move in table.moves[2:]]
    assert numbers in (["4", "6", "?", "15", "21"], ["4", "?", "?", "15", "21"])


def test_a_question_about_a_foul_makes_the_result_uncertain(table):
    table.play("Ben", "square", 7)
    table.wait(8)
    assert not table.is_certain
    table.questions.answer("no")
    assert (table.fouls, table.is_certain) == ([], True)


@pytest.mark.parametrize(("doubter", "scores"), [("Ben", [9, 11, 10]), ("Cem", [9, 10, 11])])
def test_who_doubted_offers_each_player_with_the_lines_that_settle_it(doubter, scores):
    lines = "Anna claim 4", "Ben doubt inferred=yes ask=doubter", "reveal 4"
    match = parse_record("\n".join(["game niet-twijfelen", "players Anna Ben Cem", *lines]))
    (question,) = unsure(match)
    (answer,) = (one for one in question.answers if one.label == doubter)
    for line in answer.lines:
        match.play(line)
    assert (list(match.scores.values()), match.fouls, unsure(match)) == (scores, [], [])


def test_a_resumed_game_finds_its_rows_again():
    table = Table("niet-twijfelen", "Anna Ben", ["Anna claim 4"])
    table.middle("square", then=0)
    table.hands(Anna=ROWS["Anna"].split(" ", 1)[1], Ben=ROWS["Ben"])
    table.hands(Ben=ROWS["Ben"].replace("square ", "", 1), then=0)
    table.middle("square square", by="Ben", then=0)
    table.call(6)
    table.wait(4)
    assert (table.moves[1:], table.is_certain) == (["Ben claim 6 shape=square"], True)


def test_a_typed_word_does_not_make_a_miss_of_a_hit_that_shows_late(codes):
    codes.call(19)
    codes.wait(2)
    codes.type("Ben exchange")
    codes.hands(Ben="circle square 15 19 triangle square square", then=6)
    assert codes.moves[-2:] == ["Anna guess 19 hit 3", "Ben exchange"]


def opened_among_three():
    """Anna has played her 4, and Ben has no square."""
    table = Table("niet-twijfelen", "Anna Ben Cem")
    table.hands(Anna=ROWS["Anna"], Ben=ROWS["Ben"].replace("square", "circle"), Cem=ROWS["Ben"])
    table.hands(Anna=ROWS["Anna"].split(" ", 1)[1], then=0)
    table.middle("square", by="Anna", then=0)
    table.call(4)
    table.wait(3)
    return table


def test_the_arm_that_takes_the_pile_tells_who_doubted_in_vain():
    table = opened_among_three()
    table.middle("4", by="Anna", then=2)
    table.middle("", by="Cem")
    table.end()
    assert (table.scores, table.is_certain) == ([9, 10, 11], True)


@pytest.mark.parametrize(("arm", "scores"), [("Ben", [9, 11, 10]), ("Cem", [9, 10, 11])])
def test_the_arm_that_turns_the_card_tells_who_called_the_doubt(arm, scores):
    table = opened_among_three()
    table.call("doubt")
    table.wait(0.5)
    table.middle("4", by=arm, then=6)
    assert (table.scores, table.questions_asked) == (scores, 0)


def test_a_game_whose_video_begins_with_cards_missing_is_not_certain():
    table = Table("niet-twijfelen", "Anna Ben", lead=0)
    table.hands(Anna=ROWS["Anna"].split(" ", 2)[2], Ben=ROWS["Ben"].split(" ", 2)[2], then=12)
    table.hands(Anna=ROWS["Anna"].split(" ", 3)[3], then=0)
    table.middle("triangle", by="Anna")
    table.end()
    assert not table.is_certain


def test_a_spare_pack_beside_a_row_does_not_stand_in_for_a_card_that_is_missing(table):
    table.lay("square", table.seats["Ben"] * (8 - 8.5j))
    table.wait(8)
    table.without("Ben", "square")
    table.wait(5)
    table.end()
    assert not table.is_certain


def test_a_pile_whose_place_was_bare_is_not_played_on(table):
    table.play("Ben", "square")
    table.pile = []
    table.middle("", then=5)
    table.play("Anna", "square")
    table.wait(2)
    assert table.moves[-3:-1] == ["Anna pass", "Ben pass"]


def test_a_lower_number_after_an_unheard_one_opens_a_new_pile(table):
    table.play("Ben", "square", 57)
    table.play("Anna", "square")
    table.wait(4)
    table.play("Ben", "square", 6)
    table.turn("Anna", 6)
    assert (table.scores, table.fouls) == ([9, 8], [])


def test_a_number_is_the_new_cards_before_the_record_has_that_card(table):
    table.play("Ben", "square")
    table.turn("Anna", 35)
    assert "Which number" in table.question
    table.middle("", then=0.5)
    table.without("Anna", "circle")
    table.middle("circle", by="Anna", then=1)
    assert not table.questions.answer("19")


def test_no_place_is_stated_in_a_code_that_was_half_open_at_the_start():
    table = Table("kraak-de-code", "Anna Ben", lead=0)
    anna = "circle 7 square triangle circle triangle square"
    table.hands(Anna=anna, Ben="5 square 15 circle triangle square square", then=8)
    table.hands(Ben="5 square 15 circle triangle 30 square square", then=8)
    table.end()
    assert any("give 30" in move for move in table.moves)
    assert not any("give 30" in move for move in table.seen)


def test_a_typed_move_is_no_foul_by_a_guess_of_long_ago():
    turns = [f"{name} {move}" for name in ("Anna", "Ben") for move in ("give ?", "guess ? miss")]
    lines = ["Anna give ? inferred=yes", *(turns * 6)[1:]]
    table = Table("kraak-de-code", "Anna Ben", lines)
    table.type("Anna exchange")
    assert table.fouls == [] and not table.is_certain


def test_a_second_sight_of_an_open_card_is_no_card_given(codes):
    moves = codes.moves
    fifteen = next(card for card in codes.zones["Ben"] if card.name == "15")
    codes.lay("45", fifteen.at + 0.2).odds = {"45": 0.55}
    codes.wait(8)
    assert codes.moves == moves


def test_a_card_that_is_pushed_out_of_sight_makes_no_turn_with_no_call(codes):
    codes.call(20)
    codes.wait(4)
    codes.hands(Anna="circle square triangle circle triangle square 59", then=4)
    codes.call(21)
    codes.wait(4)
    codes.hands(Ben="circle square 15 circle triangle square square 57", then=4)
    codes.call(22)
    codes.wait(4)
    codes.show("Anna", "circle square triangle circle triangle square ?")
    codes.zones["Anna"][-1].odds = {"50": 0.3, "55": 0.3, "56": 0.2}
    codes.wait(1)
    codes.hands(Anna="circle square triangle 24 circle triangle square", then=0)
    codes.wait(6)
    assert codes.moves[-2:] == ["Anna guess 22 miss", "Ben give 24 after 3"]
    assert codes.seen[-1] == "Ben give 24 after 3"


@pytest.mark.parametrize("in_a_gap", [False, True])
def test_a_pile_that_goes_in_a_gap_may_have_been_doubted(table, in_a_gap):
    table.play("Ben", "square", 58)
    if in_a_gap:
        table.go_blind()
    table.pile = []
    table.middle("", then=7)
    if in_a_gap:
        table.see_again()
    table.play("Anna", "square", 14)
    table.wait(5)
    assert [one.ask for one in unsure(table.match)] == ["gap"] * in_a_gap


def test_a_doubt_that_the_taking_of_the_pile_soon_settles_makes_no_question(table):
    table.play("Ben", "square")
    table.middle("square 35", by="Anna")
    table.middle("", by="Ben", then=5)
    assert (table.scores, table.questions_asked, table.is_certain) == ([9, 11], 0, True)


@pytest.mark.parametrize("distance", [2.3, 3.1])
def test_a_card_that_is_turned_over_beside_the_pile_is_a_doubt(table, distance):
    table.play("Ben", "square", 21)
    table.lay("15", distance)
    table.wait(1)
    table.end()
    assert (table.scores, table.is_certain) == ([9, 11], True)


def test_a_guess_that_is_called_in_a_gap_is_not_stated_as_a_miss(codes):
    codes.go_blind()
    codes.wait(3)
    codes.call(44)
    codes.wait(5)
    assert codes.moves[-1] == "Anna guess 44 miss" and codes.moves[-1] not in codes.seen
