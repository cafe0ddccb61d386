import json
import os
import subprocess
import sys

import pytest

PLAY = ("play", "schnauz", "--mute", "--no-page")
RECORD = """game schnauz
players Anna Ben
rule lives=1
middle 7h 8s Kd
Anna swap 9c Tc for 7h 8s
Anna knock
Ben pass
Anna show Ah Kh Th
Ben show 7c 8d 9s
"""


@pytest.mark.parametrize(
    ("cards", "value"),
    [("Ah Kh 10h", "31"), ("7h 7s 7c", "30.5"), ("A♥ ♠A Kreuz-Ass", "Blitz"), ("7h 8s Kd", "10")],
)
def test_score_starts_with_the_value(kiebitz, cards, value):
    assert kiebitz("score", *cards.split()).stdout.split()[0] == value


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("read", "missing.jpg"), "no such file"),
        (("read", "empty.jpg"), "is empty"),
        (("read", "text.jpg"), "not an image"),
        (("read", "text.jpg", "--deck", "numbrs"), "unknown deck"),
        (("score", "Ah", "Kh", "Xx"), "unknown card"),
        (("score", "Ah", "Kh", "6h"), "not in a Skat deck"),
        (("play", "poker", "--players", "A,B"), "unknown game"),
        ((*PLAY, "--players", "A"), "too few players"),
        ((*PLAY, "--players", ",".join("ABCDEFGHIJ")), "too many players"),
        ((*PLAY, "--players", "Anna,anna"), "duplicate player"),
        ((*PLAY, "--players", "A,B", "--source", "97"), "cannot open camera 97"),
        ((*PLAY, "--players", "A,B", "--source", "text.jpg"), "not a video"),
        ((*PLAY, "--players", "A,B", "--rule", "live=2"), "did you mean 'lives'"),
        ((*PLAY, "--players", "A,B", "--source", "none", "--record", "text.jpg"), "already exists"),
        (("review", "empty.jpg"), "is empty"),
        (("resume", "--no-page"), "no unfinished game"),
        (("deck", "print", "text.jpg"), "already exists"),
        (("deck", "print", "deck.pdf", "--paper", "a5"), "unknown paper"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(kiebitz, tmp_path, arguments, cause):
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "text.jpg").write_text("no picture")
    done = kiebitz(*arguments)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr
    assert (tmp_path / "text.jpg").read_text() == "no picture"


def test_review_prints_the_interfaces_json(kiebitz, tmp_path):
    (tmp_path / "game.txt").write_text(RECORD)
    done = kiebitz("review", "game.txt", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["finished"], result["winners"]) == (0, True, ["Anna"])
    assert result["scores"] == {"Anna": 0, "Ben": 1}
    assert [(f["line"], f["player"], f["rule"]) for f in result["fouls"]] == [
        (5, "Anna", "swap-two")
    ]


@pytest.mark.parametrize(("language", "word"), [("en", "wins"), ("de", "gewinnt"), ("nl", "wint")])
def test_typed_play_ends_by_itself_in_each_language(kiebitz, language, word):
    options = "--players", "Anna,Ben", "--source", "none", "--rule", "lives=1", "--lang", language
    done = kiebitz(*PLAY, *options, typed=RECORD.split("\n", 3)[3])
    assert done.returncode == 0
    assert f"Anna {word}" in done.stdout


def test_calls_need_no_name(kiebitz):
    options = "--players", "A,B", "--source", "none", "--mute", "--no-page"
    done = kiebitz("play", "niet-twijfelen", *options, typed="4\n35\ndoubt\nreveal 6\n")
    assert "B said 35, but the card is 6. B takes 2 cards. A opens." in done.stdout
    typed = (
        "B row circle circle square square square square\nA give 15 after 0\n17\nmiss\nhint B 1\n"
    )
    done = kiebitz("play", "kraak-de-code", *options, "--rule", "hints=yes", typed=typed)
    assert "A guesses 17: a miss." in done.stdout
    assert "Card 1 of B is one of: 19, 23, 29, 31, 37, 41 and 43." in done.stdout
    assert "hints=yes" in kiebitz("play", "kraak-de-code", *options, typed="hint\n").stderr


@pytest.mark.parametrize(
    ("game", "rule"),
    [("schnauz", "lives=4"), ("niet-twijfelen", "claims=rising"), ("kraak-de-code", "refill=no")],
)
def test_rules_lists_the_defaults(kiebitz, game, rule):
    assert rule in kiebitz("rules", game).stdout


def test_rules_only_commands_load_no_heavy_library():
    script = "import sys, kiebitz.cli; print({'cv2', 'numpy', 'av', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_a_demo_with_calls_finds_the_true_winner(kiebitz):
    from kiebitz.session.setups import DEMO
    from referee import read_record

    done = kiebitz("demo", "niet-twijfelen", "--no-page")
    assert done.returncode == 0
    assert f"{read_record(DEMO / 'niet-twijfelen.txt').winners[0]} wins the game!" in done.stdout
    assert " ! " not in done.stdout
    assert done.stderr.count("\n") <= 1


def test_calls_in_german_and_dutch_words(kiebitz):
    typed = "middle 7h 8s Kd\nich schiebe\nB klopft\nik pas\n"
    done = kiebitz(*PLAY, "--players", "A,B", "--source", "none", typed=typed)
    assert [done.stdout.count(text) for text in ("A passes.", "B knocks.")] == [2, 1]


def test_a_refused_move_leaves_a_guess_waiting_for_its_answer(kiebitz):
    options = "--players", "A,B", "--source", "none", "--mute", "--no-page"
    typed = "A give 15 after 2\n17\nB give 20 after 1\nmiss\n"
    assert "A guesses 17: a miss." in kiebitz("play", "kraak-de-code", *options, typed=typed).stdout


def test_at_a_terminal_undo_after_a_refusal_removes_that_move(kiebitz, tmp_path):
    pty = pytest.importorskip("pty")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"middle 7h 8s Kd\nA pass\nA pass\nundo\nB knock\nquit\n")
    words = [*kiebitz.words, *PLAY, "--players", "A,B", "--source", "none"]
    shown = subprocess.check_output(words, stdin=terminal, env=kiebitz.env, text=True, timeout=60)
    assert "Taken back: line 7." in shown and "B knocks." in shown


def test_a_time_that_may_be_minutes_and_seconds_is_refused(kiebitz, tmp_path):
    (tmp_path / "game.mp4").write_bytes(b"\0x")
    done = kiebitz("review", "game.mp4", "--game", "schnauz", "--players", "A,B", "--from", "0,40")
    assert done.returncode == 2 and "1:23, not 0,40" in done.stderr
