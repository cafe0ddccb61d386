"""The log of observations, and its replay."""

import json
from dataclasses import replace

import pytest

from kiebitz.decoding.log import LogWriter
from kiebitz.decoding.observations import Look
from referee import Match
from tests.tables import Table


def a_game(table):
    table.middle("7h 8s Kd")
    table.middle("7h 8s 9c", by="Anna")
    table.type("Ben knock")
    table.hands(Anna="Kd Ad 7s", Ben="7d 9d Jc")
    table.clear()


def logged(path, observations):
    log = LogWriter(path, Match("schnauz", ["Anna", "Ben"], {"lives": 1}))
    for seen in observations:
        log.add(seen)
    log.close()


@pytest.fixture
def table(tmp_path):
    a_game(table := Table("schnauz", "Anna Ben", lives=1))
    table.end()
    logged(tmp_path / "seen.jsonl", table.observations)
    return table


def test_review_replays_a_log_to_the_same_game(kiebitz, tmp_path, table):
    result = json.loads(kiebitz("review", "seen.jsonl", "--json", "--record", "again.txt").stdout)
    assert (result["scores"], result["certain"]) == ({"Anna": 0, "Ben": 1}, True)
    assert all(move in (tmp_path / "again.txt").read_text() for move in table.moves)


def test_a_second_game_in_the_same_recording_is_listed(kiebitz, tmp_path, table):
    def later(seen):
        if isinstance(seen, Look):
            slots = (replace(s, since=s.since + 60, track=s.track + 99) for s in seen.slots)
            seen = replace(seen, slots=tuple(slots))
        return replace(seen, time=seen.time + 60)

    logged(tmp_path / "two.jsonl", [*table.observations[:-1], *map(later, table.observations)])
    result = json.loads(kiebitz("review", "two.jsonl", "--json").stdout)
    assert [(game["winners"], game["fouls"]) for game in result["games"]] == [(["Anna"], [])] * 2


def test_a_log_as_an_editor_or_a_crash_leaves_it_still_replays(kiebitz, tmp_path, table):
    text = (tmp_path / "seen.jsonl").read_text()
    (tmp_path / "saved.txt").write_bytes(("\ufeff" + text[:-9].replace("\n", "\r\n\r\n")).encode())
    assert json.loads(kiebitz("review", "saved.txt", "--json").stdout)["winners"] == ["Anna"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('"zone"', '"zome"', "line 2"), ('observations": 1', 'observations": 2', "version 2")],
)
def test_a_damaged_or_later_log_is_refused_by_name(kiebitz, tmp_path, table, old, new, cause):
    path = tmp_path / "seen.jsonl"
    path.write_text(path.read_text().replace(old, new, 1))
    done = kiebitz("review", path)
    assert done.returncode == 2 and cause in done.stderr


def test_an_open_point_comes_with_the_line_that_settles_it(kiebitz, tmp_path):
    table = Table("schnauz", "Anna Ben", lives=1)
    table.middle("7h 8s Kd")
    table.hands(Anna="Qd Ad 7s")
    table.clear()
    table.end()
    logged(tmp_path / "seen.jsonl", table.observations)
    result = json.loads(kiebitz("review", "seen.jsonl", "--json", "--record", "game.txt").stdout)
    assert (result["certain"], result["winners"]) == (False, ["Anna"])
    (lines,) = (a["lines"] for a in result["unsure"][0]["answers"] if a["answer"] == "Anna")
    with (tmp_path / "game.txt").open("a") as record:
        record.write("\n".join(lines))
    assert json.loads(kiebitz("review", "game.txt", "--json").stdout)["winners"] == ["Ben"]
