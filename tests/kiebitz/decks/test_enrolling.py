import json
from functools import cache

import cv2
import numpy as np
import pytest

from datasets.assets.printed_deck import cut_out
from kiebitz.decks import guided
from kiebitz.decks.enrolling import RefusedError, enrol
from kiebitz.decks.layout import Learnt, Photo, from_photos, misplaced
from kiebitz.decks.order import Order, read_order
from referee import InputError
from referee.deck_file import NUMBERS, PLAYING, DeckFile, read_deck_file
from tests.own_decks import ROWS, face, laid_out, table
from vision.reading.table_reader import TableReader
from vision.sighting import UNKNOWN, Sighting
from vision.sources.frames import Frame

SKAT = Order(DeckFile(PLAYING))
SMALL_DECK = DeckFile(NUMBERS, dict.fromkeys([11, 13, 17, 23, 29, 31, 37, 41], "circle"))
NUMBER_ROWS = [["11", "13", "17", "23"], ["29", "31", "37", "41"]]


@cache
def reader(kind=PLAYING):
    return TableReader(DeckFile(kind))


@cache
def number_face(name):
    return cut_out({int(name): "circle"})[int(name)][0]


def photo(picture, kind=PLAYING):
    return Photo.of("a.jpg", picture, reader(kind), False)


def are_right(learnt, faces=face):
    def small(picture):
        return cv2.resize(picture, (20, 31), interpolation=cv2.INTER_AREA)[2:-2, 2:-2]

    def nearest(card):
        return min(learnt, key=lambda c: cv2.norm(small(faces(c.name)), small(card.picture)))

    return all(nearest(card) is card for card in learnt)


def test_a_deck_is_enrolled_and_then_read(kiebitz, tmp_path):
    cv2.imwrite(str(tmp_path / "deck.jpg"), laid_out(ROWS))
    done = kiebitz("deck", "enrol", "deck.jpg", "--out", "Omas Blätter/alt.deck")
    assert done.returncode == 0 and done.stdout.strip().endswith("alt.deck")
    assert (tmp_path / "Omas Blätter/alt-check.jpg").exists() and "alt-check.jpg" in done.stderr
    assert len(read_deck_file(tmp_path / "Omas Blätter/alt.deck").pictures) == 32
    laid = [("9h", 300, 270, 0.2), ("Qs", 480, 260, 3), ("7d", 660, 280, 1)]
    cv2.imwrite(str(tmp_path / "hand.jpg"), table(laid, slant=0.4)[0])
    cards = json.loads(
        kiebitz("read", "hand.jpg", "--deck", "Omas Blätter/alt.deck", "--json").stdout
    )
    assert [card["card"] for card in cards["cards"]] == ["9h", "Qs", "7d"]
    again = kiebitz("deck", "enrol", "deck.jpg", "--out", "Omas Blätter/alt.deck")
    assert again.returncode == 2 and "already exists" in again.stderr


def test_a_missing_card_is_refused_with_a_picture(kiebitz, tmp_path):
    cv2.imwrite(
        str(tmp_path / "deck.jpg"),
        laid_out([ROWS[0], [*ROWS[1][:3], None, *ROWS[1][4:]], *ROWS[2:]]),
    )
    done = kiebitz("deck", "enrol", "deck.jpg", "--out", "my.deck")
    assert done.returncode == 2 and done.stderr.count("\n") == 1
    assert "31 cards (8 + 7 + 8 + 8) instead of 32: a card is missing" in done.stderr
    assert not (tmp_path / "my.deck").exists() and (tmp_path / "my-check.jpg").exists()


def test_the_order_runs_on_through_several_photos():
    learnt = from_photos([photo(laid_out(ROWS[:2])), photo(laid_out(ROWS[2:]))], SKAT)
    assert [card.name for card in learnt] == sum(ROWS, []) and are_right(learnt)


@pytest.mark.parametrize(("twin", "turns"), [("9s", 0), ("Ks", 2)])
def test_a_doubled_card_is_refused(twin, turns):
    def faces(name):
        return np.ascontiguousarray(np.rot90(face(twin), turns)) if name == "8s" else face(name)

    with pytest.raises(InputError, match=f"8s and {twin} look the same"):
        from_photos([photo(laid_out(ROWS[1:2], faces))], Order(SKAT.deck, ROWS[1:2]))


def test_labels_must_fit_the_rows():
    rows = [["Ah", "7h", "Kh"], ["9h", "Jh"]]
    lying = [photo(laid_out(rows))]
    assert are_right(from_photos(lying, Order(SKAT.deck, rows)))
    with pytest.raises(InputError, match=r"hold 3 \+ 2 cards, and the labels name 2 \+ 3"):
        from_photos(lying, Order(SKAT.deck, [["Ah", "7h"], ["Kh", "9h", "Jh"]]))


@pytest.mark.parametrize("turns", range(4))
def test_a_number_deck_in_a_photo_turned_any_way(turns):
    picture = np.ascontiguousarray(np.rot90(laid_out(NUMBER_ROWS, number_face), turns))
    learnt = from_photos([photo(picture, NUMBERS)], Order(SMALL_DECK))
    assert are_right(learnt, number_face) and not misplaced(learnt)


def test_two_swapped_cards_of_an_ordinary_deck_are_noticed():
    picture = laid_out([["11", "17", "13", "23"], NUMBER_ROWS[1]], number_face)
    learnt = from_photos([photo(picture, NUMBERS)], Order(SMALL_DECK))
    assert [card.name for card in misplaced(learnt)] == ["13", "17"]


def test_labels_that_sure_readings_contradict_are_refused_unless_forced():
    pictures = [("a.jpg", laid_out([["11", "17", "13", "23"], NUMBER_ROWS[1]], number_face))]
    order = Order(SMALL_DECK, NUMBER_ROWS)
    with pytest.raises(RefusedError, match="labelled 13 looks like 17") as refused:
        enrol(pictures, order, mirror=False)
    assert "13 benannte sieht aus wie 17" in refused.value.text("de")
    forced = enrol(pictures, order, mirror=False, force=True)
    assert list(forced.deck.pictures) == sum(NUMBER_ROWS, []) and len(forced.warnings) == 2


def read_as(readings):
    names, blank = sum(ROWS, []), np.zeros((4, 2))
    seen = (Sighting(readings.get(name, UNKNOWN), 0.99, (0, 0), blank) for name in names)
    return [Learnt(name, blank, reading) for name, reading in zip(names, seen, strict=True)]


@pytest.mark.parametrize("has_labels", [False, True])
def test_a_shuffled_deck_is_refused_though_few_cards_are_read(has_labels):
    assert len(misplaced(read_as(dict(zip(ROWS[0], ROWS[1], strict=True))), has_labels)) == 8
    assert not misplaced(read_as({"Kc": "Qc", "Qc": "Jc", "7s": "7s"}), has_labels)


def test_an_empty_table_is_refused():
    with pytest.raises(InputError, match="found no cards in a.jpg"):
        from_photos([photo(table([])[0])], SKAT)


def test_labels_read_as_people_save_them(tmp_path):
    (path := tmp_path / "labels.txt").write_text(
        "\ufeffHerz-Ass, 10H\r\n\r\n# Eichel\r\nac Eichel-Zehn", "utf-8"
    )
    assert read_order(path, None).labels == [["Ah", "Th"], ["Ac", "Tc"]]
    assert read_order(path, None).deck.suits == "german"
    path.write_text("2 3 04\n")
    order = read_order(path, None)
    assert (order.deck.kind, order.labels) == (NUMBERS, [["2", "3", "4"]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ah Kh\nAs As", "As is doubled and Ks is missing"),
        ("Ah Kh\nAs Xs", "line 2: unknown card"),
        ("Ah ?", "line 1: every card needs its name"),
        ("7 500", "line 1: a number card runs"),
        ("\n", "names no cards"),
    ],
)
def test_bad_labels_are_named(text, cause, tmp_path):
    (path := tmp_path / "labels.txt").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_order(path, None)


@pytest.mark.parametrize("words", [[], ["a.jpg", "--source", "a.mp4"], ["a.jpg"] * 5])
def test_it_takes_one_to_four_photos_or_the_camera(words, kiebitz):
    done = kiebitz("deck", "enrol", *words, "--out", "my.deck")
    assert done.returncode == 2 and "one to four photos" in done.stderr


def camera_showing(*sets):
    for at, row in enumerate(sets):
        picture = laid_out([row])
        yield from (Frame.of_picture(2 * at + step / 2, picture) for step in range(4))


def test_the_camera_guides_set_by_set():
    first, second, told = ["7h", "Jh", "Ah"], ["7s", "Js", "As"], []
    frames = camera_showing(["7h", "Jh", None], first, ["7s", "Jh", "Ah"], second)
    learnt = guided.from_camera(
        frames, Order(SKAT.deck, [first, second]), reader(), False, told.append
    )
    assert [card.name for card in learnt] == first + second and are_right(learnt)
    assert [message.text() for message in told[1:]] == [
        "Set 1 of 2: 7 of hearts, jack of hearts and ace of hearts.",
        "I see 2 of 3 cards.",
        "Set 2 of 2: 7 of spades, jack of spades and ace of spades.",
        "I already know one of these cards. Take the last set away.",
    ]


def test_a_camera_that_ends_early_saves_nothing():
    with pytest.raises(InputError, match="ended before 7c 8c"):
        guided.from_camera(camera_showing(["7c"]), SKAT, reader(), False, lambda message: None)
