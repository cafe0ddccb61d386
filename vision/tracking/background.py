"""What the bare table looks like from above, and where it shows."""

from collections.abc import Iterable, Sequence
from functools import cached_property, reduce

import cv2
import numpy as np

from vision import geometry
from vision.tracking.grid import CELLS, Grid, Window

# All in logarithms of brightness. A shadow dims smoothly, and hardly changes the colour.
_BLACK = 12
_LOG = np.log(np.arange(256, dtype=np.float32) + _BLACK)
_TINT, _EDGE, _SAME_LIGHT, _DIMMEST, _BRIGHTEST = 0.11, 0.2, 0.14, -0.85, 0.45
# In a grainy picture, a tint and an edge count from so many times the usual one.
_TINT_GRAIN, _EDGE_GRAIN = 3.0, 2.2
# The strongest print that counts, and the share of it by which a tint may be off there.
_MOST_PRINT, _PRINT_TINT = 0.6, 0.4
_LEARNING_STEP, _EXPOSURE_STEP, _UNLIKE = 0.07, 0.05, 0.3
# A cell's most support, in seconds. The table's own colour uses it up so many times as fast as
# it came, and any other that much more slowly.
_MEMORY, _HASTE = 6.0, 3.0
# Of a card's cells: so few cannot tell what lies there.
_FEW = 0.09
_AROUND = np.ones((3, 3), np.uint8)


def logarithms(picture: np.ndarray) -> np.ndarray:
    return cv2.LUT(picture, _LOG)


def _edges(light: np.ndarray) -> np.ndarray:
    return cv2.morphologyEx(light, cv2.MORPH_GRADIENT, _AROUND)


def _light_and_tint(
    ratios: np.ndarray, responses: Sequence[np.ndarray | float] = (1, 1, 1)
) -> tuple[np.ndarray, np.ndarray]:
    """`responses` say how much each colour changes with the light."""
    colours = cv2.split(ratios)
    light = (colours[0] + colours[1] + colours[2]) / 3
    tints = (abs(colour - light * its) for colour, its in zip(colours, responses, strict=True))
    return light, reduce(np.maximum, tints)


def _responses(table: np.ndarray) -> list[np.ndarray]:
    """Near black, a colour's logarithm hardly changes with the light."""
    colours = cv2.split(np.maximum(0.1, 1 - _BLACK * cv2.exp(-table)))
    mean = (colours[0] + colours[1] + colours[2]) / 3
    return [colour / mean for colour in colours]


def _local_mean(values: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Of the cells in the mask, over a few card widths."""
    size, weights = mask.shape[::-1], mask[::4, ::4, None].astype(np.float32)
    sums, counts = (cv2.blur(part, (9, 9)) for part in (values[::4, ::4] * weights, weights))
    return cv2.resize(sums / np.maximum(counts, 0.05)[..., None], size)


class Foreground:
    """One frame's cells, held against the table. `shown` masks those in the picture."""

    def __init__(self, now: np.ndarray, background: "Background", shown: np.ndarray) -> None:
        self.grid, self.now, self.shown, table = background.grid, now, shown, background.table
        self._table, self._looks = table, background.looks
        samples = (now[2::6, 2::6] - table[2::6, 2::6])[shown[2::6, 2::6]]
        samples = samples if len(samples) else np.zeros((1, 3), np.float32)
        # The camera's exposure and white balance.
        self.gain = np.median(samples, axis=0)
        self.covered_share = float(np.mean(np.abs(samples - self.gain).max(axis=1) > _UNLIKE))

    @cached_property
    def ratios(self) -> np.ndarray:
        return cv2.subtract(self.now - self._table, self.gain.astype(float))

    @cached_property
    def is_table(self) -> np.ndarray:
        """A shadow fades into the lit table, while a sleeve of the same hue has an edge."""
        responses, pattern = self._looks
        light, tint = _light_and_tint(self.ratios, responses)
        edges, some = _edges(light), self.shown[2::6, 2::6]
        usual_tint, usual_edge = (
            float(np.median(each[2::6, 2::6][some])) if some.any() else 0 for each in (tint, edges)
        )
        most_tint = np.maximum(max(_TINT, _TINT_GRAIN * usual_tint), pattern * _PRINT_TINT)
        is_smooth = self.shown & (tint < most_tint)
        is_smooth &= edges < max(_EDGE, _EDGE_GRAIN * usual_edge) + pattern / 2
        is_smooth &= (light > _DIMMEST) & (light < _BRIGHTEST)
        count, labels = cv2.connectedComponents(is_smooth.view(np.uint8), connectivity=4)
        lit = np.bincount(labels[is_smooth & (abs(light) < _SAME_LIGHT)], minlength=count)
        is_covered = (lit <= 0.1 * np.bincount(labels.ravel(), minlength=count))[labels]
        # What is thinner than a finger is grain, or the rim of a print.
        return np.asarray(cv2.morphologyEx(is_covered.view(np.uint8), cv2.MORPH_OPEN, _AROUND) == 0)

    def things(self, within: np.ndarray, fresh: np.ndarray) -> list[np.ndarray]:
        """Boxes around what covers the table there, if it may be a card or two and is fresh."""
        mask = (within & self.shown & ~self.is_table).view(np.uint8)
        mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, _AROUND)
        count, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
        news = np.bincount(labels[fresh], minlength=count)
        return [
            geometry.box(*self.grid.points(np.array([(x - 3, y - 3), (x + w + 3, y + h + 3)])))
            for (x, y, w, h, size), new in zip(stats[1:], news[1:], strict=True)
            if 0.6 < size / CELLS**2 < 5 and new > size / 5
        ]

    def open_cells(
        self, outline: np.ndarray, cards: Iterable[np.ndarray], window: Window
    ) -> np.ndarray:
        """Those of an outline that no card takes. A card's edge shows in the cells beside it."""
        middle, reach = outline.mean(axis=0), geometry.length(outline[2] - outline[0]) / 2 + 1.2
        near = (card for card in cards if geometry.length(card.sum(axis=0) / 4 - middle) < reach)
        taken = self.grid.mask((geometry.grown(card, 0.13) for card in near), window)
        return np.asarray(self.grid.mask([outline], window) & ~taken)

    def table_share(self, outline: np.ndarray) -> float:
        window = self.grid.window(outline)
        bare = self.grid.mask([outline], window) & self.is_table[window]
        return np.count_nonzero(bare) / geometry.area(outline) / CELLS**2

    def is_taken(self, outline: np.ndarray, cards: list[np.ndarray]) -> bool:
        """Whether these cards leave too little of the outline open for anything to show."""
        window = self.grid.window(outline)
        left = np.count_nonzero(self.open_cells(outline, cards, window) & self.shown[window])
        whole = geometry.area(outline) * CELLS**2
        return bool(left < 1.5 * _FEW * whole)

    def is_bare(self, outline: np.ndarray, cards: list[np.ndarray]) -> bool:
        """Whether the table shows in this outline, wherever the other cards leave it open."""
        window = self.grid.window(outline)
        inside = self.open_cells(geometry.grown(outline, -0.05), cards, window) & self.shown[window]
        count = np.count_nonzero(inside)
        is_enough = count > _FEW * geometry.area(outline) * CELLS**2
        return bool(is_enough and np.count_nonzero(self.is_table[window] & inside) > 0.82 * count)

    def clutter(
        self, outline: np.ndarray, cards: list[np.ndarray], near: float = 0.2, far: float = 0.55
    ) -> float:
        """The share of a ring around the outline that shows neither table nor cards."""
        window = self.grid.window(outer := geometry.grown(outline, far))
        ring = self.open_cells(outer, [geometry.grown(outline, near - 0.13), *cards], window)
        whole = (geometry.area(outer) - geometry.area(geometry.grown(outline, near))) * CELLS**2
        return float(np.count_nonzero(ring & self.shown[window] & ~self.is_table[window]) / whole)


class Background:
    """Each cell keeps what it has shown for longest, so a passing arm leaves no trace."""

    def __init__(self, grid: Grid, now: np.ndarray) -> None:
        self.grid, self.table = grid, now.copy()
        # The seconds for which each cell has shown the table, less those for which it has not.
        self.support = np.zeros(grid.shape, np.float32)
        self.colour = np.zeros(3, np.float32)
        # Where the table is only guessed: how strong a print it may have there.
        self._guessed = np.zeros(grid.shape, np.float32)
        self._study()

    def _study(self) -> None:
        """How its colours respond to the light, and where a print makes them inexact."""
        pattern = reduce(np.maximum, cv2.split(_edges(self.table)), self._guessed)
        self.looks = _responses(self.table), np.minimum(pattern, _MOST_PRINT)

    def regrid(self, grid: Grid, change: np.ndarray, now: np.ndarray) -> None:
        is_known = grid.resampled(np.ones(self.grid.shape, np.uint8), self.grid, change)
        is_known = cv2.erode(is_known, _AROUND)
        self.table = cv2.copyTo(grid.resampled(self.table, self.grid, change), is_known, now.copy())
        self._guessed = grid.resampled(self._guessed, self.grid, change)
        self.support, self.grid = grid.resampled(self.support, self.grid, change) * is_known, grid
        self._study()

    def learn(
        self, seen: Foreground, still: np.ndarray, taken: Iterable[np.ndarray], seconds: float
    ) -> None:
        """From the cells that are still, and where nothing is known to lie."""
        free = still & seen.shown & ~self.grid.mask(geometry.grown(at, 0.2) for at in taken)
        bare, other = free & seen.is_table, free & ~seen.is_table
        haste = np.where(self.has_its_colour(self.table + seen.ratios), _HASTE, 1 / _HASTE)
        self.support += seconds * (bare - haste * other)
        step = np.clip(seen.ratios, -_LEARNING_STEP, _LEARNING_STEP)
        # The table under a card is not seen, so it follows the light on the table around it.
        step = cv2.copyTo(step, bare.view(np.uint8), _local_mean(step, bare))
        self.table = self.table + cv2.copyTo(seen.ratios, (self.support < 0).view(np.uint8), step)
        self._guessed[free] = 0
        self.table += _EXPOSURE_STEP * seen.gain
        np.clip(self.support, 0, _MEMORY, out=self.support)
        self._study()

    def paint_out(self, seen: Foreground, card: np.ndarray, others: list[np.ndarray]) -> None:
        """A card that lay there from the start was taken for table. Guess what lies under it."""
        window = self.grid.window(outer := geometry.grown(card, 1.2))
        inside = self.grid.mask([geometry.grown(card, 0.2)], window)
        ring = seen.open_cells(outer, [card, *others], window) & seen.shown[window]
        if not (inside.any() and ring.any()):
            return
        table, is_known = self.table[window], self.support[window] > 1
        ring = ring & is_known if (ring & is_known).any() else ring
        if is_known[inside].mean() < 0.5 or seen.is_table[window][inside].mean() > 0.6:
            table[inside] = np.median(table[ring], axis=0)
            self._guessed[window][inside] = np.percentile(self.looks[1][window][ring], 75)

    def has_its_colour(self, cells: np.ndarray) -> np.ndarray:
        """A mask of the cells that have the table's usual colour, in some light."""
        light, tint = _light_and_tint(cv2.subtract(cells, self.colour.astype(float)))
        return np.asarray((tint < _TINT) & (abs(light) < _BRIGHTEST))
