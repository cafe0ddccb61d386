"""The log of observations, and its replay."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from kiebitz.decoding.log import LogWriter
from kiebitz.session.review import review_log
from referee import Match, read_record
from tests.tables import Table

FIRST_LOG = Path(__file__).with_name("version-1.jsonl")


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
        shifts = {"time": 60, "since": 60, "track": 99}
        return replace(seen, **{k: v + shifts[k] for k, v in vars(seen).items() if k in shifts})

    logged(tmp_path / "two.jsonl", [*table.observations[:-1], *map(later, table.observations)])
    result = json.loads(kiebitz("review", "two.jsonl", "--json").stdout)
    assert [(game["winners"], game["fouls"]) for game in result["games"]] == [(["Anna"], [])] * 2


def test_a_player_who_was_not_named_leaves_no_later_game_certain(tmp_path):
    table = Table("schnauz", "Anna Ben", lives=1)
    table.seats["Cem"] = 1
    table.middle("8c 8d Th")
    table.hands(Anna="7h Ah Kh", Ben="7d 9d Jc", Cem="Kd Qd 7s", then=6)
    table.clear()
    table.wait(30)
    a_game(table)
    table.end()
    logged(tmp_path / "two.jsonl", table.observations)
    games = review_log(tmp_path / "two.jsonl", "en").games
    assert [[one.ask for one in game.open_questions] for game in games] == [["players"]] * 2


def test_a_log_as_an_editor_or_a_crash_leaves_it_still_replays(kiebitz, tmp_path, table):
    text = (tmp_path / "seen.jsonl").read_text()
    (tmp_path / "saved.txt").write_bytes(("\ufeff" + text[:-9].replace("\n", "\r\n\r\n")).encode())
    assert json.loads(kiebitz("review", "saved.txt", "--json").stdout)["winners"] == ["Anna"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"is_over":false', '"is_over":"no"', "line 2"),
        ('"time":0,', '"time":' + "[" * 50_000, "line 2"),
        ('observations":2', 'observations":3', "version 3"),
    ],
)
def test_a_damaged_or_later_log_is_refused_by_name(kiebitz, tmp_path, table, old, new, cause):
    path = tmp_path / "seen.jsonl"
    path.write_text(path.read_text().replace(old, new, 1))
    done = kiebitz("review", path)
    assert done.returncode == 2 and cause in done.stderr


def test_an_open_question_comes_with_the_line_that_settles_it(kiebitz, tmp_path):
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


def test_open_questions_stay_with_the_record_until_they_are_answered(kiebitz, tmp_path):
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
    (listed,) = json.loads(kiebitz("games", "--json").stdout)["games"]
    assert (listed["certain"], listed["unsure"]) == (False, first["unsure"])
    (tmp_path / "game.txt").write_text(record + fix)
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


def test_a_log_of_version_1_gives_its_moves(kiebitz, tmp_path):
    result = json.loads(kiebitz("review", FIRST_LOG, "--json", "--record", "game.txt").stdout)
    assert (result["scores"], result["certain"]) == ({"Anna": 0, "Ben": 1, "Cem": 0}, True)
    assert "Cem swap 9c for Kd source=camera\n" in (tmp_path / "game.txt").read_text()


def test_a_swap_of_three_is_no_foul(kiebitz, tmp_path, real):
    log = real.parent / "faults/swap-of-three.log"
    assert json.loads(kiebitz("review", log, "--json", "--record", "g.txt").stdout)["fouls"] == []
    moves = [
        sorted(str(entry.event).split())
        for entry in read_record(tmp_path / "g.txt").timeline.entries
    ]
    for move in "middle Kh Tc Qs", "Anna swap Td Qd Qc for Kh Tc Qs":
        assert sorted(move.split()) in moves
