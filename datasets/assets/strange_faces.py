"""Decks that nobody could read unaided, so that the models learn to say "a face, but which?"."""

from pathlib import Path
from random import Random

import cv2
import numpy as np

from datasets.assets import art, strange_signs
from datasets.assets.art import Face
from datasets.assets.drawing import (
    filled,
    hsv,
    noise,
    sized,
    stamp,
    strong_colour,
    to_height,
    turned,
)
from datasets.assets.faces import PIP_PLACES
from datasets.assets.german_faces import GermanDeck
from datasets.assets.german_signs import INK
from datasets.assets.printing import WHITE
from datasets.assets.rasterise import HEIGHT, WIDTH
from vision.reading.alphabet import GERMAN_SUITS


def _coloured_in(subject: np.ndarray, rng: Random) -> np.ndarray:
    """As by stencil: deep inks in broad areas, which leave little paper."""
    height, width = subject.shape[:2]
    inks = [hsv(rng.random(), rng.uniform(0.6, 1), rng.uniform(0.35, 1)) for _ in range(3)]
    levels = sorted(rng.gauss(0, 0.8) for _ in inks[1:])
    paint = np.array(inks, np.uint8)[np.digitize(noise(rng, width, height, 4), levels)]
    x, y = np.meshgrid(np.linspace(-1, 1, width), np.linspace(-1, 1, height))
    body = np.hypot(x / rng.uniform(0.5, 1.3), (y - rng.uniform(0, 0.4)) / rng.uniform(0.8, 1.5))
    paint[body + 0.2 * noise(rng, width, height, 6) > 1] = WHITE
    paint[round(height * rng.uniform(0.85, 1.1)) :] = rng.choice(inks)
    grey = cv2.cvtColor(subject, cv2.COLOR_BGR2GRAY)
    lines = cv2.adaptiveThreshold(
        grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 7, rng.randint(15, 70)
    )
    lines[cv2.dilate(cv2.Canny(paint, 40, 80), np.ones((2, 2))) > 0] = 0
    drawing = rng.choice([subject, cv2.cvtColor(lines, cv2.COLOR_GRAY2BGR)])
    return cv2.multiply(drawing, paint, scale=1 / 255)


class StrangeDeck(GermanDeck):
    """Invented suits, or pictures alone. A face's label holds only what its print tells."""

    tell_share = 0

    def __init__(self, rng: Random, tell_folder: Path | None = None) -> None:
        super().__init__(rng, tell_folder)
        self.letters = rng.choice(["UOKA", "JQKA", "BDKA"])
        self.layout = rng.choices(["double", "single", "french"], [1, 2, 3])[0]
        self.picture_share = rng.choice([0.1, 0.3, 0.4, 0.8])
        self.is_stencilled = rng.random() < 0.55
        # Swiss decks share acorns and bells with German ones, but not the rules of their courts.
        self.familiar = {suit: self.sprites[suit] for suit in ("acorns", "bells")}
        for suit in GERMAN_SUITS:
            self.sprites[suit] = strange_signs.sign(rng)
            self.pips[suit] = self.sprites[suit][1]
            self.inks[suit] = rng.choice([INK, strong_colour(rng)])

    def _subject(self) -> np.ndarray:
        rng = self.rng
        choice = rng.random()
        if choice < 0.3:
            whole = art.picture("guyenne-classic", rng.choice("JQK") + rng.choice("cdhs")).copy()
            whole[:95, :85] = whole[:95, -85:] = WHITE
            return whole[14:-14, 14:-14]
        if choice < 0.45:
            return self.pictures.for_an_ace()
        if choice < 0.75:
            return self.pictures.person(rng.random() < 0.4)
        subject = filled(200, 300, WHITE)
        for _ in range(count := rng.choice([1, 1, 2, 3, 6])):
            paint, mask = (to_height(part, 190 / count**0.5) for part in strange_signs.sign(rng))
            spread = 12 * min(count, 4)
            stamp(subject, mask, rng.gauss(100, spread * 0.7), rng.gauss(150, spread * 1.4), paint)
        return subject

    def _picture(self, suit: str) -> np.ndarray:
        rng = self.rng
        ground = self.paper if rng.random() < 0.8 else hsv(rng.random(), 0.3, 0.95)
        card, margin = filled(WIDTH, HEIGHT, ground), rng.randint(8, 26)
        subject = self._subject()[:, :: rng.choice([1, -1]), rng.sample(range(3), 3)]
        area = card[margin:-margin, margin:-margin]
        subject = sized(subject, area.shape[1], len(area))
        if self.is_stencilled:
            subject = _coloured_in(subject, rng)
        area[:] = cv2.multiply(area, subject, scale=1 / 255)
        if self.is_framed:
            cv2.rectangle(card, (margin,) * 2, (WIDTH - margin, HEIGHT - margin), INK, 2)
        sign = rng.choice([self.sprites[suit], self.familiar.get(suit, self.sprites[suit])])
        height = rng.uniform(50, 85)
        paint, mask = (to_height(part, height) for part in sign)
        for across, down in rng.sample(PIP_PLACES["6"], rng.choice([0, 1, 1, 1, 2])):
            x, y = across * rng.uniform(35, 75), down * rng.uniform(80, 130)
            stamp(card, mask, WIDTH / 2 + x, HEIGHT / 2 + y, paint)
        return card if rng.random() < 0.5 else turned(card)

    def face(self, name: str) -> Face:
        if self.rng.random() < self.picture_share:
            return Face(self._picture(self.rng.choice(GERMAN_SUITS)), "playing")
        face = super().face(name)
        return Face(face.picture, "playing", face.rank, "", face.letter, indices=face.indices)
