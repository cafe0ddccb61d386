from types import SimpleNamespace

import pytest

from kiebitz.session.lapses import Lapses
from kiebitz.session.scorekeeper import Scorekeeper
from kiebitz.session.table import Table
from kiebitz.storage.unsure import is_certain, unsure
from referee import Match, parse_record


def view(*serials, size=(1280, 720)):
    tracks = [SimpleNamespace(serial=one, is_face_up=True) for one in serials]
    return SimpleNamespace(tracks=tracks, frame=SimpleNamespace(size=size))


@pytest.fixture
def table():
    table = Table(Scorekeeper(Match("schnauz", ["Anna", "Ben"])), print)
    table.scorekeeper.record(["@1 middle 7h 8s Kd"])
    return table


def watch(table, lapses, seconds, seen, is_away=False, is_slow=False):
    for _ in range(seconds):
        table.clock.set(table.now + 1, False)
        lapses.note(seen, is_away, is_slow)


def questions(table):
    """As the stored record gives them."""
    return unsure(parse_record(table.match.record))


def test_too_few_pictures_make_one_question_until_it_is_answered(table):
    watch(table, lapses := Lapses(table), 20, view(1, 2, 3))
    assert is_certain(questions(table))
    watch(table, lapses, 100, view(1, 2, 3), is_slow=True)
    [question] = questions(table)
    assert "too few pictures" in question.message.text() and not question.is_remark
    table.scorekeeper.record(question.answers[question.as_judged].lines)
    assert is_certain(questions(table))
    table.scorekeeper.record([f"@{table.now} Ben pass"])
    watch(table, lapses, 40, view(1, 2, 3), is_slow=True)
    assert not is_certain(questions(table))


def test_nothing_is_missed_on_a_bare_table(table):
    watch(table, Lapses(table), 40, view(), is_slow=True)
    assert questions(table) == []


@pytest.mark.parametrize(
    ("afterwards", "lines", "is_sure"),
    [((1, 4, 5), [], True), ((4, 5, 6), [], False), ((), [], False), ((), ["@9 lose Ben"], True)],
)
def test_a_round_may_have_ended_where_an_outage_leaves_no_card(table, afterwards, lines, is_sure):
    watch(table, lapses := Lapses(table), 10, view(1, 2, 3))
    table.scorekeeper.record(lines)
    watch(table, lapses, 6, view(1, 2, 3), is_away=True)
    watch(table, lapses, 10, view(*afterwards))
    assert is_certain(questions(table)) == is_sure


@pytest.mark.parametrize(
    ("before", "afterwards", "is_sure"),
    [((1, 2), (2, 3), True), ((1,), (3,), False), ((), (), False)],
)
def test_the_seats_are_in_doubt_where_no_card_outlasts_a_turn(table, before, afterwards, is_sure):
    watch(table, lapses := Lapses(table), 10, view(*before))
    watch(table, lapses, 10, view(*afterwards, size=(720, 1280)))
    assert is_certain(questions(table)) == is_sure
