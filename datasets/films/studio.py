"""One table, lamp, camera and deck: it turns a stage's moments into pictures."""

from collections.abc import Iterator
from random import Random

import cv2
import numpy as np

from datasets.assets import art, printed_deck, surfaces
from datasets.assets.drawing import any_colour, filled, rounded, stamp
from datasets.assets.number_faces import home_print
from datasets.films.stage import Moment, Placed, Reach, Stage
from datasets.scenes import camera
from datasets.scenes.canvas import Canvas, card_mask, rectangle, rotation
from referee.number_deck import DEFAULT_DECK, SHAPES

_FAN = 0.35


class Studio:
    def __init__(self, stage: Stage, rng: Random, family: str, plain: bool) -> None:
        """`plain` gives a table that needs no fetched textures."""
        self._stage, self._family, self._seed = stage, family, rng.getrandbits(32)
        self._table = (
            surfaces.cloth(rng, *stage.size) if plain else surfaces.table(rng, *stage.size)
        )
        self._arms = {player: surfaces.arm(rng) for player in stage.shoulders}
        self._is_grey, self._slant = rng.random() < 0.2, rng.uniform(0, 0.35)
        self._sprites: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    def _view(self, bumps: int) -> np.ndarray:
        tilt = np.eye(3)
        tilt[1:, 1] = np.cos(self._slant), -np.sin(self._slant) / self._stage.size[0] / 1.2
        centre, bump, rng = np.eye(3), np.eye(3), Random(self._seed + bumps)
        centre[:2, 2] = self._stage.centre
        if bumps:
            bump[:2] = np.c_[
                rotation(rng.gauss(0, 0.015)), (rng.uniform(-40, 40), rng.uniform(-20, 20))
            ]
        return np.asarray(centre @ bump @ tilt @ np.linalg.inv(centre))

    def _sprite(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        rng = Random(f"{self._seed}{name}")
        if name == "phone":
            return filled(240, 480, (35, 30, 30)), rounded(240, 480, 30)
        if name == "glass":
            glass = cv2.circle(filled(240, 240, any_colour(rng)), (120, 120), 105, (235,) * 3, 20)
            return glass, rounded(240, 240, 119) // 4 * 3
        if name == "back":
            return art.picture(self._family, "back0"), card_mask()
        if name.isdecimal() or name in SHAPES:
            number = (
                int(name)
                if name.isdecimal()
                else min(n for n, s in DEFAULT_DECK.items() if s == name)
            )
            side = printed_deck.default_cards()[number][name in SHAPES]
            return home_print(side, rng, self._is_grey), card_mask(2)
        return art.picture(self._family, name), card_mask()

    def _lay(self, canvas: Canvas, thing: Placed, lift: float = 1) -> None:
        if thing.name not in self._sprites:
            self._sprites[thing.name] = self._sprite(thing.name)
        sprite, mask = self._sprites[thing.name]
        width = self._stage.card_width
        place = rectangle(thing.at, width, width * len(mask) / mask.shape[1], thing.angle)
        canvas.lay(sprite, mask, place, 1, lift)

    def _glare(self, canvas: Canvas, spot: Placed) -> None:
        side = round(self._stage.card_width * 0.7)
        bell = cv2.getGaussianKernel(side, side / 5)
        x, y, depth = canvas.view @ (*spot.at, 1)
        shine = np.clip(bell @ bell.T / bell.max() ** 2 * 330, 0, 250).astype(np.uint8)
        stamp(canvas.picture, shine, x / depth, y / depth, (255, 255, 255))

    def _reach(self, canvas: Canvas, reach: Reach) -> None:
        along = (reach.shoulder - reach.tip) / np.hypot(*(reach.shoulder - reach.tip))
        angle, stage = float(np.arctan2(-along[0], along[1])), self._stage
        for at, name in enumerate(reach.carried):
            turn = angle + _FAN * (at - (len(reach.carried) - 1) / 2)
            grip = reach.tip + along * stage.card_width * 0.6
            self._lay(canvas, Placed(name, stage.along(grip, turn, 0, -0.8), turn), lift=4)
        width, length = np.array(surfaces.ARM_SIZE) * stage.card_width / 100
        length = max(length, float(np.hypot(*(reach.shoulder - reach.tip))) * 0.85)
        place = rectangle(reach.tip + along * (length / 2 - 10), width, length, angle)
        canvas.lay(*self._arms[reach.player], place, 2, lift=6)

    def _still(self, moment: Moment) -> np.ndarray:
        view, unbumped = self._view(moment.bumps), self._view(0)
        table = cv2.warpPerspective(
            self._table,
            view @ np.linalg.inv(unbumped),
            self._stage.size,
            borderMode=cv2.BORDER_REFLECT,
        )
        canvas = Canvas(table, view)
        for thing in sorted(moment.things, key=lambda thing: thing.name == "glare"):
            (self._glare if thing.name == "glare" else self._lay)(canvas, thing)
        return canvas.picture

    def pictures(self) -> Iterator[np.ndarray]:
        last, still, lit = Moment((), lamp=-1), self._table, self._table
        for moment in self._stage.moments:
            is_rearranged = (moment.things, moment.bumps) != (
                last.things,
                last.bumps,
            ) or last.lamp < 0
            if is_rearranged:
                still = self._still(moment)
            if moment.lamp != last.lamp:
                lamp = camera.lamp(self._stage.size, Random(self._seed + moment.lamp))
            if is_rearranged or moment.reaches or last.reaches or moment.lamp != last.lamp:
                canvas = Canvas(still.copy(), self._view(moment.bumps))
                for reach in moment.reaches:
                    self._reach(canvas, reach)
                lit = camera.softened(lamp(canvas.picture))
            last = moment
            yield lit
