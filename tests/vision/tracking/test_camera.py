"""The tracks lie on the table, whatever the camera and the light do."""

import cv2
import numpy as np
import pytest

from tests.vision.tracking.fake_table import SIZE, Card, FakeTable, slanted
from vision.tracking.causes import Cause
from vision.tracking.registration import Registration, reach
from vision.tracking.tracks import State

PLACES = {"Ah": (170, 110), "Ks": (320, 180), "7d": (470, 250), "9c": (430, 80)}
UPSIDE_DOWN = np.array([[-1, 0, SIZE[0]], [0, -1, SIZE[1]], [0, 0, 1.0]]), SIZE
UPRIGHT = np.array([[0, -1, SIZE[1]], [1, 0, 0], [0, 0, 1.0]]), SIZE[::-1]
SWUNG = np.vstack([cv2.getRotationMatrix2D((300, 200), 25, 0.9), [0, 0, 1]]), SIZE
SMALLER = np.diag([0.8, 0.8, 1]), (512, 288)


@pytest.fixture
def table():
    return FakeTable(*(Card(name, *place) for name, place in PLACES.items()))


@pytest.mark.parametrize("degrees", [0, 45, 62])
def test_places_are_in_card_widths_at_any_slant(table, degrees):
    table.camera = slanted(degrees)
    tracks = table.wait()
    for name, place in PLACES.items():
        offset = np.subtract(place, PLACES["Ks"]) / 48
        assert tracks[name].centre - tracks["Ks"].centre == pytest.approx(offset, abs=0.15)


@pytest.mark.parametrize("change", [UPSIDE_DOWN, UPRIGHT, SWUNG, SMALLER])
def test_a_turned_picture_changes_only_the_homography(table, change):
    before = table.wait()
    places = [track.corners for track in before.values()]
    table.camera, table.size = change
    assert table.wait(1.6) == before
    for track, place in zip(before.values(), places, strict=True):
        assert track.state is State.LYING
        assert table.view.outline(track) == pytest.approx(place, abs=0.08)


def test_a_camera_that_is_moved_in_the_dark_finds_the_table_again(table):
    before = table.wait()
    table.light = 0
    table.wait(3)
    table.light, (table.camera, table.size) = 1, SWUNG
    assert table.wait(1.6) == before


def test_a_hunting_focus_costs_no_card_and_is_named(table):
    before = table.wait()
    for view in table.run(5, lambda elapsed: setattr(table, "blur", 4 * (elapsed % 2.4 < 1.1))):
        assert all(track.state is State.LYING for track in view.tracks)
    assert set(view.tracks) == set(before.values()) and view.cause is Cause.OUT_OF_FOCUS


def test_a_flickering_lamp_costs_no_card_and_is_named(table):
    def flicker(elapsed):
        table.light = 0.78 + 0.22 * np.sin(np.arange(SIZE[1]) / 25 + 8 * elapsed)[:, None, None]

    before = table.wait()
    assert table.view.cause is None
    *_, view = table.run(3, flicker)
    assert set(view.tracks) == set(before.values()) and view.cause is Cause.FLICKER


def test_readings_in_the_dark_weigh_less_and_add_up(table):
    table.light = 0.3
    first = table.wait(0.6)["Ks"].odds["Ks"]
    assert first < 0.9 and table.wait(3)["Ks"].odds["Ks"] > 0.98
    assert table.view.cause is Cause.TOO_DARK


@pytest.mark.parametrize(
    ("camera", "cause"), [(slanted(70), Cause.TOO_LOW), (np.diag([0.7, 0.7, 1]), Cause.TOO_FAR)]
)
def test_a_poor_place_for_the_camera_is_named(table, camera, cause):
    table.camera = camera
    king = table.wait()["Ks"]
    assert table.view.cause is cause and not table.view.is_readable(king.centre)


def test_the_view_from_above_shows_a_card_where_its_map_says(table):
    table.camera = slanted(45)
    king = table.wait()["Ks"]
    above = table.view.above(20)
    x, y = above.from_plane(king.centre + (0.46, 0)).astype(int)
    assert above.picture[y, x].min() > 150 > above.picture[y, x + 4].max()


def test_a_patterned_sleeve_over_a_plain_cloth_does_not_move_the_camera():
    sleeve = np.kron(np.random.default_rng(0).integers(0, 255, (9, 30)), np.ones((10, 10)))
    registration, total = Registration(), np.eye(3)
    for look in range(8):
        grey = np.full((270, 480), 40, np.uint8)
        cv2.ellipse(grey, (240, 150), (230, 120), 0, 0, 360, 110, -1)
        grey[100 + 3 * look : 190 + 3 * look, 20 + 5 * look : 320 + 5 * look] = sleeve
        total = registration.see(grey, look / 5, lambda at: at[:, 0] >= 0, True) @ total
    assert reach(total, grey) < 1


def test_the_cards_that_a_search_found_fit_the_plane_that_it_found(table):
    table.camera = slanted(55)
    table.wait(0.2)
    samples, plane = table.tracker._calibration._samples, table.view.plane
    assert samples and all(plane.misfit(plane.to_pixels(at)) < 0.05 for at, _ in samples)


def test_a_camera_that_goes_on_shaking_a_little_is_still_followed():
    registration = Registration()
    votes = [(20, 0), *[(7, 0), (0, 0)] * 5]
    assert all(registration._has_moved(*vote, time) for time, vote in enumerate(votes))
    assert not Registration()._has_moved(7, 0, 0)


def test_a_lamps_drifting_bands_are_no_motion_of_the_camera():
    rng, registration, rows = np.random.default_rng(0), Registration(), np.arange(270)[:, None]
    for look in range(12):
        bands = 40 * (1 + 0.3 * np.sin((rows + 5 * look) / 5))
        grey = np.clip(bands + rng.normal(0, 1, (270, 480)), 0, 255).astype(np.uint8)
        step = registration.see(grey, 0.2 * look, lambda at: np.ones(len(at), bool), True)
        assert reach(step, grey) < 0.5
