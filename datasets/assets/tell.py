"""The Tell pattern's pictures, from a folder of 32 cards named like 7c.png."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from datasets.assets.drawing import sized, turned
from datasets.assets.rasterise import HEIGHT, WIDTH

# Where things are printed on the upper half.
HIGH_SIGN, _LOW_SIGN = np.s_[18:88, 18:84], np.s_[98:174, 18:84]
_LETTERING = {
    **dict.fromkeys("79", np.s_[10:34, 20:86]),
    **dict.fromkeys("8TA", np.s_[10:33, 84:156]),
    **dict.fromkeys("JQK", np.s_[10:35, 172:208]),
}


@cache
def half(folder: Path, name: str) -> np.ndarray:
    """The card's upper half on white paper, without its letter or numeral."""
    card = cv2.imread(str(folder / f"{name}.png"))
    if card is None:
        raise FileNotFoundError(f"No {name}.png in {folder}")
    card = cv2.convertScaleAbs(cv2.resize(card, (WIDTH, HEIGHT)), alpha=1.12)
    card[card.min(axis=2) > 205] = 255
    for _ in range(2):
        card[_LETTERING[name[0]]] = card[:14] = card[:, :17] = 255
        card = turned(card)
    card[:22, :26] = card[:22, -26:] = 255
    return sized(card[: HEIGHT // 2 - 3], WIDTH, HEIGHT // 2)


def figure(folder: Path, name: str) -> np.ndarray:
    """A court's or an ace's upper half, without its signs."""
    picture = half(folder, name).copy()
    picture[_LOW_SIGN if name[0] == "J" else HIGH_SIGN] = 255
    if name[0] == "A":
        picture[:90, 156:] = 255
    return picture
