"""Whole films through the real pipeline: short rendered ones, the demos, and other people's."""

import csv
import json
import time

import av
import numpy as np
import pytest

from benchmarks.films import compare
from benchmarks.tally import tally
from datasets.films.film import film
from datasets.films.habits import EVERYDAY
from datasets.games.truth import Truth
from kiebitz.session.camera.pipeline import Camera
from kiebitz.session.review import review_video
from kiebitz.session.scorekeeper import Scorekeeper
from kiebitz.session.setups import DEMO
from kiebitz.session.table import Table
from referee import Match, parse_record, read_record
from referee.events import Claim, Correction, Give, Middle, Swap
from tests.streams import mjpeg_server
from vision.sources.parts import Parts

SCHNAUZ = """game schnauz
players Anna Ben Cem
rule lives=1
middle 7h 8s Kd
Cem swap 9c for Kd
Anna swap Qh for 7h
Ben swap Tc Jc for 9c Qh
Ben swap Tc Jc 8d for 9c Qh 8s
Cem knock
Anna pass
Ben pass
Anna show 7h Ah Kh
Ben show 9c Qh 8s
Cem show Kd Qd 7s
"""
TWIJFELEN = """game niet-twijfelen
players Anna Ben
Anna row 4 14 20 29 33 40 42 49 53 59
Ben row 3 6 8 15 17 21 24 31 37 44
Anna claim 4 card=4
Ben claim 6 card=17
Ben claim 6 card=6
Anna claim 35 card=14
Ben doubt
reveal 14
Ben claim 3 card=3
Anna claim 59 card=29
Ben pass
Anna pass
Ben claim 8 card=8
Anna doubt
reveal 8
"""
KRAAK = """game kraak-de-code
players Anna Ben
Anna row 3 9 20 31 44 58
Ben row 5 14 19 28 35 46
Anna give 15 after 2
Anna guess 19 hit 3
Ben give 40 after 4
Ben guess 21 miss
Anna give 30 after 1
Anna give 30 after 4
Anna guess 35 hit 5
"""
DEMO_PLAYERS = ("--game", "schnauz", "--players", "Anna,Ben,Cem")


def outcome(counts):
    return tuple(counts[key] for key in ("right", "certain", "false fouls", "invented moves"))


def visible_moves(match):
    events = (entry.event for entry in match.timeline.entries if entry.ruling.accepted)
    return [(type(e), e.player) for e in events if isinstance(e, Swap | Claim | Give)]


@pytest.mark.parametrize(
    ("record", "more"),
    [(SCHNAUZ, "hand-held"), (TWIJFELEN, "mirror"), (KRAAK, "lamp")],
    ids=["schnauz", "twijfelen", "kraak"],
)
def test_a_living_table_gives_its_moves_its_foul_and_no_other(tmp_path, card_art, record, more):
    (tmp_path / "game.txt").write_text(record)
    film(parse_record(record), tmp_path / "game.mp4", 4, [*EVERYDAY, more], plain=True)
    counts, seen = compare(tmp_path / "game.mp4")
    assert outcome(counts) == (1, 1, 0, 0) and counts["fouls found"] == 1
    assert visible_moves(seen) == visible_moves(parse_record(record))


# The demo of Schnauz is followed in several other tests.
@pytest.mark.parametrize("game", ["niet-twijfelen", "kraak-de-code"])
def test_the_demos_are_followed_with_no_question(game):
    counts, _ = compare(DEMO / f"{game}.mp4")
    assert outcome(counts) == (1, 1, 0, 0)


@pytest.mark.parametrize(
    "name",
    ["film/schnauz", "edge/schnauz-low", "living/niet-twijfelen-a", "edge/kraak-de-code"],
)
def test_films_that_our_renderer_did_not_make(real, name):
    counts, _ = compare(real / f"{name}.mp4")
    assert outcome(counts) == (1, 1, 0, 0)


def test_a_glass_in_the_way_is_named_and_invents_no_move(real):
    truth = read_record(real / "edge/glass-in-the-way.txt")
    match = Match("schnauz", truth.players, truth.rules)
    review = review_video(real / "edge/glass-in-the-way.mp4", match, [], "en", print)
    counts = tally(Truth(truth), review.match, review.certain, [])
    assert (counts["wrong and certain"], counts["invented moves"]) == (0, 0)
    assert any("hides Anna's place" in question.message.text() for question in review.questions)


@pytest.mark.parametrize(
    ("name", "lives", "lost"),
    [
        ("slant", 2, [0, 2, 2]),
        ("thrown-in", 2, [0, 1, 1]),
        ("hand-held", 2, [0, 1, 0]),
        ("glare", 1, [0, 1, 1]),
    ],
)
def test_films_that_failed_are_right(real, name, lives, lost):
    match = Match("schnauz", ["Anna", "Ben", "Cem"], {"lives": lives})
    seen = review_video(real.parent / f"faults/{name}.mp4", match, [], "en", print).match
    assert (list(seen.scores.values()), seen.fouls) == (lost, [])


def test_real_clips_show_their_cards_at_rest_and_no_other(kiebitz, real):
    for clip in csv.DictReader((real / "clips/clips.csv").open()):
        lines = map(
            json.loads, kiebitz("read", real / "clips" / clip["clip"], "--json").stdout.splitlines()
        )
        lists = [(line["time"], sorted(card["card"] for card in line["cards"])) for line in lines]
        cards = sorted(clip["cards"].split())
        # A card that fingers still touch is listed once it has lain for 1.1 s.
        assert [names for at, names in lists if at <= float(clip["time"]) + 0.25][-1] == cards
        assert all(
            set(names) <= {*cards, "unknown"} and len(names) <= len(cards) for _, names in lists
        )


def written(path, pictures, rate=10):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate=rate, options={"preset": "ultrafast"})
        stream.width, stream.height = 1280, 720
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="bgr24")))
        container.mux(stream.encode())


def demo_frames(start=0.0, end=1e9):
    with av.open(str(DEMO / "schnauz.mp4")) as container:
        for frame in container.decode(video=0):
            if frame.time >= end:
                return
            if frame.time >= start:
                yield frame.time, frame.to_ndarray(format="bgr24")


def test_a_recording_in_two_parts_is_one_game_and_its_log_replays(kiebitz, tmp_path):
    written(tmp_path / "a.mp4", (picture for _, picture in demo_frames(end=20)))
    written(tmp_path / "b.mp4", (picture for _, picture in demo_frames(start=20)))
    options = *DEMO_PLAYERS, "--rule", "lives=1", "--json", "--observations", "seen.jsonl"
    result = json.loads(kiebitz("review", "a.mp4", "b.mp4", *options).stdout)
    assert (result["scores"], result["certain"]) == (read_record(DEMO / "schnauz.txt").scores, True)
    again = json.loads(kiebitz("review", "seen.jsonl", "--json").stdout)
    # Remarks on the picture need the picture.
    assert again | {"unsure": [], "games": []} == result | {"unsure": [], "games": []}


def test_black_pictures_are_no_game_and_say_why(kiebitz, tmp_path):
    written(tmp_path / "black.mp4", [np.zeros((720, 1280, 3), np.uint8)] * 50)
    done = kiebitz("review", "black.mp4", *DEMO_PLAYERS, "--json")
    assert json.loads(done.stdout)["certain"] is False and "black or covered" in done.stderr


def test_a_corrected_card_keeps_its_name():
    running = Table(Scorekeeper(match := Match("schnauz", ["Anna", "Ben", "Cem"])), print)
    fixed = []

    def correct():
        entries = match.timeline.entries
        if entries and not fixed:
            cards = tuple("Kd" if card == "Jd" else card for card in entries[0].event.cards)
            fixed.append(running.input.enter(Correction("fix", entries[0].line, Middle(cards))))
        return True

    Camera(running, Parts([DEMO / "schnauz.mp4"], end=30)).run(correct)
    swaps = [entry.event for entry in match.timeline.entries if isinstance(entry.event, Swap)]
    assert "Kd" in swaps[0].taken and (swaps[1].given, match.fouls) == (("Kd",), [])


def test_the_debug_view_is_a_video(kiebitz, tmp_path):
    written(tmp_path / "deal.mp4", (picture for _, picture in demo_frames(end=12)))
    lines = kiebitz("read", "deal.mp4", "--json", "--draw", "drawn").stdout.splitlines()
    assert {"Ad", "Jd", "8s"} <= {
        card["card"] for line in lines for card in json.loads(line)["cards"]
    }
    with av.open(str(tmp_path / "drawn/deal.mp4")) as container:
        assert sum(1 for _ in container.decode(video=0)) > 50


def test_a_live_stream_gives_the_same_result_as_its_file(kiebitz, tmp_path):
    def paced():
        start = time.monotonic()
        for moment, picture in demo_frames():
            time.sleep(max(0, start + moment - time.monotonic()))
            yield picture

    truth = read_record(DEMO / "schnauz.txt")
    with mjpeg_server(paced) as host:
        options = "--players", ",".join(truth.players), "--rule", "lives=1", "--mute", "--no-page"
        kiebitz(
            "play", "schnauz", *options, "--source", f"http://u:secret@{host}/", "--record", "g.txt"
        )
    seen = read_record(tmp_path / "g.txt")
    assert (seen.scores, seen.fouls) == (truth.scores, [])
    assert "secret" not in seen.record
