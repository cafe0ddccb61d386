"""The play command on a stream that nobody attends."""

import sys

import numpy as np

from tests.streams import mjpeg_server

IMPATIENT = """
from kiebitz.__main__ import main
from vision.sources import streams
streams._PATIENCE[streams.Outage.STREAM_AWAY] = 6
main()
"""


def test_a_stream_that_stays_away_is_named_and_then_ends_the_game(kiebitz):
    kiebitz.words = [sys.executable, "-c", IMPATIENT]
    with mjpeg_server(lambda: [np.full((360, 640, 3), 90, np.uint8)] * 30) as host:
        playing = "play", "schnauz", "--players", "Anna,Ben", "--no-page", "--mute", "--lang", "de"
        done = kiebitz(*playing, "--source", f"http://anna:secret@{host}/")
    assert (done.returncode, "Der Stream der Kamera ist weg" in done.stdout) == (0, True)
    assert "secret" not in done.stdout + done.stderr
