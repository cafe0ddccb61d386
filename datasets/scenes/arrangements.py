"""How cards lie together. Each arrangement gives centres and angles, in the order laid."""

from collections.abc import Iterator
from itertools import product
from random import Random

import numpy as np

from datasets.scenes.canvas import rotation

Placements = Iterator[tuple[np.ndarray, float]]
KINDS = {
    "one": 6,
    "row": 5,
    "spread": 4.5,
    "fan": 2.5,
    "tight fan": 1.5,
    "tossed": 3,
    "heap": 1.5,
    "stack": 1,
    "pile": 1.5,
    "crossed": 1.5,
    "grid": 0.8,
}


def fan(rng: Random, width: float, count: int, is_tight: bool) -> Placements:
    turn = rng.uniform(0.09, 0.17) if is_tight else rng.uniform(0.14, 0.45)
    reach = width * (rng.uniform(0.7, 1.3) if is_tight else 0.85)
    for number in range(count):
        angle = (number - (count - 1) / 2 + rng.gauss(0, 0.1)) * turn
        yield rotation(angle) @ (0, -reach) + (0, reach), angle


def tossed(rng: Random, width: float, count: int) -> Placements:
    """A hand thrown down: each card leaves little more than the corner of the one beneath."""
    centre, angle = np.zeros(2), 0.0
    for _ in range(count):
        yield centre, angle
        turn = rng.uniform(-0.03, 0.25)
        step = rng.uniform(0.2, 0.38) - 0.6 * turn, rng.gauss(0.03, 0.06)
        centre, angle = centre + rotation(angle) @ step * width, angle + turn


def _heap(rng: Random, width: float, count: int, mess: float) -> Placements:
    for _ in range(count):
        yield np.array([rng.gauss(0, mess), rng.gauss(0, mess)]) * width, rng.gauss(0, mess * 2)


def _line(rng: Random, width: float, count: int, is_overlapping: bool) -> Placements:
    step = width * (rng.uniform(0.22, 0.85) if is_overlapping else rng.uniform(0.95, 1.3))
    slope, crooked = rng.gauss(0, 0.2) * is_overlapping, rng.choice([1, 1, 2.5])
    for number in range(count):
        across = (number - (count - 1) / 2) * step
        drop = across * slope + rng.gauss(0, 0.04 * crooked) * width
        yield np.array([across, drop]), rng.gauss(0, 0.07 * crooked)


def _grid(rng: Random, width: float) -> Placements:
    across, down = width * rng.uniform(1.0, 1.25), width * rng.uniform(1.65, 1.9)
    for column, row in product(range(-2, 2), (-0.5, 0.5)):
        yield np.array([column * across, row * down]), rng.gauss(0, 0.04)


def sheet(rng: Random, step: tuple[float, float], side: float) -> Placements:
    """Rows and columns that fill a square."""
    columns, rows = (np.arange(side // each) - (side // each - 1) / 2 for each in step)
    for row, column in product(rows, columns):
        yield (np.array([column, row]) + rng.gauss(0, 0.02)) * step, rng.gauss(0, 0.05)


def _crossed(rng: Random, width: float) -> Placements:
    yield np.zeros(2), 0
    yield np.array([0, rng.uniform(0, 0.7) * width]), rng.gauss(1.57, 0.2)


def arranged(kind: str, rng: Random, width: float) -> Placements:
    count = rng.choice([2, 2, 3, 3, 3, 4, 6])
    match kind:
        case "one":
            return _line(rng, width, 1, False)
        case "row" | "spread":
            return _line(rng, width, count, kind == "spread")
        case "fan":
            return fan(rng, width, count, False)
        case "tight fan":
            return fan(rng, width, rng.randint(3, 8), True)
        case "tossed":
            return tossed(rng, width, rng.choice([2, 3, 3, 3, 4]))
        case "heap" | "stack":
            return _heap(rng, width, count, 0.5 if kind == "heap" else 0.025)
        case "pile":
            return _heap(rng, width, rng.randint(3, 8), rng.uniform(0.06, 0.3))
        case "crossed":
            return _crossed(rng, width)
    return _grid(rng, width)
