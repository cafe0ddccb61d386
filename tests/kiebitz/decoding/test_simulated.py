"""A seeded slice of the simulator, with its misreadings, hidden cards, gaps and late calls."""

from collections import Counter

import pytest

from benchmarks.decoder import compare


@pytest.mark.parametrize(
    ("game", "count"), [("schnauz", 2), ("niet-twijfelen", 4), ("kraak-de-code", 4)]
)
def test_simulated_games_are_right_with_no_false_foul(game, count):
    total = Counter()
    for seed in range(count):
        total.update(compare(game, True, seed))
    assert (total["right"], total["false fouls"], total["wrong verdicts"]) == (count, 0, 0)
    assert total["fouls found"] > 0


def test_three_swaps_of_one_card_are_not_stated_as_one_swap_of_three():
    assert compare("schnauz", True, 96026)["invented moves"] == 0
