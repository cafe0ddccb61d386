import sys

from referee import read_record
from tests.tiny_game import registered

WITH_TINY_GAME = (
    "from kiebitz.cli import app; from referee.games import register;"
    "from tests.tiny_game import Highest; register(Highest); app.main()"
)


def test_the_terminal_plays_a_game_that_was_only_registered(kiebitz, tmp_path):
    kiebitz.words = [sys.executable, "-c", WITH_TINY_GAME]
    options = ("--source", "none", "--mute", "--no-page", "--record", "g.txt", "--lang", "de")
    typed = "hilfe\nAnna lay sieben\nBen lay 3\nzurück\nich schiebe\nAnna lay 9"
    done = kiebitz("play", "highest", "--players", "Anna,Ben", *options, typed=typed)
    assert (done.returncode, done.stderr) == (0, "")
    for text in ("lay | pass", "Leg eine Karte über 7, Ben.", "Anna gewinnt"):
        assert text in done.stdout
    with registered():
        match = read_record(tmp_path / "g.txt")
    assert (match.winners, match.fouls) == (["Anna"], [])
    assert "Zwei Karten gewinnen" in kiebitz("rules", "highest", "--lang", "de").stdout
