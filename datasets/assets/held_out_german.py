"""Three printings with German suits, for measuring only.

They share no sign or layout code with the decks that training draws. Their people are held-out art.
"""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from datasets.assets import art
from datasets.assets.materials import DEBIAN
from datasets.assets.rasterise import HEIGHT, WIDTH

_INK, _RED, _GOLD = "#201812", "#c4231f", "#e8bd2c"
_GREEN, _LIME, _BROWN = "#1f6b33", "#9dbb3a", "#9a5a22"
# Everything is drawn this much larger, and reduced at the end.
_FINE = 2
_ROUND = np.linspace(0, 2 * np.pi, 60)
_NUMERALS = {"7": "VII", "8": "VIII", "9": "IX", "T": "X"}


@dataclass(frozen=True)
class Printing:
    """`nut` and `bell` are inks, and `ten` is the pips of its outer and its middle column."""

    figures: str
    font: str
    nut: tuple[str, str]
    bell: tuple[str, str, str]
    ten: tuple[int, int]
    has_indices: bool = True
    has_scenes: bool = False


PRINTINGS = {
    "altenburg": Printing("rheinland", "P052-Bold", (_BROWN, _GOLD), (_GOLD, _RED, _GOLD), (4, 2)),
    "bavarian": Printing("orell", "C059-Roman", (_GOLD, _RED), (_GOLD, _RED, _GREEN), (5, 0)),
    "tell": Printing(
        "neoclassical",
        "NimbusRoman-Bold",
        (_RED, _GOLD),
        (_GREEN, _GOLD, _RED),
        (4, 2),
        False,
        True,
    ),
}


def _points(x: np.ndarray, y: np.ndarray) -> list[tuple[float, float]]:
    return list(zip(x.tolist(), y.tolist(), strict=True))


@cache
def _sign(suit: str, printing: Printing) -> Image.Image:
    sign = Image.new("RGBA", (200, 200))
    pen = ImageDraw.Draw(sign)
    x = 5.2 * 16 * np.sin(_ROUND) ** 3
    y = 5.4 * np.cos(np.outer(_ROUND, range(1, 5))) @ (13, -5, -2, -1)
    if suit == "h":
        pen.polygon(_points(100 + x, 85 - y), _RED, _INK, 4)
        for step in range(6):
            pen.line([(150 - 7 * step, 60 + 15 * step), (175 - 11 * step, 50 + 17 * step)], _INK, 3)
    elif suit == "s":
        pen.line([(100, 130), (108, 198)], _GREEN, 10)
        pen.polygon(_points(100 + 0.9 * x, 98 + y), _GREEN, _INK, 4)
        pen.polygon(_points(100 + 0.9 * x[:30], 98 + y[:30]), _LIME, _INK, 4)
        for row in range(60, 140, 20):
            pen.line([(100 - row / 2.4, row), (100, row + 16), (100 + row / 2.4, row)], _INK, 2)
    elif suit == "c":
        for start, ink in zip((90, 270), printing.nut, strict=True):
            pen.chord((58, 6, 142, 190), start, start + 180, ink, _INK, 4)
        pen.chord((46, 50, 154, 184), -5, 185, _GREEN, _INK, 4)
        for row in range(128, 175, 14):
            pen.arc((54, row - 30, 146, row + 6), 30, 150, _INK, 3)
        pen.line([(100, 182), (100, 199)], _GREEN, 12)
    else:
        top, band, foot = printing.bell
        pen.ellipse((86, 170, 114, 198), foot, _INK, 4)
        pen.ellipse((20, 16, 180, 176), band, _INK, 4)
        pen.chord((20, 16, 180, 176), 192, 348, top, _INK, 4)
        pen.chord((20, 16, 180, 176), 16, 164, foot, _INK, 4)
        for across in range(48, 160, 26):
            pen.arc((across - 13, 104, across + 13, 140), 0, 180, _INK, 3)
        pen.line([(100, 18), (100, 48)], _INK, 6)
    return sign


class _Half:
    """The upper half of a card, in the pixels of a face."""

    def __init__(self, suit: str, printing: Printing) -> None:
        self.image = Image.new("RGB", (WIDTH * _FINE, HEIGHT // 2 * _FINE), "white")
        self.pen, self.suit, self.printing = ImageDraw.Draw(self.image), suit, printing

    def sign(self, x: float, y: float, size: float, turn: float = 0) -> None:
        side = round(size * _FINE)
        sign = _sign(self.suit, self.printing).resize((side, side)).rotate(turn, expand=True)
        corner = round(x * _FINE - sign.width / 2), round(y * _FINE - sign.height / 2)
        self.image.paste(sign, corner, sign)

    def text(self, text: str, x: float, y: float, size: int) -> None:
        path = next(DEBIAN.glob(f"fonts/**/{self.printing.font}.otf"))
        font = ImageFont.truetype(path, size * _FINE)
        self.pen.text((x * _FINE, y * _FINE), text, _INK, font, "mm")

    def picture(self, name: str, rows: slice, width: int, top: int) -> None:
        """An arched part of a held-out court, standing on the middle line."""
        part = art.picture(self.printing.figures, name)[rows, 52:-52, ::-1]
        size = width * _FINE, (HEIGHT // 2 - top) * _FINE
        arch = Image.new("L", size)
        ImageDraw.Draw(arch).ellipse((0, 0, size[0], 2 * size[1]), 255)
        corner = (WIDTH - width) * _FINE // 2, top * _FINE
        self.image.paste(Image.fromarray(part).resize(size), corner, arch)

    def court(self, rank: str) -> None:
        if rank == "A":
            self.picture("Q" + self.suit, np.s_[125:235], 190, 70)
        else:
            self.picture(("K" if rank == "K" else "J") + self.suit, np.s_[22:180], 170, 14)
        x, y = 60 if self.printing.has_indices else 42, 140 if rank == "J" else 46
        for side in (1, -1) if rank in "KA" else (1,):
            at = WIDTH / 2 - side * (WIDTH / 2 - (42 if rank == "J" else x))
            self.sign(at, y, 66 if rank == "A" else 56, 25 * side * (rank == "A"))

    def pips(self, rank: str) -> None:
        outer, inner = {"7": (3, 1), "8": (4, 0), "9": (4, 1), "T": self.printing.ten}[rank]
        grows, has_scene = self.suit in "cs", self.printing.has_scenes
        if has_scene:
            self.picture("Q" + self.suit, np.s_[60:180], 120, 112)
        rows = np.linspace(56, 138 if has_scene else 152, outer)
        for y in rows if grows else ():
            twigs = np.array([(70, y), (120, y + 14), (170, y), (120, y + 14), (120, 60)]) * _FINE
            self.pen.line(_points(*twigs.T), _BROWN, 6)
        for y in rows:
            for side in (1, -1):
                self.sign(WIDTH / 2 - side * 60, y, 50 if grows else 46, 70 * side * grows)
        for at in range(inner):
            self.sign(WIDTH / 2, (40 if inner == 1 else 62) + 36 * at, 48)
        if has_scene:
            for x in (44, WIDTH - 44) if inner == 1 else (WIDTH / 2,):
                self.text(_NUMERALS[rank], x, 22, 25)

    def indices(self, rank: str) -> None:
        for x in (19, WIDTH - 19):
            self.text(art.printed_letter(rank, "UOKA").replace("T", "10"), x, 22, 27)
            self.sign(x, 47, 22)


@cache
def picture(pattern: str, name: str) -> np.ndarray:
    half = _Half(name[1], PRINTINGS[pattern])
    (half.pips if name[0] in _NUMERALS else half.court)(name[0])
    if half.printing.has_indices:
        half.indices(name[0])
    upper = np.array(half.image.reduce(_FINE))[..., ::-1]
    return cv2.convertScaleAbs(np.vstack([upper, upper[::-1, ::-1]]), alpha=0.95)
