"""One labelled scene: a table, things, cards and arms, through a cheap camera."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np

from datasets.assets import hands, lookalikes, surfaces
from datasets.assets.art import Face
from datasets.assets.backs import any_back
from datasets.assets.drawing import any_colour, noise, rounded, stamp
from datasets.assets.rasterise import HEIGHT, WIDTH
from datasets.scenes import arrangements, camera, low_view
from datasets.scenes.canvas import Canvas, card_mask, onto, rectangle, rotation
from datasets.scenes.dealing import dealer, number_dealer, pattern_dealer, strange_deck
from vision.geometry import project

SIZE = 512
NOT_A_CARD, _FIRST_ARM = 255, 240
Label = dict[str, Any]
_GRID = np.stack(np.meshgrid(*[np.linspace(-0.9, 0.9, 6)] * 2), -1).reshape(-1, 2)


@dataclass(frozen=True)
class Art:
    """`hands` and `tell` are folders of pictures. `held_out` takes only what training lacks.

    `patterns` is for the pattern reader: mixed decks, mostly German, and many cards to a scene.
    `hard` has far more printed tables, which pass for cards, and strange faces, which do not.
    `low` is the rectified view of a camera at the table's edge.
    `numbers` has many number cards to a scene, of many makers.
    """

    held_out: bool = False
    hands: Path | None = None
    tell: Path | None = None
    patterns: bool = False
    hard: bool = False
    low: bool = False
    numbers: bool = False

    @property
    def is_dense(self) -> bool:
        return self.patterns or self.numbers


def _view(rng: Random, is_rectified: bool) -> np.ndarray:
    slant = rng.choice([0.15, 0.6, 0.9, 1]) * rng.random()
    tilt = np.array([[1, 0, 0], [0, np.cos(slant), 0], [0, -np.sin(slant) / 1100, 1]])
    roll, centre = np.eye(3), np.array([[1, 0, SIZE / 2], [0, 1, SIZE / 2], [0, 0, 1]])
    roll[:2, :2] = rotation(rng.choice([rng.gauss(0, 0.1), rng.uniform(0, 7)]))
    return np.asarray(centre @ (low_view.residual_skew(rng) if is_rectified else roll @ tilt))


def _worn(picture: np.ndarray, rng: Random, rim: int) -> np.ndarray:
    sheen = noise(rng, WIDTH, HEIGHT, rng.choice([2, 3, 6])) * rng.uniform(0, 14) + 232
    picture = cv2.multiply(picture, cv2.merge([cv2.convertScaleAbs(sheen)] * 3), scale=1 / 240)
    if rng.random() < 0.3:
        picture = cv2.convertScaleAbs(
            picture, alpha=(fade := rng.uniform(0.6, 1)), beta=235 * (1 - fade)
        )
    if rim:
        ink = rng.choice([(25, 25, 25), (130, 130, 130), any_colour(rng)])
        stamp(picture, 255 - rounded(WIDTH, HEIGHT, 8, rim), WIDTH / 2, HEIGHT / 2, ink)
    return picture


def _label(canvas: Canvas, owner: int, face: Face, corners: np.ndarray) -> Label:
    matrix = onto(corners, WIDTH, HEIGHT)
    showing = (canvas.owner == owner).astype(np.uint8)
    indices = []
    for index in face.indices:
        centre, half = np.array([index.x, index.y]), index.height / 2
        middle, top = project(
            matrix, np.array([centre, centre - (0, half if index.upright else -half)])
        )
        seen = canvas.share_showing(owner, project(matrix, centre + _GRID * (half * 0.4, half)))
        indices.append([*middle.round(2), *(top - middle).round(2), round(seen, 2)])
    return {
        **{
            key: getattr(face, key) for key in ("kind", "rank", "suit", "letter", "shape", "number")
        },
        "corners": corners.round(2).tolist(),
        "box": cv2.boundingRect(showing),
        "showing": round(
            cv2.countNonZero(showing) / cv2.contourArea(corners.astype(np.float32)), 2
        ),
        "indices": indices,
    }


def _anywhere(rng: Random, reach: float = 0.5) -> np.ndarray:
    return np.array([rng.uniform(-reach, reach) * SIZE for _ in "xy"])


def _card_width(rng: Random) -> float:
    """A whole table from afar, or anything up to a close-up."""
    if rng.random() < 0.35:
        return rng.uniform(46, 80)
    return float(np.exp(rng.triangular(np.log(50), np.log(330), np.log(105))))


def _smeared(sprite: np.ndarray, seed: int) -> np.ndarray:
    """Blurred by its own motion."""
    rng, streak = Random(seed), np.zeros((11, 11), np.float32)
    x, y = rng.randint(-5, 5), rng.randint(-5, 5)
    cv2.line(streak, (5 - x, 5 - y), (5 + x, 5 + y), 1)
    small = cv2.resize(sprite, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    return cv2.filter2D(small, -1, streak / streak.sum())


class _Table:
    def __init__(self, rng: Random, art: Art) -> None:
        self.rng, self.art = rng, art
        self.width = rng.triangular(50, 140, 70) if art.is_dense or art.low else _card_width(rng)
        self.low = low_view.LowView.drawn(rng, self.width) if art.low else None
        self.height = self.width * rng.triangular(1.33, 1.9, 1.48)
        surface = lookalikes.table if rng.random() < (0.6 if art.hard else 0.15) else surfaces.table
        self.canvas = Canvas(surface(rng, SIZE, SIZE), _view(rng, art.low))
        if art.low and rng.random() < 0.35:
            low_view.add_room(self.canvas.picture, rng)
        self.canvas.shadow_offset = rng.gauss(0, 0.8), rng.gauss(0, 0.8)
        self.canvas.shadow_depth = rng.uniform(0.12, 0.6)
        self.deal, self.back = dealer(rng, art.held_out, art.tell), any_back(rng, art.held_out)
        if art.patterns:
            self.deal = pattern_dealer(rng, art.tell)
        elif art.numbers:
            self.deal = number_dealer(rng)
        elif art.hard and rng.random() < 0.4:
            self.deal = strange_deck(rng, art.tell)
        self.mask = card_mask(rng.choice([1, *range(6, 23, 3)]))
        self.rim = rng.choices([0, 2, rng.randint(3, 10)], [16, 3, 1])[0]
        self.cards: list[tuple[Face, np.ndarray]] = []
        self.spots: list[np.ndarray] = []
        self.hands: list[np.ndarray] = []
        self.clutter: list[np.ndarray] = []

    def _is_in_front(self, place: np.ndarray) -> bool:
        return bool((np.c_[place, np.ones(4)] @ self.canvas.view[2]).min() > 0.3)

    @contextmanager
    def _above_the_table(self, foot: np.ndarray) -> Iterator[None]:
        view = self.canvas.view
        if self.low:
            self.canvas.view = view @ self.low.raised(self.rng, foot)
        yield
        self.canvas.view = view

    def lay_thing(self, size: float) -> None:
        rng = self.rng
        sprite, mask = (lookalikes.thing if rng.random() < 0.3 else surfaces.clutter)(rng)
        scale = size * self.width / 128 * rng.uniform(0.45, 1.5)
        extent = mask.shape[1] * scale, len(mask) * scale
        place = rectangle(_anywhere(rng), *extent, rng.uniform(0, 7))
        self.clutter.append(self.canvas.lay(sprite, mask, place, NOT_A_CARD, lift=2))

    def lay_tokens(self) -> None:
        """Chips or coins in a cluster, which is about as large as a card."""
        rng, spot = self.rng, _anywhere(self.rng, 0.4)
        side, heading = self.width * rng.uniform(0.3, 0.65), rng.uniform(0, 7)
        kinds = [surfaces.disc(rng) for _ in range(rng.randint(1, 2))]
        for cell in rng.sample(list(product((-0.5, 0.5), (-1, 0, 1))), rng.randint(2, 6)):
            centre = spot + rotation(heading) @ (cell + _anywhere(rng, 0.3) / SIZE) * side
            place = rectangle(centre, side, side, rng.uniform(0, 7))
            self.canvas.lay(*rng.choice(kinds), place, NOT_A_CARD, 1.5)
        around = rectangle(spot, self.width, self.height, heading)
        self.clutter.append(project(self.canvas.view, around))

    def lay_glass(self) -> None:
        rng, side = self.rng, self.width * self.rng.uniform(0.9, 1.4)
        spot = rng.choice(self.spots) + _anywhere(rng) / SIZE * 2 * self.width
        self.canvas.lay(*lookalikes.glass(rng), rectangle(spot, side, side, 0), NOT_A_CARD, 2)

    def stand_glass(self) -> None:
        rng, foot = self.rng, _anywhere(self.rng)
        width = self.width * rng.uniform(0.8, 1.4)
        height = width * rng.uniform(1, 2)
        place = rectangle(foot - (0, height / 2), width, height, 0)
        with self._above_the_table(foot):
            self.clutter.append(self.canvas.lay(*low_view.standing_glass(rng), place, NOT_A_CARD))

    def _lay_cards(
        self, placements: arrangements.Placements, spot: np.ndarray, heading: float, closed: bool
    ) -> None:
        rng, width = self.rng, self.width
        for offset, angle in placements:
            centre = spot + rotation(heading) @ offset
            if np.abs(centre).max() > SIZE * 0.62:
                continue
            face = self.back if closed else self.deal()
            turn = heading + angle + np.pi * rng.randrange(2)
            place = rectangle(centre, width, self.height, turn)
            place += np.array([[rng.gauss(0, 0.008) * width for _ in "xy"] for _ in place])
            picture, lift = _worn(face.picture, rng, self.rim), rng.uniform(0.6, 1 + width / 120)
            corners = self.canvas.lay(picture, self.mask, place, len(self.cards) + 1, lift)
            self.cards.append((face, corners))

    def lay_group(self) -> None:
        rng, taken = self.rng, self.spots
        spots = [_anywhere(rng, 0.42 if taken else 0.3) for _ in range(4)]
        spot = max(spots, key=lambda new: min((np.hypot(*(new - old)) for old in taken), default=0))
        taken.append(spot)
        heading = rng.choice([rng.uniform(0, 7), rng.randrange(4) * np.pi / 2 + rng.gauss(0, 0.1)])
        kind = rng.choices(list(arrangements.KINDS), list(arrangements.KINDS.values()))[0]
        if self.art.low and rng.random() < 0.35:
            kind = "tossed"
        closed = rng.random() < (0.7 if kind == "pile" else 0.12)
        self._lay_cards(arrangements.arranged(kind, rng, self.width), spot, heading, closed)

    def lay_sheet(self) -> None:
        """As many cards as show whole, so that few are drawn in vain."""
        rng = self.rng
        step = self.width * rng.triangular(0.7, 1.3, 1.15), self.height * rng.uniform(1, 1.15)
        placements = arrangements.sheet(rng, step, SIZE)
        self._lay_cards(placements, np.zeros(2), rng.randrange(4) * np.pi / 2, closed=False)

    def _lay_fan(self, tip: np.ndarray, angle: float) -> None:
        rng = self.rng
        fan = arrangements.fan(rng, self.width, rng.choice([1, 3, 3, 5]), rng.random() < 0.4)
        spot = tip + rotation(angle) @ (0, -self.width * rng.uniform(0, 0.55))
        self._lay_cards(fan, spot, angle + rng.gauss(0, 0.3), rng.random() < 0.55)

    def lay_arm(self) -> None:
        """At rest anywhere, reaching for cards, or holding some."""
        rng, tip = self.rng, _anywhere(self.rng, 0.45)
        if self.spots and rng.random() < 0.35:
            tip = rng.choice(self.spots) + _anywhere(rng) / SIZE * 2 * self.width
        with self._above_the_table(tip):
            self._lay_arm_at(tip)

    def _lay_arm_at(self, tip: np.ndarray) -> None:
        rng = self.rng
        scale, angle = min(2.2, self.width / 100 * rng.uniform(0.85, 1.4)), rng.uniform(0, 7)
        arm = hands.arm(
            rng, self.art.hands if rng.random() < 0.8 else None, None, self.art.held_out
        )
        across, along = np.array(surfaces.ARM_SIZE) * scale * (rng.uniform(0.9, 1.15), 1)

        def stretch(start: float, end: float, share: float) -> np.ndarray:
            centre = tip + rotation(angle) @ (0, (start + end) / 2)
            return rectangle(centre, across * share, end - start, angle)

        if not self._is_in_front(place := stretch(0, along, 1)):
            return
        grip = rng.choices(["empty", "on top", "beneath"], [6, 2, 2])[0]
        if grip == "on top":
            self._lay_fan(tip, angle)
        sprite = arm.sprite
        if rng.random() < 0.2:
            seed = rng.getrandbits(32)
            sprite = _smeared(arm.picture, seed), _smeared(arm.mask, seed)
        self.canvas.lay(*sprite, place, _FIRST_ARM + len(self.hands), lift=rng.uniform(2, 10))
        if grip == "beneath":
            self._lay_fan(tip, angle)
        wrist, view = arm.hand_length * scale, self.canvas.view
        self.hands.append(project(view, stretch(0, wrist, 0.68)))
        start = rng.uniform(0, 2 * wrist)
        self.clutter.append(project(view, stretch(start, start + across * 0.9, 0.6)))


def scene(seed: int, art: Art) -> tuple[np.ndarray, Label]:
    """A hand's corners start with its fingertip edge."""
    rng = Random(seed)
    table = _Table(rng, art)
    for _ in range(rng.choice([0, 1, 2, 3, 6])):
        table.lay_thing(1)
    for _ in range(rng.choice([0, 0, 0, 1, 2])):
        table.lay_tokens()
    groups = min(6, round(rng.uniform(0.1, 1.1) * (SIZE / table.width) ** 1.5 / 2) + 1)
    if art.is_dense:
        table.lay_sheet()
        groups = rng.random() < 0.2
    for _ in range(groups if rng.random() > 0.05 else 0):
        table.lay_group()
    for _ in range(rng.choice([0, 0, 0, 0, 0, 1, 2])):
        table.lay_thing(0.7)
    if table.spots and rng.random() < 0.12:
        table.lay_glass()
    for _ in range(rng.choice([0, 0, 1, 2]) if art.low else 0):
        table.stand_glass()
    is_wide = table.width < 100 and not art.is_dense
    for _ in range(rng.choice([0, 1, 1, 2, 2, 3] if is_wide else [0, 0, 0, 1, 1])):
        table.lay_arm()
    canvas = table.canvas
    picture = camera.shaded(canvas.picture, rng) if rng.random() < 0.3 else canvas.picture
    filmed = table.low.filmed if table.low else camera.filmed
    return filmed(camera.lit(picture, rng), rng, table.width), {
        "width": round(table.width),
        "cards": [_label(canvas, number, *card) for number, card in enumerate(table.cards, 1)],
        "hands": [
            corners.round(1).tolist()
            for owner, corners in enumerate(table.hands, _FIRST_ARM)
            if canvas.share_showing(owner, project(onto(corners), _GRID / 2 + 0.5)) > 0.2
        ],
        "clutter": [corners.round(1).tolist() for corners in table.clutter],
    }
