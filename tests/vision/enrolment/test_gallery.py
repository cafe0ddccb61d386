from random import Random

import cv2
import numpy as np
import pytest

from datasets.assets.printed_deck import cut_out
from datasets.scenes import camera
from referee import InputError
from tests.own_decks import ROWS, face, table
from vision.enrolment.gallery import Gallery
from vision.enrolment.pictures import encoded
from vision.reading.locator import CardPlace
from vision.reading.merging import named
from vision.sighting import BACK, UNKNOWN, Sighting


def gallery_of(faces):
    return Gallery({name: encoded(cv2.resize(card, (160, 248))) for name, card in faces.items()})


@pytest.fixture(scope="module")
def gallery():
    return gallery_of({name: face(name) for row in ROWS for name in row})


def roughly(corners, card=UNKNOWN, confidence=0.2, seed=0):
    """A sighting whose outline is a few percent off."""
    corners = corners + np.random.default_rng(seed).uniform(-4, 4, (4, 2))
    return Sighting(card, confidence, tuple(corners.mean(axis=0)), corners, {card: confidence})


def names(gallery, picture, sightings):
    return sorted(seen.card for seen in gallery.recognise(picture, sightings))


@pytest.mark.parametrize("row", range(4))
def test_every_card_is_named_at_any_angle_in_kitchen_light(row, gallery):
    rng = Random(row)
    laid = [
        (name, 150 + 220 * (at % 4), 150 + 240 * (at // 4), rng.uniform(0, 7))
        for at, name in enumerate(ROWS[row])
    ]
    picture, outlines = table(laid, width=rng.uniform(65, 110), slant=0.4)
    picture = camera.noisy(camera.lit(picture, rng), rng, 3)
    sightings = [
        roughly(np.roll(o, 2 * (at % 2), axis=0), seed=at) for at, o in enumerate(outlines)
    ]
    found = sorted(gallery.recognise(picture, sightings), key=lambda seen: seen.card)
    assert [seen.card for seen in found] == sorted(ROWS[row])
    assert all(named(dict(seen.odds)) == (seen.card, seen.confidence) for seen in found)


def test_the_models_confident_mistakes_are_put_right(gallery):
    picture, (one, other) = table([("9h", 300, 270, 0.3), ("Qs", 600, 270, 2)])
    sightings = [roughly(one, "8d", 0.99), roughly(other, BACK, 0.95)]
    assert not gallery.is_ordinary and names(gallery, picture, sightings) == ["9h", "Qs"]


def test_covered_cards_that_the_locator_missed_are_found(gallery):
    laid = [("Kd", 400, 270, -0.4), ("Jc", 450, 255, 0), ("8s", 505, 270, 0.4)]
    picture, outlines = table(laid)
    found = {seen.card: seen for seen in gallery.recognise(picture, [roughly(outlines[2])])}
    assert found.keys() == {"Kd", "Jc", "8s"}
    assert cv2.pointPolygonTest(outlines[1].astype("f"), found["Kd"].centre, False) < 0


def test_a_place_that_the_card_reader_dismissed_gets_a_look(gallery):
    picture, (outline,) = table([("Jd", 300, 270, 1)])
    places = [CardPlace(at, at.mean(axis=0), 0.6) for at in (outline + 3, outline + (400, 0))]
    assert [seen.card for seen in gallery.recognise(picture, [], places)] == ["Jd"]


def test_a_card_is_unknown_while_its_telling_pip_is_covered(gallery):
    picture, outlines = table([("Th", 480, 240, 0), ("Ks", 480, 308, np.pi / 2)])
    found = gallery.recognise(picture, [roughly(outline) for outline in outlines])
    assert sorted(seen.card for seen in found) == ["Ks", UNKNOWN]
    doubted = next(seen for seen in found if seen.card == UNKNOWN)
    assert {"9h", "Th"} <= doubted.odds.keys() and named(dict(doubted.odds))[0] == UNKNOWN


def test_a_finger_on_a_picture_card_does_no_harm(gallery):
    picture, (outline,) = table([("Ah", 480, 270, 0)])
    cv2.line(picture, (500, 310), (600, 500), (130, 160, 215), 34)
    assert names(gallery, picture, [roughly(outline)]) == ["Ah"]


def test_strangers_backs_and_bare_cloth_get_no_name(gallery):
    front, back = cut_out({35: "square"})[35]
    faces = {"stranger": front, "back": back}
    picture, outlines = table([("stranger", 200, 270, 0), ("back", 480, 270, 1)], faces=faces.get)
    sightings = [roughly(outlines[0], "Kh", 0.9), roughly(outlines[1], BACK, 0.99)]
    sightings += [roughly(outlines[0] + shift) for shift in ((560, 0), (790, 300), (5000, 0))]
    assert names(gallery, picture, sightings) == [BACK, *[UNKNOWN] * 4]


def test_on_an_ordinary_deck_the_models_word_stands():
    cards = cut_out(dict.fromkeys([13, 17, 19, 23, 29, 31], "circle"))
    gallery = gallery_of({str(number): cards[number][0] for number in (13, 17, 23, 29, 31)})
    picture, outlines = table([(19, 300, 270, 0), (23, 600, 270, 0)], faces=lambda n: cards[n][0])
    picture[170:330, 530:670] = 255
    sightings = [roughly(outlines[0], "19", 0.99), roughly(outlines[1], "23", 0.95)]
    assert gallery.is_ordinary and names(gallery, picture, sightings) == ["19", "23"]


@pytest.mark.parametrize("data", [b"", b"no picture", encoded(np.zeros((2, 2, 3), np.uint8))])
def test_a_damaged_picture_is_named(data):
    with pytest.raises(InputError, match="picture of Ah is damaged"):
        Gallery({"Ah": data})
