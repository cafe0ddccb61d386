import io
import json
import re
import sys
from contextlib import contextmanager
from importlib.resources import files

import av
import numpy as np
import pytest

from kiebitz.reports.captions import as_drawn, captions
from kiebitz.reports.film import secret_from, write_film
from kiebitz.reports.outline_log import OutlineLog
from kiebitz.reports.progress import progress_bar
from kiebitz.session.camera.scene import Scene
from kiebitz.session.review import review_video
from referee import Match, parse_record, read_record
from vision.sighting import Sighting

FIRST_ROUND = """game schnauz
players Anna Ben
@0.2 middle 7h 8s Ah
@1 Anna swap 9c 9s for 8s 7h
@1 allow
@2.2 Ben knock inferred=yes
@2.2 Anna pass inferred=yes
@2.2 Anna show 8s 7h Th
@2.2 Ben show 7c 8c 9d
"""
OPEN_ROUND = "@2.6 middle 7h 8s Ah\n"
RED, BAND = (0, 0, 230), 48
CARD = np.array([[200.0, 100], [260, 100], [260, 190], [200, 190]])


def frames_of(path):
    with av.open(str(path)) as container:
        return {round(f.time, 2): f.to_ndarray(format="bgr24") for f in container.decode(video=0)}


@pytest.fixture
def video(tmp_path):
    """Three seconds of a table with a red patch, which stands for a card glimpsed in a hand."""
    picture = np.full((240, 320, 3), 200, np.uint8)
    picture[20:60, 20:60] = RED
    with av.open(str(path := tmp_path / "Küche 1.mp4"), "w") as container:
        stream = container.add_stream("libx264", 10)
        stream.width, stream.height = 320, 240
        for _ in range(30):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="bgr24")))
        container.mux(stream.encode())
    return path


def filmed(video, record, is_mirrored=False):
    outlines, picture = OutlineLog(), np.zeros((240, 320, 3), np.uint8)
    outlines.add(Scene(0.5, picture, [Sighting("Ah", 1, (230, 145), CARD)]), is_mirrored)
    write_film(out := video.with_name("öut.mp4"), video, parse_record(record), outlines, "de")
    return frames_of(out)


def is_red(pixel):
    return pixel[2] > 130 and pixel[1] < 70


def test_outlines_and_fouls_are_drawn_when_they_happen(video):
    frames = filmed(video, FIRST_ROUND)
    greens = [
        int(frames[t][BAND + 150, 200, 1]) - frames[t][BAND + 150, 200, 2] for t in (0.3, 0.7)
    ]
    assert greens[0] < 20 < 60 < greens[1]
    assert not is_red(frames[0.9][-2, 2]) and is_red(frames[1.1][-2, 2])
    assert max(frames) == pytest.approx(4.9)


def test_a_mirrored_video_comes_out_the_right_way_round(video):
    frame = filmed(video, FIRST_ROUND, is_mirrored=True)[0.7]
    assert is_red(frame[BAND + 40, 280]) and frame[BAND + 150, 200, 2] < 140


def test_a_round_still_in_play_shows_only_public_cards(video):
    frames = filmed(video, FIRST_ROUND + OPEN_ROUND)
    assert is_red(frames[2.0][BAND + 40, 40]) and not is_red(frames[2.4][BAND + 40, 40])
    assert frames[2.4][BAND + 150, 230].min() > 180
    assert secret_from(parse_record("game niet-twijfelen\nplayers A B\n@9 A claim 4")) == 0


def test_captions_keep_a_foul_up_and_follow_the_score():
    first, *_, last = captions(parse_record(FIRST_ROUND), "en")
    assert "Schiff" not in first.score and "Ben: Schiff" in last.score
    assert last.is_foul and "swapped two" in last.ruling and "(inferred)" in last.ruling


@pytest.mark.parametrize("is_terminal", [True, False])
def test_the_progress_bar_shows_on_a_terminal_only(is_terminal, monkeypatch):
    screen = type("Screen", (io.StringIO,), {"isatty": lambda self: is_terminal})()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", screen)
    with progress_bar("Watching", 120) as advance:
        advance(60)
    assert ("1:00 / 2:00" in screen.getvalue()) == is_terminal


def test_listening_keeps_up_with_the_frames(video):
    times = []

    @contextmanager
    def attach(running):
        yield lambda: times.append(running.now)

    review_video(video, Match("schnauz", ["Anna", "Ben"]), [], "en", print, listen=attach)
    assert times == sorted(times) and len(times) >= 15
    # The game's clock moves with each look, which is every second frame of this video.
    assert sorted(set(times)) == pytest.approx([frame / 10 for frame in range(0, 30, 2)])


def test_the_demo_video_gives_every_output(kiebitz, tmp_path):
    demo = files("kiebitz") / "demo"
    truth = read_record(demo / "schnauz.txt")
    options = ["--game", "schnauz", "--players", ",".join(truth.players), "--json"]
    options += ["--rule", f"lives={truth.rules['lives']}", "--html", "r.html", "--record", "r.txt"]
    result = json.loads(
        kiebitz("review", demo / "schnauz.mp4", *options, "--video", "o.mp4").stdout
    )
    assert result["scores"] == truth.scores and result["afterwards"] and not result["fouls"]
    seen = read_record(tmp_path / "r.txt")
    assert seen.scores == truth.scores
    rows = re.findall(r'<li id="line-.*?</li>', (tmp_path / "r.html").read_text("utf-8"), re.S)
    assert len(rows) == len(seen.timeline.entries)
    assert all('src="data:image/jpeg' in row for row in rows)
    with av.open(str(tmp_path / "o.mp4")) as container:
        assert container.duration / av.time_base > seen.timeline.entries[-1].time


def test_a_right_to_left_name_leaves_the_rest_of_its_caption_in_order():
    one, other = "דנה בן-דוד", "נועה"
    assert as_drawn(f"{one}: 3 | {other}: 4") == f"{one[::-1]}: 3 | {other[::-1]}: 4"
    # Ali, in the letters' final, medial and initial forms.
    assert as_drawn("علي: 3") == "\ufef2\ufee0\ufecb: 3"
    assert as_drawn("Zoë: 3") == "Zoë: 3"
