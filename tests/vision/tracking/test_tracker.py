from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.vision.tracking.fake_table import SIZE, Card, FakeTable
from vision.geometry import project
from vision.reading.locator import Places
from vision.sighting import BACK
from vision.tracking import presence
from vision.tracking.background import Foreground
from vision.tracking.scene import Scene
from vision.tracking.tracks import State

OVER_THE_KING = (275, 365)


@pytest.fixture
def table():
    """Three cards that have lain there from the first frame."""
    table = FakeTable(Card("Ah", 160, 110), Card("Ks", 320, 180), Card("7d", 480, 250))
    assert set(table.wait()) == {"Ah", "Ks", "7d"}
    return table


def states(view):
    return {track.serial: track.state for track in view.tracks}


def assert_undisturbed(table, seconds, change):
    """In every frame the same tracks lie at their places, and no card is read again."""
    before, readings = states(table.view), list(table.readings)
    places = {track: table.view.outline(track) for track in table.view.tracks}
    for view in table.run(seconds, change):
        assert states(view) == before and not view.is_blind
        for track in view.tracks:
            card = next(card for card in table.cards if card.name == track.likeliest)
            assert view.outline(track) == pytest.approx(places[track], abs=0.04)
            in_frame = project(table.camera, card.corners)
            assert view.sighting(track).corners == pytest.approx(in_frame, abs=1.5)
    assert table.readings == readings


def test_a_still_table_is_read_once(table):
    assert sorted(table.readings) == ["7d", "Ah", "Ks"]
    assert_undisturbed(table, 4, lambda _: None)


def test_a_still_table_is_dozed_over_until_something_stirs(table, monkeypatch):
    before, looks, see = table.wait(5), [], Scene.see
    monkeypatch.setattr(Scene, "see", lambda *given: looks.append(see(*given)))
    table.wait(6)
    assert 3 <= len(looks) <= 5 and table.view.is_still
    table.arm = OVER_THE_KING
    table.wait(0.2)
    assert before["Ks"].state is State.HIDDEN and not table.view.is_still


@pytest.mark.parametrize("is_printed", [False, True])
def test_a_doubtful_back_counts_only_where_the_table_has_changed(table, is_printed):
    table.cards.append(Card("9c", 320, 70, False, confidence=0.7, is_printed=is_printed))
    assert (BACK in table.wait(12)) != is_printed


def test_a_card_under_an_arm_is_hidden_and_keeps_its_track(table):
    before = table.wait(0.2)
    table.arm = OVER_THE_KING
    for view in table.run(8):
        assert before["Ks"].state is State.HIDDEN and not view.is_clear(before["Ks"])
        assert view.is_clear(before["Ah"])
    table.arm = None
    assert table.wait(0.4) == before
    assert before["Ks"].state is State.LYING


@pytest.mark.parametrize(("shift", "is_clear"), [(0.25, True), (0.75, False)])
def test_a_rough_outline_of_a_card_does_not_cover_it(table, shift, is_clear):
    king = table.wait()["Ks"]
    view = replace(table.view, held=(king.corners + (shift, 0),))
    assert view.is_clear(king) == is_clear


def test_a_look_alike_that_is_laid_under_an_arm_is_a_new_card(table):
    table.arm = OVER_THE_KING
    table.wait(1)
    table.cards[1].read_as, table.arm = "Kc", None
    assert set(table.wait(3)) == {"Ah", "Kc", "7d"}


def test_a_card_taken_under_an_arm_is_gone_only_once_bare_table_shows(table):
    table.cards.append(Card("9c", 320, 70))
    nine = table.wait()["9c"]
    table.arm = OVER_THE_KING
    table.cards.pop()
    assert table.wait(2)["9c"] is nine and nine.state is State.HIDDEN
    table.arm = None
    assert set(table.wait(0.6)) == {"Ah", "Ks", "7d"}
    assert nine.state is State.GONE


def test_a_card_that_lay_there_from_the_start_is_gone_too(table):
    king = table.wait(0.2)["Ks"]
    del table.cards[1]
    assert set(table.wait(1.2)) == {"Ah", "7d"}
    assert king.state is State.GONE


def test_a_card_swapped_under_an_arm_gives_way_to_the_new_one(table):
    table.arm = OVER_THE_KING
    table.cards[1] = Card("Qc", 322, 181)
    assert set(table.wait()) == {"Ah", "Ks", "7d"}
    table.arm = None
    assert set(table.wait()) == {"Ah", "Qc", "7d"}


def test_a_moving_shadow_changes_nothing(table):
    def shade(elapsed):
        across = np.arange(SIZE[0])[:, None]
        table.light = 1 - 0.45 * np.exp(-(((across - 160 * elapsed) / 60) ** 2))

    assert_undisturbed(table, 4, shade)


def test_a_drifting_exposure_changes_nothing(table):
    def hunt(elapsed):
        table.light = 0.9 + 0.25 * np.sin(2 * elapsed)

    assert_undisturbed(table, 4, hunt)


def test_a_camera_that_sways_by_two_pixels_moves_no_card(table):
    def sway(elapsed):
        table.camera[:2, 2] = 2 * np.sin(4 * elapsed), 2 * np.sin(2.6 * elapsed)

    assert_undisturbed(table, 4, sway)


def test_a_knock_moves_no_card(table):
    table.camera[:2] = cv2.getRotationMatrix2D((320, 180), 1, 1) + [[0, 0, 14], [0, 0, -9]]
    assert_undisturbed(table, 4, lambda _: None)


def test_a_swaying_card_is_not_read_until_it_lies(table):
    table.cards.append(in_hand := Card("9c", 150, 270))

    def sway(elapsed):
        in_hand.x, in_hand.y = 150 + 4 * np.sin(3 * elapsed), 270 + 3 * np.cos(2.3 * elapsed)

    for view in table.run(6, sway):
        assert len(view.tracks) == 3 and len(view.held) == 1
    assert "9c" not in table.readings
    assert "9c" in table.wait(2)


@pytest.mark.parametrize("was_up", [True, False])
def test_a_card_turned_over_in_place_gets_a_new_track(table, was_up):
    table.cards.append(card := Card("9c", 150, 270, is_up=was_up))
    first, then = ("9c", BACK) if was_up else (BACK, "9c")
    old = table.wait()[first]
    card.is_up = not was_up
    tracks = table.wait()
    assert set(tracks) == {"Ah", "Ks", "7d", then}
    assert tracks[then].serial > old.serial and old.state is State.GONE


def test_a_card_that_cannot_be_read_is_not_taken_for_the_one_that_lay_there(table):
    king = table.wait(0.2)["Ks"]
    table.arm = OVER_THE_KING
    table.wait()
    table.cards[1], table.arm = Card("9c", 320, 180, confidence=0.1), None
    assert set(table.wait(2)) == {"Ah", "9c", "7d"} and king.state is State.GONE


def test_a_given_name_sticks_to_the_card_and_not_to_what_it_was_read_as(table):
    table.cards.append(misread := Card("9c", 150, 270, read_as="8c"))
    first = table.wait()["8c"]
    table.tracker.rename("8c", "9c")
    assert table.wait(0.2)["9c"] is first
    table.cards.pop()
    assert "9c" not in table.wait()
    misread.x, misread.y = 500, 90
    table.cards += [misread, Card("8c", 240, 280)]
    tracks = table.wait()
    assert tracks["9c"] is not first
    assert table.view.sighting(tracks["9c"]).corners == pytest.approx(misread.corners, abs=1)
    assert table.view.sighting(tracks["8c"]).corners == pytest.approx(
        table.cards[-1].corners, abs=1
    )


def test_black_frames_are_blind_and_lose_no_card(table):
    before = table.wait(0.2)
    table.light = 0
    for view in table.run(4):
        assert view.is_blind and not any(map(view.is_clear, view.tracks))
    table.light = 1
    assert table.wait(0.6) == before
    assert all(map(table.view.is_clear, before.values()))


def test_a_card_is_seen_to_go_after_the_light_has_changed_unevenly():
    table = FakeTable()
    table.wait()
    table.cards = [Card("Ah", 100, 180), Card("Ks", 540, 180)]
    table.wait(2)
    tint = np.linspace((1.5, 1, 0.7), (0.7, 1, 1.3), SIZE[0])
    for _ in table.run(10, lambda elapsed: setattr(table, "light", tint ** min(1, elapsed / 5))):
        pass
    table.cards = []
    assert not table.wait(2)


def test_a_row_that_lay_there_from_the_start_leaves_no_tracks_behind():
    table = FakeTable(*(Card(f"{rank}h", 200 + 52 * at, 180) for at, rank in enumerate("789TJ")))
    assert len(table.wait(2)) == 5
    table.cards = table.cards[::4]
    assert set(table.wait(2)) == {"7h", "Jh"}


def test_a_card_laid_where_another_was_just_lifted_is_read_at_once(table):
    table.wait(1)
    king = table.cards[1]
    for _ in table.run(
        1.4, lambda elapsed: setattr(king, "y", 180 + 9 * (-1) ** round(5 * elapsed))
    ):
        pass
    table.cards[1] = Card("9c", 320, 180)
    assert "9c" in table.wait(0.8)


@pytest.mark.parametrize("is_found_again", [True, False])
def test_an_unread_face_counts_only_if_a_closer_look_finds_it_too(table, is_found_again):
    locate = table.locate
    if not is_found_again:
        table.locate = lambda picture, scale, region=None: (
            locate(picture, scale, region) if scale == 1 else Places()
        )
    table.cards.append(Card("9c", 320, 70, confidence=0.2))
    assert ("9c" in table.wait(4)) == is_found_again


def test_a_look_alike_in_the_very_same_place_ends_the_old_track_at_once(table):
    king = table.wait(0.2)["Ks"]
    table.arm = OVER_THE_KING
    table.wait(1)
    table.cards[1].read_as, table.arm = "Kc", None
    view = next(view for view in table.run(3) if any(t.likeliest == "Kc" for t in view.tracks))
    assert king not in view.tracks


@pytest.mark.parametrize(("likeness", "is_gone"), [(0.7, False), (0.1, True)])
def test_a_card_of_the_tables_colour_stays_while_its_print_shows(
    table, monkeypatch, likeness, is_gone
):
    monkeypatch.setattr(Foreground, "is_bare", lambda *_: True)
    track, scene = table.view.tracks[0], table.tracker._scene
    track.state, track.likeness = State.HIDDEN, likeness
    assert [presence.is_gone(track, [track], [], scene) for _ in range(2)] == [False, is_gone]
