"""Playing cards of our own design, so that the models meet endless decks and not twenty."""

from random import Random

import cv2
import numpy as np

from datasets.assets import art
from datasets.assets.art import Face
from datasets.assets.drawing import (
    Colour,
    any_colour,
    filled,
    fonts,
    hsv,
    lettering,
    paper_colour,
    sized,
    stamp,
    strong_colour,
    tight,
    to_height,
    turned,
)
from datasets.assets.rasterise import HEIGHT, WIDTH
from vision.reading.alphabet import FRENCH_SUITS

_SIDES = [(x, y) for x in (-1, 1) for y in (-1.0, 1.0)]
_SIX = [*_SIDES, (-1, 0), (1, 0)]
_EIGHT = [*_SIDES, *[(x, y) for x in (-1, 1) for y in (-1 / 3, 1 / 3)]]
PIP_PLACES: dict[str, list[tuple[int, float]]] = {
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": _SIDES,
    "5": [*_SIDES, (0, 0)],
    "6": _SIX,
    "7": [*_SIX, (0, -0.5)],
    "8": [*_SIX, (0, -0.5), (0, 0.5)],
    "9": [*_EIGHT, (0, 0)],
    "T": [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}


def _reshaped(mask: np.ndarray, rng: Random) -> np.ndarray:
    """Bolder, thinner or with its waist moved, as another foundry would cut it."""
    mask = cv2.copyMakeBorder(to_height(mask, 72), 5, 5, 5, 5, cv2.BORDER_CONSTANT, value=0)
    rows = np.linspace(0, 1, len(mask)) ** rng.uniform(0.85, 1.18)
    mask = mask[np.round(rows * (len(mask) - 1)).astype(int)]
    reach = rng.choice([1, 1, 1, 2, 3, 5])
    return tight(cv2.dilate(mask, np.ones((rng.randint(1, reach), reach), np.uint8)))


class OwnDeck:
    """One random design. All its cards share type, pips, inks and layout."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.font = rng.choice(fonts())
        self.paper = paper_colour(rng)
        self.pips = dict(rng.choice(art.pip_sets()))
        self.letters = rng.choices(["JQKA", "BDKA", "BVHA", "VDR1"], [10, 10, 2, 1])[0]
        self.four = rng.random() < (0.8 if self.letters == "BDKA" else 0.25)
        self.courts = rng.choice(art.COURTS)
        self.inks = self._inks()
        jumbo = rng.random() < 0.14
        self.letter_height = rng.uniform(50, 78) if jumbo else rng.uniform(24, 48)
        self.letter_width = self.letter_height * rng.uniform(0.45, 0.85)
        self.suit_height = self.letter_height * rng.uniform(0.55, 0.95)
        self.gap = rng.uniform(2, 10)
        self.x = max(self.letter_width * 0.62, self.suit_height * 0.45) + rng.uniform(4, 14)
        self.top = rng.uniform(9, 24)
        self.pip_height = rng.uniform(32, 44) if jumbo else rng.uniform(46, 68)
        self.pip_stretch = rng.uniform(0.8, 1.12)
        free = WIDTH / 2 - self.x - self.letter_width / 2 - self.pip_height * 0.38
        self.spread = (
            max(22, min(free, rng.uniform(42, 62))),
            rng.uniform(75, 95) if jumbo else rng.uniform(100, 125),
        )
        self.framed = rng.random() < (0.7 if jumbo else 0.06)

    def _inks(self) -> dict[str, Colour]:
        rng = self.rng
        black = hsv(rng.random(), rng.uniform(0, 0.35), rng.uniform(0.02, 0.22))
        red = hsv(rng.gauss(0, 0.014), rng.uniform(0.7, 1), rng.uniform(0.6, 1))
        green = hsv(rng.uniform(0.3, 0.43), rng.uniform(0.7, 1), rng.uniform(0.35, 0.65))
        yellow = hsv(rng.uniform(0.08, 0.13), rng.uniform(0.8, 1), rng.uniform(0.8, 0.95))
        blue = hsv(rng.uniform(0.57, 0.64), rng.uniform(0.7, 1), rng.uniform(0.5, 0.9))
        schemes = [(black, red, red, black), (black, yellow, red, green), (green, blue, red, black)]
        french = rng.choices(schemes, [20, 2, 0.6])[0]
        return dict(zip(FRENCH_SUITS, french, strict=True))

    def _pip(self, suit: str, height: float) -> np.ndarray:
        return to_height(self.pips[suit], height, self.pip_stretch)

    def _draw_pips(self, card: np.ndarray, rank: str, suit: str) -> None:
        rng, ink = self.rng, self.inks[suit]
        if rank == "A":
            height = self.pip_height * rng.choice([1, 1, 1.2, rng.uniform(1, 3)])
            pip = self._pip(suit, height)
            if height > 90 and rng.random() < 0.7:
                for _ in range(14):
                    centre = rng.randrange(pip.shape[1]), rng.randrange(pip.shape[0])
                    cv2.circle(pip, centre, rng.randint(3, 25), 0, rng.randint(1, 3))
            stamp(card, pip, WIDTH / 2, HEIGHT / 2, ink)
            if rng.random() < 0.3:
                maker = lettering("".join(rng.choices("AEKRSTLNPI", k=7)), self.font)
                stamp(card, sized(maker, 90, 13), WIDTH / 2, HEIGHT * 0.58 + height / 2, ink)
            return
        places = PIP_PLACES[rank]
        if rank == "8" and rng.random() < 0.15:
            places = _EIGHT
        pip = self._pip(suit, self.pip_height)
        for across, down in places:
            x, y = WIDTH / 2 + across * self.spread[0], HEIGHT / 2 + down * self.spread[1]
            stamp(card, turned(pip) if down > 0 else pip, x, y, ink)

    def _draw_court(self, card: np.ndarray, rank: str, suit: str) -> None:
        rng = self.rng
        figure = art.court_without_indices(self.courts, rank + suit)
        left = round(rng.choice([self.x + self.letter_width / 2 + 3, rng.uniform(12, 30)]))
        top = round(rng.uniform(12, 40))
        figure = sized(figure, WIDTH - 2 * left, HEIGHT - 2 * top)
        if rng.random() < 0.4:
            figure = cv2.flip(figure, 1)
        if rng.random() < 0.25:
            middle = figure[:, figure.shape[1] // 3 : -figure.shape[1] // 3]
            middle[:] = middle[..., rng.sample(range(3), 3)]
        area = card[top:-top, left:-left]
        area[:] = cv2.multiply(area, figure, scale=1 / 255)
        if rng.random() < 0.6:
            frame = rng.choice([self.inks["c"], self.inks[suit], strong_colour(rng)])
            cv2.rectangle(card, (left, top), (WIDTH - left, HEIGHT - top), frame, rng.randint(1, 2))

    def draw_indices(self, card: np.ndarray, letter: str, suit: str) -> list[art.Index]:
        rng = self.rng
        glyph = _reshaped(lettering("10" if letter == "T" else letter, self.font), rng)
        width = self.letter_width * {"T": rng.uniform(1.05, 1.45), "1": 0.55}.get(letter, 1)
        width *= rng.uniform(0.6, 1) if letter == "J" else rng.uniform(0.95, 1.15)
        glyph = sized(glyph, width, self.letter_height * (1.1 if letter == "Q" else 1))
        pip = to_height(_reshaped(self.pips[suit], rng), self.suit_height, self.pip_stretch)
        height = len(glyph) + self.gap + len(pip)
        mask = np.zeros((round(height), max(glyph.shape[1], pip.shape[1])), np.uint8)
        for part, top in ((glyph, 0), (pip, len(mask) - len(pip))):
            left = (mask.shape[1] - part.shape[1]) // 2
            mask[top : top + len(part), left : left + part.shape[1]] = part
        ground = np.full((len(mask) + 8, mask.shape[1] + 5), 255, np.uint8)
        indices = art.corner_indices(self.x, self.top + height / 2, height, self.four)
        for index in indices:
            stamp(card, ground, index.x, index.y, self.paper)
            stamp(card, mask if index.upright else turned(mask), index.x, index.y, self.inks[suit])
        return indices

    def face(self, name: str) -> Face:
        rank, suit = name[0], name[1]
        card = filled(WIDTH, HEIGHT, self.paper)
        if self.framed:
            corner = round(self.x * 1.3), round(self.top * 2)
            far = WIDTH - corner[0], HEIGHT - corner[1]
            cv2.rectangle(card, corner, far, hsv(0.14, self.rng.uniform(0, 0.35), 0.97), -1)
            cv2.rectangle(card, corner, far, any_colour(self.rng), 2)
        (self._draw_court if rank in "JQK" else self._draw_pips)(card, rank, suit)
        letter = art.printed_letter(rank, self.letters)
        indices = self.draw_indices(card, letter, suit)
        return Face(card, "playing", rank, suit, letter, indices=indices)

    def joker(self) -> Face:
        rng = self.rng
        card = filled(WIDTH, HEIGHT, self.paper)
        figure = rng.choice(art.extras("joker", held_out=False))[40:-40, 45:-45]
        card[40:-40, 45:-45] = cv2.multiply(card[40:-40, 45:-45], figure, scale=1 / 255)
        ink, size = self.inks[rng.choice("ch")], rng.uniform(16, 26)
        for _ in range(2):
            for row, letter in enumerate("JOKER"):
                glyph = to_height(lettering(letter, self.font), size)
                stamp(card, glyph, self.x, self.top + size * (0.5 + row * 1.15), ink)
            card = turned(card)
        indices = art.corner_indices(self.x, self.top + size * 1.7, size * 3.4, four=False)
        return Face(card, "joker", letter="*", indices=indices)
