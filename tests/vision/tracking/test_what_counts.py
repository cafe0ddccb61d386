"""Only cards that lie on this table become tracks."""

import numpy as np
import pytest

from tests.vision.tracking.fake_table import Card, FakeTable, slanted
from vision import geometry
from vision.tracking.tracks import State

NAMES = {"Ah", "Ks", "7d"}


@pytest.fixture
def table():
    return FakeTable(Card("Ah", 260, 180), Card("Ks", 320, 180), Card("7d", 380, 120))


def test_a_card_that_misfits_the_plane_is_no_track_however_still(table):
    table.wait()
    table.cards.append(Card("9c", 150, 200, stretch=1.7))
    assert set(table.wait(5)) == NAMES and "9c" in table.readings


def test_a_card_that_is_held_still_is_no_track_until_the_hand_lets_go(table):
    table.wait()
    table.cards.append(card := Card("9c", 150, 200, is_in_hand=True))
    for _ in table.run(2, lambda elapsed: setattr(card, "x", 150 + 4 * np.sin(3 * elapsed))):
        pass
    for view in table.run(8):
        assert len(view.tracks) == 3
    card.is_in_hand = False
    assert "9c" in table.wait(1.4)


@pytest.mark.parametrize("stretch", [1, 1.4])
def test_a_held_fan_is_no_track_on_a_plane_that_it_has_given_itself(stretch):
    table = FakeTable()
    table.wait(3)
    table.cards += [Card(name, 0, 150, is_in_hand=True, stretch=stretch) for name in ("9c", "Kd")]

    def shift_every_two_seconds(elapsed):
        for at, card in enumerate(table.cards):
            card.x = 150 + 30 * at + 9 * (elapsed // 2)

    assert not any(view.tracks for view in table.run(8, shift_every_two_seconds))
    assert table.view.is_calibrated


def test_a_card_in_located_fingers_gives_no_plane(monkeypatch):
    table = FakeTable(Card("9c", 150, 150))

    def locate(*given):
        places = FakeTable.locate(table, *given)
        places.hands = [card.corners + (0, 20) for card in places.cards]
        return places

    monkeypatch.setattr(table, "locate", locate)
    assert not any(view.is_calibrated for view in table.run(2))
    monkeypatch.undo()
    assert set(table.wait(4)) == {"9c"}


def test_each_card_on_a_pile_is_a_new_track(table):
    table.wait()
    serials = []
    for x, y in ((150, 200), (156, 197), (150, 200)):
        table.arm = (100, 200)
        table.wait(0.4)
        table.cards[3:], table.arm = [Card("back", x, y, is_up=False, shape="star")], None
        serials.append(table.wait(1.2)["star"].serial)
    table.arm = (100, 200)
    table.wait(0.4)
    table.arm = None
    assert table.wait(1.2)["star"].serial == serials[-1]
    assert len(set(serials)) == 3 and len(table.view.tracks) == 4


@pytest.mark.parametrize("is_another_table", [True, False])
def test_a_far_card_counts_only_on_this_table(is_another_table):
    table = FakeTable(Card("Ah", 320, 180), Card("9c", 595, 40))
    table.camera = np.array([[0.9, 0, 32], [0, 0.9, 18], [0, 0, 1]])
    if is_another_table:
        table.cloth[:140, 500:] = (50, 70, 130)
    assert ("9c" in table.wait(3)) != is_another_table
    assert ("9c" in table.readings) != is_another_table


def test_a_set_area_ends_the_tracks_outside_it(table):
    tracks = table.wait()
    table.tracker.set_area(tracks["Ah"].centre, 1.5)
    assert set(table.wait(2)) == {"Ah", "Ks"} and tracks["7d"].state is State.GONE
    assert table.view.area.radius == pytest.approx(1.5, abs=0.05)
    table.tracker.set_area(tracks["Ah"].centre, 5)
    assert set(table.wait(2)) == NAMES


@pytest.mark.parametrize(("size", "stands"), [((150, 50), True), ((50, 150), False)])
def test_what_is_drawn_out_away_from_the_camera_is_an_obstacle(table, size, stands):
    table.cards[:2] = Card("Ah", 200, 100), Card("Ks", 450, 220)
    table.camera, table.cloth[190:, 260:][: size[0], : size[1]] = slanted(45), (40, 130, 220)
    table.wait(7)
    spot = table.view.to_plane(geometry.project(table.camera, np.array([285, 220])))
    assert [geometry.depth_inside(at, spot) > 0 for at in table.view.obstacles] == [True] * stands
    assert table.view.is_readable(spot) != stands


def test_a_hand_that_is_located_on_bare_cloth_is_none(table, monkeypatch):
    table.wait(2)

    def locate(picture, *given):
        places = FakeTable.locate(table, picture, *given)
        places.hands = [geometry.box(*np.outer([0.3, 0.7], picture.shape[1::-1]))]
        return places

    monkeypatch.setattr(table, "locate", locate)
    assert not any(view.hands for view in table.run(7))
