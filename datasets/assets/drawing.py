"""Small drawing tools that the renderers share: colours, type and stamping."""

import colorsys
from functools import cache, lru_cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import ImageFont

from datasets.assets.materials import DEBIAN, NPM

Colour = tuple[int, int, int]

_NOT_FOR_INDICES = ("Ital", "Ita.", "Oblique", "Math", "D05", "Symbols", "ExtraLight")


def hsv(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue % 1, saturation, value)
    return int(blue * 255), int(green * 255), int(red * 255)


def any_colour(rng: Random) -> Colour:
    return hsv(rng.random(), rng.random(), rng.uniform(0.1, 1))


def strong_colour(rng: Random) -> Colour:
    hue = rng.choice([0, 0, 0.6, 0.62, 0.33, 0.13, rng.random()]) + rng.gauss(0, 0.015)
    return hsv(hue, rng.uniform(0.6, 1), rng.uniform(0.4, 0.95))


def paper_colour(rng: Random) -> Colour:
    return hsv(rng.uniform(0.08, 0.16), 0.22 * rng.random() ** 3, rng.uniform(0.9, 1))


def filled(width: int, height: int, colour: Colour) -> np.ndarray:
    picture = np.empty((height, width, 3), np.uint8)
    return cv2.rectangle(picture, (0, 0), (width, height), colour, -1)


@cache
def fonts(slanted: bool = False) -> list[Path]:
    web = sorted(NPM.glob("*/package/files/*-latin-[3-8]00-normal.woff"))
    debian = sorted(DEBIAN.glob("fonts/**/*.[ot]tf"))
    barred = _NOT_FOR_INDICES[3:] if slanted else _NOT_FOR_INDICES
    return web + [path for path in debian if not any(word in path.name for word in barred)]


@cache
def _font(path: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(path), 96)


def tight(mask: np.ndarray) -> np.ndarray:
    x, y, width, height = cv2.boundingRect((mask > 60).astype(np.uint8))
    return mask[y : y + height, x : x + width] if width else mask


@lru_cache(maxsize=20000)
def lettering(text: str, font: Path) -> np.ndarray:
    """The text as a mask with no margin."""
    mask = _font(font).getmask(text)
    return tight(np.array(mask, np.uint8).reshape(mask.size[::-1]))


def sized(mask: np.ndarray, width: float, height: float) -> np.ndarray:
    size = max(1, round(width)), max(1, round(height))
    return cv2.resize(mask, size, interpolation=cv2.INTER_AREA)


def to_height(mask: np.ndarray, height: float, stretch: float = 1) -> np.ndarray:
    return sized(mask, mask.shape[1] * height / mask.shape[0] * stretch, height)


def turned(picture: np.ndarray) -> np.ndarray:
    return cv2.flip(picture, -1)


def stamp(
    picture: np.ndarray, mask: np.ndarray, x: float, y: float, ink: Colour | np.ndarray
) -> None:
    """Paint `ink`, a colour or a picture of the mask's size, through a mask centred on x, y."""
    left, top = round(x - mask.shape[1] / 2), round(y - mask.shape[0] / 2)
    x0, y0 = max(left, 0), max(top, 0)
    x1 = min(left + mask.shape[1], picture.shape[1])
    y1 = min(top + mask.shape[0], picture.shape[0])
    if x1 <= x0 or y1 <= y0:
        return
    part = np.s_[y0 - top : y1 - top, x0 - left : x1 - left]
    paint = ink[part] if isinstance(ink, np.ndarray) else filled(x1 - x0, y1 - y0, ink)
    weight = mask[part].astype(np.float32) * (1 / 255)
    picture[y0:y1, x0:x1] = cv2.blendLinear(paint, picture[y0:y1, x0:x1], weight, 1 - weight)


def rounded(width: int, height: int, radius: int, inset: int = 0) -> np.ndarray:
    mask = np.zeros((height, width), np.uint8)
    low, right, bottom = inset + radius, width - 1 - inset, height - 1 - inset
    cv2.rectangle(mask, (low, inset), (right - radius, bottom), 255, -1)
    cv2.rectangle(mask, (inset, low), (right, bottom - radius), 255, -1)
    for x in (low, right - radius):
        for y in (low, bottom - radius):
            cv2.circle(mask, (x, y), radius, 255, -1)
    return mask


def noise(rng: Random, width: int, height: int, cells: int, depth: int = 1) -> np.ndarray:
    """Smooth noise of spread 1."""
    coarse = np.random.default_rng(rng.getrandbits(32)).standard_normal((cells, cells, depth))
    return cv2.resize(coarse.astype(np.float32), (width, height), interpolation=cv2.INTER_CUBIC)
