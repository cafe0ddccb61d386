"""Cards with German suits, of our own design: many-coloured pips, often with no index."""

from random import Random

import cv2
import numpy as np

from datasets.assets import art
from datasets.assets.art import Face
from datasets.assets.drawing import filled, hsv, lettering, sized, stamp, to_height, turned
from datasets.assets.faces import PIP_PLACES, OwnDeck
from datasets.assets.rasterise import HEIGHT, WIDTH
from vision.reading.alphabet import FRENCH_SUITS, GERMAN_SUITS

_INK = (30, 30, 35)


class GermanDeck(OwnDeck):
    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.letters, self.four = rng.choice(["UOKA", "UOKA", "UOKD"]), rng.random() < 0.8
        self.corner_style = rng.choice(["index", "index", "letter", "bare"])
        self.letter_height = rng.uniform(16, 34)
        self.letter_width = self.letter_height * rng.uniform(0.55, 0.85)
        self.suit_height = self.letter_height * rng.uniform(0.7, 1)
        self.x = self.letter_width * 0.62 + rng.uniform(6, 14)
        self.pip_height = rng.uniform(46, 66)
        self.spread = rng.uniform(36, 54), rng.uniform(95, 125)
        self.is_in_columns, self.has_stem = rng.random() < 0.7, rng.random() < 0.6
        self.sprites = {suit: self._sprite(suit) for suit in GERMAN_SUITS}

    def _mask(self, suit: str) -> np.ndarray:
        if suit in ("german-hearts", "leaves"):
            return sized(self.pips["h" if suit == "german-hearts" else "s"], 64, 80)
        mask = np.zeros((80, 64), np.uint8)
        if suit == "bells":
            cv2.circle(mask, (32, 34), 31, 255, -1)
            cv2.circle(mask, (32, 70), 8, 255, -1)
        else:
            cv2.ellipse(mask, (32, 32), (17, 31), 0, 0, 360, 255, -1)
            cv2.ellipse(mask, (32, 48), (24, 22), 0, 0, 180, 255, -1)
            cv2.line(mask, (32, 60), (32, 79), 255, 5)
        return mask

    def _sprite(self, suit: str) -> tuple[np.ndarray, np.ndarray]:
        rng, red = self.rng, self.inks["h"]
        green = hsv(rng.uniform(0.28, 0.43), rng.uniform(0.6, 1), rng.uniform(0.35, 0.65))
        yellow = hsv(rng.uniform(0.1, 0.15), rng.uniform(0.7, 1), rng.uniform(0.8, 1))
        paint = filled(64, 80, {"german-hearts": red, "leaves": green}.get(suit, yellow))
        if suit == "bells":
            paint[rng.randint(36, 48) :] = rng.choice([red, green, yellow])
            paint[rng.randint(18, 28) : 36] = rng.choice([red, green, _INK])
        elif suit == "acorns":
            paint[:, 32:] = rng.choice([red, red, yellow, hsv(0.06, 0.8, 0.5)])
            paint[48:] = green
        elif suit == "leaves" and rng.random() < 0.5:
            paint[:, 32:] = rng.choice([yellow, hsv(0.25, 0.7, 0.7)])
        if rng.random() < 0.7:
            paint[::6, 32:] //= 2
        self.pips[suit] = mask = self._mask(suit)
        self.inks[suit] = rng.choice(
            [_INK, {"german-hearts": red, "leaves": green}.get(suit, _INK)]
        )
        edges = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
        cv2.drawContours(paint, edges, -1, _INK, rng.randint(1, 4))
        return paint, mask

    def stamp_pip(
        self, card: np.ndarray, suit: str, x: float, y: float, height: float, upright: bool = True
    ) -> None:
        paint, mask = (to_height(part, height, self.pip_stretch) for part in self.sprites[suit])
        stamp(card, mask if upright else turned(mask), x, y, paint if upright else turned(paint))

    def _figure(self, card: np.ndarray, rank: str, height: int) -> None:
        rng = self.rng
        family = rng.choice([art.GERMAN, "swiss-xvii", "guyenne-classic", *art.COURTS[:8]])
        figure = art.picture(family, rank + rng.choice("cdhs"))[25:-25, 72:-72]
        figure = sized(figure, 2 * rng.randint(55, 85), 2 * (height // 2))
        if rng.random() < 0.5:
            figure = np.ascontiguousarray(figure[..., rng.sample(range(3), 3)])
        mask = np.zeros(figure.shape[:2], np.uint8)
        centre = figure.shape[1] // 2, len(figure) // 2
        cv2.ellipse(mask, centre, centre, 0, 0, 360, 255, -1)
        stamp(card, mask, WIDTH / 2, HEIGHT / 2, figure)

    def _draw_middle(self, card: np.ndarray, rank: str, suit: str) -> None:
        rng, (across, down) = self.rng, self.spread
        if rank in "JQKA":
            self._figure(card, rng.choice("JQK") if rank == "A" else rank, rng.randint(230, 330))
            high = rng.uniform(25, 45) if rank == "J" else down
            places = [(-1.25, -high / down), (1.25, high / down)]
            places += [(1.25, -1), (-1.25, 1)] * (rank == "A")
        elif self.is_in_columns:
            count = 10 if rank == "T" else int(rank)
            rows = np.linspace(-1 + 0.3 * (count % 2), 1, count // 2)
            places = [(side, float(row)) for side in (-1, 1) for row in rows]
            places += [(0, -1)] * (count % 2)
        else:
            places = [(side, row) for side, row in PIP_PLACES[rank]]
        if rank not in "JQKA" and self.has_stem:
            colour = rng.choice([hsv(0.33, 0.8, 0.5), hsv(0.1, 0.8, 0.8)])
            cv2.line(card, (WIDTH // 2, 60), (WIDTH // 2, HEIGHT - 50), colour, rng.randint(3, 14))
        for side, row in places:
            x, y = WIDTH / 2 + side * across, HEIGHT / 2 + row * down
            self.stamp_pip(card, suit, x, y, self.pip_height, row <= 0 or self.is_in_columns)

    def face(self, name: str) -> Face:
        rank, suit = name[0], GERMAN_SUITS[FRENCH_SUITS.index(name[1])]
        card = filled(WIDTH, HEIGHT, self.paper)
        if self.has_stem:
            cv2.rectangle(card, (9, 9), (WIDTH - 9, HEIGHT - 9), _INK, 1)
        self._draw_middle(card, rank, suit)
        letter = art.printed_letter(rank, self.letters)
        if letter == "D" and suit == "german-hearts":
            letter = "A"  # A heart under a D is the French queen.
        if self.corner_style == "index":
            indices = self.draw_indices(card, letter, suit)
            for index in indices * (self.rng.random() < 0.6):
                drop = (index.height - self.suit_height) / 2 * (1 if index.upright else -1)
                self.stamp_pip(card, suit, index.x, index.y + drop, self.suit_height, index.upright)
            return Face(card, "playing", rank, suit, letter, indices=indices)
        if self.corner_style == "letter":
            glyph = lettering("10" if letter == "T" else letter, self.font)
            glyph = to_height(glyph, self.letter_height)
            for index in art.corner_indices(self.x + 6, self.top + 14, 0, self.four):
                stamp(card, glyph if index.upright else turned(glyph), index.x, index.y, _INK)
        return Face(card, "playing", rank, suit)
