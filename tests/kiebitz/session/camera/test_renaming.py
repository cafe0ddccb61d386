"""A player is renamed while a camera watches."""

import pytest

from kiebitz.decoding.log import LogWriter
from kiebitz.session.review import review_log
from referee import Match
from tests.tables import Table


def a_round(*typed):
    table = Table("schnauz", "Anna Ben", lives=2)
    table.middle("7h 8s Kd")
    table.middle("7h 8s 9c", by="Anna")
    for line in typed:
        table.type(line)
    table.middle("7h Qs 9c", by="Ben")
    table.type(f"{table.match.players[0]} knock")
    table.hands(Anna="Kd Ad 7s", Ben="8s 9d Jc")
    table.clear()
    table.end()
    return table


def test_the_seat_and_the_moves_go_with_the_new_name():
    table = a_round("rename Anna Anne", "rename Ben Anna")
    assert {"Anne swap 9c for Kd", "Anna swap Qs for 8s"} <= set(table.seen)
    assert (table.match.scores, table.fouls) == ({"Anne": 0, "Anna": 1}, [])
    assert table.is_certain and list(table.follower.seats.bearings) == ["Anne", "Anna"]


def test_undo_gives_the_old_name_back():
    table = a_round("rename Ben Bernd", "undo")
    assert (table.match.scores, table.is_certain) == ({"Anna": 0, "Ben": 1}, True)


def test_an_open_question_is_asked_again_with_the_new_name():
    table = Table("schnauz", "Anna Ben")
    table.middle("7h 8s Kd")
    table.hands(Anna="Qd Ad 7s")
    table.clear()
    table.wait(30)
    table.type("rename Ben Bernd")
    assert table.questions.answer("Bernd")
    assert (table.match.scores, table.is_certain) == ({"Anna": 0, "Bernd": 1}, True)


def test_a_row_goes_with_the_new_name():
    table = Table("niet-twijfelen", "Anna Ben")
    row = "square " * 9
    table.hands(Anna=f"{row} circle", Ben=f"{row} circle", then=8)
    table.type("rename Anna Anne")
    table.show("Anna", row)
    table.middle("circle", by="Anna", then=0.5)
    table.call(5)
    table.wait(10)
    assert table.moves[-1].startswith("Anne claim 5") and not table.fouls


@pytest.mark.parametrize(
    ("given", "names"),
    [("", "Anne Cem"), ("Ada Bo", "Ada Bo"), ("Anna Ben", "Anna Ben"), ("Cem Bo", "Cem Bo")],
)
def test_a_log_that_renames_replays_with_any_players(tmp_path, given, names):
    log = LogWriter(tmp_path / "log", Match("schnauz", ["Anna", "Ben"], {"lives": 2}))
    for seen in a_round("rename Anna Anne", "rename Ben Cem").observations:
        log.add(seen)
    log.close()
    review = review_log(tmp_path / "log", "en", players=given.split())
    assert review.match.scores == dict(zip(names.split(), (0, 1), strict=True))
    assert review.certain and not review.questions
