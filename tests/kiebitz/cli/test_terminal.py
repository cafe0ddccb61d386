import os
import select
import subprocess
import sys

import pytest

from kiebitz.cli.commands.options import names, starting_lives
from referee import InputError, read_record

PLAY = ("play", "schnauz", "--players", "Anna,Ben", "--source", "none", "--mute", "--no-page")


@pytest.mark.parametrize(
    ("text", "players"),
    [
        ('"Meier, Jo",Ben', ["Meier, Jo", "Ben"]),
        ('Ben; „Meier, Jo“ ;"Al ""X"" B",', ["Ben", "Meier, Jo", 'Al "X" B']),
        ('O\'Neil,Jo "JJ" Meier', ["O'Neil", 'Jo "JJ" Meier']),
        ("Anna,,Ben", ["Anna", "", "Ben"]),
    ],
)
def test_a_list_of_names(text, players):
    assert names(text) == players


def test_starting_lives():
    assert starting_lives('Anna=2,"Meier, Jo" = 3') == {"Anna": 2, "Meier, Jo": 3}
    with pytest.raises(InputError, match="Anna=2"):
        starting_lives("Anna,Ben=1")


def test_off_a_terminal_only_changes_are_printed(kiebitz):
    lines = kiebitz(*PLAY, typed="middle 7h 8s Kd\nknock\npass").stdout.splitlines()
    assert sum("Middle:" in line for line in lines) == 1
    assert sum("4 lives" in line for line in lines) == 1
    assert sum("Waiting for" in line for line in lines) == 4


def test_errors_are_in_the_game_s_language(kiebitz):
    assert "keinen Zug zum Zurücknehmen" in kiebitz(*PLAY, "--lang", "de", typed="zurück").stderr
    done = kiebitz(*PLAY, "--lang=nl", "--rule", "lives=0")
    assert (done.returncode, "de huisregel lives is 1 tot 99" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    "command", [("review",), ("resume",), ("deck", "print"), (*PLAY, "--record"), (*PLAY, "--deck")]
)
def test_a_path_too_long_is_named_as_such(kiebitz, command):
    done = kiebitz(*command, "x" * 300)
    assert (done.returncode, "too long" in done.stderr) == (2, True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("last_keys", [b"quit\r", b"\x03", b"\x04"])
def test_a_terminal_has_editing_and_history_and_is_left_as_it_was(kiebitz, tmp_path, last_keys):
    import termios

    outer, inner = os.openpty()
    settings, seen = termios.tcgetattr(inner), bytearray()
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), inner)
    words, env = [*kiebitz.words, *PLAY, "--record", "g.txt"], kiebitz.env | {"TERM": "xterm"}

    def await_(text, after=None):
        while text not in (seen.rpartition(after)[2] if after else seen):
            assert select.select([outer], [], [], 120)[0], seen
            seen.extend(os.read(outer, 4096))

    with subprocess.Popen(words, cwd=tmp_path, env=env, **ends) as process:
        try:
            await_(b">")
            left, up = b"\x1b[D", b"\x1b[A"
            os.write(outer, b"lose Bn" + left + b"e\r")
            await_(b"Schiff")
            os.write(outer, up + b"\r")
            await_(b"Rettungsboot")
            # While a ruling is printed, the terminal itself takes Ctrl-C and Ctrl-D.
            await_(b"Anna to deal", after=b"Rettungsboot")
            await_(b">", after=b"Anna to deal")
            while termios.tcgetattr(inner) == settings:
                assert process.poll() is None
            os.write(outer, last_keys)
            await_(b"kiebitz resume")
            assert process.wait(120) == 0
        finally:
            process.kill()
    assert read_record(tmp_path / "g.txt").scores == {"Anna": 0, "Ben": 2}
    assert termios.tcgetattr(inner) == settings
    os.close(outer)
    os.close(inner)
