from math import inf

import pytest

from benchmarks.tables import result_delays
from kiebitz.session.scorekeeper import Scorekeeper
from referee import Match, parse_record
from tests.tables import Voice

OPENING = ["@1 middle 7h 8s Kd", "@2 Ben pass", "@3 Anna knock", "@4 Ben pass"]
SHOWDOWN = ["@10 Anna show Ah Kh Th", "@9 Ben show 7c 8d 9s"]
MISREAD = ["@10 Anna show 7c 8d 9s", "@9 Ben show Ah Kh Th"]
TRUTH = parse_record("\n".join(["game schnauz", "players Anna Ben", *OPENING, *SHOWDOWN]))


def spoken(showdown, time):
    """What a table says of it."""
    scorekeeper = Scorekeeper(Match("schnauz", ["Anna", "Ben"]), voice=(voice := Voice()))
    scorekeeper.record(OPENING)
    scorekeeper.enter(*showdown)
    return [(time, text) for text in voice]


@pytest.mark.parametrize(
    ("said", "delay"),
    [
        ([(SHOWDOWN, 11.5)], 1.5),
        ([(MISREAD, 11), (SHOWDOWN, 14)], 4),
        ([(MISREAD, 11)], inf),
        ([(SHOWDOWN, 3)], inf),
    ],
)
def test_only_the_right_result_counts_and_from_when_the_last_hand_lay(said, delay):
    assert result_delays(TRUTH, [one for each in said for one in spoken(*each)], 60) == [delay]


def test_a_round_at_the_very_end_is_left_out():
    assert result_delays(TRUTH, [], 11) == []
