from pathlib import Path

import pytest

from kiebitz.session.new_match import new_match
from referee import InputError, Match, parse_record
from referee.deck_file import DeckFile, read_deck_file

CLEAN = 'kiebitz-deck=1\nkind = "numbers"\n\n[shapes]\ncircle = [0, 3, 5]\nstar = [\n4,\n  120]\n'
NUMBERS = {0: "circle", 3: "circle", 5: "circle", 4: "star", 120: "star"}


def read(tmp_path, data):
    (path := tmp_path / "deck.toml").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_deck_file(path)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.upper(),
        CLEAN.replace('"numbers"', "„numbers“").encode("cp1252"),
        CLEAN.replace("circle", "Kreis").replace("3", '"3"'),
    ],
)
def test_a_deck_file_as_people_save_it(tmp_path, data):
    assert read(tmp_path, data).numbers == NUMBERS


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("  120", "  3", "line 8: the number 3 is repeated"),
        ("3, 5", "3, 3", "line 5: the number 3 is repeated"),
        ("star", "staar", "line 6: unknown shape 'staar'; did you mean 'star'"),
        ("120", "121", "line 8: a number card runs from 0 to 120"),
        ("120", "1.5", "line 8: '1.5' is not a whole number"),
        ("deck=1", "deck=3", "line 1: this deck file has format version 3"),
        ("[shapes]", "[shape]", "line 4: unknown key 'shape'"),
        ("3, 5]", "3 5]", "line 5"),
    ],
)
def test_an_error_names_its_line_and_cause(tmp_path, old, new, error):
    with pytest.raises(InputError, match=error):
        read(tmp_path, CLEAN.replace(old, new))


def test_too_few_cards_for_the_players(tmp_path):
    with pytest.raises(InputError, match="line 4: too few cards: 2 players need 20"):
        new_match("niet-twijfelen", ["A", "B"], {}, read(tmp_path, CLEAN))


def test_a_record_carries_its_deck():
    match = Match(
        "niet-twijfelen", ["A", "B"], deck={n: ("star", "cross")[n % 2] for n in range(100)}
    )
    for line in ("A claim 0", "B claim 98", "A doubt", "reveal 98"):
        assert match.play(line).accepted
    again = parse_record(match.record)
    assert (again.deck, again.scores, again.fouls) == (match.deck, {"A": 11, "B": 9}, [])


def test_deck_files_of_format_1_still_open(tmp_path):
    deck = read_deck_file(Path(__file__).with_name("format-1") / "deck.toml")
    assert (deck.numbers, deck.pictures) == (NUMBERS, {"3": b"JPEG"})
    again = read(tmp_path, deck.text)
    assert (again.numbers, again.pictures) == (deck.numbers, deck.pictures)


@pytest.mark.parametrize("number", ["9" * 4400, "0x" + "f" * 4400])
def test_a_huge_number_is_refused(tmp_path, number):
    with pytest.raises(InputError, match="far too long"):
        read(tmp_path, f"[shapes]\nstar = [{number}]")


def test_german_suits_are_kept(tmp_path):
    assert read(tmp_path, DeckFile("playing", suits="german").text).suits == "german"
