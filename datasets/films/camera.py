"""Light and the camera's own doings. They work on the video's planes, which is cheapest."""

from bisect import bisect_right
from cmath import rect
from collections.abc import Collection, Mapping, Sequence
from math import exp, tau
from random import Random

import cv2
import numpy as np

from datasets.assets.drawing import noise
from datasets.films.motion import Wobble
from datasets.films.view import View, picture_motion

_COARSE, _UNITY = 16, 170
_SHAKE_SECONDS = 0.6


class Lamp:
    def __init__(self, rng: Random, view: View, level: float) -> None:
        warmth = rng.gauss(0.06, 0.09)
        cast = np.exp([-1.3 * warmth, 0, 0.5 * warmth])
        self.tint, self.level = cast / cast.max(), level
        self.shadow_way = rect(1, rng.uniform(0, tau))
        width, height = (side // _COARSE for side in view.size)
        self.field = np.exp(noise(rng, width, height, 3) * rng.uniform(0.03, 0.09)) * level


class Camera:
    def __init__(
        self,
        view: View,
        rng: Random,
        habits: Collection[str],
        happened: Mapping[str, Sequence[float]],
    ) -> None:
        self._switches, self._bumps = happened.get("lamp", []), happened.get("bump", [])
        level = rng.uniform(0.8, 0.95)
        self._lamps = [
            Lamp(rng, view, level * (rng.uniform(0.5, 0.7) if at % 2 else 1))
            for at in range(len(self._switches) + 1)
        ]
        self._knocks = [0j] + [rect(rng.uniform(12, 32), rng.uniform(0, tau)) for _ in self._bumps]
        self._views = [view] + [view.moved(way, rng.gauss(0, 0.01)) for way in self._knocks[1:]]
        self._hunting = Wobble(rng, rng.uniform(0.04, 0.09) * ("exposure" in habits))
        self._sway = Wobble(rng, rng.uniform(3, 8), 1.6) if "hand-held" in habits else None
        self._roll, self._size = Wobble(rng, 0.004, 1.3), view.size
        self._shadow_depth = rng.uniform(0.18, 0.35) * ("shadows" in habits)
        self._is_mirrored = "mirror" in habits

    def view(self, time: float) -> View:
        return self._views[bisect_right(self._bumps, time)]

    def lamp(self, time: float) -> Lamp:
        return self._lamps[bisect_right(self._switches, time)]

    def _exposure(self, time: float) -> float:
        """It hunts, and within seconds makes up for half of a change of lamp."""
        at, first = bisect_right(self._switches, time), self._lamps[0].level
        level = self._lamps[at].level
        if at:
            level += (self._lamps[at - 1].level - level) * exp(self._switches[at - 1] - time)
        return float((first / level) ** 0.5) * (1 + self._hunting(time).real)

    def _gain(self, time: float, heads: Sequence[complex]) -> np.ndarray:
        field, view = self.lamp(time).field, self.view(time)
        shade = np.ones_like(field)
        for head in heads if self._shadow_depth else ():
            centre, radius = view(head) * 16 / _COARSE, abs(view.step(head, 1.9)) * 16 / _COARSE
            spot = round(centre.real), round(centre.imag)
            cv2.circle(shade, spot, round(radius), 1 - self._shadow_depth, -1, shift=4)
        gain = field * cv2.GaussianBlur(shade, (0, 0), 1.6)
        return np.asarray(cv2.convertScaleAbs(gain, alpha=_UNITY * self._exposure(time)))

    def _motion(self, time: float) -> np.ndarray | None:
        at, shake = bisect_right(self._bumps, time), 0j
        if at and (since := time - self._bumps[at - 1]) < _SHAKE_SECONDS:
            shake = self._knocks[at] * rect(0.6 * (1 - since / _SHAKE_SECONDS), 25 * since)
        if self._sway:
            return picture_motion(self._size, shake + self._sway(time), self._roll(time).real, 1.03)
        return picture_motion(self._size, shake, 0, 1) if shake else None

    def planes(self, picture: np.ndarray, time: float, heads: Sequence[complex]) -> np.ndarray:
        """The picture lit and swayed, as YUV 4:2:0. `heads` are where their shadows fall."""
        (width, height), motion = self._size, self._motion(time)
        planes = cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)
        luma, chroma = planes[:height], planes[height:].reshape(2, height // 2, width // 2)
        gain = cv2.resize(self._gain(time, heads), (width // 2, height // 2))
        whole = cv2.resize(gain, self._size, interpolation=cv2.INTER_NEAREST)
        cv2.multiply(luma, whole, dst=luma, scale=1 / _UNITY)
        for plane in chroma:
            lit = cv2.multiply(plane, gain, scale=1 / _UNITY)
            cv2.addWeighted(lit, 1, gain, -128 / _UNITY, 128, dst=plane)
        for plane in (luma, *chroma):
            if motion is not None:
                matrix = motion[:2] * (1, 1, len(plane) / height)
                plane[:] = cv2.warpAffine(
                    plane, matrix, plane.shape[::-1], borderMode=cv2.BORDER_REPLICATE
                )
            if self._is_mirrored:
                plane[:] = cv2.flip(plane, 1)
        return planes
