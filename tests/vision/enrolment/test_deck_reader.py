from itertools import permutations
from random import Random

import cv2
import numpy as np
import pytest

from datasets.assets import art
from datasets.scenes import camera
from referee.deck_file import PLAYING, DeckFile, read_deck_file
from tests.own_decks import ROWS, face, table
from vision.enrolment.deck_reader import DeckReader
from vision.enrolment.memory import Memory, look_alikes
from vision.enrolment.pictures import encoded
from vision.enrolment.templates import cut
from vision.reading.crops import Pyramid

# The names given here are ones that no model would read, so only learning can explain them.
LATER = [("Th", 200, 280, 1), ("9h", 450, 250, 3.4), ("Qs", 720, 270, 5)]


def names(reader, laid=LATER):
    rng = Random(1)
    picture = camera.noisy(camera.lit(table(laid, width=80, slant=0.3)[0], rng), rng, 2)
    return [seen.card for seen in reader.read(picture)]


def teach(reader, shown, name):
    picture, (corners,) = table([(shown, 300, 270, 0.3)], width=70)
    assert reader.learn(name, picture, corners + 1.5)


@pytest.fixture
def reader():
    teach(taught := DeckReader(), "9h", "2c")
    return taught


def test_a_learnt_card_is_known_again_and_its_look_alike_is_left_alone(reader):
    before = names(DeckReader())
    assert names(reader) == [before[0], "2c", before[2]]


def test_learning_a_card_anew_replaces_its_name(reader):
    teach(reader, "9h", "3c")
    assert names(reader)[1] == "3c" and list(reader.learnt_deck.pictures) == ["3c"]


def test_a_name_is_mended_and_forgotten(reader):
    reader.mend("2c", "4c")
    assert names(reader)[1] == "4c"
    reader.forget("4c")
    assert names(reader) == names(DeckReader()) and not reader.learnt_deck.pictures


def test_a_kept_deck_is_known_by_sight(reader, tmp_path):
    (path := tmp_path / "ours.deck").write_text(reader.learnt_deck.text)
    given, recalling = DeckReader(read_deck_file(path)), DeckReader(DeckFile(PLAYING))
    recalling.recall(read_deck_file(path))
    assert names(given) == names(recalling) == names(reader)


def test_a_card_cut_off_by_the_picture_is_not_learnt():
    picture, (corners,) = table([("9h", 10, 270, 0)])
    reader = DeckReader()
    assert not reader.learn("9h", picture, corners)
    assert not reader.learn("9h", picture, np.zeros((4, 2))) and not reader.learnt_deck.pictures


def known_as(learnt_from, laid):
    """The names under which the first card of `laid` is known."""
    memory, (picture, outlines) = Memory(), table(learnt_from)
    memory.keep(learnt_from[0][0], cut(Pyramid(picture), outlines[0]))
    picture, outlines = table(laid)
    return memory.names(Pyramid(picture), picture.shape[1::-1], outlines[0])


@pytest.mark.parametrize("side", [-1, 1])
def test_a_card_is_known_again_though_a_neighbour_covers_its_side(side):
    alone, neighbour = [("9h", 300, 270, 0)], ("Ks", 300 + 75 * side, 270, 0.03)
    assert known_as(alone, [*alone, neighbour]) == known_as([*alone, neighbour], alone) == {"9h"}


@pytest.mark.parametrize(("learnt", "other"), [*permutations(["7h", "8h", "9h"], 2)])
def test_a_pip_more_or_less_at_the_side_is_no_cover(learnt, other):
    assert known_as([(learnt, 300, 270, 0)], [(other, 500, 250, 0.2)]) == set()


def test_a_learnt_ace_of_spades_does_not_rename_the_ace_of_clubs(card_art):
    def faces(name):
        return cv2.resize(art.picture("orell", name)[..., :3], face("7h").shape[1::-1])

    reader, (picture, outlines) = DeckReader(), table([("As", 300, 270, 0)], width=70, faces=faces)
    assert reader.learn("As", picture, outlines[0])
    picture, _ = table([("Ac", 300, 270, 0)], width=70, faces=faces)
    assert [seen.card for seen in reader.read(picture)] == ["Ac"]


def knowing(cards):
    reader = DeckReader()
    for name in cards:
        teach(reader, name, name)
    return reader


@pytest.mark.parametrize(("missing", "is_named"), [(None, True), ("Jd", False), ("Qs", False)])
def test_half_a_card_names_it_only_once_its_look_alikes_are_learnt(missing, is_named):
    reader = knowing((look_alikes("Js") | {"9h"}) - {missing})
    laid = [("Js", 300, 270, 0), ("9h", 345, 300, 0.1)]
    learnt = {seen.card for seen in reader.read(table(laid, width=80)[0]) if seen.is_learnt}
    assert learnt == ({"9h", "Js"} if is_named else {"9h"})


def test_the_models_are_not_believed_on_a_deck_that_they_misread(card_art):
    def faces(name):
        return art.picture("orell", name)

    reader = DeckReader()
    picture, outlines = table([(f"{n}h", 200 * n - 1250, 270, 0) for n in (7, 8, 9)], faces=faces)
    with_an_ace = table([("7h", 200, 270, 0), ("Ac", 600, 270, 0)], faces=faces)[0]
    assert [seen.card for seen in reader.read(with_an_ace)] == ["7h", "Ac"]
    for name, corners in zip(("Js", "Qs", "Ks"), outlines, strict=True):
        reader.learn(name, picture, corners)
    assert [seen.card for seen in reader.read(with_an_ace)] == ["Js", "unknown"]


def test_cards_that_were_learnt_before_their_deck_was_recognised_join_it():
    reader, stored = DeckReader(), knowing(["9h", "Qs"]).learnt_deck
    reader.recall(knowing(["Kd", "Ac"]).learnt_deck)
    reader.recall(stored)
    teach(reader, "Jc", "Jc")
    assert names(reader, LATER[2:]) == ["Qs"] and set(reader.learnt_deck.pictures) == {"Jc"}
    assert names(reader)[1:] == ["9h", "Qs"]
    assert set(reader.learnt_deck.pictures) == {"Jc", "9h", "Qs"}


def test_another_card_of_the_same_name_does_not_replace_a_stored_one():
    reader = DeckReader(stored := knowing(["Qs", "Kd"]).learnt_deck)
    teach(reader, "Jh", "Qs")
    assert reader.learnt_deck.pictures == stored.pictures
    reader.forget("Qs")
    assert reader.learnt_deck.pictures == stored.pictures and names(reader)[2] == "Qs"


def test_a_whole_deck_is_known_by_sight_and_never_changed():
    pictures = {name: encoded(cv2.resize(face(name), (160, 248))) for row in ROWS for name in row}
    reader = DeckReader()
    reader.recall(DeckFile(PLAYING, pictures=pictures))
    assert names(reader) == ["Th", "9h", "Qs"] and reader.in_use.is_whole
    teach(reader, "9h", "8c")
    assert reader.learnt_deck.pictures == pictures
