"""Cards with German suits, of our own design: many-coloured pips, often with no index."""

from pathlib import Path
from random import Random

import cv2
import numpy as np

from datasets.assets import art, german_signs, tell
from datasets.assets.art import Face
from datasets.assets.drawing import filled, lettering, sized, stamp, to_height, turned
from datasets.assets.faces import PIP_PLACES, OwnDeck
from datasets.assets.german_pictures import Pictures, overprint
from datasets.assets.german_signs import INK
from datasets.assets.printing import WHITE, reprinted
from datasets.assets.rasterise import HEIGHT, WIDTH
from vision.reading.alphabet import FRENCH_SUITS, GERMAN_SUITS

HALF = HEIGHT // 2
ROMAN = {"6": "VI", "7": "VII", "8": "VIII", "9": "IX", "T": "X"}
# How many pips stand in each outer column, and how many between them.
_COLUMNS = {
    "6": [(3, 0)],
    "7": [(3, 1)],
    "8": [(4, 0), (4, 0), (4, 0), (3, 2)],
    "9": [(4, 1), (4, 1), (3, 3)],
    "T": [(5, 0), (4, 2)],
}
_GREY = (150, 150, 150)


class GermanDeck(OwnDeck):
    """A king has two signs or a crown, an Ober one sign high, an Unter one sign low.

    The corners hold an index, a letter alone, only the pip cards' numbers, or nothing, as in the
    Tell pattern, whose pip cards have Roman numerals.
    """

    # How many of the faces with Roman numerals are the Tell pattern's own.
    tell_share = 0.35

    def __init__(self, rng: Random, tell_folder: Path | None = None) -> None:
        super().__init__(rng)
        self.tell_folder, self.pictures = tell_folder, Pictures(rng, tell_folder)
        self.letters, self.four = rng.choice(["UOKA"] * 5 + ["UOKD"]), rng.random() < 0.8
        self.corner_style = rng.choices(["index", "letter", "numbers", "roman"], [4, 4, 1, 4])[0]
        self.is_ace_bare = rng.random() < 0.35
        self.letter_height = rng.uniform(16, 34)
        self.small_sign = rng.choice([0, rng.uniform(18, 36)]) * (self.corner_style == "letter")
        self.letter_width = self.letter_height * rng.uniform(0.55, 1.05)
        self.suit_height = self.letter_height * rng.uniform(0.7, 1.35)
        self.x, self.top = self.letter_width * 0.62 + rng.uniform(2, 16), rng.uniform(6, 20)
        self.pip_height, self.pip_stretch = rng.uniform(47, 72), rng.uniform(0.85, 1.25)
        self.layout = rng.choices(["double", "single", "french"], [14, 3, 1])[0]
        self.has_stem, self.is_framed = rng.random() < 0.75, rng.random() < 0.4
        self.colours = german_signs.palette(rng)
        self.sprites = {suit: german_signs.sign(suit, rng, tell_folder) for suit in GERMAN_SUITS}
        is_coloured = rng.random() < 0.3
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

    def _small_signs(self, half: np.ndarray, suit: str, sides: set[int]) -> None:
        """Many printings repeat the sign by the letter, so that it shows in a fan."""
        rng, size = self.rng, self.small_sign
        x, y = self.x, self.top + size / 2
        if rng.random() < 0.5:
            x, y = x + self.letter_width / 2 + size / 2, y + rng.uniform(0, 14)
        else:
            y += self.letter_height + 3
        for side in sides:
            self.stamp_pip(half, suit, WIDTH / 2 - side * (WIDTH / 2 - x), y, size)

    def _caption(self, half: np.ndarray) -> None:
        """A hero's or a season's name, or the maker's."""
        rng = self.rng
        text = lettering("".join(rng.choices("WTRSHaeilmnrstu ", k=rng.randint(6, 13))), self.font)
        text = sized(text, rng.uniform(45, 95), rng.uniform(7, 13))
        if rng.random() < 0.5:
            stamp(half, np.rot90(text), rng.choice([20, WIDTH - 20]), rng.uniform(60, 120), INK)
        else:
            stamp(half, text, rng.uniform(70, 170), rng.uniform(14, 26), INK)

    def _court(self, rank: str, suit: str) -> np.ndarray:
        rng, half = self.rng, filled(WIDTH, HALF, WHITE)
        has_letter = self.corner_style in ("index", "letter")
        # Where a letter tells them apart, kings and Obers may look alike.
        pairs = {"A": 1, "K": 0.88, "Q": 0.12 * has_letter, "J": 0.12}
        is_pair = rng.random() < pairs[rank]
        if rank == "A":
            figure = self.pictures.for_an_ace()
        elif rank == "K" and not (is_pair or has_letter) and self.tell_folder:
            figure = self.pictures.from_tell("K")
        else:
            figure = self.pictures.person((rank == "K") != (has_letter and rng.random() < 0.12))
        left, top = rng.randint(-4, 36), rng.randint(4, 50 if rank == "A" else 22)
        figure = sized(figure, WIDTH - 2 * left, HALF - top)
        overprint(half, figure, WIDTH / 2 + rng.gauss(0, 7) * (rank != "A"), (HALF + top) / 2)
        if rng.random() < (0.2 if has_letter else 0.6):
            self._caption(half)
        height = self.pip_height * rng.uniform(0.72, 1.05)
        height *= rng.uniform(1, 1.35) if rank == "A" else 1
        x, y = height * 0.4 + rng.uniform(10, 22), height / 2 + rng.uniform(10, 26)
        if self.corner_style == "index" or (has_letter and rng.random() < 0.6):
            x += self.letter_width * rng.uniform(0.5, 1.1)
        elif has_letter:
            y += self.letter_height
        if rank == "J":
            x -= rng.uniform(0, 12) * has_letter
            y = HALF - height / 2 - rng.uniform(2, 28)
        turn = rng.choice([0, 0, rng.uniform(-50, 50), rng.uniform(100, 180)])
        turn = turn if rank == "A" else rng.gauss(0, 7)
        if rank == "A" and rng.random() < 0.3:
            x, y = x + rng.uniform(0, 20), y + rng.uniform(0, 45)
        sides = {1, -1} if is_pair else {rng.choice([1, 1, -1])}
        if self.small_sign:
            bare = {1, -1} if rank == "J" or rng.random() < 0.35 else {1, -1} - sides
            self._small_signs(half, suit, bare)
        for side in sides:
            self.stamp_pip(half, suit, WIDTH / 2 - side * (WIDTH / 2 - x), y, height, side * turn)
        if rank == "A" and rng.random() < 0.2:
            self.stamp_pip(half, suit, WIDTH / 2, rng.uniform(70, 140), height * 0.8)
        return half

    def _stem(self, part: np.ndarray, rows: np.ndarray, across: float) -> None:
        rng = self.rng
        colour = self.colours[rng.choice(["green", "brown", "red", "yellow"])]
        cv2.line(part, (120, round(rows[0])), (120, len(part)), colour, rng.randint(3, 12))
        drop, width = rng.uniform(5, 40), rng.randint(2, 4)
        for y in rows:
            twig = np.array([(120 - across, y), (120, y + drop), (120 + across, y)], np.int32)
            cv2.polylines(part, [twig], False, colour, width)

    def _ground(self, length: int) -> tuple[np.ndarray, float]:
        """What lies behind the pips, and how much of the foot they leave to it."""
        rng, part = self.rng, filled(WIDTH, length, WHITE)
        if rng.random() < 0.4:
            self.pictures.foliage(part, rng.uniform(25, 90))
        if rng.random() > (0.8 if self.corner_style == "roman" else 0.4):
            return part, 0
        width, height = rng.uniform(60, 215), rng.uniform(35, 105)
        draw = rng.choice([self.pictures.scene] * 3 + [self.pictures.emblem])
        overprint(part, sized(draw(), width, height), WIDTH / 2, length - height / 2)
        return part, min(height, 60) * rng.uniform(0, 0.8) * (width > 110)

    def _columns(self, rank: str, suit: str, length: int) -> np.ndarray:
        """All the pips of a rank, on half a card or a whole one."""
        rng, (part, free) = self.rng, self._ground(length)
        outer, inner = rng.choice(_COLUMNS[rank])
        grows = suit in ("acorns", "leaves")
        height = self.pip_height * (rng.uniform(0.62, 0.95) if length == HALF else 0.9)
        top = height / 2 + rng.uniform(12, 44)
        foot = length - height / 2 - max(free, rng.uniform(0, 14 if length == HALF else 70))
        # However they overlap, the pips can be counted.
        foot = max(foot, top + (outer - 1) * height * 0.36)
        squeeze = min(1, (length - 2) / (foot + height / 2))
        top, foot, height = top * squeeze, foot * squeeze, height * squeeze
        rows, across = np.linspace(top, foot, outer), rng.uniform(46, 82)
        turn = rng.choice([0, 90, rng.uniform(25, 110), rng.uniform(25, 110)])
        turn *= grows or rng.random() < 0.12
        if self.has_stem and (grows or rng.random() < 0.15):
            self._stem(part, rows, across)
        bow, fanning = rng.choice([0, rng.uniform(-10, 10)]), rng.uniform(0, 30) * bool(turn)
        for at in range(outer)[:: rng.choice([1, -1])]:
            down = at / (outer - 1)
            x, angle = across + bow * np.sin(np.pi * down), turn + fanning * (down - 0.5)
            for side in (1, -1):
                self.stamp_pip(part, suit, WIDTH / 2 - side * x, rows[at], height, side * angle)
        first = max(height / 2 + 10, top + rng.uniform(-26, 14))
        first += rng.uniform(0, 25) * (inner == 2)
        step = max(height * 0.36, (foot - top) / rng.uniform(2, 3))
        for at in range(inner)[:: rng.choice([1, -1])]:
            self.stamp_pip(part, suit, WIDTH / 2, first + at * step, height)
        return part

    def _of_tell(self, name: str) -> np.ndarray:
        """The Tell pattern's own half, with the scene and the second sign of other printings."""
        assert self.tell_folder
        rng, own = self.rng, tell.half(self.tell_folder, name)
        if name[0] in ROMAN:
            half, free = self._ground(HALF)
            own = sized(own, WIDTH * rng.uniform(0.85, 1.08), HALF - free * 0.8)
            overprint(half, own, WIDTH / 2, len(own) / 2)
            return half
        half = own.copy()
        if name[0] == "K" and rng.random() < 0.6:
            overprint(half, cv2.flip(own[tell.HIGH_SIGN], 1), WIDTH - 48, 53)
        if rng.random() < 0.7:
            self._caption(half)
        return cv2.flip(half, 1) if rng.random() < 0.4 else half

    def _numerals(self, part: np.ndarray, rank: str) -> None:
        """Printings put them at the top or by the middle, once or on both sides."""
        rng = self.rng
        glyph = to_height(lettering(ROMAN[rank], self.font), rng.uniform(13, 27))
        glyph = sized(glyph, min(glyph.shape[1] * rng.uniform(0.7, 1.4), 62), len(glyph))
        glyph = cv2.dilate(glyph, np.ones((1, rng.randint(1, 3)), np.uint8))
        edge, top = glyph.shape[1] / 2 + rng.uniform(12, 28), len(glyph) / 2 + rng.uniform(8, 18)
        places = [(edge, top), (WIDTH - edge, top)][: rng.choice([1, 2, 2])]
        if (choice := rng.random()) < 0.2:
            places = [(x, len(part) - len(glyph) / 2 - rng.uniform(3, 8)) for x, _ in places]
        elif choice < 0.35:
            places = [(WIDTH / 2, rng.uniform(70, 120))]
        elif choice < (0.85 if rank in "68T" else 0.45):
            places = [(WIDTH / 2, top)]
        ground = np.full((len(glyph) + 3, glyph.shape[1] + 3), 255, np.uint8)
        for x, y in places:
            stamp(part, ground, x, y, WHITE)
            stamp(part, glyph, x, y, INK)

    def _pips_as_french(self, rank: str, suit: str) -> np.ndarray:
        card = filled(WIDTH, HEIGHT, WHITE)
        for side, row in PIP_PLACES[rank]:
            x, y = WIDTH / 2 + side * 52, HALF + row * 112
            self.stamp_pip(card, suit, x, y, self.pip_height * 0.85, 180 * (row > 0))
        return card

    def _middle(self, name: str, suit: str) -> np.ndarray:
        rng, rank, is_roman = self.rng, name[0], self.corner_style == "roman"
        if is_roman and self.tell_folder and rank != "6" and rng.random() < self.tell_share:
            part = self._of_tell(name)
        elif rank not in _COLUMNS:
            part = self._court(rank, suit)
        elif self.layout == "french":
            part = self._pips_as_french(rank, suit)
        else:
            part = self._columns(rank, suit, HEIGHT if self.layout == "single" else HALF)
        if rank in ROMAN and rng.random() < (0.95 if is_roman else 0.3 * (rank == "T")):
            self._numerals(part, rank)
        part = reprinted(part, rng)
        if len(part) == HEIGHT:
            return part
        part[HALF - rng.choice([0, 0, 1]) :] = INK
        return np.vstack([part, turned(part)])

    def _letter_alone(self, card: np.ndarray, letter: str, suit: str) -> list[art.Index]:
        """The index is framed as if a suit sign stood under the letter."""
        text = letter.replace("T", "10")
        glyph = lettering(text, self.font)
        glyph = sized(glyph, self.letter_width * len(text) ** 0.5, self.letter_height)
        ground = np.full((len(glyph) + 4, glyph.shape[1] + 4), 255, np.uint8)
        for at in art.corner_indices(self.x, self.top + len(glyph) / 2, 0, self.four):
            stamp(card, ground, at.x, at.y, self.paper)
            stamp(card, glyph if at.upright else turned(glyph), at.x, at.y, self.inks[suit])
        height = 2.1 * len(glyph)
        return art.corner_indices(self.x, self.top + height / 2, height, self.four)

    def face(self, name: str) -> Face:
        rng, rank, suit = self.rng, name[0], GERMAN_SUITS[FRENCH_SUITS.index(name[1])]
        card = cv2.transform(self._middle(name, suit), np.diag(self.paper) / 255)
        if self.is_framed:
            edge = rng.randint(5, 11)
            far = WIDTH - 1 - edge, HEIGHT - 1 - edge
            cv2.rectangle(card, (edge, edge), far, rng.choice([INK, _GREY]), rng.randint(1, 2))
        letter = art.printed_letter(rank, self.letters)
        is_bare = self.corner_style == "numbers" and rank not in _COLUMNS
        if is_bare or self.corner_style == "roman" or (rank == "A" and self.is_ace_bare):
            return Face(card, "playing", rank, suit)
        if self.corner_style != "index":
            indices = self._letter_alone(card, letter, suit)
            return Face(card, "playing", rank, suit, letter, indices=indices)
        indices = self.draw_indices(card, letter, suit)
        for index in indices * (rng.random() < 0.85):
            drop = (index.height - self.suit_height) / 2 * (1 if index.upright else -1)
            turn = 0 if index.upright else 180
            self.stamp_pip(card, suit, index.x, index.y + drop, self.suit_height + 1, turn)
        return Face(card, "playing", rank, suit, letter, indices=indices)
