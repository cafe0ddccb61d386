import cmath

import cv2
import numpy as np
import pytest

from tests.vision.tracking.fake_table import SKIN, Card, FakeTable, slanted
from vision import geometry
from vision.tracking.area import Area
from vision.tracking.arms import silhouettes
from vision.tracking.grid import Grid

GRID, AREA = Grid(np.array([[-12, -12], [12, 12]])), Area(np.zeros(2), 8)
EVERYWHERE = np.ones(GRID.shape, bool)


def bar(start, end, width):
    aside = (end - start) / abs(end - start) * 0.5j * width
    corners = [start - aside, start + aside, end + aside, end - aside]
    return np.array([(at.real, at.imag) for at in corners])


@pytest.mark.parametrize("degrees", [0, 70, 200, 315])
def test_a_silhouette_gives_the_hand_and_the_way_to_the_elbow(degrees):
    way = cmath.rect(1, np.radians(degrees))
    (arm,) = silhouettes(GRID.mask([bar(0.5 * way, 11 * way, 1.4)]), EVERYWHERE, GRID, AREA)
    assert abs(arm.tip - way) < 0.8 and abs(arm.back - way) < 0.15


@pytest.mark.parametrize("thing", [bar(-1.8, 1.8, 1.5), geometry.box(-np.ones(2), np.full(2, 4))])
def test_cards_side_by_side_and_a_tray_are_no_arms(thing):
    assert silhouettes(GRID.mask([thing]), EVERYWHERE, GRID, AREA) == []


def test_a_sleeve_shows_an_arm_where_the_locator_finds_no_hand():
    table = FakeTable(Card("Ah", 160, 110), Card("Ks", 260, 250), Card("7d", 180, 280))
    table.wait(2)
    cv2.line(table.cloth, (330, 150), (700, 150), SKIN, 60)
    table.wait(0.2)
    (arm,) = table.view.arms
    assert abs(arm.back - 1) < 0.2


@pytest.mark.parametrize("degrees", [30, 60])
def test_the_plane_knows_where_the_camera_stands(degrees):
    table = FakeTable(Card("Ah", 170, 110), Card("Ks", 320, 180), Card("7d", 470, 250))
    table.camera = slanted(degrees)
    table.wait()
    (x, y), height = table.view.plane.viewpoint
    assert np.degrees(np.arctan2(y, height)) == pytest.approx(degrees, abs=6) and abs(x) < 1.5


def test_an_arm_counts_at_a_card_on_the_rim_of_the_area():
    mask, card = GRID.mask([bar(7.2, 12, 1.4)]), bar(5.5, 6.5, 1.5)
    assert silhouettes(mask, EVERYWHERE, GRID, AREA) == []
    (arm,) = silhouettes(mask, EVERYWHERE, GRID, AREA, [card])
    assert abs(arm.back - 1) < 0.15


def test_long_fingers_belong_to_their_arm():
    fingers = [bar(0.5 + aside, 5 + aside, 0.3) for aside in (-0.35j, 0.35j)]
    (arm,) = silhouettes(GRID.mask([*fingers, bar(5, 11, 1.4)]), EVERYWHERE, GRID, AREA)
    assert abs(arm.tip - 1) < 0.8
