"""The table plane, in card widths. The outlines of the cards give its perspective."""

from collections import deque

import numpy as np

from vision import geometry
from vision.reading.crops import project

_OUTLINES_KEPT = 80
# Holds the plane level until outlines at several places say otherwise.
_LEVEL_PRIOR = 0.01


def _perspective(outlines: np.ndarray, unit: float) -> np.ndarray:
    """A card's area grows with the cube of its distance from the horizon."""
    centres = outlines.mean(axis=1)
    sizes = np.cbrt([geometry.area(outline) for outline in outlines])
    origin = centres.mean(axis=0)
    offsets, growth = (centres - origin) / unit, sizes / sizes.mean() - 1
    normal = offsets.T @ offsets + _LEVEL_PRIOR * np.eye(2)
    slope = np.clip(np.linalg.solve(normal, offsets.T @ growth), -1.5, 1.5) / unit
    centring = np.array([[1, 0, -origin[0]], [0, 1, -origin[1]], [0, 0, 1]])
    return np.asarray(np.array([[1, 0, 0], [0, 1, 0], [*slope, 1]]) @ centring)


def _stretch(outlines: np.ndarray) -> np.ndarray:
    """The symmetric map that makes the cards' corners square and their width 1."""
    across = (outlines[:, 1] + outlines[:, 2] - outlines[:, 0] - outlines[:, 3]) / 2
    down = (outlines[:, 3] + outlines[:, 2] - outlines[:, 0] - outlines[:, 1]) / 2
    # Decks differ a little in their proportions, which distances can bear.
    sides = np.concatenate([across, down / 1.5])
    spread, axes = np.linalg.eigh(2 * sides.T @ sides / len(sides))
    matrix = np.eye(3)
    matrix[:2, :2] = axes @ np.diag(spread**-0.5) @ axes.T
    matrix[:2, :2] /= np.linalg.norm(across @ matrix[:2, :2], axis=1).mean()
    return matrix


class Plane:
    def __init__(self, size: tuple[int, int]) -> None:
        self._unit = float(max(size))
        self._outlines: deque[np.ndarray] = deque(maxlen=_OUTLINES_KEPT)
        self.matrix = np.diag([20 / self._unit, 20 / self._unit, 1])
        # In pixels; 0 until a card was seen.
        self.card_width = 0.0

    def learn(self, outlines: list[np.ndarray]) -> None:
        """Fit the plane again, with these outlines of cards that lie on it."""
        if not outlines:
            return
        self._outlines.extend(outlines)
        kept = np.array(self._outlines)
        widths = np.linalg.norm(kept[:, 1] - kept[:, 0], axis=1)
        self.card_width = float(np.sort(widths)[len(widths) // 2])
        usual = kept[np.abs(np.log(widths / self.card_width)) < 0.45]
        perspective = _perspective(usual, self._unit)
        self.matrix = _stretch(project(perspective, usual)) @ perspective

    def at(self, points: np.ndarray) -> np.ndarray:
        """Where pixels of the table lie on the plane."""
        return project(self.matrix, points)

    def fits(self, outline: np.ndarray) -> bool:
        """Whether it is about as large as the cards so far."""
        return len(self._outlines) < 3 or 0.5 < geometry.area(self.at(outline)) < 4

    def pixels(self, points: np.ndarray) -> np.ndarray:
        return project(np.linalg.inv(self.matrix), points)

    def from_earlier(self, matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Where points lie that were found with an earlier fit."""
        return self.at(project(np.linalg.inv(matrix), points))
