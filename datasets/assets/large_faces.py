"""Large-print playing cards, as made for weak eyes and for dealers under a camera."""

from random import Random

import cv2
import numpy as np

from datasets.assets import art
from datasets.assets.art import Face
from datasets.assets.drawing import filled, hsv, lettering, sized, stamp, to_height, turned
from datasets.assets.faces import OwnDeck
from datasets.assets.rasterise import HEIGHT, WIDTH


class LargePrintDeck(OwnDeck):
    """Either huge corner indices, or usual ones around one giant letter and sign."""

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.style = rng.choices(["corners", "giant", "across"], [6, 2.5, 1.5])[0]
        self.middle = rng.choice(["bare", "sign", "picture", "picture"])
        self.has_bars = rng.random() < 0.35
        self.is_solid = self.style == "giant" and rng.random() < 0.3
        if self.style == "giant":
            self.letter_height = rng.uniform(28, 56)
        else:
            self.letter_height = rng.uniform(66, 135)
            self.four = self.letter_height < 85 and self.style == "corners" and rng.random() < 0.3
        self.letter_width = min(82, self.letter_height * rng.uniform(0.5, 0.85))
        self.suit_height = min(88, self.letter_height * rng.uniform(0.5, 0.95))
        if self.four:
            self.suit_height = min(self.suit_height, 145 - self.letter_height)
        self.x = max(self.letter_width * 0.62, self.suit_height * 0.45) + rng.uniform(4, 16)

    def _glyph(self, letter: str, height: float, widest: float) -> np.ndarray:
        glyph = to_height(lettering(letter.replace("T", "10"), self.font), height)
        return sized(glyph, min(widest, glyph.shape[1]), height)

    def _draw_middle(self, card: np.ndarray, rank: str, suit: str) -> None:
        rng = self.rng
        if self.middle == "sign":
            pip = self._pip(suit, rng.uniform(50, 95))
            x, y = rng.choice([(WIDTH / 2, HEIGHT / 2), (WIDTH - 60, 65)])
            stamp(card, pip, x, y, self.inks[suit])
            if x > WIDTH / 2:
                stamp(card, turned(pip), WIDTH - x, HEIGHT - y, self.inks[suit])
        elif self.middle == "picture":
            small = filled(WIDTH, HEIGHT, hsv(0.14, rng.choice([0, 0.3]), 1))
            (self._draw_court if rank in "JQK" else self._draw_pips)(small, rank, suit)
            cv2.rectangle(small, (0, 0), (WIDTH, HEIGHT), self.inks["c"], rng.choice([1, 6]))
            small = sized(small, rng.uniform(70, 150), rng.uniform(120, 250))
            stamp(card, np.full(small.shape[:2], 255, np.uint8), WIDTH / 2, HEIGHT / 2, small)

    def _draw_bars(self, card: np.ndarray) -> None:
        """The code that a dealing shoe scans."""
        rng = self.rng
        bars = np.array([rng.choices([0, 255], k=24)], np.uint8)
        bars = sized(bars, rng.uniform(60, 130), rng.uniform(10, 24))
        x, y = rng.choice([(WIDTH - 80, 16), (WIDTH - 14, 100), (WIDTH - 14, HEIGHT / 2)])
        bars = bars if y < 20 else np.ascontiguousarray(bars.T)
        stamp(card, bars, x, y, (30, 30, 30))
        stamp(card, bars, WIDTH - x, HEIGHT - y, (30, 30, 30))

    def _draw_giant(self, card: np.ndarray, letter: str, suit: str) -> None:
        rng, ink = self.rng, self.inks[suit]
        if self.is_solid:
            cv2.rectangle(card, (52, 30), (WIDTH - 52, HEIGHT - 30), ink, -1)
            ink = self.paper
        glyph = self._glyph(letter, rng.uniform(100, 175), 130)
        pip = self._pip(suit, rng.uniform(75, 120))
        top, x = (HEIGHT - len(glyph) - len(pip) - 14) / 2, WIDTH / 2 + rng.choice([0, 0, 14])
        for part in rng.choice([(glyph, pip), (glyph, pip), (pip, glyph)]):
            stamp(card, part, x, top + len(part) / 2, ink)
            top += len(part) + 14

    def _draw_across(self, card: np.ndarray, letter: str, suit: str) -> None:
        """The sign stands beside the letter, which makes no index of the usual kind."""
        glyph, pip = self._glyph(letter, self.letter_height, 105), self._pip(suit, self.suit_height)
        y = self.top + len(glyph) / 2
        for part, x in ((glyph, 16 + glyph.shape[1] / 2), (pip, WIDTH - 66)):
            stamp(card, part, x, y, self.inks[suit])
            stamp(card, turned(part), WIDTH - x, HEIGHT - y, self.inks[suit])

    def face(self, name: str) -> Face:
        rank, suit = name[0], name[1]
        card, letter = filled(WIDTH, HEIGHT, self.paper), art.printed_letter(rank, self.letters)
        if self.has_bars:
            self._draw_bars(card)
        if self.style == "across":
            self._draw_across(card, letter, suit)
            return Face(card, "playing", rank, suit, letter)
        if self.style == "giant":
            self._draw_giant(card, letter, suit)
        else:
            self._draw_middle(card, rank, suit)
        indices = self.draw_indices(card, letter, suit)
        return Face(card, "playing", rank, suit, letter, indices=indices)
