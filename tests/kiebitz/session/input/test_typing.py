"""Lines as players type them, entered at a table with no camera."""

import pytest

from kiebitz.session.scorekeeper import Scorekeeper
from kiebitz.session.table import Table
from kiebitz.storage.questions import noted_questions
from referee import InputError, Match, parse_record
from referee.cards import refuse_two_readings

NAMES = ["Hans Peter", "Jürgen", "Zoë", "Uschi"]


def typed(*lines, game="schnauz", language="de", at_keyboard=False):
    warnings = []
    table = Table(Scorekeeper(Match(game, NAMES), language), warnings.append)
    table.input.type(lines, at_keyboard=at_keyboard)
    return table, " ".join(warning.text(language) for warning in warnings)


def events(table):
    return [str(entry.event) for entry in table.match.timeline.entries]


@pytest.mark.parametrize(
    ("line", "event"),
    [
        ("Uschi hat verloren", "lose Uschi"),
        ("Hans Peter und juergen verlieren", 'lose "Hans Peter" Jürgen'),
        ("Zoe en Uschi hebben verloren", "lose Zoë Uschi"),
        ("Jürgen Blitz", 'lose "Hans Peter" Zoë Uschi'),
        ("Strafe für jurgen", "Jürgen penalty"),
        ("Eva Maria setzt sich nach Hans Peter", '"Eva Maria" join after "Hans Peter"'),
    ],
)
def test_own_words(line, event):
    table, warned = typed(line)
    assert (events(table), warned) == ([event], "")


def test_a_doubt_in_dutch():
    table, _ = typed("6", "niet waar", "het was 6", "stand", game="niet-twijfelen", language="nl")
    assert events(table)[1:] == ["Jürgen doubt", "reveal 6"]
    assert "Jürgen: 11 punten" in table.announcer.notes[0].text("nl")


@pytest.mark.parametrize("language", ["en", "de", "nl"])
@pytest.mark.parametrize("line", ["Uschi hat 28", "Straße", "Uschi gehts", "Uschi hold", "close"])
def test_no_suggestion_does_harm(line, language):
    table, warned = typed(line, language=language)
    said = set(warned.replace("'", " ").replace(",", " ").split()) - set(line.split())
    costly = "Strafe straf penalty geht stopt leave fold lose verliert verliest redeal drop"
    assert warned and not events(table) and not said & set(costly.split())


def test_the_form_of_a_line_is_told_in_the_games_language():
    assert "NAME tauscht Kreuz-9 gegen Karo-König" in typed("Uschi tauscht alle")[1]
    assert "NIEUWKOMER doet mee na NAAM" in typed("Wim doet mee", language="nl")[1]


def test_a_code_with_two_readings_is_refused_only_at_the_keyboard():
    table, warned = typed("Mitte KD 7h 8h", at_keyboard=True)
    assert not events(table) and "Karo-König oder Kreuz-Dame oder Karo-Dame" in warned
    for line, more in [("Mitte Kd 7H 8h", {"at_keyboard": True}), ("Mitte KD 7h 8h", {})]:
        assert events(typed(line, **more)[0]) == ["middle Kd 7h 8h"]
    assert events(typed("middle KD 7h 8h", language="en", at_keyboard=True)[0])


@pytest.mark.parametrize("cards", ["KD Kreuz-As", "kh harten aas", "7S Eichel-Ober"])
def test_names_beside_a_code_give_it_a_second_reading(cards):
    refuse_two_readings([cards.split()[0], "Ah"])
    with pytest.raises(InputError, match="may mean"):
        refuse_two_readings(cards.split())


def test_a_player_is_renamed_in_all_moves_until_that_is_undone():
    table, _ = typed("Uschi verliert", "Uschi heißt jetzt Ursula M", "Ursula M verliert")
    assert parse_record(table.match.record).scores["Ursula M"] == 2
    with pytest.raises(InputError, match="named twice"):
        table.input.enter("rename Zoë jürgen")
    table.input.type(["undo", "undo"])
    assert table.match.scores == dict.fromkeys(NAMES, 0) | {"Uschi": 1}
    assert parse_record(table.match.record).scores == table.match.scores


def test_a_correction_that_names_a_player_who_was_out_leaves_the_question_open():
    table, _ = typed("Uschi Leben 1", "Uschi verliert")
    line = table.match.play("lose Zoë ask=loser").line
    with pytest.raises(InputError, match="Uschi was not in the game then"):
        table.input.enter(f"fix {line} lose Uschi")
    assert [question.line for question in noted_questions(table.match)] == [line]
    table.input.enter(f"fix {line - 1} lose Uschi Jürgen")
    assert table.match.scores["Jürgen"] == 1


def test_a_guess_that_waits_for_its_answer_follows_a_renaming():
    table = Table(Scorekeeper(Match("kraak-de-code", ["Anna", "Ben"])), print)
    for line in ("Anna give 15 after 2", "Anna guess 17", "rename Anna Anne", "miss"):
        table.input.enter(line)
    assert events(table)[-1] == "Anne guess 17 miss"
