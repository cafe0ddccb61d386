import gc
import json
import threading
import weakref

import numpy as np
import pytest

from kiebitz.cli.console import Console
from kiebitz.reports.video_file import write_video
from kiebitz.session.setups import Options
from kiebitz.session.tables import GameRunning, TableClosed
from kiebitz.storage import archive, companions
from referee import InputError, Match

QUIET = Options("none", "en", mute=True, is_from_page=True)


@pytest.fixture
def tables():
    (tables := Console().tables).start()
    yield tables
    tables.end()


@pytest.fixture
def watching(tmp_path):
    write_video(video := tmp_path / "bare.mp4", [(0, np.full((180, 320, 3), 90, np.uint8))])
    return Options(str(video), "en", mute=True, is_from_page=True)


def schnauz():
    return Match("schnauz", ["Anna", "Ben"])


def test_two_taps_at_once_open_one_game(tables):
    refused = []

    def tap():
        try:
            tables.play(schnauz(), None, QUIET)
        except GameRunning as error:
            refused.append(error)

    taps = [threading.Thread(target=tap) for _ in range(4)]
    [one.start() for one in taps], [one.join() for one in taps]
    assert (len(list(tables)), len(refused)) == (1, 3)


def test_the_next_game_takes_the_last_ones_place_once(tables):
    first = tables.play(schnauz(), None, Options("none", "de", mute=True, keep_video=True))
    first.table.input.enter("lose Anna")
    tables.next_game(first)
    (second,) = tables
    assert (first.table.is_closed, second.table.language) == (True, "de")
    assert (second.table.match.scores["Anna"], second.options.keep_video) == (0, False)
    with pytest.raises(TableClosed):
        tables.next_game(first)


def test_a_closed_game_is_freed_before_the_next_opens(tables, watching):
    gc.disable()
    try:
        table = weakref.ref(tables.play(schnauz(), None, watching).table)
        tables.close(tables.first)
        tables.play(schnauz(), None, QUIET)
        assert table() is None
    finally:
        gc.enable()


def test_a_game_that_cannot_begin_leaves_nothing(tables):
    with pytest.raises(InputError):
        tables.play(schnauz(), None, Options("no-such-film.mp4", "en", mute=True))
    assert (tables.first, list(archive.games_folder().glob("*"))) == (None, [])


def test_each_run_with_a_camera_keeps_its_log_beside_the_record(tables, watching):
    runner = tables.play(schnauz(), None, watching)
    record = runner.table.journal.path
    runner.table.input.enter("lose Anna")
    tables.close(runner)
    tables.close(tables.resume(record, watching))
    tables.close(tables.resume(record, QUIET))
    first, second = (json.loads(log.read_text().split("\n")[0]) for log in companions.logs(record))
    assert ("lose Anna" in str(first), "lose Anna" in str(second)) == (False, True)


def test_a_game_with_no_move_leaves_no_log(tables, watching):
    tables.close(tables.play(schnauz(), None, watching))
    assert list(archive.games_folder().iterdir()) == []


def test_an_earlier_games_log_does_not_pass_for_the_new_ones(tables, watching, tmp_path):
    for _ in range(2):
        (record := tmp_path / "game.txt").unlink(missing_ok=True)
        tables.close(tables.play(schnauz(), record, watching))
    assert len(companions.logs(record)) == 1
    assert len(list(tmp_path.glob("game.txt.observations*/*"))) == 2
