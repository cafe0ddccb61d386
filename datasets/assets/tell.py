"""The Tell pattern, from a folder of 32 pictures named like 7c.png, varied as printings vary."""

from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np

from datasets.assets.art import Face
from datasets.assets.drawing import (
    fonts,
    lettering,
    noise,
    paper_colour,
    sized,
    stamp,
    to_height,
    turned,
)
from datasets.assets.rasterise import HEIGHT, WIDTH
from vision.reading.alphabet import FRENCH_SUITS, GERMAN_SUITS

ROMAN = {"7": "VII", "8": "VIII", "9": "IX", "T": "X"}
# Where things are printed on the upper half.
HIGH_SIGN, LOW_SIGN = np.s_[18:88, 18:84], np.s_[98:174, 18:84]
_LETTERING = {
    **dict.fromkeys("79", np.s_[10:34, 20:86]),
    **dict.fromkeys("8TA", np.s_[10:33, 84:156]),
    **dict.fromkeys("JQK", np.s_[10:35, 172:208]),
}


@cache
def picture(folder: Path, name: str) -> np.ndarray:
    """The card on white paper, without its letter or numeral."""
    card = cv2.imread(str(folder / f"{name}.png"))
    if card is None:
        raise FileNotFoundError(f"No {name}.png in {folder}")
    card = cv2.convertScaleAbs(cv2.resize(card, (WIDTH, HEIGHT)), alpha=1.12)
    card[card.min(axis=2) > 205] = 255
    for _ in range(2):
        card[_LETTERING[name[0]]] = card[:11] = card[:, :15] = 255
        card = turned(card)
    return card


def redrawn(card: np.ndarray, rng: Random) -> np.ndarray:
    """Other inks and another engraver's hand."""
    x, y = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in card.shape[1::-1]))
    drift = noise(rng, x.shape[1], len(x), rng.choice([3, 6]), 2) * rng.uniform(0, 3.5)
    card = cv2.remap(card, x + drift[..., 0], y + drift[..., 1], 1, borderValue=(255,) * 3)
    mix = np.eye(3) * rng.uniform(0.7, 1.05) + [[rng.gauss(0, 0.07) for _ in "bgr"] for _ in "bgr"]
    return 255 - cv2.transform(255 - card, mix)


class TellDeck:
    def __init__(self, rng: Random, folder: Path) -> None:
        self.rng, self.folder = rng, folder
        self.font, self.paper = rng.choice(fonts()), paper_colour(rng)
        self.has_letters, self.is_framed = rng.random() < 0.2, rng.random() < 0.7
        self.margin = rng.randint(0, 10), rng.randint(0, 10)

    def _letter(self, card: np.ndarray, rank: str) -> None:
        rng = self.rng
        letters = dict(zip("JQKA", "UOKD", strict=True)) if self.has_letters else {}
        if not (text := (ROMAN | letters).get(rank)):
            return
        glyph = to_height(lettering(text, self.font), rng.uniform(15, 24), rng.uniform(0.8, 1.3))
        glyph = sized(glyph, min(glyph.shape[1], 70), len(glyph))
        places = {"7": [52], "9": [52], "8": [120], "T": [120], "A": [120]}.get(rank, [190])
        if rank in ROMAN and rng.random() < 0.4:
            places = [50, 190]
        for x in places:
            stamp(card, glyph, x, 22, (30, 30, 30))
            stamp(card, turned(glyph), WIDTH - x, HEIGHT - 22, (30, 30, 30))

    def face(self, name: str) -> Face:
        rng, (across, down) = self.rng, self.margin
        card = redrawn(picture(self.folder, name), rng)
        if rng.random() < 0.35:
            card = cv2.flip(card, 1)
        if name[0] in ROMAN and rng.random() < 0.6:
            # Most printings have a small scene between the pips.
            scene = picture(self.folder, "A" + rng.choice("cdhs"))[90:270, 30:210]
            scene = sized(scene, 2 * rng.randint(25, 100), 2 * rng.randint(15, 50))
            paper = np.full((HEIGHT, WIDTH, 3), 255, np.uint8)
            stamp(paper, np.full(scene.shape[:2], 255, np.uint8), WIDTH / 2, HEIGHT / 2, scene)
            card = np.where(card.min(axis=2, keepdims=True) > 200, paper, card)
        self._letter(card, name[0])
        if self.is_framed:
            cv2.rectangle(card, (11, 8), (WIDTH - 12, HEIGHT - 9), (60, 60, 60), 1)
        card = cv2.copyMakeBorder(card, down, down, across, across, 0, value=(255,) * 3)
        card = cv2.transform(sized(card, WIDTH, HEIGHT), np.diag(self.paper) / 255)
        return Face(card, "playing", name[0], GERMAN_SUITS[FRENCH_SUITS.index(name[1])])
