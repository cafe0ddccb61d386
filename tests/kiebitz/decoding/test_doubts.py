"""Which rivals make a question."""

import math
from dataclasses import replace

import pytest

from kiebitz.decoding.doubts import doubts
from kiebitz.decoding.history import Rival
from kiebitz.storage.questions import Ask
from referee.events import Middle
from tests.tables import Table


@pytest.fixture(scope="module")
def moves():
    """The last hand of a showdown, and the next round's middle."""
    table = Table("schnauz")
    table.middle("7h 8s Kd")
    table.hands(Anna="9h Ah Kh", Ben="7d 9d Jc", Cem="Td Qd 7s", then=10)
    table.clear()
    table.middle("8c 8d Th")
    middle = table.follower.best.last
    return middle.before, middle


def asks(*rivals):
    return [doubt.ask for doubt in doubts(rivals, math.inf).values() if doubt.ask]


def test_a_rival_that_was_beaten_twice_counts_once(moves):
    hand, _ = moves
    rival = Rival(4.2, (hand,), (replace(hand, events=()),), (Ask.LOSER, hand), hand)
    assert (asks(rival, rival), asks(rival._replace(gap=3))) == ([], [Ask.LOSER])


def test_another_name_in_a_later_round_makes_no_question_of_an_earlier_result(moves):
    hand, middle = moves
    theirs = replace(hand, events=()), replace(middle, events=(Middle(("8c", "8d", "Tc")),))
    rival = Rival(2, (hand, middle), theirs, (Ask.LOSER, hand), middle)
    assert asks(rival) == [] and not doubts([rival], math.inf)[middle].is_firm
