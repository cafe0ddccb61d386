"""Photos and downloads that a page asks for: a showdown, a deck to learn, the speech model."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from kiebitz.audio import listening
from referee import read_record
from tests.kiebitz.web.taps import button, cards, move, serious_faults, tap
from vision.enrolment.deck_reader import DeckReader
from vision.sighting import UNKNOWN, Sighting

# The middle, which is the lowest, and the hands clockwise from the bottom.
LAID = {
    (640, 400): "7c 7d 8h",
    (640, 700): "Ah Kh Th",
    (200, 200): f"9c 9d {UNKNOWN}",
    (1080, 200): "Qs Js 8d",
}


def as_file(picture):
    data = cv2.imencode(".jpg", picture)[1].tobytes()
    return {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": data}


@pytest.fixture
def showdown(monkeypatch):
    """The reader is told what lies there, so that one card is sure to be unreadable."""
    outline = np.array([[-30, -45], [30, -45], [30, 45], [-30, 45]], np.float32)
    sightings = [
        Sighting(card, 0.99, (x + 70 * at, y), outline + (x + 70 * at, y))
        for (x, y), names in LAID.items()
        for at, card in enumerate(names.split(), -1)
    ]
    monkeypatch.setattr(DeckReader, "read", lambda *_: sightings)
    return as_file(np.zeros((800, 1280, 3), np.uint8))


def test_a_phones_photo_of_the_showdown_names_the_loser(evening, visit, showdown):
    evening.play("schnauz", ["Anna", "Ben", "Cem"])
    page = visit(evening.share(), phone=True)
    page.get_by_label("Photo of the showdown").set_input_files(showdown)
    tap(page, "Add a card")
    expect(page.get_by_role("img", name="The card in question")).to_be_visible()
    tap(page, *cards("Ah"))
    expect(page.get_by_text("ace of hearts was read twice")).to_be_visible()
    page.get_by_role("button", name="Correct: ace of hearts").last.click()
    tap(page, *cards("8c"))
    expect(page.locator(".photo-hands .worth")).to_have_text(["31", "17", "20"])
    expect(button(page, "Ben loses this round")).to_be_visible()
    assert serious_faults(page) == []
    page.get_by_label("Whose hand is nearest the bottom").select_option("Ben")
    move(evening, page, "Cem loses this round")
    assert evening.match.scores == {"Anna": 0, "Ben": 0, "Cem": 1}
    kept = read_record(evening.running.journal.path).timeline.entries[-1]
    assert "Ben shows ace of hearts, king of hearts and 10 of hearts: 31." in kept.ruling.text()
    expect(page.locator(".group.hand .caption")).to_have_text(
        ["Anna 20", "Ben 31", "Cem 17 · loses"]
    )
    assert evening.get(f"moves/{kept.line}.jpg").is_success


def send_photo(page, photo):
    page.get_by_label("Photo of the showdown").set_input_files(photo)
    return page.locator(".photo-hands li")


def test_a_missed_card_is_added_the_middle_marked_and_the_knocker_asked_for(
    evening, visit, showdown
):
    sightings = DeckReader.read(None)
    sightings[:] = [seen for seen in sightings if seen.card not in (UNKNOWN, "Th")]
    evening.play("schnauz", ["Anna", "Ben", "Cem"], tie="knocker")
    rows = send_photo(page := visit(), showdown)
    expect(button(page, "Add a card")).to_have_count(2)
    for card in cards("7s Ac"):
        button(page, "Add a card").first.click()
        tap(page, card)
    expect(rows.locator(".worth")).to_have_text(["21", "20", "20"])
    tap(page, "None of them")
    expect(button(page, "Ben and Cem lose this round")).to_be_visible()
    middle = rows.get_by_role("button", name="Middle", pressed=True)
    middle.click()
    expect(page.get_by_text("4 hands are marked, and 3 players are in")).to_be_visible()
    rows.filter(has=page.get_by_role("img", name="7 of clubs")).get_by_text("Middle").click()
    move(evening, page, "Cem", "Cem loses this round")
    assert evening.match.scores == {"Anna": 0, "Ben": 0, "Cem": 1}


def test_a_round_that_another_page_has_scored_is_not_scored_again(evening, visit, showdown):
    evening.play("schnauz", ["Anna", "Ben", "Cem"])
    page = visit()
    for begin in (
        lambda: send_photo(page, showdown).first.wait_for(),
        lambda: tap(page, "Several lost"),
    ):
        begin()
        expect(page.get_by_role("dialog")).to_be_visible()
        evening.tap("call", line="lose Ben")
        expect(page.get_by_role("dialog")).to_be_hidden()
        expect(page.locator("#toast")).to_have_text("The game has moved on.")
    assert evening.match.scores == {"Anna": 0, "Ben": 2, "Cem": 0}


def test_a_photo_that_cannot_be_scored_says_why(evening, visit, showdown):
    evening.play("schnauz", ["Anna", "Ben", "Cem", "Doro", "Emil"])
    page = visit()
    chooser = page.get_by_role("region", name="Calls").get_by_label("Photo of the showdown")
    chooser.set_input_files(showdown)
    expect(page.get_by_role("dialog")).to_contain_text("Not every card could be read")
    tap(page, "Close")
    chooser.set_input_files(showdown | {"buffer": b"no photo"})
    expect(page.get_by_role("dialog")).to_contain_text("That file is no photo")
    for hands in ([["Ah"]] * 5, [["?", "Ah", "Kh"]] * 5, [[None]], "Ah"):
        assert evening.post("showdown", hands=hands).status_code in (400, 422)
    assert evening.match.timeline.entries == []


def test_the_listening_switch_fetches_the_model_and_shows_how_far(evening, visit, monkeypatch):
    status = SimpleNamespace(state="missing", share=0, message="It needs a download.")
    model = SimpleNamespace(
        status=lambda: status, fetch=lambda: vars(status).update(state="fetching", share=0.4)
    )
    monkeypatch.setattr(listening, "SPEECH_MODEL", model)
    page = visit(evening.open().server.address)
    expect(page.get_by_text("It needs a download.")).to_be_visible()
    page.get_by_role("checkbox", name="Listen for calls").check()
    expect(page.get_by_role("progressbar")).to_have_js_property("value", 0.4)
    status.state = "ready"
    expect(page.get_by_role("progressbar")).to_be_hidden()
    expect(page.get_by_role("checkbox", name="Listen for calls")).to_be_checked()


@pytest.mark.parametrize("size", [(1, 6000), (6000, 1)])
def test_a_photo_one_pixel_thin_holds_no_cards(evening, size):
    def send(path):
        data = cv2.imencode(".jpg", np.full((*size, 3), 99, np.uint8))[1].tobytes()
        headers = {"content-type": "application/octet-stream"}
        return evening.client.post(
            f"{evening.server.address}api/{path}", content=data, headers=headers
        )

    assert send("deck/photo").is_success
    assert "found no cards" in evening.post("deck/check").text
    evening.play("schnauz", ["Anna", "Ben"])
    assert "found 0 cards" in send("photo").json()["message"]
