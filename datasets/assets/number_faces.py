"""Number cards in many makers' styles, and the backs of all cards."""

from random import Random

import cv2
import numpy as np

from datasets.assets import art, printed_deck, surfaces
from datasets.assets.art import Face
from datasets.assets.drawing import (
    Colour,
    any_colour,
    filled,
    fonts,
    hsv,
    lettering,
    paper_colour,
    rounded,
    sized,
    stamp,
    strong_colour,
    to_height,
    turned,
)
from datasets.assets.printing import recoloured
from datasets.assets.rasterise import HEIGHT, WIDTH
from datasets.assets.strange_signs import dingbat
from vision.reading.alphabet import SHAPES

_CROSS = [(1, 3), (1, 1), (3, 1), (3, -1), (1, -1), (1, -3)]


def shape_mask(shape: str, size: float, rng: Random) -> np.ndarray:
    if shape == "cross":
        points = np.array(_CROSS + [(-x, -y) for x, y in _CROSS]) / 3.2
        if rng.random() < 0.3:
            points = points @ np.array([[1, 1], [-1, 1]]) * 0.707
    else:
        count = {"circle": 48, "square": 4, "triangle": 3, "star": 10}[shape]
        angles = (np.arange(count) + (shape == "square") / 2) * 2 * np.pi / count
        radii = np.where(np.arange(count) % 2 * (shape == "star"), rng.uniform(0.38, 0.52), 1)
        points = np.stack([np.sin(angles), -np.cos(angles)], 1) * radii[:, None]
    mask = np.zeros((200, 200), np.uint8)
    outline = [(points * 92 + 100).astype(np.int32)]
    if rng.random() < 0.2:
        cv2.polylines(mask, outline, True, 255, rng.randint(8, 16))
    else:
        cv2.fillPoly(mask, outline, 255)
    return sized(mask, size, size)


def _panel(rng: Random, colour: Colour) -> np.ndarray:
    card = filled(WIDTH, HEIGHT, paper_colour(rng))
    inset = rng.choice([0, rng.randint(8, 22), rng.randint(8, 22)])
    stamp(card, rounded(WIDTH, HEIGHT, rng.randint(1, 16), inset), WIDTH / 2, HEIGHT / 2, colour)
    return card


def _numeral(number: int, font_number: int, rng: Random) -> np.ndarray:
    mask = lettering(str(number), fonts(slanted=True)[font_number])
    can_be_turned = set(str(number)) <= set("01689") and set(str(number)) & set("69")
    # Unmarked sixes and nines teach the reader that it cannot tell them apart.
    if rng.random() < (0.8 if can_be_turned else 0.15):
        height, width = mask.shape
        if rng.random() < 0.2:
            mask = cv2.copyMakeBorder(mask, 0, 0, 0, height // 4, cv2.BORDER_CONSTANT, value=0)
            cv2.circle(mask, (width + height // 8, height * 9 // 10), height // 10, 255, -1)
        else:
            mask = cv2.copyMakeBorder(mask, 0, height // 5, 0, 0, cv2.BORDER_CONSTANT, value=0)
            mask[-height // 10 :, width // 12 : -width // 12] = 255
    return mask


def _illustration(rng: Random) -> np.ndarray:
    """A ground that competes with the number: a photo, a figure, rays or scattered signs."""
    if (choice := rng.random()) < 0.25:
        return sized(surfaces.table(rng, 256, 256), WIDTH, HEIGHT)
    picture = filled(WIDTH, HEIGHT, rng.choice([paper_colour, strong_colour, any_colour])(rng))
    if choice < 0.5:
        court = art.picture(rng.choice(art.COURTS), rng.choice("JQK") + rng.choice("cdhs"))
        court = sized(recoloured(court[70:-70, 55:-55], rng), WIDTH, HEIGHT)
        return cv2.addWeighted(court, share := rng.uniform(0.3, 0.9), picture, 1 - share, 0)
    ink = any_colour(rng)
    if choice < 0.7:
        step = 360 / rng.randint(6, 24)
        for angle in np.arange(0, 360, step):
            cv2.ellipse(picture, (120, 180), (300, 300), angle, 0, step / 2, ink, -1)
    else:
        motif = to_height(dingbat(rng)[1], rng.uniform(18, 60))
        for _ in range(rng.randint(5, 50)):
            stamp(picture, motif, rng.uniform(0, WIDTH), rng.uniform(0, HEIGHT), ink)
    return picture


def _outlined(
    card: np.ndarray, mask: np.ndarray, x: float, y: float, inks: tuple[Colour, Colour], rim: int
) -> None:
    padded = cv2.copyMakeBorder(mask, rim, rim, rim, rim, cv2.BORDER_CONSTANT, value=0)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * rim + 1,) * 2)
    stamp(card, cv2.dilate(padded, disc), x, y, inks[1])
    stamp(card, mask, x, y, inks[0])


def _illustrated_face(number: int, rng: Random) -> Face:
    """As games from the shop have them: outlined numerals over a picture or a mascot."""
    card = filled(WIDTH, HEIGHT, paper_colour(rng))
    inside = rounded(WIDTH, HEIGHT, 8, rng.choice([0, rng.randint(6, 18)]))
    stamp(card, inside, WIDTH / 2, HEIGHT / 2, _illustration(rng))
    if rng.random() < 0.5:
        mascot = sized(dingbat(rng)[1], rng.uniform(150, 215), rng.uniform(150, 240))
        stamp(card, mascot, WIDTH / 2, HEIGHT / 2, any_colour(rng))
    light = hsv(rng.random(), rng.choice([0, rng.uniform(0, 0.8)]), rng.uniform(0.9, 1))
    dark = hsv(rng.random(), rng.random(), rng.uniform(0, 0.45))
    inks, rim = rng.choice([(light, dark), (dark, light)]), rng.randint(2, 7)
    if rng.random() < 0.3:
        is_pale = card[120:240, 60:180].mean() > 128
        inks, rim = ((dark, light) if is_pale else (light, dark)), 0
        card = cv2.addWeighted(card, 0.7, filled(WIDTH, HEIGHT, inks[1]), 0.3, 0)
    numeral = _numeral(number, rng.randrange(len(fonts(slanted=True))), rng)
    numeral = cv2.dilate(numeral, np.ones((rng.randint(1, 3),) * 2, np.uint8))
    large = to_height(numeral, rng.uniform(65, 160), rng.uniform(0.8, 1.2))
    large = sized(large, min(large.shape[1], rng.uniform(140, 195)), len(large))
    _outlined(card, large, WIDTH / 2, HEIGHT / 2 + rng.choice([0, rng.uniform(-45, 25)]), inks, rim)
    small = to_height(numeral, rng.uniform(22, 46))
    x, y = small.shape[1] / 2 + rng.uniform(12, 24), len(small) / 2 + rng.uniform(12, 26)
    for at in art.corner_indices(x, y, 0, rng.random() < 0.6) * (rng.random() < 0.9):
        _outlined(card, small if at.upright else turned(small), at.x, at.y, inks, min(rim, 3))
    return Face(card, "number", number=number)


def number_face(number: int, rng: Random) -> Face:
    if rng.random() < 0.45:
        return _illustrated_face(number, rng)
    colour, white = strong_colour(rng), paper_colour(rng)
    dark = rng.choice([colour, hsv(0, 0, rng.uniform(0, 0.25))])
    pale = hsv(rng.random(), rng.uniform(0.1, 0.5), rng.uniform(0.85, 1))
    ground, ink = rng.choice([(white, dark), (dark, white), (colour, white), (pale, (30, 30, 30))])
    card = _panel(rng, ground)
    centre_ink = ink
    if rng.random() < 0.25:
        stamp(card, _pattern(rng) // rng.randint(2, 6), WIDTH / 2, HEIGHT / 2, any_colour(rng))
    elif rng.random() < 0.3:
        busy, inside = surfaces.table(rng, 512, 512)[:HEIGHT, :WIDTH], rounded(WIDTH, HEIGHT, 8, 14)
        stamp(
            card,
            cv2.convertScaleAbs(inside, alpha=rng.uniform(0.3, 0.65)),
            WIDTH / 2,
            HEIGHT / 2,
            busy,
        )
    if rng.random() < 0.45:
        axes = rng.randint(75, 110), rng.randint(90, 165)
        solid = rng.random() < 0.6
        centre, tilt = (WIDTH // 2, HEIGHT // 2), rng.choice([0, rng.uniform(-35, 35)])
        cv2.ellipse(card, centre, axes, tilt, 0, 360, ink, -1 if solid else rng.randint(3, 9))
        centre_ink = ground if solid else ink
    numeral = _numeral(number, rng.randrange(len(fonts(slanted=True))), rng)
    large = to_height(numeral, rng.uniform(70, 175), rng.uniform(0.8, 1.2))
    large = sized(large, min(large.shape[1], rng.uniform(150, 195)), len(large))
    y = HEIGHT / 2 + rng.choice([0, 0, rng.uniform(-35, 10)])
    if rng.random() < 0.35:
        padded = cv2.copyMakeBorder(large, 6, 6, 6, 6, cv2.BORDER_CONSTANT, value=0)
        shift = rng.uniform(0, 6)
        shadow = cv2.dilate(padded, np.ones((5, 5), np.uint8))
        stamp(card, shadow, WIDTH / 2 + shift, y + shift, (20, 20, 20))
    stamp(card, large, WIDTH / 2, y, centre_ink)
    if rng.random() < 0.4:
        sign = shape_mask(rng.choice(SHAPES[:-1]), rng.uniform(35, 65), rng)
        stamp(card, sign, WIDTH / 2, y + len(large) / 2 + 38, rng.choice([ink, colour]))
    small = to_height(numeral, rng.uniform(26, 50))
    x = small.shape[1] / 2 + rng.uniform(14, 28)
    if rng.random() < 0.9:
        for index in art.corner_indices(x, len(small) / 2 + 24, 0, rng.random() < 0.35):
            stamp(card, small if index.upright else turned(small), index.x, index.y, ink)
    return Face(card, "number", number=number)


def _pattern(rng: Random) -> np.ndarray:
    size = rng.randint(3, 26)
    tile = np.zeros((size, size), np.uint8)
    for _ in range(rng.randint(1, 4)):
        x, y, far_x, far_y = (rng.randrange(size) for _ in range(4))
        cv2.line(tile, (x, y), (far_x, far_y), 255, 1, cv2.LINE_AA)
        cv2.circle(tile, (x, y), rng.randrange(size), 255, 1, cv2.LINE_AA)
    return cv2.copyMakeBorder(tile, 0, HEIGHT - 50 - size, 0, WIDTH - 44 - size, cv2.BORDER_REFLECT)


def plain_back(rng: Random, held_out: bool = False) -> Face:
    if rng.random() < 0.4:
        picture = rng.choice(art.extras("back", held_out))
        return Face(np.ascontiguousarray(picture[..., rng.sample(range(3), 3)]), "back")
    card = _panel(rng, strong_colour(rng))
    stamp(card, _pattern(rng), WIDTH / 2, HEIGHT / 2, rng.choice([paper_colour, any_colour])(rng))
    if rng.random() < 0.4:
        for y in (HEIGHT * 3 // 10, HEIGHT * 7 // 10):
            for radius in range(rng.randint(25, 50), 4, -9):
                cv2.circle(card, (WIDTH // 2, y), radius, paper_colour(rng), 2)
    return Face(card, "back")


def shape_back(shape: str, rng: Random) -> Face:
    dark = rng.choice([strong_colour(rng), hsv(0, 0, rng.uniform(0, 0.3))])
    ground, ink = rng.choice([(paper_colour(rng), dark), (dark, paper_colour(rng))])
    card = _panel(rng, ground)
    if rng.random() < 0.5:
        stamp(card, _pattern(rng) // rng.randint(2, 5), WIDTH / 2, HEIGHT / 2, ink)
    if rng.random() < 0.4:
        cv2.rectangle(card, (18, 18), (WIDTH - 18, HEIGHT - 18), ink, rng.randint(2, 8))
    stamp(card, shape_mask(shape, rng.uniform(110, 205), rng), WIDTH / 2, HEIGHT / 2, ink)
    if rng.random() < 0.4:
        small = shape_mask(shape, rng.uniform(28, 46), rng)
        for index in art.corner_indices(42, 44, 0, rng.random() < 0.5):
            stamp(card, small if index.upright else turned(small), index.x, index.y, ink)
    return Face(card, "back", shape=shape)


def home_print(picture: np.ndarray, rng: Random, is_grey: bool) -> np.ndarray:
    """As a home printer and a pair of scissors leave it: banded, faded and off centre."""
    if is_grey:
        picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    bands = np.sin(np.arange(HEIGHT) * rng.uniform(0.1, 0.9)) * rng.uniform(0, 0.12)
    ink = (255 - picture) * (rng.uniform(0.7, 1) - bands.astype(np.float32))[:, None, None]
    cut = cv2.getRotationMatrix2D((rng.gauss(120, 150), rng.gauss(180, 150)), rng.gauss(0, 0.7), 1)
    cut[:, 2] += np.array([rng.gauss(0, 3), rng.gauss(0, 3)])
    return 255 - cv2.warpAffine(cv2.convertScaleAbs(ink), cut, (WIDTH, HEIGHT))


def printed_face(number: int, shape: str, face_up: bool, rng: Random, is_grey: bool) -> Face:
    picture = home_print(printed_deck.cards_of_shape(shape)[number][not face_up], rng, is_grey)
    return Face(picture, "number", number=number) if face_up else Face(picture, "back", shape=shape)
