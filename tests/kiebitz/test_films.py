"""Short rendered games, one mishap at a time, through the real pipeline."""

import json
import time

import av
import pytest

from datasets.films.film import film
from datasets.judge_films import compare
from kiebitz.cli.setups import DEMO
from kiebitz.session.review import review_video
from referee import Match, parse_record, read_record
from tests.streams import mjpeg_server

SCHNAUZ = """game schnauz
players Anna Ben Cem
rule lives=1
middle 7h 8s Kd
Cem swap 9c for Kd
Anna swap Qh for 7h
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
Anna give 30 after 4
Anna guess 35 hit 5
Ben exchange
Anna give 2 after 0
Anna guess 5 hit 1
"""
ALL = {"schnauz": SCHNAUZ, "twijfelen": TWIJFELEN, "kraak": KRAAK}


@pytest.fixture
def judged(tmp_path, request):
    def judge(record, mishaps=(), with_calls=True, rate=0.4, seed=4):
        if "schnauz" in record:
            request.getfixturevalue("card_art")
        (tmp_path / "game.txt").write_text(record)
        play = film(parse_record(record), tmp_path / "game.mp4", seed, mishaps, rate, plain=True)
        assert all(play.happened[name] for name in mishaps), play.happened
        result = compare(tmp_path / "game.mp4", with_calls)
        assert (result["right"], result["false fouls"], result["wrong verdicts"]) == (1, 0, 0)
        assert result["fouls found"] == result["fouls"]
        return result, read_record(tmp_path / "game.seen.txt")

    return judge


def moves(match, *verbs):
    events = (str(entry.event).split() for entry in match.timeline.entries if entry.ruling.accepted)
    return [(words[0], words[1]) for words in events if words[1] in verbs]


@pytest.mark.parametrize("game", ALL)
@pytest.mark.parametrize(
    "mishaps",
    [
        ("lamp", "glare", "bump", "thing"),
        ("nudge", "resting-arm", "glimpse", "peek"),
        ("mirror", "hurry"),
    ],
    ids="+".join,
)
def test_mishaps_make_no_move_and_no_foul(judged, game, mishaps):
    _, seen = judged(ALL[game], mishaps)
    verbs = "swap", "claim", "give"
    assert moves(seen, *verbs) == moves(parse_record(ALL[game]), *verbs)


def test_schnauz_from_mid_round_with_shuffling_and_hands_shown_one_by_one(judged):
    second = "middle 9d Ts 7c\nCem knock\nAnna pass\nAnna show Ac Kc 8c\nCem show 7d 8h 9s\n"
    judged(SCHNAUZ + second, ("late-start", "shuffle", "one-by-one"))


@pytest.mark.parametrize(
    ("record", "before", "foul"),
    [
        (SCHNAUZ, "Ben swap", "Ben swap Tc Jc for 9c Qh"),
        (TWIJFELEN, "Ben claim 6", "Ben claim 6 card=17"),
        (KRAAK, "Anna give 30", "Anna give 30 after 1"),
    ],
    ids=list(ALL),
)
def test_a_foul_is_refused_and_taken_back(judged, record, before, foul):
    result, _ = judged(record.replace(before, f"{foul}\n{before}"))
    assert result["fouls"] == 1


def test_kraak_de_code_needs_no_calls(judged):
    assert judged(KRAAK, with_calls=False)[0]["questions"] == 0


def test_a_false_miss_is_proved_by_the_card(judged):
    assert (
        judged(
            KRAAK.replace("guess 21 miss", "guess 20 miss").replace(
                "Ben exchange", "Ben give 50 after 5\nBen guess 20 hit 3"
            )
        )[0]["fouls"]
        == 1
    )


def test_niet_twijfelen_asks_for_a_number_that_it_never_got(judged):
    assert judged(TWIJFELEN, with_calls=False)[0]["questions"] >= 2


FILM = ("--players", "Anna,Ben,Cem", "--rule", "lives=2")


def test_the_film_that_our_renderer_did_not_make(kiebitz, real):
    done = kiebitz("review", real / "film/schnauz.mp4", "--game", "schnauz", *FILM, "--json")
    result = json.loads(done.stdout)
    assert (result["scores"], result["fouls"]) == ({"Anna": 0, "Ben": 2, "Cem": 2}, [])


def test_a_live_stream_gives_the_same_result_as_its_file(kiebitz, tmp_path):
    def paced():
        start = time.monotonic()
        with av.open(str(DEMO / "schnauz.mp4")) as container:
            for frame in container.decode(video=0):
                time.sleep(max(0, start + frame.time - time.monotonic()))
                yield frame.to_ndarray(format="bgr24")

    truth = read_record(DEMO / "schnauz.txt")
    with mjpeg_server(paced) as host:
        options = "--players", ",".join(truth.players), "--rule", "lives=1", "--mute", "--no-page"
        kiebitz(
            "play", "schnauz", *options, "--source", f"http://u:secret@{host}/", "--record", "g.txt"
        )
    seen = read_record(tmp_path / "g.txt")
    assert (seen.scores, seen.fouls) == (truth.scores, [])
    assert "secret" not in seen.record


@pytest.mark.parametrize(("game", "start"), [("niet-twijfelen", 8.6), ("kraak-de-code", 21.0)])
def test_a_number_game_joined_late_says_so_and_accuses_nobody(tmp_path, game, start):
    with (
        av.open(str(DEMO / f"{game}.mp4")) as whole,
        av.open(str(tmp_path / "late.mp4"), "w") as late,
    ):
        stream = late.add_stream("libx264", rate=10, options={"preset": "ultrafast"})
        stream.width, stream.height = 1280, 720
        for frame in whole.decode(video=0):
            if frame.time >= start:
                late.mux(stream.encode(av.VideoFrame.from_ndarray(frame.to_ndarray(), "yuv420p")))
        late.mux(stream.encode())
    timed = (
        line[1:].split(" ", 1) for line in (DEMO / f"{game}.calls.txt").read_text().splitlines()
    )
    calls = [f"@{float(at) - start:.1f} {call}" for at, call in timed if float(at) > start]
    truth = read_record(DEMO / f"{game}.txt")
    review = review_video(tmp_path / "late.mp4", Match(game, truth.players), calls, "en", print)
    assert review.match.fouls == []
    # In Niet twijfelen the points of a pile that was not watched are only an estimate.
    assert review.match.scores == truth.scores or game == "niet-twijfelen"
    assert "before I could watch" in review.doubts[0][1].text()
