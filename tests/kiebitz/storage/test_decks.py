"""No deck that was taught is lost."""

import pytest

from kiebitz.storage import archive, decks
from referee.deck_file import PLAYING, DeckFile


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "data_folder", lambda: tmp_path)


def stored():
    return {deck.name: dict(deck.pictures) for deck in decks.load(pytest.fail)}


def test_a_second_deck_of_the_same_name_stands_beside_the_first():
    for picture in (b"one", b"two"):
        decks.add(DeckFile(PLAYING, pictures={"7h": picture}), "Ours")
    assert stored() == {"Ours": {"7h": b"one"}, "Ours 2": {"7h": b"two"}}


@pytest.mark.parametrize("name", ['„Oma’s“ "Blatt" \\ # 1', "../CON", "🂡 = [x]"])
def test_any_name_comes_back_as_it_was_typed(name):
    decks.add(DeckFile(PLAYING), name)
    assert list(stored()) == [name]


def test_the_decks_of_earlier_releases_open_and_take_a_name(tmp_path):
    text = 'kiebitz-deck = 1\nkind = "playing"\n\n[pictures]\n7h = "b25l"\n'
    (tmp_path / "decks").mkdir()
    (tmp_path / "decks/2026-01-02-030405-playing.toml").write_text(text)
    (tmp_path / "learnt.deck").write_text(text)
    assert stored() == dict.fromkeys(["learnt", "2026-01-02-030405-playing"], {"7h": b"one"})
    decks.rename(tmp_path / "learnt.deck", "Tell")
    assert stored()["Tell"] == {"7h": b"one"}


def test_two_tables_that_learn_one_deck_keep_each_others_cards():
    first = {"7h": b"7", "8h": b"8"}
    path = decks.add(DeckFile(PLAYING, pictures=first), "Ours").path
    decks.amend(path, first, {"7h": b"7", "9h": b"8"})
    decks.amend(path, first, first | {"Ah": b"A"})
    assert stored() == {"Ours": {"7h": b"7", "9h": b"8", "Ah": b"A"}}


def test_a_forgotten_deck_leaves_the_list_and_stays_on_the_disk(tmp_path):
    deck = decks.add(DeckFile(PLAYING, pictures={"7h": b"7"}), "Ours")
    decks.forget(deck.path)
    assert stored() == {}
    assert [path.read_text() for path in (tmp_path / "decks").iterdir()] == [deck.text]
