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
    settled = json.loads(kiebitz("review", "game.txt", "--json").stdout)
    assert (settled["winners"], settled["certain"]) == (["Ben"], True)


def test_open_points_stay_with_the_record_until_their_comments_go(kiebitz, tmp_path):
    table = Table("schnauz", "Anna Ben", lives=1)
    table.middle("7h 8s Kd")
    table.hands(Anna="Qd Ad 7s")
    table.clear()
    table.end()
    logged(tmp_path / "seen.jsonl", table.observations)
    first = json.loads(kiebitz("review", "seen.jsonl", "--json", "--record", "game.txt").stdout)
    again = json.loads(kiebitz("review", "game.txt", "--json", "--record", "copy.txt").stdout)
    assert (again["certain"], again["unsure"]) == (False, first["unsure"])
    record = (tmp_path / "game.txt").read_text()
    assert (tmp_path / "copy.txt").read_text() == record
    assert "--record" in kiebitz("review", "seen.jsonl").stdout
    printed = kiebitz("review", "seen.jsonl", "--record", "other.txt").stdout
    assert "append" in printed and "--record" not in printed
    fix = next(line for line in printed.splitlines() if "lose Anna  #" in line)
    kept = [line for line in record.splitlines() if not line.startswith("#")]
    (tmp_path / "game.txt").write_text("\n".join([*kept, fix]))
    settled = json.loads(kiebitz("review", "game.txt", "--json").stdout)
    assert (settled["certain"], settled["unsure"], settled["winners"]) == (True, [], ["Ben"])


def test_players_and_rules_override_a_logs_own(kiebitz, table):
    options = "--players", "Ada,Bo", "--rule", "lives=3", "--game", "schnauz"
    result = json.loads(kiebitz("review", "seen.jsonl", "--json", *options).stdout)
    assert (result["scores"], result["finished"]) == ({"Ada": 0, "Bo": 1}, False)
    assert not result["fouls"]


def test_new_names_reach_the_record_that_a_log_begins_with(kiebitz, tmp_path):
    match = Match("schnauz", ["Anna", "Ben"])
    for line in ("lose Anna", "fix 4 lose Ben", "Cem join after Ben", "dealer Ben"):
        match.play(line)
    LogWriter(tmp_path / "seen.jsonl", match).close()
    result = json.loads(kiebitz("review", "seen.jsonl", "--json", "--players", "Anna,Bo").stdout)
    assert result["scores"] == {"Anna": 0, "Bo": 1, "Cem": match.scores["Cem"]}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--game", "kraak-de-code"), "is a log of schnauz"),
        (("--players", "A,B,C"), "needs 2 names"),
        (("--players", "Anna", "Ben"), "commas: --players Anna,Ben"),
    ],
)
def test_options_that_do_not_fit_a_log_are_refused(kiebitz, table, options, cause):
    done = kiebitz("review", "seen.jsonl", *options)
    assert done.returncode == 2 and cause in done.stderr
