from dataclasses import replace

import cv2
import numpy as np
import pytest

from vision import geometry
from vision.plane.fitting import fit_plane
from vision.plane.plane import Plane, pinhole
from vision.plane.rectifying import rectify
from vision.plane.search import find_plane

SIZE = (1280, 720)
SPREAD = [(-4, -4, 0.3), (0, -5, 1.2), (4, -3, 2), (-3, 1, 0), (0, 0, 0.8), (3, 2, 2.6)]


def camera(degrees, across=0, aspect=1.55):
    return Plane(pinhole(SIZE, np.radians([across, degrees]), 0.9, 1 / 18), SIZE, aspect)


def card(x, y, turn, aspect=1.55):
    right = np.array([np.cos(turn), np.sin(turn)])
    return geometry.outline(np.array([x, y]), right[::-1] * (1, -1) * aspect / 2, right / 2)


def seen(plane, places, error=0.5):
    exact = plane.to_pixels(np.array([card(*place, plane.aspect) for place in places]))
    return list(exact + np.random.default_rng(0).normal(0, error, exact.shape))


@pytest.mark.parametrize("aspect", [1.4, 1.8])
@pytest.mark.parametrize("tilt", [(0, 0), (30, 0), (58, 0), (68, 0), (0, 55), (-50, 0)])
def test_a_few_cards_give_the_plane_and_their_proportions(tilt, aspect):
    truth = camera(*tilt, aspect)
    plane = fit_plane(seen(truth, SPREAD), SIZE)
    points = np.array(SPREAD)[:, :2]
    assert plane.aspect == pytest.approx(aspect, abs=0.06)
    assert plane.to_plane(truth.to_pixels(points)) == pytest.approx(points, abs=0.35)


@pytest.mark.parametrize("places", [[(0, 0, 0.5)], [(-1.2, 0, 0), (0, 0, 0), (1.2, 0, 0)]])
def test_one_card_or_one_row_gives_the_tilt(places):
    plane = fit_plane(seen(camera(58), places), SIZE)
    assert plane.slant(plane.centre) == pytest.approx(58, abs=5)


def test_cards_that_stand_in_a_hand_misfit_and_do_not_bend_the_plane():
    upright = [card(0, 0, turn) * 60 + (900, 200) for turn in (-0.3, 0, 0.3)]
    lying = seen(camera(58), SPREAD)
    plane = fit_plane([*upright, *lying], SIZE)
    assert max(map(plane.misfit, lying)) < 0.07 and min(map(plane.misfit, upright)) > 0.2


def test_an_anchored_plane_keeps_its_cards_in_place():
    truth = camera(58)
    pixels = np.array(seen(truth, SPREAD, error=0))
    places = truth.to_plane(pixels) @ [[0, 1], [-1, 0]] + (7, -2)
    assert truth.anchored(pixels, places).to_plane(pixels) == pytest.approx(places, abs=1e-6)


def white_cards(plane):
    picture = np.full((*SIZE[::-1], 3), 60, np.uint8)
    for outline in seen(plane, SPREAD, error=0):
        cv2.fillConvexPoly(picture, ((outline - 0.5) * 16).astype(int), (255,) * 3, cv2.LINE_8, 4)
    return picture


def squarish_outlines(picture):
    """As a locator that knows no slant."""
    found = []
    for contour in cv2.findContours((picture[..., 0] > 160).view(np.uint8), 0, 1)[0]:
        corners = cv2.approxPolyN(contour, 4)[0] + 0.5
        corners = corners if cv2.contourArea(np.float32(corners), True) > 0 else corners[::-1]
        short, long = sorted(geometry.length(corners[at] - corners[0]) for at in (1, 3))
        box = np.prod(cv2.minAreaRect(contour)[1])
        if 1.3 < long / short < 1.8 and cv2.contourArea(contour) > 0.88 * box:
            found.append((corners, 1.0))
    return found


@pytest.mark.parametrize("reduction", [1, 0.5])
def test_the_view_from_above_shows_each_card_where_its_map_says(reduction):
    truth = camera(58)
    picture = cv2.resize(white_cards(truth), None, fx=reduction, fy=reduction)
    above = rectify(picture, truth, np.array([[-6, -7], [6, 4]]), 24)
    middles = [above.to_plane(at).mean(axis=0) for at, _ in squarish_outlines(above.picture)]
    assert above.picture.shape == (264, 288, 3) and len(middles) >= 5
    for middle in middles:
        assert min(geometry.length(middle - place[:2]) for place in SPREAD) < 0.08


@pytest.mark.filterwarnings("error")
def test_grain_is_blurred_wherever_a_card_lies():
    plane, rng = camera(66), np.random.default_rng(0)
    picture = rng.integers(0, 256, (*SIZE[::-1], 3), np.uint8)
    above = rectify(picture, plane, np.array([[0, 0], [1, 1]]), 16)
    for x, y in rng.uniform(-80, 80, (5000, 2)):
        elsewhere = replace(above, matrix=np.array([[16, 0, x], [0, 16, y], [0, 0, 1]]))
        assert elsewhere.with_round_grain().picture.std() < 0.6 * above.picture.std()


def test_the_search_finds_a_low_camera():
    plane, found = find_plane(white_cards(camera(66)), squarish_outlines)
    assert len(found) == 6 and plane.slant(plane.centre) == pytest.approx(66, abs=3)


def test_the_search_finds_no_plane_without_a_card():
    assert find_plane(np.full((360, 640, 3), 60, np.uint8), squarish_outlines) is None


def test_a_row_that_shows_no_perspective_is_seen_by_an_upright_camera():
    row = [card(x, 0, 0) * (60, 45) + (640, 500) for x in (-1.2, 0, 1.2)]
    leaning = [at + np.outer((at[:, 1] - 500) * (at[:, 0] - 640), (-2e-4, 0)) for at in row]
    plane = fit_plane(leaning, SIZE)
    assert plane.viewpoint[0][1] > plane.centre[1]
