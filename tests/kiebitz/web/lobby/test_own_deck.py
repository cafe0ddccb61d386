"""The page teaches Kiebitz a deck with the camera, and keeps the cards learnt in play."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from kiebitz.reports.video_file import write_video
from kiebitz.session.camera.pipeline import Camera
from kiebitz.storage import decks
from referee.deck_file import read_deck_file
from tests.kiebitz.web.taps import serious_faults, tap
from tests.own_decks import ROWS, laid_out, table


def filmed(path, picture, seconds):
    write_video(path, ((at / 5, picture + np.uint8(at % 2)) for at in range(5 * seconds)))
    return str(path)


def test_a_deck_is_learnt_with_the_camera(evening, visit, tmp_path):
    page = visit(evening.open().server.address)
    page.get_by_label("Camera", exact=True).last.select_option("elsewhere")
    page.get_by_label("Address or file").fill(filmed(tmp_path / "deck.mp4", laid_out(ROWS), 1))
    page.get_by_text("Deck and mirror").click()
    tap(page, "Teach Kiebitz your cards", "Use the camera")
    page.get_by_role("dialog").get_by_role("img").wait_for()
    assert serious_faults(page) == []
    tap(page, "Take the picture")
    page.get_by_role("group", name="The cards that Kiebitz found").wait_for(timeout=300_000)
    tap(page, "They lie sorted", "Yes, use this deck")
    expect(page.get_by_label("Deck file")).not_to_have_value("")
    page.reload()
    assert len(read_deck_file(Path(page.get_by_label("Deck file").input_value())).pictures) == 32


def test_a_deck_may_be_shown_in_parts_and_no_picture_is_refused(evening, tmp_path):
    evening.open()
    for place, rows in enumerate((ROWS[:2], ROWS[2:])):
        chosen = {"source": filmed(tmp_path / f"{place}.mp4", laid_out(rows), 1)}
        assert evening.post("deck/shot", place=place, **chosen).json()["error"] == "no-camera"
        evening.until(lambda chosen=chosen: evening.post("preview", **chosen).json()["picture"])
        for _ in range(2):  # A double tap.
            assert evening.post("deck/shot", place=place, **chosen).is_success
    assert evening.post("deck/check").json()["isFit"]


def as_file(rows):
    data = cv2.imencode(".jpg", laid_out(rows))[1].tobytes()
    return {"name": "cards.jpg", "mimeType": "image/jpeg", "buffer": data}


def test_cards_in_any_order_are_named_by_taps_and_the_deck_is_listed(evening, visit):
    page = visit(evening.open().server.address)
    page.get_by_text("Deck and mirror").click()
    tap(page, "Teach Kiebitz your cards")
    no_photo = {"name": "notes.jpg", "mimeType": "image/jpeg", "buffer": b"none"}
    page.get_by_label("Choose photos").set_input_files([no_photo, as_file([["Qc", "Ah", "Ks"]])])
    expect(page.get_by_role("dialog")).to_contain_text("still need a name: 3", timeout=300_000)
    expect(page.get_by_role("dialog")).to_contain_text("That file is no photo")
    page.get_by_role("dialog").get_by_label("Suits").select_option("german")
    tap(page, "Name them")
    assert serious_faults(page) == []
    for name in ("Eichel-Ober", "Herz-Unter", "Leave it out"):
        asked = page.get_by_role("dialog").get_by_role("img").first.element_handle()
        tap(page, name)
        asked.wait_for_element_state("hidden")
    expect(page.get_by_role("button", name="left out")).to_be_visible()
    page.reload()
    page.get_by_text("Deck and mirror").click()
    tap(page, "Teach Kiebitz your cards")
    page.get_by_role("dialog").get_by_label("Suits").select_option("german")
    again = as_file([["Qc", "Ah", "Ks"]])
    page.get_by_label("Add photos").set_input_files([again, as_file([["Jd", "Kc"]])])
    expect(page.get_by_role("dialog")).to_contain_text("still need a name: 2", timeout=300_000)
    page.get_by_label("Name of this deck").fill("Oma's „Blatt“ <b>")
    assert serious_faults(page) == []
    tap(page, "Save only the named cards")
    expect(page.get_by_label("Your decks")).to_contain_text("Oma's „Blatt“ <b> (cards: 2)")
    (deck,) = decks.load(pytest.fail)
    assert (set(deck.pictures), deck.suits) == ({"Qc", "Jh"}, "german")
    tap(page, "Rename or forget")
    page.get_by_label("Name of this deck").fill("Club")
    tap(page, "Done")
    expect(page.get_by_label("Your decks")).to_contain_text("Club")
    tap(page, "Rename or forget", "Forget this deck")
    tap(page, "Forget this deck")
    expect(page.get_by_label("Deck file")).to_have_value("")
    assert decks.paths() == [] and evening.get("start").json()["choices"]["decks"] == {}


def test_only_stored_decks_can_be_renamed_or_forgotten(evening, tmp_path):
    evening.open()
    (other := tmp_path / "other.deck").write_text('kind = "playing"')
    for path in ("decks/rename", "decks/forget"):
        assert evening.post(path, file=str(other), name="x").status_code == 404
    assert other.read_text() == 'kind = "playing"'


def test_a_card_is_kept_as_soon_as_it_is_named_and_can_be_taken_back(
    evening, tmp_path, monkeypatch
):
    run = Camera.run

    def name_one_card(camera, between_frames):
        names, running = ["7h"], evening.running

        def between():
            if running.questions.open and names:
                running.input.enter(names.pop())
            return between_frames()

        run(camera, between)

    monkeypatch.setattr(Camera, "run", name_one_card)
    middle = [(name, 540 + 100 * at, 360, 0) for at, name in enumerate(["7h", "8s", "9c"])]
    video = filmed(tmp_path / "game.mp4", table(middle, (1280, 720), 80)[0], 8)
    evening.play("schnauz", ["Anna", "Ben"], source=video)
    evening.until(decks.paths)
    assert [set(deck.pictures) for deck in decks.load(pytest.fail)] == [{"7h"}]
    assert evening.post("deck/keep", keep=False).is_success and decks.paths() == []
