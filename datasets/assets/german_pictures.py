"""What German-suited cards show beside their signs: people, arms, scenes and foliage, on white."""

from pathlib import Path
from random import Random

import cv2
import numpy as np

from datasets.assets import art, tell
from datasets.assets.drawing import filled, sized
from datasets.assets.german_signs import INK, palette
from datasets.assets.printing import WHITE, bent, recoloured

_WIDTH, _HEIGHT = 180, 160


def overprint(ground: np.ndarray, picture: np.ndarray, x: float, y: float) -> None:
    """Print a picture centred on x, y. Its white lets the ground show."""
    layer = filled(ground.shape[1], len(ground), WHITE)
    shift = np.array([[1, 0, x - picture.shape[1] / 2], [0, 1, y - len(picture) / 2]]).round()
    cv2.warpAffine(picture, shift, layer.shape[1::-1], layer, 0, cv2.BORDER_TRANSPARENT)
    cv2.copyTo(layer, cv2.bitwise_not(cv2.inRange(layer, (215,) * 3, WHITE)), ground)


class Pictures:
    def __init__(self, rng: Random, tell_folder: Path | None) -> None:
        self.rng, self.tell_folder = rng, tell_folder
        self.inks = list(palette(rng).values())

    def from_tell(self, rank: str) -> np.ndarray:
        """A rider for a king, and a season for an ace."""
        assert self.tell_folder
        return tell.figure(self.tell_folder, rank + self.rng.choice("cdhs"))[8:, 15:-15]

    def _from_a_court(self, rank: str) -> np.ndarray:
        rng = self.rng
        family = rng.choice([art.GERMAN, "guyenne-classic", *art.COURTS])
        court = art.picture(family, rank + rng.choice("cdhs"))
        figure = cv2.convertScaleAbs(court[18:180, 30:-30], alpha=1.08)
        outline = np.zeros(figure.shape[:2], np.uint8)
        cv2.ellipse(outline, (90, 162), (rng.randint(70, 100), 80), 0, 0, 360, 255, -1)
        cv2.ellipse(outline, (90, 75), (rng.randint(36, 46), 80), 0, 0, 360, 255, -1)
        figure[outline == 0] = WHITE
        return figure

    def _body(self, is_king: bool) -> np.ndarray:
        rng = self.rng
        if self.tell_folder and rng.random() < 0.4:
            return sized(self.from_tell("K" if is_king else rng.choice("JQ")), _WIDTH, _HEIGHT)
        return sized(self._from_a_court("K" if is_king else rng.choice("JJJQ")), _WIDTH, _HEIGHT)

    def person(self, is_king: bool) -> np.ndarray:
        """The upper half, often in another's clothes, and with a pole or a drum."""
        rng, figure = self.rng, self._body(is_king)
        if rng.random() < 0.5:
            neck = rng.randint(60, 85)
            figure[neck:] = self._body(rng.random() < 0.35)[neck:]
        if rng.random() < 0.55:
            figure = recoloured(figure, rng)
        for _ in range(rng.choice([0, 1, 1, 2])):
            foot, tip = (rng.randint(20, 160), 160), (rng.randint(5, 175), rng.randint(0, 70))
            width = rng.randint(2, 7)
            cv2.line(figure, foot, tip, INK, width + 2)
            cv2.line(figure, foot, tip, rng.choice([WHITE, *self.inks]), width)
        if rng.random() < 0.25:
            thing = sized(self.emblem(), rng.randint(50, 100), rng.randint(40, 80))
            overprint(figure, thing, rng.uniform(20, 160), rng.uniform(90, 140))
        return bent(figure, rng, rng.uniform(0, 6))[:, :: rng.choice([1, -1])]

    def emblem(self) -> np.ndarray:
        """A coat of arms, a building or a bouquet, from afar."""
        rng, emblem = self.rng, filled(_WIDTH, _HEIGHT, WHITE)
        for _ in range(rng.randint(6, 30)):
            centre = np.array([rng.gauss(90, 24), rng.uniform(rng.choice([20, 80]), 160)])
            points = centre + [[rng.gauss(0, 16), rng.gauss(0, 16)] for _ in range(6)]
            shape = cv2.convexHull(points.astype(np.int32))
            cv2.fillPoly(emblem, [shape], rng.choice([WHITE, *self.inks]))
            cv2.polylines(emblem, [shape], True, INK, 1)
        if rng.random() < 0.6:
            emblem[:, 90:] = emblem[:, 89::-1]
        return emblem

    def ornament(self) -> np.ndarray:
        """Mirrored scrollwork, filled with scraps of engraving."""
        rng, outline = self.rng, np.zeros((_HEIGHT, _WIDTH), np.uint8)
        engraving = sized(recoloured(self._body(True), rng)[-90:, 35:-35], 90, 80)
        engraving = np.rot90(np.tile(engraving, (2, 2, 1)), 2 * rng.randrange(2))
        for _ in range(rng.randint(8, 40)):
            y = rng.randint(15, 160)
            centre = round(rng.gauss(90, 14 + y / 5)), y
            axes, stroke = (rng.randint(6, 40), rng.randint(4, 22)), rng.choice([-1, -1, 3, 6])
            cv2.ellipse(outline, centre, axes, rng.uniform(0, 180), 0, 300, 255, stroke)
        ornament = np.where(outline[..., None], engraving, np.uint8(255))
        ornament[:, 90:] = ornament[:, 89::-1]
        return ornament

    def scene(self) -> np.ndarray:
        """A strip of land with people, beasts or houses."""
        rng, scene = self.rng, filled(_WIDTH, _HEIGHT, WHITE)
        if self.tell_folder and rng.random() < 0.5:
            scene = sized(self.from_tell("A")[rng.randint(20, 70) :], _WIDTH, _HEIGHT)
            return recoloured(scene, rng) if rng.random() < 0.4 else scene
        hill = rng.randint(50, 110), rng.randint(15, 60)
        cv2.ellipse(scene, (90, _HEIGHT), hill, 0, 0, 360, rng.choice(self.inks[1:5]), -1)
        for _ in range(rng.randint(1, 2)):
            subject = self._body(rng.random() < 0.5) if rng.random() < 0.7 else self.emblem()
            subject = sized(subject, rng.randint(50, 110), rng.randint(90, 150))
            overprint(scene, subject, rng.gauss(90, 22), 150 - len(subject) / 2)
        return scene

    def for_an_ace(self) -> np.ndarray:
        rng = self.rng
        if self.tell_folder and rng.random() < 0.15:
            return self.from_tell("A")
        picture = rng.choice([self.ornament, self.ornament, self.emblem, self.scene])()
        if rng.random() < 0.4:
            inner = self.person(False) if rng.random() < 0.5 else self.emblem()
            inner = sized(inner, rng.randint(60, 110), rng.randint(70, 120))
            overprint(picture, inner, 90, rng.uniform(60, 110))
        return picture

    def foliage(self, part: np.ndarray, spread: float) -> None:
        """Tendrils, small leaves and buds to both sides of the middle."""
        rng, (height, width) = self.rng, part.shape[:2]
        inks = [rng.choice(self.inks[:5]), self.inks[1], self.inks[2]]
        for _ in range(rng.randint(3, 14)):
            x, y, turn = rng.uniform(0, spread), rng.randint(25, height), rng.uniform(0, 180)
            ink, is_tendril = rng.choice(inks), rng.random() < 0.4
            axes = (rng.randint(8, 20),) * 2 if is_tendril else (rng.randint(5, 14), 4)
            for side in (1, -1):
                shape = (round(width / 2 + side * x), y), axes, 90 + side * turn
                if is_tendril:
                    cv2.ellipse(part, *shape, -110, 110, ink, 2)
                else:
                    cv2.ellipse(part, *shape, 0, 360, ink, -1)
                    cv2.ellipse(part, *shape, 0, 360, INK, 1)
