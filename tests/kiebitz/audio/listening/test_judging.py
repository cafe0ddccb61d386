import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiebitz.audio.listening import wordings
from kiebitz.audio.listening.judging import Verdict, judge


@pytest.mark.parametrize(
    ("chances", "verdict"),
    [
        ({"35": 0.8, "39": 0.01}, Verdict("35", True)),
        ({"25": 0.5, "35": 0.01}, Verdict("25", False)),
        ({"35": 0.02, "": 0.9}, None),
        ({"35": 0.5, "25": 0.3}, Verdict("35", True)),
        ({"35": 0.5, "39": 0.4}, Verdict("35", False)),
        ({"25": 0.9, "35": 0.01}, Verdict("25", True)),
        ({"35": 0.001}, None),
        ({}, None),
    ],
)
def test_the_rules_choose_between_close_calls(chances, verdict):
    assert judge(chances, {"35", "39"}) == verdict


@given(st.floats(0, 0.5), st.floats(0, 0.5))
def test_a_likelier_illegal_number_is_never_bent_into_a_legal_one(one, other):
    chances = {"35": min(one, other), "25": max(one, other) + 1e-9}
    assert judge(chances, {"35"}) != Verdict("35", True)


@pytest.mark.parametrize(
    ("language", "usual"),
    [
        ("en", {"Thirty-five": "35", "I doubt it": "doubt"}),
        ("de", {"Ich schiebe": "pass", "ich klopfe": "knock", "Fünfunddreißig": "35"}),
        ("nl", {"Ik twijfel": "doubt", "pas": "pass", "vijfendertig": "35", "5 en 30": "35"}),
    ],
)
def test_each_spelling_is_one_call(language, usual):
    pairs = list(wordings.spellings(language, range(121)))
    calls = {text: call for call, text in pairs}
    assert len(calls) == len(pairs)
    assert usual.items() <= calls.items()
