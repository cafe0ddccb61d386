"""Where the camera stands: the homography from the table to the picture."""

from cmath import rect
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import cos, sin
from random import Random

import numpy as np

from datasets.films.layout import REST_DEPTH, Layout
from datasets.films.motion import BODY_DEPTH

SIZES = ((1280, 720), (1600, 900), (1920, 1080))
# A card's width in pixels, anywhere on the table and whichever way it lies.
NARROWEST, WIDEST = 51, 90
_CLOSE = 68
Size = tuple[int, int]


class View:
    def __init__(self, matrix: np.ndarray, size: Size) -> None:
        self.matrix, self.size = matrix, size
        self._terms: list[float] = matrix.ravel().tolist()

    def __call__(self, point: complex) -> complex:
        a, b, c, d, e, f, g, h, i = self._terms
        x, y = point.real, point.imag
        return complex(a * x + b * y + c, d * x + e * y + f) / (g * x + h * y + i)

    def step(self, point: complex, direction: complex) -> complex:
        """A step from this point, in pixels."""
        return self(point + direction / 2) - self(point - direction / 2)

    def card_widths(self, spots: Sequence[complex]) -> list[float]:
        return [abs(self.step(spot, way)) for spot in spots for way in (1, 1j)]

    def moved(self, shift: complex, angle: float = 0, zoom: float = 1) -> "View":
        return View(picture_motion(self.size, shift, angle, zoom) @ self.matrix, self.size)


def picture_motion(size: Size, shift: complex, angle: float, zoom: float) -> np.ndarray:
    turn, centre = rect(zoom, angle), complex(*size) / 2
    offset = centre - centre * turn + shift
    rows = [turn.real, -turn.imag, offset.real], [turn.imag, turn.real, offset.imag], [0, 0, 1]
    return np.array(rows)


@dataclass(frozen=True)
class _Stand:
    tilt: float
    sideways: float
    roll: float

    def view(self, size: Size, framed: Sequence[complex], distance: float) -> View:
        """As close as shows all of `framed`."""
        slant = [[1, 0, 0], [0, cos(self.tilt), 0], [self.sideways, -sin(self.tilt), distance]]
        raw = View(picture_motion((0, 0), 0, self.roll, distance) @ np.array(slant), size)
        points = np.array([raw(point) for point in framed])
        low, high = (complex(end(points.real), end(points.imag)) for end in (np.min, np.max))
        zoom = min(size[0] / (high - low).real, size[1] / (high - low).imag)
        shift = complex(*size) / 2 - (low + high) / 2 * zoom
        return View(picture_motion((0, 0), shift, 0, zoom) @ raw.matrix, size)


def aim(layout: Layout, rng: Random, habits: Collection[str], size: Size | None = None) -> View:
    """The smallest picture, unless one is given, in which every card is large enough."""
    tilt, sideways, roll = rng.uniform(0.25, 0.55), rng.uniform(-0.12, 0.12), rng.gauss(0, 0.03)
    cards = [spot + 1.25 * 1j**way for spot in layout.card_spots for way in range(4)]
    distance, slant = 1.7 * max(2 * layout.table.half_depth, 18), float("slant" in habits)

    def framed(depth: float) -> list[complex]:
        seats = layout.seats.values()
        far = BODY_DEPTH + 1.4 if "torsos" in habits and depth < 1 else depth
        return cards + [s.spot(0, far if s.inward.imag > 0.3 else depth) for s in seats]

    sizes = [size] if size else SIZES
    wide = [(1.0, -1.5), (1.0, -0.7), (0.7, -0.7), (0.7, 0.0)]
    close = [(1.0, -0.7), (1.0, 0.6)] if rng.random() < 0.35 else []
    tries = [(each, *way, _CLOSE) for each in sizes[:2] for way in close]
    tries += [(each, *way, NARROWEST + 2) for each in sizes for way in wide]
    tries += [(sizes[-1], share, REST_DEPTH, NARROWEST) for share in (0.7, 0.4, 0.15, 0.0)]
    for each, share, depth, wanted in tries:
        stand = _Stand(tilt * share * slant, sideways * share * slant, roll * share)
        view = stand.view(each, framed(depth), distance)
        if min(widths := view.card_widths(layout.card_spots)) >= wanted:
            break
    spare = max(1, min(widths) / wanted)
    return view.moved(
        0, zoom=min(rng.uniform(spare**-0.6, 1), max(1 / spare, WIDEST / max(widths)))
    )
