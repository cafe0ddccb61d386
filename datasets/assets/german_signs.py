"""The four German suit signs, drawn anew for each deck or cut from a printing."""

from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np

from datasets.assets import art, tell
from datasets.assets.drawing import Colour, filled, hsv, sized
from datasets.assets.printing import bent
from datasets.assets.surfaces import Sprite
from vision.reading.alphabet import FRENCH_SUITS, GERMAN_SUITS

INK = (30, 30, 35)
_WIDTH, _HEIGHT = 64, 80


def palette(rng: Random) -> dict[str, Colour]:
    return {
        "red": hsv(rng.gauss(0, 0.014), rng.uniform(0.7, 1), rng.uniform(0.65, 1)),
        "green": hsv(rng.uniform(0.24, 0.45), rng.uniform(0.55, 1), rng.uniform(0.35, 0.7)),
        "lime": hsv(rng.uniform(0.17, 0.3), rng.uniform(0.45, 0.9), rng.uniform(0.6, 0.9)),
        "yellow": hsv(rng.uniform(0.1, 0.16), rng.uniform(0.6, 1), rng.uniform(0.8, 1)),
        "brown": hsv(rng.uniform(0.04, 0.1), rng.uniform(0.6, 0.9), rng.uniform(0.3, 0.65)),
        "blue": hsv(rng.uniform(0.53, 0.63), rng.uniform(0.4, 0.9), rng.uniform(0.5, 0.9)),
    }


def _blank() -> np.ndarray:
    return np.zeros((_HEIGHT, _WIDTH), np.uint8)


def _heart(rng: Random, inks: dict[str, Colour]) -> Sprite:
    paint = filled(_WIDTH, _HEIGHT, inks["red"])
    paint[:, 32:] = paint[:, 32:] * rng.choice([1, rng.uniform(0.6, 1)])
    return paint, sized(rng.choice(art.pip_sets())["h"], _WIDTH, rng.randint(58, 72))


def _leaf(rng: Random, inks: dict[str, Colour]) -> Sprite:
    paint, mask = filled(_WIDTH, _HEIGHT, inks["green"]), _blank()
    paint[:, 32:] = inks[rng.choice(["green", "lime", "lime", "yellow"])]
    if rng.random() < 0.3:
        mask = sized(rng.choice(art.pip_sets())["s"], _WIDTH, _HEIGHT)
    else:
        foot, teeth = rng.randint(60, 74), rng.choice([0, 0, 3, 5])
        along = np.linspace(0, 1, 30)
        half = np.sin(np.pi * along ** rng.uniform(1.4, 2.4)) ** rng.uniform(0.5, 0.8) * 30
        half -= teeth * (np.arange(30) // 2 % 2) * (half > 8)
        edge = [np.c_[32 + side * half, along * foot][::side] for side in (1, -1)]
        cv2.fillPoly(mask, [np.vstack(edge).astype(np.int32)], 255)
        cv2.line(mask, (32, 50), (32 + rng.randint(-6, 6), 79), 255, rng.randint(3, 6))
    vein = rng.choice([INK, inks["yellow"], inks["green"]])
    cv2.line(paint, (32, 8), (32, 79), vein, 2)
    for y in range(30, 72, rng.choice([9, 13, 99])):
        cv2.polylines(paint, [np.array([(6, y - 16), (32, y), (58, y - 16)])], False, vein, 1)
    return paint, mask


def _bell(rng: Random, inks: dict[str, Colour]) -> Sprite:
    paint, mask = filled(_WIDTH, _HEIGHT, inks["yellow"]), _blank()
    cv2.circle(mask, (32, 38), 31, 255, -1)
    for y in (8, 71):
        cv2.circle(mask, (32, y), rng.choice([0, 5, 8]), 255, -1)
    top, bottom = rng.randint(24, 36), rng.randint(41, 50)
    paint[bottom:] = inks[rng.choice(["red", "green", "green", "yellow", "yellow", "brown"])]
    paint[top:bottom] = inks[rng.choice(["red", "red", "green", "blue", "yellow", "brown"])]
    if rng.random() < 0.3:
        paint[:top] = paint[bottom:] = inks[rng.choice(["green", "brown", "blue", "red"])]
        paint[top:bottom] = inks[rng.choice(["yellow", "yellow", "red"])]
    for y in (top, bottom):
        cv2.ellipse(paint, (32, y), (33, rng.randint(0, 6)), 0, 0, 180, INK, rng.randint(1, 2))
    for x in range(10, 60, rng.choice([11, 15, 99])):
        cv2.circle(paint, (x, bottom + rng.choice([-7, 4])), 4, rng.choice([INK, inks["yellow"]]))
    if rng.random() < 0.4:
        scallop = inks[rng.choice(["green", "yellow", "red"])]
        for x in range(8, 60, 12):
            cv2.fillPoly(paint, [np.array([(x - 5, bottom), (x + 5, bottom), (x, 64)])], scallop)
    cv2.line(paint, (32, 8), (32, rng.randint(8, 22)), INK, 3)
    return (paint, mask) if rng.random() < 0.6 else (paint[::-1].copy(), mask[::-1].copy())


def _acorn(rng: Random, inks: dict[str, Colour]) -> Sprite:
    left, right = rng.choice(
        [("yellow", "red"), ("yellow",) * 2, ("red",) * 2, ("brown", "yellow"), ("brown",) * 2]
        + [("red", "yellow"), ("green", "yellow"), ("red", "green"), ("lime", "brown")]
    )
    paint, mask = filled(_WIDTH, _HEIGHT, inks[left]), _blank()
    paint[:, 32:] = inks[right]
    rim, nut = rng.randint(36, 50), rng.randint(14, 21)
    cv2.ellipse(mask, (32, 36), (nut, 33), 0, 0, 360, 255, -1)
    cv2.ellipse(mask, (32, rim + 6), (nut + rng.randint(2, 8), 64 - rim), 0, -25, 205, 255, -1)
    cv2.line(mask, (32, 0), (32, rng.choice([60, 79])), 255, 4)
    paint[rim:] = inks[rng.choice(["green", "green", "green", "brown", "yellow", "lime"])]
    paint[rim : rim + rng.randint(1, 8)] = rng.choice([INK, inks["red"], inks["yellow"]])
    if rng.random() < 0.6:
        paint[rim::5] //= 2
        paint[rim:, ::5] //= 2
    return paint, mask


def _on_a_sprig(sprite: Sprite, rng: Random) -> Sprite:
    """Leaves and acorns often grow from a twig with buds."""
    paint, mask = (cv2.copyMakeBorder(part, 0, 20, 4, 4, cv2.BORDER_CONSTANT) for part in sprite)
    inks, foot = palette(rng), (36, len(mask) - 8)
    for _ in range(rng.randint(2, 4)):
        bud = rng.randint(8, 64), len(mask) - rng.randint(6, 26)
        ink = inks[rng.choice(["green", "green", "red"])]
        for layer, colour in ((paint, ink), (mask, (255,))):
            cv2.line(layer, foot, bud, colour, 3)
            cv2.ellipse(layer, bud, (9, 4), 10 * bud[0], 0, 360, colour, -1)
    return paint, mask


def cut_out(patch: np.ndarray) -> Sprite:
    """The largest inked thing on a patch of paper."""
    inked = (patch.min(axis=2) < 150).astype(np.uint8)
    outlines = cv2.findContours(inked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    largest = max(outlines, key=cv2.contourArea)
    x, y, width, height = cv2.boundingRect(largest)
    mask = cv2.drawContours(np.zeros_like(inked), [largest], -1, 255, -1)
    return patch[y : y + height, x : x + width].copy(), mask[y : y + height, x : x + width]


@cache
def _printed(suit: str, tell_folder: Path | None) -> list[Sprite]:
    french = FRENCH_SUITS[GERMAN_SUITS.index(suit)]
    signs = [cut_out(art.picture(art.GERMAN, f"A{french}")[105:165, 94:146])]
    if tell_folder:
        signs.append(cut_out(tell.half(tell_folder, f"Q{french}")[tell.HIGH_SIGN]))
    return signs


def sign(suit: str, rng: Random, tell_folder: Path | None = None) -> Sprite:
    if rng.random() < 0.25:
        return rng.choice(_printed(suit, tell_folder))
    draw = dict(zip(GERMAN_SUITS, (_acorn, _bell, _heart, _leaf), strict=True))[suit]
    paint, mask = draw(rng, palette(rng))
    paint = paint[: len(mask)]
    if rng.random() < 0.5:
        paint[:: rng.randint(3, 6), rng.randint(32, 48) :] //= 2
    if rng.random() < 0.3:
        cv2.ellipse(paint, (22, 24), (3, 9), 20, 0, 360, (235, 240, 245), -1)
    if thickness := rng.choice([0, 1, 2, 3, 4]):
        edges = cv2.findContours(mask // 128, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
        cv2.drawContours(paint, edges, -1, INK, thickness)
    if rng.random() < 0.3:
        grain = np.random.default_rng(rng.getrandbits(32)).random((len(mask) // 3, _WIDTH // 3))
        paint[sized((grain < rng.uniform(0.1, 0.5)).astype(np.uint8), _WIDTH, len(mask)) > 0] //= 3
    if draw in (_acorn, _leaf) and rng.random() < 0.25:
        paint, mask = _on_a_sprig((paint, mask), rng)
    if rng.random() < 0.4:
        light = np.linspace(1.15, rng.uniform(0.45, 0.9), mask.shape[1])[None, :, None]
        paint = cv2.convertScaleAbs(paint * light)
    both = cv2.copyMakeBorder(np.dstack([paint, mask]), 6, 6, 6, 6, cv2.BORDER_CONSTANT)
    both = bent(both, rng, rng.uniform(0, 2))[:, :: rng.choice([1, -1])]
    both = sized(both, both.shape[1] * rng.uniform(0.85, 1.15), len(both))
    paint, mask = both[..., :3].copy(), both[..., 3].copy()
    x, y, width, height = cv2.boundingRect(mask)
    return paint[y : y + height, x : x + width], mask[y : y + height, x : x + width]
