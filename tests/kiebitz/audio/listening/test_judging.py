import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiebitz.audio.listening.calibration import combined
from kiebitz.audio.listening.judging import Judgement, judge


@pytest.mark.parametrize(
    ("chances", "judgement"),
    [
        ({"35": 0.8, "39": 0.01}, Judgement("35", True)),
        ({"25": 0.7, "35": 0.01}, Judgement("25", False)),
        ({"35": 0.6, "25": 0.38}, Judgement("35", True)),
        ({"35": 0.5, "39": 0.4}, Judgement("35", False)),
        ({"35": 0.8, "39": 0.19}, Judgement("35", False)),
        ({"25": 0.9, "35": 0.01}, Judgement("25", True)),
        ({"35": 0.3}, None),
        ({}, None),
    ],
)
def test_the_rules_choose_between_close_calls(chances, judgement):
    assert judge(chances, {"35", "39"}) == judgement


@given(st.floats(0, 0.5), st.floats(0, 0.5))
def test_a_likelier_illegal_number_is_never_bent_into_a_legal_one(one, other):
    chances = {"35": min(one, other), "25": max(one, other) + 1e-9}
    assert judge(chances, {"35"}) != Judgement("35", True)


scores = st.dictionaries(st.sampled_from(["13", "30", "pass"]), st.floats(0, 1 / 3))


@given(st.tuples(scores, scores, scores), st.floats(0, 100))
def test_chances_leave_room_for_talk(found, decibels):
    assert 0 <= sum(combined(found, decibels).values()) < 1


def test_the_same_scores_are_less_sure_in_noise():
    found = [{"13": 0.3, "30": 0.05}] * 3
    assert combined(found, 10)["30"] > 2 * combined(found, 40)["30"]
