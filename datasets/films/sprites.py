"""Pictures with a cut-out and a shadow, and the quick way to paint them again and again."""

from cmath import phase, rect
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from math import tau
from typing import NamedTuple

import cv2
import numpy as np

from datasets.assets.drawing import sized
from datasets.films.view import View

_KEPT, _SHADOW_WAYS = 700, 8


@dataclass(frozen=True)
class Sprite:
    """Its top points the way it faces. `anchor` is in pixels, and by default the centre."""

    picture: np.ndarray
    mask: np.ndarray
    pixels_per_card: float
    anchor: complex | None = None
    shadow: float = 0.35


class _Shaded(NamedTuple):
    """Colours times alpha, at about the size that they will have in the picture."""

    pixels: np.ndarray
    anchor: complex
    pixels_per_card: float


class Patch(NamedTuple):
    colours: np.ndarray
    clearness: np.ndarray
    left: int
    top: int

    def paint(self, picture: np.ndarray, x: int = 0, y: int = 0) -> None:
        x, y = x + self.left, y + self.top
        height, width = self.colours.shape[:2]
        x0, y0 = max(x, 0), max(y, 0)
        x1, y1 = min(x + width, picture.shape[1]), min(y + height, picture.shape[0])
        if x0 < x1 and y0 < y1:
            part, under = np.s_[y0 - y : y1 - y, x0 - x : x1 - x], picture[y0:y1, x0:x1]
            cv2.multiply(under, self.clearness[part], dst=under, scale=1 / 255)
            cv2.add(under, self.colours[part], dst=under)


def _patch(pixels: np.ndarray, left: int, top: int) -> Patch:
    clearness = cv2.cvtColor(255 - cv2.extractChannel(pixels, 3), cv2.COLOR_GRAY2BGR)
    return Patch(cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR), clearness, left, top)


def _rounded(point: complex, step: float) -> complex:
    return complex(round(point.real / step), round(point.imag / step)) * step


class Painter:
    """Paints sprites by name, under one lamp and in one view."""

    def __init__(
        self, sprite: Callable[[str], Sprite], view: View, tint: np.ndarray, light: complex
    ) -> None:
        self._sprite, self._view, self._tint, self._light = sprite, view, np.diag(tint), light
        self._shaded: dict[Hashable, _Shaded] = {}
        self._patches: OrderedDict[Hashable, Patch] = OrderedDict()
        self._scale = abs(view.step(0, 1)) * 1.1

    def _shade(self, name: str, facing: complex, height: float) -> _Shaded:
        way = round(phase(self._light / facing) / tau * _SHADOW_WAYS) % _SHADOW_WAYS
        if (key := (name, way, height)) not in self._shaded:
            sprite, scale = self._sprite(name), self._scale
            zoom, (rows, columns) = scale / sprite.pixels_per_card, sprite.mask.shape
            picture, mask = (
                sized(part, columns * zoom, rows * zoom) for part in (sprite.picture, sprite.mask)
            )
            blur, offset = 2 * round(height * scale * 0.7) + 3, height * scale
            pad = round(offset + blur / 2) + 1
            picture, mask = (
                cv2.copyMakeBorder(part, pad, pad, pad, pad, cv2.BORDER_CONSTANT)
                for part in (cv2.transform(picture, self._tint), mask)
            )
            shift = rect(offset, way * tau / _SHADOW_WAYS) * -1j
            shadow = np.roll(
                cv2.blur(mask, (blur, blur)), (round(shift.imag), round(shift.real)), (0, 1)
            )
            alpha = cv2.add(mask, cv2.multiply(shadow, 255 - mask, scale=sprite.shadow / 255))
            colours = cv2.multiply(picture, cv2.merge([mask] * 3), scale=1 / 255)
            anchor = complex(columns, rows) / 2 if sprite.anchor is None else sprite.anchor
            anchor = anchor * zoom + complex(pad, pad) - (0.5 + 0.5j)
            self._shaded[key] = _Shaded(cv2.merge([colours, alpha]), anchor, scale)
        return self._shaded[key]

    def lying(self, name: str, at: complex, facing: complex) -> Patch:
        """Flat on the table, in true perspective."""
        pixels, anchor, scale = self._shade(name, facing, 0.02)
        right = facing * 1j / scale
        origin = at - anchor * right
        rows = [right.real, -right.imag, origin.real], [right.imag, right.real, origin.imag]
        onto = View(self._view.matrix @ np.array([*rows, [0, 0, 1]]), self._view.size)
        height, width = pixels.shape[:2]
        corners = [onto(complex(x, y)) for x in (0, width) for y in (0, height)]
        left, top, size = _bounds(corners)
        matrix = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ onto.matrix
        return _patch(cv2.warpPerspective(pixels, matrix, size), left, top)

    def paint(
        self,
        picture: np.ndarray,
        name: str,
        at: complex,
        right: complex,
        down: complex,
        height: float,
        coarseness: float = 1,
    ) -> None:
        """All in pixels: `right` and `down` are one card width along the sprite's sides.

        They are rounded, so that what only sways is warped once and then found again.
        """
        right, down = _rounded(right, coarseness), _rounded(down, coarseness)
        pixels, anchor, scale = self._shade(name, -down, height)
        rows, columns = pixels.shape[:2]
        right, down = right / scale, down / scale
        origin = -(anchor.real * right + anchor.imag * down)
        corners = [origin + x * right + y * down for x in (0, columns) for y in (0, rows)]
        left, top, size = _bounds(corners)
        x, y = round(at.real), round(at.imag)
        # Only what is in the picture is warped, in coarse steps for the same reason.
        x0, y0 = max(left, -x // 48 * 48), max(top, -y // 48 * 48)
        x1 = min(left + size[0], -((x - picture.shape[1]) // 48) * 48)
        y1 = min(top + size[1], -((y - picture.shape[0]) // 48) * 48)
        if x0 >= x1 or y0 >= y1:
            return
        if (key := (name, right, down, height, x0, y0, x1, y1)) not in self._patches:
            matrix = [
                [right.real, down.real, origin.real - x0],
                [right.imag, down.imag, origin.imag - y0],
            ]
            warped = cv2.warpAffine(pixels, np.array(matrix), (x1 - x0, y1 - y0))
            self._patches[key] = _patch(warped, x0, y0)
            if len(self._patches) > _KEPT:
                self._patches.popitem(last=False)
        self._patches.move_to_end(key)
        self._patches[key].paint(picture, x, y)


def _bounds(corners: list[complex]) -> tuple[int, int, tuple[int, int]]:
    xs, ys = [round(corner.real) for corner in corners], [round(corner.imag) for corner in corners]
    return min(xs), min(ys), (max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)
