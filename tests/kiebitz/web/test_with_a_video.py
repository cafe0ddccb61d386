"""The rendered Schnauz demo, through the real models, with one card made doubtful."""

import base64
from dataclasses import replace

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from kiebitz.cli.setups import DEMO
from kiebitz.session.running_game import RunningGame
from kiebitz.session.scene import Album, Scene
from referee import read_record
from tests.kiebitz.web.taps import awaited, cards, serious_faults, tap
from vision.reading.table_reader import TableReader
from vision.sighting import Sighting

VIDEO = str(DEMO / "schnauz.mp4")
TRUTH = read_record(DEMO / "schnauz.txt")
MIDDLE = TRUTH.timeline.entries[0].event.cards


@pytest.fixture
def doubtful(monkeypatch):
    """The first card of the middle is read as one of two, and the video halts at the question."""
    card = MIDDLE[0]
    twin = next(card[0] + suit for suit in "cdhs" if card[0] + suit not in MIDDLE)
    read_at, watch, asked = TableReader.read_at, RunningGame.watch, []

    def blurred(seen):
        is_meant = seen.card == card
        return replace(seen, confidence=0.5, odds={twin: 0.5, card: 0.5}) if is_meant else seen

    def watch_until_asked(running, *arguments):
        def halt():
            if running.questions.open and not asked:
                asked.append(running.questions.open)
                running.is_paused = True

        running.on_change.insert(0, halt)
        watch(running, *arguments)

    monkeypatch.setattr(TableReader, "read_at", lambda *given: [*map(blurred, read_at(*given))])
    monkeypatch.setattr(RunningGame, "watch", watch_until_asked)
    return card, twin


def test_a_question_a_correction_and_a_dragged_seat(evening, visit, doubtful):
    card, twin = doubtful
    evening.play("schnauz", TRUTH.players, source=VIDEO)
    evening.until(lambda: evening.running.is_paused)
    page = visit(evening.share(), reduced_motion="reduce")
    expect(page.get_by_text("Which card is this, in the middle")).to_be_visible()
    expect(page.get_by_role("img", name="The card in question")).to_have_js_property(
        "naturalWidth", 160
    )
    expect(page.locator(".outlines polygon")).to_have_count(3)
    assert serious_faults(page) == []

    seat, bearings = (
        page.get_by_role("slider", name="Seat of Anna"),
        evening.running.watcher.seats.bearings,
    )
    frame = page.locator(".frame").bounding_box()
    seat.drag_to(page.locator(".frame"), target_position={"x": 20, "y": frame["height"] / 2})
    evening.until(lambda: bearings["Anna"] == pytest.approx(3.14, abs=0.05))
    for _ in range(6):
        seat.press("ArrowLeft")
    expect(seat).to_have_attribute("aria-valuetext", "at 6 o'clock")

    # The wrong answer, so that there is something to correct.
    tap(page, *cards(twin), "Go on")
    first = page.get_by_role("button", name="New round.")
    expect(first).to_contain_text(cards(twin)[0])
    tap(page, "Pause")
    expect(awaited(page)).to_contain_text("The camera is not watching")
    page.get_by_role("button", name=f"Correct in move 1: {cards(twin)[0]}").click()
    expect(page.get_by_role("img", name="The table at this move")).to_have_js_property(
        "naturalWidth", 640
    )
    tap(page, *cards(card))
    expect(first).to_contain_text(cards(card)[0])
    assert evening.match.timeline.entries[0].event.cards == MIDDLE


def test_pages_get_no_pixel_of_a_card_that_is_not_public(evening):
    noise = np.random.default_rng(1).integers(0, 256, (36, 64, 3), np.uint8)
    frame = cv2.resize(noise, (640, 360), interpolation=cv2.INTER_NEAREST)
    corners = np.array([[20, 20], [100, 20], [100, 140], [20, 140]], np.float32)
    evening.play("schnauz", ["Anna", "Ben"])
    evening.running.scene = Scene(0, frame, [Sighting("Ah", 1, (60, 80), corners)])
    evening.running.album = Album()
    evening.running.enter("middle Ah 8s Kd")
    live = base64.b64decode(evening.get("picture").json()["picture"].split(",")[1])
    kept = evening.get(f"moves/{evening.table['moves'][0]['line']}.jpg").content
    # A move's picture is cut down to the cards, so they are larger in it.
    for data, card, right in (
        (live, np.s_[30:130, 30:90], 130),
        (kept, np.s_[60:300, 70:240], 290),
    ):
        picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
        assert picture[card].std() > 40
        assert picture[:, right:].std() < 4


def test_the_start_page_previews_a_camera_with_advice(evening, visit):
    evening.open()
    page = visit()
    page.get_by_role("combobox", name="Camera", exact=True).select_option("elsewhere")
    page.get_by_label("Address or file").fill("no-such-film.mp4")
    page.keyboard.press("Tab")
    expect(page.get_by_text("No picture comes from there.")).to_be_visible()
    page.get_by_label("Address or file").fill(VIDEO)
    page.keyboard.press("Tab")
    expect(page.get_by_role("img", name="What the camera sees")).to_have_js_property(
        "naturalWidth", 640
    )
    expect(page.get_by_text("The light is good.")).to_be_visible()
