import json
import re
from dataclasses import replace
from html.parser import HTMLParser
from random import Random

import pytest

from datasets.games import number_games, schnauz
from kiebitz.i18n.phrases import phrase
from kiebitz.reports import chart, summary
from kiebitz.reports.html_report import write_html
from kiebitz.reports.season import as_text
from kiebitz.session.review import Review, record_lines, review_record, tidied
from kiebitz.storage import archive, season
from kiebitz.storage.questions import OpenQuestion
from kiebitz.storage.safe_writing import check_outputs, drafting
from kiebitz.storage.unsure import unsure
from referee import InputError, parse_record
from referee.messages import LANGUAGES

MOVES = """middle 7h 8s Ah
Anna swap 9c 9s for 8s 7h
Anna swap 9c for 8s
Ben knock inferred=yes
Anna pass
Anna show 8s Kh Th
Ben show 7c 8c 9d
"""
RECORD = "game schnauz\nplayers Anna Ben\nrule lives=1\n" + MOVES
DOUBTS = [OpenQuestion(83.0, phrase("watch.unknown-deck"))]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.ids, self.addresses, self.text = set(), [], [], ""
        self.feed(re.sub(r"<style>.*?</style>", "", path.read_text("utf-8"), flags=re.S))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.ids += [value for name, value in attributes if name == "id"]
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def page_of(record, folder, language="en", doubts=()):
    review = Review(parse_record(record), doubts)
    write_html(folder / "r.html", review, "game.txt", language)
    return Page(folder / "r.html")


def test_a_record_gives_text_report_and_record(kiebitz, tmp_path):
    (tmp_path / "game.txt").write_text(RECORD)
    done = kiebitz("review", "game.txt", "--html", "Spiel für 2/r.html", "--record", "again.txt")
    assert done.returncode == 0 and not done.stderr
    assert re.search(r"~ Ben knocks.*\(inferred\)", done.stdout)
    assert "Anna could have swapped 9 of clubs for ace of hearts" in done.stdout
    assert kiebitz("review", "again.txt").stdout == done.stdout
    page = Page(tmp_path / "Spiel für 2/r.html")
    assert page.ids == [
        "chart",
        "fouls",
        "afterwards",
        "moves",
        *(f"line-{n}" for n in range(4, 11)),
    ]
    assert "Anna wins the game!" in page.text and "swapped two cards" in page.text
    assert all(address[1:] in page.ids for address in page.addresses)


def test_the_record_written_holds_the_options_given(kiebitz, tmp_path):
    (tmp_path / "moves.txt").write_text(MOVES)
    options = "--game", "schnauz", "--players", "Anna,Ben", "--rule", "lives=1"
    kiebitz("review", "moves.txt", *options, "--record", "whole.txt")
    again = json.loads(kiebitz("review", "whole.txt", "--json").stdout)
    assert again["winners"] == ["Anna"] and [f["rule"] for f in again["fouls"]] == ["swap-two"]


def test_tidying_works_corrections_in_and_writes_each_note_once():
    record = """game niet-twijfelen
players Anna Ben
@2 Anna claim 4 shape=square source=camera
fix 3 Anna claim 9 shape=square place=2 source=typed
"""
    assert tidied(parse_record(record)).lines[3:] == [
        "@2.0 Anna claim 9 shape=square place=2 source=typed"
    ]


def test_doubts_are_listed_everywhere(tmp_path):
    match, said = parse_record(RECORD), DOUBTS[0].message.text()
    review = Review(match, DOUBTS)
    assert f"1:23 ? {said}" in summary.review_text(review, "en")
    assert summary.review_json(review, "en")["unsure"] == [{"time": 83.0, "message": said}]
    text = page_of(RECORD, tmp_path, doubts=DOUBTS).text
    assert said in text and "does not vouch" in text
    lines = record_lines(Review(match, DOUBTS), "en")
    assert said in lines[-1] and parse_record("\n".join(lines)).fouls == match.fouls


def test_names_stay_text(tmp_path):
    name = "<b>A&B</b><i>{{7}}"
    page = page_of(RECORD.replace("Anna", f'"{name}"'), tmp_path)
    assert f"{name} wins" in page.text and "i" not in page.tags


def test_an_unfinished_game_keeps_its_closed_cards(tmp_path):
    record = "game niet-twijfelen\nplayers Anna Ben\nAnna claim 4\nBen claim 58 card=57\n"
    review = Review(parse_record(record))
    texts = summary.review_text(review, "en"), json.dumps(summary.review_json(review, "en"))
    assert not any("57" in text for text in (*texts, page_of(record, tmp_path).text))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "record",
    [
        schnauz.simulate(Random(1), 9, {"lives": "1"}).record,
        number_games.niet_twijfelen(Random(1), 4, {}).record,
        number_games.kraak_de_code(Random(1), {}).record,
        RECORD.replace("lives=1", "lives=2") + "Cem join after Anna\nBen leave\n",
        "game kraak-de-code\nplayers Anna Ben\nAnna give ?\nAnna guess ? miss\n",
        "game schnauz\nplayers Anna Ben\n",
    ],
    ids=["schnauz", "twijfelen", "kraak", "join", "unheard", "empty"],
)
def test_every_move_of_every_game_is_in_the_report(record, language, tmp_path):
    page, match = page_of(record, tmp_path, language), parse_record(record)
    assert all(entry.ruling.text(language) in page.text for entry in match.timeline.entries)
    assert "svg" in page.tags and "script" not in page.tags and "None" not in page.text


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["taken"], "already exists"),
        (["taken/r.html"], "not a directory"),
        (["n" * 300], "too long"),
        (["same", "folder/../same"], "two outputs"),
    ],
)
def test_outputs_are_checked(names, cause, tmp_path):
    (tmp_path / "taken").write_text("mine")
    with pytest.raises(InputError, match=cause):
        check_outputs(*(tmp_path / name for name in names))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("option", ["--html", "--video", "--record"])
def test_a_taken_name_is_refused_before_the_video_is_opened(option, kiebitz, tmp_path):
    (tmp_path / "game.mp4").write_bytes(b"no video")
    done = kiebitz(
        "review", "game.mp4", "--game", "schnauz", "--players", "A,B", option, "game.mp4"
    )
    assert done.returncode == 2 and "already exists" in done.stderr
    assert (tmp_path / "game.mp4").read_bytes() == b"no video"


def test_a_record_gives_no_video(kiebitz, tmp_path):
    (tmp_path / "game.txt").write_text(RECORD)
    done = kiebitz("review", "game.txt", "--video", "out.mp4")
    assert done.returncode == 2 and "--video needs a video" in done.stderr


def test_a_full_disk_leaves_no_half_file(tmp_path):
    with pytest.raises(InputError, match="no space"), drafting(tmp_path / "r.html"):
        raise OSError(28, "No space left on device")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("certain", [True, False])
def test_a_record_is_as_certain_as_the_review_that_wrote_it(tmp_path, language, certain):
    questions = [replace(DOUBTS[0], is_remark=certain)]
    lines = record_lines(Review(parse_record(RECORD), questions), language)
    (tmp_path / "game.txt").write_text("\n".join(lines), "utf-8")
    again = review_record(tmp_path / "game.txt", None, (), {}, None, print)
    assert (again.certain, [doubt.time for doubt in again.questions]) == (certain, [83.0])


@pytest.mark.parametrize(("note", "is_asked"), [("", False), (" ask=loser", True)])
def test_a_remark_asks_for_no_answer(tmp_path, note, is_asked):
    match = parse_record(
        f"game schnauz\nplayers Anna Ben\nlose Ben{note}\n# Remark @9.0: A glass.\n"
    )
    review = Review(match, unsure(match))
    write_html(tmp_path / "report.html", review, "game", "en")
    for text in summary.review_text(review, "en"), Page(tmp_path / "report.html").text:
        assert "A glass." in text.split("Remarks")[1]
        assert ("Unsure" in text) == ("one answer" in text) == is_asked


def test_the_cards_in_a_row_count_as_points_in_the_chart_and_the_list_of_games():
    match = parse_record("game niet-twijfelen\nplayers Anna Ben\nAnna claim 4\n")
    assert chart.score_chart(match, "en").totals == match.scores == {"Anna": 9, "Ben": 10}
    archive.create_record(match.game, match.lines, None).close()
    assert "points: Anna 9, Ben 10 " in as_text(season.games(), season.Selection(), "en")


def test_lives_that_a_player_started_without_were_not_lost():
    lines = "game schnauz;players Anna Ben;Anna lives 1;Ben lives 2;@30 lose Ben;@60 lose Anna;"
    match = parse_record(lines.replace(";", "\n"))
    drawn = chart.score_chart(match, "en")
    assert (match.scores, drawn.totals) == ({"Anna": 4, "Ben": 3}, {"Anna": 1, "Ben": 1})
    assert [path.count("V") for path, _ in drawn.lines.values()] == [1, 1]
    assert drawn.across[-1][1] == "1:00"
    archive.create_record(match.game, match.lines, None).close()
    assert "lives lost: Anna 1, Ben 1 " in as_text(season.games(), season.Selection(), "en")
