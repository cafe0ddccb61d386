import pytest

from vision.tracking.freezing import Freeze


def missed(lively, has_jumped):
    """The picture changes for so many seconds, repeats itself for ten, and changes again."""
    freeze = Freeze()
    for second in range(1, 31):
        freeze.missed(second - 1, second, not 20 - lively < second <= 20, False)
    return freeze.missed(30, 31, False, has_jumped)


def test_a_lively_picture_that_stops_dead_and_then_jumps_was_frozen():
    assert missed(lively=15, has_jumped=True) == 11


@pytest.mark.parametrize(("lively", "has_jumped"), [(3, True), (15, False)])
def test_a_still_table_between_moves_was_not(lively, has_jumped):
    assert missed(lively, has_jumped) == 0
