"""The season and past games, in the browser."""

import cv2
import numpy as np
import pypdfium2
from playwright.sync_api import expect

from kiebitz.storage import archive
from kiebitz.storage.pictures import Album
from referee import read_record
from tests.kiebitz.web.taps import (
    awaited,
    broken_words,
    button,
    cards,
    is_wider_than_the_screen,
    move,
    serious_faults,
    tap,
)

MARKUP = "<img src=x onerror=alert(1)>"
JPEG = cv2.imencode(".jpg", np.zeros((36, 64, 3), np.uint8))[1].tobytes()
SHOWDOWN = (
    "game schnauz; players Anna Ben; rule lives=1; @1 middle 7h 8s Kd; @2 Anna knock; @3 Ben pass;"
    "@4 Anna show 7c Qs As; @5 Ben show Ah Th Jh"
)


def store(evening, day, players, *losers):
    heading = f"game schnauz; players {players}; # started 2026-{day} 20:00:00 lang=en"
    lines = [heading, "rule lives=1", *(f"lose {name}" for name in losers)]
    return evening.store(day, ";".join(lines))


def open_season(evening, visit, **settings):
    evening.open()
    page = visit(**settings)
    page.get_by_role("link", name="Season").click()
    return page


def ranked(page):
    return page.locator("tbody th")


def test_standings_for_a_group_and_a_span_and_for_excel(evening, visit):
    store(evening, "01-05", "Anna Ben Łukasz", "Ben", "Anna")
    store(evening, "02-02", f'Anna "{MARKUP}"', "Anna")
    store(evening, "03-02", "Anna Ben", "Ben")
    page = open_season(evening, visit, phone=True)
    expect(ranked(page)).to_have_text([MARKUP, "Łukasz", "Anna", "Ben"])
    page.get_by_text("Which games count").click()
    assert serious_faults(page) == []
    assert not is_wider_than_the_screen(page)
    tap(page, "Anna", "Ben", "Łukasz")
    expect(ranked(page)).to_have_text(["Łukasz", "Anna", "Ben"])
    page.get_by_label("To", exact=True).fill("2026-01-31")
    expect(page.get_by_role("row", name="Anna").get_by_role("cell")).to_have_text(
        ["2", "1", "0", "2.00", "1"]
    )
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV for Excel").click()
    lines = download.value.path().read_text("utf-8").splitlines()
    assert (lines[0][0], lines[3:]) == ("\ufeff", ["2026-01-05 20:00;Schnauz;Łukasz;1;1;0;0"])
    page.get_by_role("combobox", name="Game").select_option("kraak-de-code")
    expect(page.get_by_text("No finished games.")).to_be_visible()


def test_the_standings_of_a_large_club_print_on_one_sheet(evening, visit):
    for at in range(30):
        store(evening, f"01-{at + 1:02}", f'"{MARKUP} {at}" "Alexandra {at}"', f'"Alexandra {at}"')
    page = open_season(evening, visit)
    with page.expect_popup() as popup:
        page.get_by_role("link", name="Sheet to print").click()
    sheet = popup.value
    expect(ranked(sheet)).to_have_count(60)
    assert sheet.locator("img").count() == 0
    assert [len(pypdfium2.PdfDocument(sheet.pdf(format=f))) for f in ("A4", "Letter")] == [1, 1]


def test_merging_and_deleting_can_be_undone(evening, visit):
    records = store(evening, "01-05", "Anna Ben", "Ben"), store(evening, "01-12", "Ana Cem", "Cem")
    before = [path.read_bytes() for path in records]
    page = open_season(evening, visit)
    tap(page, "Rename or merge players")
    page.get_by_role("combobox", name="Name", exact=True).select_option("Ana")
    page.get_by_label("New name").fill("cem")
    tap(page, "Apply")
    expect(page.get_by_text("so they cannot be one player")).to_be_visible()
    page.get_by_label("New name").fill("Anna")
    tap(page, "Apply")
    expect(ranked(page)).to_have_text(["Anna", "Ben", "Cem"])
    page.get_by_role("link", name="Cem").click()
    expect(page.get_by_text("Ana is now called Anna.")).to_be_visible()
    tap(page, "Delete this game")
    expect(ranked(page)).to_have_text(["Anna", "Ben"])
    for left in (["Anna", "Ben", "Cem"], ["Ana", "Anna", "Ben", "Cem"]):
        button(page, "Undo").first.click()
        expect(ranked(page)).to_have_text(left)
    assert [path.read_bytes() for path in records] == before


def test_a_past_game_opens_and_its_winner_follows_a_correction(evening, visit):
    record = evening.store("old", SHOWDOWN)
    Album.beside(record).put([4, 5], JPEG)
    page = open_season(evening, visit, phone=True)
    started = evening.get("season").json()["games"][0]["started"]
    page.get_by_role("link", name="won by Ben").click()
    expect(page.locator(".chart .score")).to_have_count(2)
    page.locator(".move").first.scroll_into_view_if_needed()
    expect(page.locator(".move img").first).to_have_js_property("naturalWidth", 64)
    assert serious_faults(page) == []
    assert not is_wider_than_the_screen(page)

    page.get_by_role("button", name=f"Correct in move 5: {cards('Ah')[0]}").click()
    tap(page, *cards("7d"))
    expect(page.locator(".changes")).to_contain_text("Ben loses round 1 instead of Anna.")
    tap(page, "Apply")
    expect(page.get_by_role("heading", name="Schnauz, won by Anna")).to_be_visible()
    page.reload()
    with page.expect_popup() as popup:
        page.get_by_role("link", name="Report").click()
    expect(popup.value.get_by_role("heading", level=1)).to_have_text("Anna wins the game!")
    expect(popup.value.locator("#moves img")).to_have_count(2)
    expect(popup.value.locator("#moves .when span").first).to_have_text("move 1")
    assert read_record(record).winners == ["Anna"]
    assert f"# started {started}" in record.read_text()
    tap(page, "Undo the correction")
    expect(page.get_by_role("heading", name="Schnauz, won by Ben")).to_be_visible()


def test_the_disk_is_shown_and_can_be_freed(evening, visit):
    records = [store(evening, day, "Anna Ben", "Ben") for day in ("01-05", "01-12")]
    for record in records:
        Album.beside(record).put([1], bytes(1_500_000))
    page = open_season(evening, visit)
    expect(page.get_by_text("They take 3 MB")).to_be_visible()
    page.get_by_role("link", name="won by Anna").first.click()
    expect(page.get_by_text("They take 1.5 MB")).to_be_visible()
    tap(page, "Delete pictures and videos", "Delete")
    expect(page.get_by_text("None are kept.")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("They take 1.5 MB")).to_be_visible()
    tap(page, "Delete pictures and videos", "Delete")
    expect(page.get_by_text("None are kept.")).to_be_visible()
    assert sorted(archive.games_folder().iterdir()) == records


def test_a_game_with_no_move_leaves_nothing_behind(evening, visit):
    evening.play("schnauz", ["Anna", "Ben"])
    page = visit()
    tap(page, "Menu", "Save and go to the start page")
    expect(button(page, "Start the game")).to_be_visible()
    expect(button(page, "Resume the last game")).to_have_count(0)
    assert list(archive.games_folder().iterdir()) == []


def test_resume_takes_the_game_played_last_and_not_the_start_pages_camera(evening, visit):
    store(evening, "01-05", "Anna Ben Cem Doro", "Doro")
    store(evening, "02-05", "Emil Finn Gus", "Gus")
    page = visit(evening.open().server.address)
    page.get_by_label("Say the rulings aloud").uncheck()
    page.locator("li", has_text="Doro").get_by_role("button").click()
    expect(awaited(page)).to_be_visible()
    move(evening, page, "Cem")
    tap(page, "Menu", "Save and go to the start page")
    page.get_by_role("combobox", name="Camera", exact=True).select_option("phone")
    tap(page, "Resume the last game")
    expect(awaited(page)).to_be_visible()
    assert (evening.match.players[0], evening.tables.first.source) == ("Anna", None)


def test_names_stay_whole_in_narrow_standings_and_on_their_sheet(evening, visit):
    store(evening, "01-05", '"Maximiliane von Hohenzollern" Ben', "Ben")
    page = open_season(evening, visit, phone=True)
    for address in (page.url, f"{evening.server.address}api/season.html"):
        page.goto(address)
        expect(ranked(page)).to_have_count(2)
        assert broken_words(page, "th, bdi") == []
        assert not is_wider_than_the_screen(page)
