import csv
import io
import json
import shutil
from datetime import date
from pathlib import Path

import pytest

from kiebitz.storage import archive, journal, season, season_edits
from kiebitz.storage.season import Selection
from kiebitz.storage.season_edits import Edit
from referee import InputError, read_record

RELEASED = Path(__file__).parents[2] / "referee" / "format-1"


def store(day, players, *losers, game="schnauz"):
    """A game of one life each, whose rounds these players lost."""
    lines = [f"game {game}", f"players {players}", f"# started 2026-{day} 20:00:00 lang=en"]
    lines += ["rule lives=1", *(f"lose {name}" for name in losers)]
    archive.games_folder().mkdir(parents=True, exist_ok=True)
    (path := archive.games_folder() / f"{day}.txt").write_text("\n".join(lines) + "\n", "utf-8")
    return path


@pytest.fixture
def club(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "user_data_path", lambda *_, **__: tmp_path / "data" / "kiebitz")
    store("01-05", "Anna Ben Łukasz", "Ben", "Łukasz")
    store("01-12", "anna Ben Łukasz", "anna", "Ben")
    store("02-02", "Anna Doro", "Doro")
    store("02-09", "Anna Ben Łukasz", "Anna")
    store("02-16", "Anna Ben")


def rows(selection=None):
    ranked = season.ranking((selection or Selection()).of(season.games()))
    return [(n, s.player, s.finished, s.won, s.average_place, s.rounds_lost) for n, s in ranked]


def test_standings_count_finished_games_only(club):
    assert len(season.games()) == 4
    assert rows() == [
        (1, "Anna", 3, 2, 1.67, 1),
        (2, "Łukasz", 2, 1, 1.5, 1),
        (3, "Doro", 1, 0, 2, 1),
        (4, "Ben", 2, 0, 2.5, 2),
    ]


def test_a_selection_by_group_game_and_dates(club):
    assert [row[1] for row in rows(Selection(group=["doro", "Anna", "Ben"]))] == ["Anna", "Doro"]
    assert rows(Selection(game="kraak-de-code")) == []
    day = date(2026, 1, 12)
    assert [row[1] for row in rows(Selection(first=day, last=day))] == ["Łukasz", "Ben", "anna"]


def test_only_a_changed_record_is_replayed_and_the_cache_can_go(club, monkeypatch):
    before, load, loaded = rows(), journal.load, []
    monkeypatch.setattr(journal, "load", lambda path, **k: loaded.append(path) or load(path, **k))
    assert (rows(), loaded) == (before, [])
    cache = archive.data_folder() / "results-cache.json"
    stored = json.loads(cache.read_text())
    for damaged in ("", "[]", json.dumps(stored | {"records": dict.fromkeys(stored["records"])})):
        cache.write_text(damaged)
        assert rows() == before
    cache.unlink()
    assert rows() == before
    loaded.clear()
    changed = store("02-02", "Anna Doro", "Anna")
    assert (("Doro", 1, 1) in [row[1:4] for row in rows()], loaded) == (True, [changed])


def test_edits_change_no_record_and_each_can_be_undone(club):
    before, records = rows(), {p: p.read_bytes() for p in archive.games_folder().iterdir()}
    keys = [game.key for game in season.games()]
    season_edits.add(merged := Edit(keys, "doro", "Ben"))
    season_edits.add(deleted := Edit(keys[:1]))
    assert [row[1:3] for row in rows()] == [("Łukasz", 1), ("anna", 2), ("Ben", 2)]
    season_edits.undo(merged.key)
    assert "Doro" in [row[1] for row in rows()]
    season_edits.undo(deleted.key)
    assert rows() == before
    assert {p: p.read_bytes() for p in archive.games_folder().iterdir()} == records


def test_the_game_after_a_resumed_one_has_the_new_names(club):
    last = season.games()[-1]
    season_edits.add(Edit([last.key], "ben", "Benedikt"))
    assert season_edits.present_names(last.path, ["Anna", "Ben"]) == ["Anna", "Benedikt"]


def test_edits_from_a_later_release_are_reported_and_left_as_they_are(club):
    season_edits.file().write_text(later := '{"kiebitz-season-edits": 2}')
    assert len(season.games((warned := []).append)) == 4
    assert "later Kiebitz" in warned[0].text()
    with pytest.raises(InputError):
        season_edits.add(Edit(["key"]))
    assert season_edits.file().read_text() == later


def test_what_the_first_release_stored_appears_whole(club, tmp_path):
    shutil.rmtree(archive.games_folder())
    archive.games_folder().mkdir()
    inside, *outside = records = sorted(RELEASED.glob("*.txt"))
    shutil.copy(inside, archive.games_folder())
    listing = "".join(f"{path}\n" for path in ("kiebitz-records 1", *outside))
    (archive.data_folder() / "records-elsewhere").write_text(listing)
    found = {game.result.game: game.result.scores for game in season.games()}
    assert found == {match.game: match.scores for match in map(read_record, records)}


def test_the_command_selects_and_writes_for_excel(club, kiebitz):
    store("03-01", '"=1+1" "Meier; Jo"', '"Meier; Jo"')
    options = "--players", "anna,ben,łukasz", "--from", "12.1.2026", "--game", "31"
    answer = json.loads(kiebitz("games", *options, "--json").stdout)
    assert [game["finished"] for game in answer["games"]] == [True, False]
    assert answer["standings"][0] == {"player": "Łukasz", "played": 2, "finished": 1, "won": 1} | {
        "average_place": 1,
        "rounds_lost": 0,
    }
    text = kiebitz("games", "--excel", "club.csv", "--lang", "de").stdout
    assert "Anna 3 2 1,67 1" in " ".join(text.split())
    data = (kiebitz.folder / "club.csv").read_bytes()
    assert data.startswith("\ufeffBeginn;Spiel;Name;".encode())
    table = list(csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=";"))
    assert ["2026-01-12 20:00", "Schnauz", "Łukasz", "1", "1", "0", "0"] in table
    assert [row[2] for row in table[-2:]] == ["'=1+1", "Meier; Jo"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--players", "Ana"), "did you mean"),
        (("--from", "2026-02-01", "--to", "2026-01-01"), "--to"),
    ],
)
def test_a_selection_that_cannot_be_meant_is_refused(club, kiebitz, options, cause):
    done = kiebitz("games", *options)
    assert (done.returncode, cause in done.stderr) == (2, True)
