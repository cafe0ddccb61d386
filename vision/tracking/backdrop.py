"""What the bare table looks like, and where the picture changes."""

from collections.abc import Iterable

import cv2
import numpy as np

_LOG = np.log(np.arange(256, dtype=np.float32) + 12)
# All in logarithms of brightness. A shadow dims smoothly, and hardly changes the colour.
_CHANGE, _LEARNING_STEP, _UNLIKE = 0.07, 0.04, 0.3
_TINT, _EDGE, _DIMMEST, _BRIGHTEST = 0.11, 0.2, -0.85, 0.45
_FEWEST_CELLS = 8
_RESTLESS = 130
_SPECK = np.ones((4, 4), np.uint8)
_AROUND, _NEARBY = np.ones((3, 3), np.uint8), np.ones((25, 25), np.uint8)


def _scaled(outline: np.ndarray, factor: float) -> np.ndarray:
    centre = outline.mean(axis=0)
    return np.asarray(centre + (outline - centre) * factor)


def _is_only_light(ratios: np.ndarray) -> bool:
    light = ratios.mean(axis=1)
    tint = np.abs(ratios - light[:, None]).max(axis=1)
    return bool(np.mean(tint > _TINT) < 0.12 and _DIMMEST < np.median(light) < _BRIGHTEST)


def _is_as_plain(picture: np.ndarray, inside: np.ndarray, ring: np.ndarray) -> bool:
    edges = cv2.morphologyEx(picture.mean(axis=2), cv2.MORPH_GRADIENT, _AROUND)
    return bool(np.quantile(edges[inside], 0.9) < 1.5 * np.quantile(edges[ring], 0.7) + 0.06)


def _stands_out(picture: np.ndarray, inside: np.ndarray, ring: np.ndarray) -> bool:
    colours = np.median(picture[inside], axis=0) - np.median(picture[ring], axis=0)
    return np.abs(colours).max() > _TINT and not _is_as_plain(picture, inside, ring)


def _local_mean(values: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Of the cells that are 1 in the mask, over a few card widths."""
    size, weights = mask.shape[::-1], mask[::4, ::4, None].astype(np.float32)
    sums, counts = (cv2.blur(part, (9, 9)) for part in (values[::4, ::4] * weights, weights))
    return cv2.resize(sums / np.maximum(counts, 0.05)[..., None], size)


class Backdrop:
    """Works on coarse cells that are fixed to the table. Outlines are in the table's pixels."""

    def __init__(self, size: tuple[int, int], cell: float) -> None:
        self._cell, shape = cell, size[::-1]
        self._now: np.ndarray = np.empty((0, 0, 3), np.float32)
        self._table = self._now
        self._detail, self._gain = np.zeros(shape, np.float32), np.zeros(3, np.float32)
        self._changed_at = np.zeros(shape, np.float64)
        self._is_unscanned = np.zeros(shape, bool)
        # How much of the last seconds each cell has been changing.
        self._unrest = np.zeros(shape, np.float32)
        self._time = 0.0
        # The share of the picture that does not look like the table.
        self.covered_share = 0.0

    def see(self, cells: np.ndarray, time: float) -> None:
        self._now, self._time = cv2.LUT(cells, _LOG), time
        if not self._table.size:
            self._table = self._now.copy()
        light = cv2.LUT(cv2.cvtColor(cells, cv2.COLOR_BGR2GRAY), _LOG)
        detail = light - cv2.blur(light, (5, 5))
        changed = cv2.compare(cv2.absdiff(detail, self._detail), np.array([_CHANGE]), cv2.CMP_GT)
        # A lone cell is noise.
        is_among_others = cv2.compare(cv2.blur(changed, (3, 3)), np.array([70.0]), cv2.CMP_GT)
        changed = cv2.dilate(cv2.bitwise_and(changed, is_among_others), _AROUND)
        self._changed_at[is_changed := changed > 0] = time
        self._is_unscanned |= is_changed
        cv2.copyTo(detail, changed, self._detail)
        cv2.accumulateWeighted(cv2.dilate(changed, _AROUND, iterations=3), self._unrest, 0.06)
        samples = (self._now[4::8, 4::8] - self._table[4::8, 4::8]).reshape(-1, 3)
        self._gain = np.median(samples, axis=0)
        self.covered_share = float(np.mean(np.abs(samples - self._gain).max(axis=1) > _UNLIKE))

    def learn(self, taken: Iterable[np.ndarray]) -> None:
        """Let the table drift towards the picture, where nothing is known to lie or move."""
        free = (self._changed_at < self._time - 0.3).astype(np.uint8)
        self._fill(free, [_scaled(outline, 1.25) for outline in taken], 0)
        difference = cv2.subtract(self._now - self._table, self._gain.astype(float))
        step = np.clip(difference, -_LEARNING_STEP, _LEARNING_STEP)
        # The table under a card is not seen, so it follows the light on the table around it.
        is_light = cv2.inRange(difference, np.full(3, -_UNLIKE), np.full(3, _UNLIKE))
        light = _local_mean(step, cv2.bitwise_and(free, is_light))
        self._table += cv2.copyTo(step, free, light)

    def _fill(
        self, mask: np.ndarray, outlines: Iterable[np.ndarray], value: int, origin: object = (0, 0)
    ) -> None:
        for outline in outlines:
            points = (outline / self._cell - 0.5 - np.array(origin)) * 8
            cv2.fillConvexPoly(mask, points.round().astype(np.int32), value, shift=3)

    def _window(self, outline: np.ndarray) -> tuple[slice, slice]:
        left, top = np.maximum(outline.min(axis=0) / self._cell, 0).astype(int)
        right, bottom = np.maximum(outline.max(axis=0) / self._cell + 1, 0).astype(int)
        return slice(top, bottom), slice(left, right)

    def calm(self) -> np.ndarray:
        """A mask of the cells around which nothing has moved of late."""
        return cv2.erode(
            (self._changed_at < self._time - 1).astype(np.uint8), _AROUND, iterations=2
        )

    def changed_since(self, outline: np.ndarray, time: float) -> bool:
        return bool((self._changed_at[self._window(outline)] > time).any())

    def note_scan(self, region: np.ndarray | None) -> None:
        self._is_unscanned[np.s_[:] if region is None else self._window(region)] = False

    def changes(self, even_restless: bool) -> list[np.ndarray]:
        """The top left and bottom right of each region that has changed since it was scanned.

        Resting arms and the cards in their hands are restless: they never hold still.
        """
        mask: np.ndarray = self._is_unscanned.view(np.uint8)
        if not even_restless:
            mask = mask & (self._changed_at == self._time) & (self._unrest < _RESTLESS)
            mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, _SPECK)
        if not mask.any():
            return []
        boxes = cv2.connectedComponentsWithStats(cv2.dilate(mask, _NEARBY))[2][1:, :4]
        margin = len(_NEARBY) // 2 - 1
        corners = (
            ((x + margin, y + margin), (x + w - margin, y + h - margin)) for x, y, w, h in boxes
        )
        return [np.array(box) * self._cell for box in corners]

    def _cells_in(
        self, window: tuple[slice, slice], outline: np.ndarray, others: Iterable[np.ndarray]
    ) -> np.ndarray:
        mask = np.zeros(self._changed_at[window].shape, np.uint8)
        if mask.size:
            origin = window[1].start, window[0].start
            self._fill(mask, [outline], 1, origin)
            taken = np.zeros_like(mask)
            self._fill(taken, [_scaled(other, 1.1) for other in others], 1, origin)
            # A card's edge shows in the cells beside it too.
            mask[cv2.dilate(taken, _AROUND) > 0] = 0
        return mask.view(bool)

    def _is_as_learnt(self, window: tuple[slice, slice], cells: np.ndarray) -> bool:
        ratios = self._now[window] - self._gain - self._table[window]
        edges = cv2.morphologyEx(ratios.mean(axis=2), cv2.MORPH_GRADIENT, _AROUND)
        return bool(np.mean(edges[cells] > _EDGE) < 0.1) and _is_only_light(ratios[cells])

    def paint_out(self, card: np.ndarray, others: list[np.ndarray]) -> None:
        """A card that lay there from the start was taken for table. Guess what lies under it."""
        window = self._window(_scaled(card, 3))
        inside = self._cells_in(window, _scaled(card, 0.7), [])
        ring = self._cells_in(window, _scaled(card, 3), [card, *others])
        if not (inside.any() and ring.any()):
            return
        table = self._table[window]
        if self._is_as_learnt(window, inside) or _stands_out(table, inside, ring):
            table[self._cells_in(window, _scaled(card, 1.3), [])] = np.median(table[ring], axis=0)

    def is_taken(self, outline: np.ndarray, cards: list[np.ndarray]) -> bool:
        """Whether these cards leave too little of the outline open for anything to show."""
        window = self._window(outline)
        whole, left = (self._cells_in(window, outline, over).sum() for over in ([], cards))
        return bool(left < _FEWEST_CELLS < whole / 2)

    def is_bare(self, outline: np.ndarray, cards: list[np.ndarray]) -> bool:
        """Whether the table shows in this outline, wherever the other cards leave it open."""
        window = self._window(_scaled(outline, 3))
        inside = self._cells_in(window, outline, cards)
        if np.count_nonzero(inside) < _FEWEST_CELLS:
            return False
        if self._is_as_learnt(window, inside):
            return True
        now = self._now[window]
        if np.mean(self._changed_at[window][inside] > self._time - 0.5) > 0.1:
            return False
        # Under a card that lay there from the start, a patterned table is not known.
        ring = self._cells_in(window, _scaled(outline, 3), [outline, *cards])
        if np.count_nonzero(ring) < _FEWEST_CELLS:
            return False
        # A sleeve can fill the ring too. The rim is never learned over while the card is there.
        rim = self._cells_in(window, _scaled(outline, 1.25), cards) & ~inside
        around = self._table[window][rim] + self._gain if rim.any() else now[ring]
        colours = np.median(now[inside], axis=0) - np.median(around, axis=0)
        return _is_as_plain(now, inside, ring) and _is_only_light(colours[None] * 1.5)
