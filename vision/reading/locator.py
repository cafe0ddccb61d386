"""Find cards, index corners and hands on a reduced picture."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from vision import geometry
from vision.reading.alphabet import LOCATOR_CLASSES
from vision.reading.crops import halved
from vision.reading.networks import Network
from vision.sighting import Sighting

_STRIDE = 32
LEAST_SCORE = 0.12
_LEAST_HAND_SCORE = 0.3
_MOST_OF_A_KIND = 200
# In a picture this bright, the edges of white cards show only once it is darkened.
_WASHED_OUT = 210
_DARKER = (np.linspace(0, 1, 256) ** 3.5 * 225).astype(np.uint8)
# Left, top, right and bottom.
Region = tuple[float, float, float, float]


@dataclass(frozen=True)
class CardPlace:
    corners: np.ndarray
    visible_centre: np.ndarray
    score: float

    @classmethod
    def of(cls, seen: Sighting) -> "CardPlace":
        return cls(seen.corners, np.array(seen.centre), 0.8)


@dataclass(frozen=True)
class IndexPlace:
    """`up` reaches from the centre to the top of the rank. A score of 0 marks a guess."""

    centre: np.ndarray
    up: np.ndarray
    score: float


@dataclass
class Places:
    cards: list[CardPlace] = field(default_factory=list)
    indices: list[IndexPlace] = field(default_factory=list)
    # Corners 0 and 1 of a hand are its fingertip edge, and 2 and 3 its wrist.
    hands: list[np.ndarray] = field(default_factory=list)
    # The outlines of cards that are read already.
    known: list[np.ndarray] = field(default_factory=list)


def _best(rows: np.ndarray, scores: np.ndarray, least: float, overlap: float) -> list[int]:
    if not len(good := np.flatnonzero(scores > least)):
        return []
    boxes = rows[good]
    boxes[:, :2] -= boxes[:, 2:] / 2
    kept = cv2.dnn.NMSBoxes(boxes.tolist(), scores[good].tolist(), least, overlap)
    return [int(good[number]) for number in kept][:_MOST_OF_A_KIND]


def _hand(centre: np.ndarray, to_tip: np.ndarray, half_width: float) -> np.ndarray:
    """Both vectors shrink where the model is unsure of the direction, so each has a floor."""
    half_length = max(geometry.length(to_tip), 1.2 * half_width)
    up = to_tip * half_length / max(1e-3, geometry.length(to_tip))
    across = max(half_width / half_length, 0.42)
    return geometry.outline(centre, up, np.array([-up[1], up[0]]) * across)


class Locator:
    def __init__(self) -> None:
        self._network = Network("locator")

    def locate(
        self,
        picture: np.ndarray,
        scale: float,
        places: Places,
        region: Region | None = None,
        least: float = LEAST_SCORE,
    ) -> None:
        """Add what shows at one scale to `places`, in pixels of the full picture."""
        left, top, right, bottom = (max(0, round(side)) for side in region or (0, 0, 1e6, 1e6))
        picture, origin = picture[top:bottom, left:right], np.array([left, top], np.float32)
        height, width = (max(1, round(side * scale)) for side in picture.shape[:2])
        while picture.shape[1] > 2.2 * width and min(picture.shape[:2]) > 1:
            picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_LINEAR)
        is_sized = picture.shape[:2] == (height, width)
        small = picture if is_sized else cv2.resize(picture, (width, height))
        if min(cv2.mean(small)[:3]) > _WASHED_OUT:
            small = cv2.LUT(small, _DARKER)
        padded = cv2.copyMakeBorder(
            small, 0, -height % _STRIDE, 0, -width % _STRIDE, cv2.BORDER_CONSTANT, value=(110,) * 3
        )
        rows, first_point = self._network.run_on_bytes(padded), 4 + len(LOCATOR_CLASSES)
        face, back, index, hand = rows[:, 4:first_point].T
        boxes, points = (
            rows[:, :4] / scale,
            rows[:, first_point:].reshape(-1, 4, 2) / scale + origin,
        )
        boxes[:, :2] += origin
        for at in _best(boxes, face + back, least, 0.65):
            centre, long, short, _ = points[at]
            corners = geometry.outline(centre, halved(long - centre), halved(short - centre))
            if geometry.is_plausible(corners):
                places.cards.append(CardPlace(corners, boxes[at, :2], float(face[at] + back[at])))
        for at in _best(boxes, index, LEAST_SCORE, 0.4):
            centre, up = points[at, 0], (points[at, 3] - points[at, 0]) / 2
            # The vector shrinks where the model is unsure of its direction; the box does not.
            size = max(geometry.length(up), boxes[at, 2:].mean() / 2 - 2.5 / scale)
            up = up * size / max(1e-3, geometry.length(up))
            places.indices.append(IndexPlace(centre, up, float(index[at])))
        for at in _best(boxes, hand, _LEAST_HAND_SCORE, 0.4):
            centre, _, side, tip = points[at]
            places.hands.append(_hand(centre, tip - centre, geometry.length(side - centre)))
