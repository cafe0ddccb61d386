import pytest

from tests.vision.tracking.fake_table import Card, FakeTable


def after_a_stop(is_lively=True):
    """An arm waves beside two cards, and then nothing but noise changes for six seconds."""
    table = FakeTable(Card("Kh", 260, 180), Card("9s", 340, 180))
    table.wait(6)

    def wave(elapsed):
        table.arm = (left := 40 + round(elapsed * 100) % 60, left + 50)

    list(table.run(4 if is_lively else 0, wave))
    table.wait(6)
    return table


def missed(table, change=lambda elapsed: None):
    return [view.missed for view in table.run(3, change) if view.missed]


@pytest.mark.parametrize("names", [["Kh", "9s", "Ac"], ["Kh", "Ac"], ["Kh"]])
def test_a_lively_picture_that_stops_and_then_jumps_was_frozen(names):
    table = after_a_stop()
    table.cards = [Card(name, 260 + 80 * at, 180) for at, name in enumerate(names)]
    assert missed(table) == [pytest.approx(6.5, abs=0.8)]


def test_a_card_that_an_arm_changes_after_a_pause_is_no_jump():
    table = after_a_stop()

    def swap(elapsed):
        table.arm = (300, 380) if elapsed < 0.5 else None
        table.cards[1] = Card("Ac", 340, 180)

    assert missed(table, swap) == []
    assert set(table.wait()) == {"Kh", "Ac"}


def test_a_picture_with_no_people_in_it_may_jump():
    table = after_a_stop(is_lively=False)
    table.cards.append(Card("Ac", 420, 180))
    assert missed(table) == []
