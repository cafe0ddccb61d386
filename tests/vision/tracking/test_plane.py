import cv2
import numpy as np
import pytest

from tests.vision.tracking.fake_table import WIDTH
from vision import geometry
from vision.reading.crops import project
from vision.tracking.plane import Plane

TABLE = np.float32([[0, 0], [900, 0], [900, 600], [0, 600]])
VIEWS = {
    "from above": [[100, 20], [1100, 20], [1100, 687], [100, 687]],
    "from one side": [[290, 140], [990, 140], [1200, 650], [80, 650]],
    "from a corner": [[380, 90], [1120, 200], [1050, 700], [110, 500]],
}


def card_at(x, y, turn):
    right = np.array([np.cos(turn), np.sin(turn)]) * WIDTH / 2
    return geometry.outline(np.array([x, y]), 1.5 * np.array([right[1], -right[0]]), right)


def fitted(view):
    camera = cv2.getPerspectiveTransform(TABLE, np.float32(VIEWS[view]))
    places = np.random.default_rng(0).uniform((60, 60, 0), (840, 540, np.pi), (24, 3))
    plane = Plane((1280, 720))
    plane.learn([project(camera, card_at(*place)) for place in places])
    return plane, camera


@pytest.mark.parametrize("view", VIEWS)
def test_distances_are_in_card_widths_all_over_the_table(view):
    plane, camera = fitted(view)
    for start in [(100, 100), (650, 100), (400, 250), (100, 380), (650, 380)]:
        for way in [(3, 0), (0, 3), (1.8, 2.4)]:
            ends = plane.at(project(camera, np.array([start, start + WIDTH * np.array(way)])))
            assert geometry.length(ends[1] - ends[0]) == pytest.approx(3, rel=0.06)


def test_only_outlines_of_about_a_cards_size_fit():
    plane, camera = fitted("from one side")
    for y in (60, 540):
        card = card_at(450, y, 0)
        sized = (card.mean(axis=0) + (card - card.mean(axis=0)) * by for by in (0.4, 1, 2))
        assert [plane.fits(project(camera, outline)) for outline in sized] == [False, True, False]
