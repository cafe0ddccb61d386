"""What the table and the things on it look like."""

from random import Random

import cv2
import numpy as np

from datasets.assets import art, printed_deck
from datasets.assets.drawing import filled, hsv, noise, rounded
from datasets.assets.number_faces import home_print
from datasets.assets.rasterise import WIDTH
from datasets.films.layout import Table
from datasets.films.sprites import Sprite
from datasets.films.view import View
from datasets.scenes.canvas import card_mask
from referee.number_deck import DEFAULT_DECK, SHAPES, NumberDeck

SURFACES = ("wood", "wood", "wood", "felt", "felt", "plain")
_TEXTURE_SCALE = 44


def _wood(rng: Random, width: int, height: int) -> np.ndarray:
    tone = rng.uniform(0.4, 0.8)
    colour = np.array(hsv(rng.uniform(0.06, 0.095), 0.85 - 0.5 * tone, tone), np.float32)
    planks, plank = [], rng.randint(110, 220)
    for _ in range(height // plank + 1):
        rings = np.arange(plank)[:, None] * rng.uniform(0.2, 0.5) + 3 * noise(rng, width, plank, 4)
        fibres = cv2.blur(noise(rng, width, plank, 200), (41, 1))
        shade = rng.gauss(1, 0.04) - 0.1 * np.sin(rings / 2) ** 6 + 0.07 * fibres
        shade[:2] *= 0.8
        planks.append(shade)
    return np.asarray(np.vstack(planks)[:height, :, None] * colour)


def _printed_cloth(rng: Random, width: int, height: int) -> np.ndarray:
    side, hue = rng.randint(50, 130), rng.choice([0, 0.6, 0.33, rng.random()])
    tile = filled(
        side, side, hsv(rng.choice([0.12, 0.55]), rng.uniform(0.2, 0.4), rng.uniform(0.6, 0.78))
    )
    ink = hsv(hue, rng.uniform(0.5, 0.8), rng.uniform(0.45, 0.75))
    if rng.random() < 0.5:
        for band in (tile[: side // 2], tile[:, : side // 2]):
            band[:] = band * 0.45 + np.array(ink) * 0.55
    else:
        for centre, size in ((side * 0.3, side // 10), (side * 0.78, side // 16)):
            for petal in np.exp(np.arange(5) * 0.4j * np.pi) * size * 1.4 + centre * (1 + 1j):
                cv2.circle(tile, (round(petal.real), round(petal.imag)), size, ink, -1, cv2.LINE_AA)
            cv2.circle(tile, (round(centre),) * 2, size, hsv(0.13, 0.7, 0.8), -1, cv2.LINE_AA)
    matrix = cv2.getRotationMatrix2D((0, 0), rng.choice([0, 45]) + rng.gauss(0, 3), 1)
    cloth = cv2.warpAffine(tile, matrix, (width, height), borderMode=cv2.BORDER_WRAP)
    return np.asarray(cloth * (1 + 0.025 * noise(rng, width, height, 14))[..., None])


def _surface(kind: str, rng: Random, width: int, height: int) -> np.ndarray:
    if kind in ("wood", "cloth"):
        return (_wood if kind == "wood" else _printed_cloth)(rng, width, height)
    felt = hsv(rng.choice([0.36, 0.42, 0.6, 0.98]), rng.uniform(0.5, 0.8), rng.uniform(0.3, 0.55))
    plain = hsv(rng.random(), rng.uniform(0, 0.3), rng.uniform(0.3, 0.8))
    grain = noise(rng, width, height, 500) * (0.035 if kind == "felt" else 0.008)
    shade = 1 + grain + 0.02 * noise(rng, width, height, 8)
    return np.asarray(np.array(felt if kind == "felt" else plain, np.float32) * shade[..., None])


class Room:
    """The table on its floor."""

    def __init__(self, table: Table, surface: str, rng: Random) -> None:
        half = complex(table.half_width + 2, table.half_depth + 2) * _TEXTURE_SCALE
        width, height = round(2 * half.real), round(2 * half.imag)
        outline = table.outline() * _TEXTURE_SCALE + half
        points = [np.c_[outline.real, outline.imag].round().astype(np.int32)]
        floor = hsv(rng.uniform(0.05, 0.15), rng.uniform(0, 0.4), rng.uniform(0.15, 0.4))
        top = cv2.convertScaleAbs(_surface(surface, rng, width, height))
        mask = cv2.fillPoly(np.zeros((height, width), np.uint8), points, 255)
        self._texture = cv2.copyTo(top, mask, filled(width, height, floor))
        rim = [0.6 * part for part in cv2.mean(top)[:3]]
        cv2.polylines(self._texture, points, True, rim, 6, cv2.LINE_AA)
        rows = [1, 0, -half.real], [0, 1, -half.imag], [0, 0, _TEXTURE_SCALE]
        self._onto_table = np.array(rows)

    def picture(self, view: View, tint: np.ndarray) -> np.ndarray:
        texture, matrix = (
            cv2.transform(self._texture, np.diag(tint)),
            view.matrix @ self._onto_table,
        )
        return cv2.warpPerspective(texture, matrix, view.size, borderMode=cv2.BORDER_REPLICATE)


def _glass(rng: Random) -> Sprite:
    drink = rng.choice([(30, 140, 200), (30, 20, 90), (20, 30, 50), (205, 200, 190)])
    picture, mask = filled(128, 128, (215, 215, 210)), np.zeros((128, 128), np.uint8)
    cv2.circle(picture, (64, 68), 46, drink, -1)
    for radius, alpha in ((62, 215), (57, 70), (47, rng.choice([110, 215]))):
        cv2.circle(mask, (64, 64), radius, alpha, -1)
    cv2.ellipse(picture, (64, 64), (38, 38), 0, 200, 250, (250, 250, 250), 5)
    return Sprite(picture, mask, 105)


def thing(name: str, rng: Random) -> Sprite:
    if name == "phone":
        picture = filled(120, 240, (70, 68, 66))
        picture[6:-6, 5:-5] = np.linspace(18, 48, 228)[:, None, None]
        return Sprite(picture, rounded(120, 240, 15), 100)
    if name == "coin":
        picture = cv2.circle(filled(64, 64, (70, 150, 185)), (32, 32), 21, (170, 175, 178), -1)
        return Sprite(picture, rounded(64, 64, 31), 150)
    if name == "glare":
        bell = cv2.getGaussianKernel(128, 22)
        veil = cv2.convertScaleAbs(bell @ bell.T, alpha=205 / bell.max() ** 2)
        return Sprite(filled(128, 128, (255, 255, 255)), veil, 55, shadow=0)
    return _glass(rng)


def card(name: str, family: str, deck: NumberDeck, rng: Random, is_grey: bool) -> Sprite:
    """A playing card of this family, or a number or a shape of the printed deck."""
    if not (name.isdecimal() or name in SHAPES):
        return Sprite(art.picture(family, name), card_mask(), WIDTH)
    sides = printed_deck.default_cards() if deck == DEFAULT_DECK else printed_deck.cut_out(deck)
    number = int(name) if name.isdecimal() else min(n for n in deck if deck[n] == name)
    return Sprite(home_print(sides[number][name in SHAPES], rng, is_grey), card_mask(2), WIDTH)
