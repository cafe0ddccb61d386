"""Cards with German suits, of our own design: many-coloured pips, often with no index."""

from pathlib import Path
from random import Random

import cv2
import numpy as np

from datasets.assets import art, german_signs, tell
from datasets.assets.art import Face
from datasets.assets.drawing import filled, lettering, sized, stamp, to_height, turned
from datasets.assets.faces import PIP_PLACES, OwnDeck
from datasets.assets.german_signs import INK
from datasets.assets.rasterise import HEIGHT, WIDTH
from vision.reading.alphabet import FRENCH_SUITS, GERMAN_SUITS

_WHITE, _GREY = (255, 255, 255), (150, 150, 150)
_HALF = HEIGHT // 2
# How many pips stand in each outer column, and how many between them.
_COLUMNS = {
    "6": [(3, 0)],
    "7": [(3, 1)],
    "8": [(4, 0), (4, 0), (3, 2)],
    "9": [(4, 1), (4, 1), (3, 3)],
    "T": [(5, 0), (4, 2)],
}


class GermanDeck(OwnDeck):
    """A king has two signs or a crown, an Ober one sign high, an Unter one sign low."""

    def __init__(self, rng: Random, tell_folder: Path | None = None) -> None:
        super().__init__(rng)
        self.tell_folder = tell_folder
        self.letters, self.four = rng.choice(["UOKA"] * 5 + ["UOKD"]), rng.random() < 0.8
        self.corner_style = rng.choices(["index", "letter", "numbers", "middle"], [4, 4, 1.5, 2])[0]
        self.is_roman = self.corner_style == "middle" and rng.random() < 0.5
        self.is_ace_bare = rng.random() < 0.35
        self.letter_height = rng.uniform(17, 36)
        self.small_sign = rng.choice([0, rng.uniform(18, 34)])
        self.letter_width = self.letter_height * rng.uniform(0.55, 0.9)
        self.suit_height = self.letter_height * rng.uniform(0.7, 1.15)
        self.x, self.top = self.letter_width * 0.62 + rng.uniform(2, 16), rng.uniform(6, 20)
        self.pip_height, self.pip_stretch = rng.uniform(42, 72), rng.uniform(0.85, 1.2)
        self.layout = rng.choices(["double", "single", "french"], [6, 3, 1])[0]
        self.has_stem, self.is_framed = rng.random() < 0.75, rng.random() < 0.4
        self.colours = german_signs.palette(rng)
        self.sprites = {suit: german_signs.sign(suit, rng, tell_folder) for suit in GERMAN_SUITS}
        is_coloured = rng.random() < 0.4
        for suit, colour in zip(GERMAN_SUITS, ("brown", "red", "red", "green"), strict=True):
            self.pips[suit] = self.sprites[suit][1]
            self.inks[suit] = self.colours[colour] if is_coloured else INK

    def stamp_pip(
        self, card: np.ndarray, suit: str, x: float, y: float, height: float, turn: float = 0
    ) -> None:
        """`turn` is in degrees, anticlockwise."""
        paint, mask = (to_height(part, height, self.pip_stretch) for part in self.sprites[suit])
        if turn:
            side, middle = round(height * 1.5), (mask.shape[1] / 2, len(mask) / 2)
            matrix = cv2.getRotationMatrix2D(middle, turn, 1)
            matrix[:, 2] += side / 2 - np.array(middle)
            paint = cv2.warpAffine(paint, matrix, (side, side), borderMode=cv2.BORDER_REPLICATE)
            mask = cv2.warpAffine(mask, matrix, (side, side))
        stamp(card, mask, x, y, paint)

    def _figure(self, rank: str) -> np.ndarray:
        """The upper half of a person, on white. Ober and Unter share theirs."""
        rng = self.rng
        name = (rank if rank in "KA" else rng.choice("JQ")) + rng.choice("cdhs")
        if rank == "A" and rng.random() < 0.45:
            return self._ornament()
        if self.tell_folder and rng.random() < 0.45:
            figure = tell.picture(self.tell_folder, name)[:_HALF].copy()
            figure[tell.LOW_SIGN if name[0] == "J" else tell.HIGH_SIGN] = _WHITE
            if rank == "A":
                figure[:90, 156:] = _WHITE
            return figure[8:, 15:-15]
        if rank == "A":
            return self._emblem()
        family = rng.choice([art.GERMAN, "guyenne-classic", *art.COURTS])
        name = name.replace("Q", "J")
        figure = cv2.convertScaleAbs(art.picture(family, name)[18:_HALF, 30:-30], alpha=1.08)
        outline = np.zeros(figure.shape[:2], np.uint8)
        cv2.ellipse(outline, (90, 162), (rng.randint(70, 95), 75), 0, 0, 360, 255, -1)
        cv2.ellipse(outline, (90, 75), (rng.randint(36, 46), 80), 0, 0, 360, 255, -1)
        figure[outline == 0] = _WHITE
        return figure

    def _emblem(self) -> np.ndarray:
        """A coat of arms, a building or a bouquet, from afar."""
        rng, emblem = self.rng, filled(180, 160, _WHITE)
        for _ in range(rng.randint(6, 40)):
            centre = np.array([rng.gauss(90, 24), rng.uniform(rng.choice([20, 80]), 160)])
            points = centre + [[rng.gauss(0, 16), rng.gauss(0, 16)] for _ in range(6)]
            shape = cv2.convexHull(points.astype(np.int32))
            cv2.fillPoly(emblem, [shape], rng.choice([_WHITE, *self.colours.values()]))
            cv2.polylines(emblem, [shape], True, INK, 1)
        if rng.random() < 0.6:
            emblem[:, 90:] = emblem[:, 89::-1]
        return emblem

    def _ornament(self) -> np.ndarray:
        """Mirrored scrollwork, filled with scraps of engraving."""
        rng, outline = self.rng, np.zeros((160, 180), np.uint8)
        engraving = sized(self._figure("K")[-90:, 35:-35], 90, 80)
        engraving = np.rot90(np.tile(engraving, (2, 2, 1)), 2 * rng.randrange(2))
        for _ in range(rng.randint(8, 30)):
            y = rng.randint(15, 160)
            centre = round(rng.gauss(90, 10 + y / 6)), y
            axes, stroke = (rng.randint(6, 40), rng.randint(4, 22)), rng.choice([-1, -1, 3, 6])
            cv2.ellipse(outline, centre, axes, rng.uniform(0, 180), 0, 300, 255, stroke)
        ornament = np.where(outline[..., None], engraving, np.uint8(255))
        ornament[:, 90:] = ornament[:, 89::-1]
        return ornament

    def _small_signs(self, half: np.ndarray, suit: str, sides: set[int]) -> None:
        """Many printings repeat the sign by the letter, so that it shows in a fan."""
        rng, size = self.rng, self.small_sign
        x, y = self.x, self.top + size / 2
        if rng.random() < 0.6:
            x, y = x + self.letter_width / 2 + size / 2, y + rng.uniform(0, 14)
        else:
            y += self.letter_height + 3
        for side in sides:
            self.stamp_pip(half, suit, WIDTH / 2 - side * (WIDTH / 2 - x), y, size)

    def _court(self, rank: str, suit: str) -> np.ndarray:
        rng, half = self.rng, filled(WIDTH, _HALF, _WHITE)
        figure = tell.redrawn(self._figure(rank), rng)[:, :: rng.choice([1, -1])]
        if rng.random() < 0.35:
            figure = figure[..., rng.sample(range(3), 3)]
        left, top = rng.randint(8, 36), rng.randint(6, 50 if rank == "A" else 22)
        half[top:, left:-left] = sized(figure, WIDTH - 2 * left, _HALF - top)
        height = self.pip_height * rng.uniform(0.8, 1.05) * (1.15 if rank == "A" else 1)
        x, y = height * 0.4 + rng.uniform(10, 22), height / 2 + rng.uniform(12, 24)
        if self.corner_style == "index" or (self.corner_style == "letter" and rng.random() < 0.6):
            x += self.letter_width * rng.uniform(0.5, 1.1)
        elif self.corner_style == "letter":
            y += self.letter_height
        if rank == "J":
            y = _HALF - height / 2 - rng.uniform(2, 22)
        is_pair = rank == "A" or (rank == "K" and rng.random() < 0.7)
        turn = rng.choice([0, 0, rng.uniform(-50, 50), rng.uniform(100, 150)]) * (rank == "A")
        sides = {1, -1} if is_pair else {rng.choice([1, 1, -1])}
        if self.small_sign and self.corner_style != "index":
            self._small_signs(half, suit, {1, -1} - (set() if rank == "J" else sides))
        for side in sides:
            self.stamp_pip(half, suit, WIDTH / 2 - side * (WIDTH / 2 - x), y, height, side * turn)
        if rank == "A" and rng.random() < 0.35:
            self.stamp_pip(half, suit, WIDTH / 2, rng.uniform(70, 140), height * 0.8)
        return half

    def _columns(self, rank: str, suit: str, length: int) -> np.ndarray:
        """All the pips of a rank, on half a card or a whole one."""
        rng, part = self.rng, filled(WIDTH, length, _WHITE)
        outer, inner = rng.choice(_COLUMNS[rank])
        grows = suit in ("acorns", "leaves")
        height = self.pip_height * (rng.uniform(0.62, 0.95) if length == _HALF else 0.9)
        top = height / 2 + rng.uniform(12, 44)
        foot = length - height / 2 - rng.uniform(0, 18 if length == _HALF else 70)
        rows, across = np.linspace(top, foot, outer), rng.uniform(46, 76)
        turn = rng.choice([0, 90, rng.uniform(25, 100), rng.uniform(25, 100)]) * grows
        if rng.random() < 0.35:
            scene = sized(self._emblem(), 2 * rng.randint(25, 60), rng.randint(35, 80))
            solid = np.full(scene.shape[:2], 255, np.uint8)
            stamp(part, solid, WIDTH / 2, length - len(scene) / 2, scene)
        if grows and self.has_stem:
            colour = self.colours[rng.choice(["green", "brown", "red", "yellow"])]
            cv2.line(part, (120, round(top)), (120, length), colour, rng.randint(3, 10))
            for y in rows:
                twig = np.array([(120 - across, y), (120, y + 22), (120 + across, y)], np.int32)
                cv2.polylines(part, [twig], False, colour, 3)
        for y in rows[:: rng.choice([1, -1])]:
            for side in (1, -1):
                self.stamp_pip(part, suit, WIDTH / 2 - side * across, y, height, side * turn)
        first, step = top + rng.uniform(-12, 14), (foot - top) / rng.uniform(2, 3)
        for at in range(inner):
            self.stamp_pip(part, suit, WIDTH / 2, first + at * step, height)
        return part

    def _middle(self, rank: str, suit: str) -> np.ndarray:
        if rank in _COLUMNS and self.layout == "single":
            return self._columns(rank, suit, HEIGHT)
        if rank in _COLUMNS and self.layout == "french":
            card = filled(WIDTH, HEIGHT, _WHITE)
            for side, row in PIP_PLACES[rank]:
                x, y = WIDTH / 2 + side * 52, _HALF + row * 112
                self.stamp_pip(card, suit, x, y, self.pip_height * 0.85, 180 * (row > 0))
            return card
        half = self._columns(rank, suit, _HALF) if rank in _COLUMNS else self._court(rank, suit)
        half[_HALF - self.rng.choice([0, 0, 0, 1]) :] = INK
        return np.vstack([half, turned(half)])

    def _letter_alone(self, card: np.ndarray, letter: str, suit: str) -> list[art.Index]:
        """The index is framed as if a suit sign stood under the letter."""
        text = tell.ROMAN.get(letter, "VI") if self.is_roman else letter.replace("T", "10")
        glyph = to_height(lettering(text, self.font), self.letter_height)
        glyph = sized(glyph, min(glyph.shape[1], self.letter_width * len(text) ** 0.6), len(glyph))
        is_central = self.corner_style == "middle"
        x, y = WIDTH / 2 if is_central else self.x, self.top + len(glyph) / 2
        ground = np.full((len(glyph) + 4, glyph.shape[1] + 4), 255, np.uint8)
        for at in art.corner_indices(x, y, 0, self.four):
            stamp(card, ground, at.x, at.y, self.paper)
            stamp(card, glyph if at.upright else turned(glyph), at.x, at.y, self.inks[suit])
        height = 2.1 * len(glyph)
        return [] if is_central else art.corner_indices(x, self.top + height / 2, height, self.four)

    def face(self, name: str) -> Face:
        rank, suit = name[0], GERMAN_SUITS[FRENCH_SUITS.index(name[1])]
        card = cv2.transform(self._middle(rank, suit), np.diag(self.paper) / 255)
        if self.is_framed:
            cv2.rectangle(card, (7, 7), (WIDTH - 8, HEIGHT - 8), self.rng.choice([INK, _GREY]), 1)
        letter, indices = art.printed_letter(rank, self.letters), []
        is_bare = rank not in _COLUMNS and self.corner_style in ("numbers", "middle")
        if is_bare or (rank == "A" and self.is_ace_bare):
            return Face(card, "playing", rank, suit)
        if self.corner_style != "index":
            indices = self._letter_alone(card, letter, suit)
            return Face(card, "playing", rank, suit, letter, indices=indices)
        indices = self.draw_indices(card, letter, suit)
        for index in indices * (self.rng.random() < 0.85):
            drop = (index.height - self.suit_height) / 2 * (1 if index.upright else -1)
            turn = 0 if index.upright else 180
            self.stamp_pip(card, suit, index.x, index.y + drop, self.suit_height + 1, turn)
        return Face(card, "playing", rank, suit, letter, indices=indices)
