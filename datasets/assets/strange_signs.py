"""Suit signs that are neither French nor German: flowers, shields, coins, cups and dingbats."""

from random import Random

import cv2
import numpy as np

from datasets.assets.drawing import filled, lettering, sized, stamp, strong_colour
from datasets.assets.german_signs import INK, palette
from datasets.assets.materials import DEBIAN
from datasets.assets.printing import WHITE
from datasets.assets.surfaces import Sprite

# None is like a suit, or like a shape on the back of a number card.
_SIGNS = "☀☁☂☃☎☕☠☢☮☯☸☺☽♔♜♞♫⚑⚒⚓⚔⚖⚙⚜⚡✂✈✉✎✺✿❀❁❂❄❉➤☗⚱⚘"


def dingbat(rng: Random) -> Sprite:
    """A dingbat in one ink, or coloured in like a woodcut."""
    font = next(DEBIAN.glob("fonts/truetype/dejavu/DejaVuSans.ttf"))
    lines = sized(lettering(rng.choice(_SIGNS), font), 64, rng.randint(60, 80))
    paint = filled(64, len(lines), rng.choice([INK, strong_colour(rng), strong_colour(rng)]))
    if rng.random() < 0.35:
        return paint, lines
    edges = cv2.findContours(lines // 128, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    mask = cv2.drawContours(np.zeros_like(lines), edges, -1, 255, -1)
    paint[lines < 128] = strong_colour(rng)
    if rng.random() < 0.5:
        paint[rng.randint(20, 50) :, rng.choice([0, 32]) :] = strong_colour(rng)
    cv2.drawContours(paint, edges, -1, INK, rng.randint(1, 3))
    return paint, mask


def _blank(rng: Random) -> Sprite:
    inks = palette(rng)
    ink = inks[rng.choice(["yellow", "yellow", "yellow", *inks])]
    return filled(64, 64, ink), np.zeros((64, 64), np.uint8)


def _flower(rng: Random) -> Sprite:
    """A rose, or with many petals a coin."""
    (paint, mask), petals = _blank(rng), rng.choice([5, 5, 6, 6, 8, 16])
    for angle in np.linspace(0, 2 * np.pi, petals, endpoint=False):
        centre = round(32 + 19 * np.sin(angle)), round(32 - 19 * np.cos(angle))
        cv2.circle(mask, centre, 12, 255, -1)
        cv2.ellipse(paint, centre, (12, 12), np.degrees(angle), 150, 390, INK, 1)
        cv2.line(paint, (32, 32), centre, INK, 1)
    cv2.circle(mask, (32, 32), 20, 255, -1)
    radius = rng.randint(6, 13)
    cv2.circle(paint, (32, 32), radius, rng.choice(list(palette(rng).values())), -1)
    cv2.circle(paint, (32, 32), radius, INK, 1)
    return paint, mask


def _shield(rng: Random) -> Sprite:
    (paint, mask), waist, dip = _blank(rng), rng.randint(25, 48), rng.randint(0, 8)
    side = [(32, rng.randint(0, 6)), (18, dip), (4, 1), (rng.randint(3, 9), waist), (15, 55)]
    cv2.fillPoly(mask, [np.array([*side, (32, 63), *((64 - x, y) for x, y in side[::-1])])], 255)
    ink = rng.choice([INK, INK, WHITE, strong_colour(rng)])
    for _ in range(rng.randint(0, 2)):
        cv2.line(paint, (0, rng.randint(0, 50)), (64, rng.randint(0, 50)), ink, rng.randint(2, 10))
    if rng.random() < 0.6:
        stamp(paint, sized(dingbat(rng)[1], 28, 28), 32, 28, ink)
    return paint, mask


def _turned_on_a_lathe(rng: Random) -> Sprite:
    """A cup, a baton or a sword."""
    (paint, mask), most = _blank(rng), rng.choice([9, 26])
    reach = np.array([rng.uniform(2, most) for _ in range(8)])
    rows = np.linspace(0, 63, len(reach))
    edge = [np.c_[32 + side * reach, rows][::side] for side in (1, -1)]
    cv2.fillPoly(mask, [np.vstack(edge).astype(np.int32)], 255)
    for y in rng.sample(range(60), 3):
        paint[y : y + rng.randint(3, 12)] = strong_colour(rng)
    return paint, mask


def sign(rng: Random) -> Sprite:
    draw = rng.choices([dingbat, _flower, _shield, _turned_on_a_lathe], [3, 2, 2, 1])[0]
    paint, mask = draw(rng)
    if draw is not dingbat:
        edges = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
        cv2.drawContours(paint, edges, -1, INK, rng.randint(1, 4))
    return paint, mask
