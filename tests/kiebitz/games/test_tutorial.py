"""The manual's tutorial, with its files as they stand there."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

TUTORIAL = Path(__file__).parents[3] / "docs/adding-a-game.md"


@pytest.fixture
def follow_suit(tmp_path, kiebitz):
    (tmp_path / "follow_suit").mkdir()
    for name, text in re.findall(
        r"(?ms)^`([\w/.]+)`\n```\w+\n(.*?)^```", TUTORIAL.read_text("utf-8")
    ):
        (tmp_path / name).write_text(text, "utf-8")

    def run(line, typed=""):
        command = [sys.executable, "-m", "follow_suit", *line.split()]
        done = subprocess.run(
            command, cwd=tmp_path, env=kiebitz.env, input=typed, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_it_is_played_typed_in_any_language(follow_suit):
    line = "play follow-suit --players Anna,Ben --source none --mute --no-page --lang nl"
    said = follow_suit(f"{line} --record game.txt", "Anna lay 7h\nBen lay Ks\nBen pass\n")
    assert "Anna lays" in said and "neither the suit nor the rank" in said


def test_it_is_followed_from_tracks(follow_suit, tmp_path):
    follow_suit("review seen.jsonl --record game.txt")
    lines = (tmp_path / "game.txt").read_text("utf-8").splitlines()
    moves = [line.split(" source=")[0].split(" ", 1)[1] for line in lines if line.startswith("@")]
    assert moves == ["Anna lay 7h", "Ben pass", "Anna lay Kh"]


def test_its_records_do_not_break_the_season_of_a_plain_kiebitz(follow_suit, kiebitz):
    follow_suit("review seen.jsonl --record game.txt")
    assert "game.txt" in follow_suit("games --json")
    listed = kiebitz("games")
    assert listed.returncode == 0 and "unknown game 'follow-suit'" in listed.stderr
