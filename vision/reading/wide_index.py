"""Large print can have its suit sign beside the rank. Set it beneath, and it is a usual index."""

import cv2
import numpy as np

from vision.reading import crops

_WIDTH, _HEIGHT = 96, 144
_CARD = np.array([[0, 0], [_WIDTH, 0], [_WIDTH, _HEIGHT], [0, _HEIGHT]], np.float32)
_RIM, _GAP = 2, 3
# The heights of a rank or a sign, as shares of the card's.
_SMALLEST, _LARGEST = 0.09, 0.42


def _print_on(side: int, card: np.ndarray, blobs: np.ndarray) -> np.ndarray | None:
    """All large print in the upper left (-1) or the upper right (1) of the card."""
    x, y, width, height, _ = blobs.T
    is_there = ((x + width / 2 - _WIDTH / 2) * side > 0.06 * _WIDTH) & (y < 0.2 * _HEIGHT)
    is_large = (height > _SMALLEST * _HEIGHT) & (height < _LARGEST * _HEIGHT) & (width > 3)
    if not (own := is_there & is_large & (width < 0.55 * _WIDTH)).any():
        return None
    return card[y[own].min() : (y + height)[own].max(), x[own].min() : (x + width)[own].max()]


def _to_height(part: np.ndarray, height: int) -> np.ndarray:
    width = int(np.clip(part.shape[1] * height / len(part), 1, 22))
    return cv2.resize(part, (width, height), interpolation=cv2.INTER_AREA)


def restacked(pyramid: crops.Pyramid, corners: np.ndarray) -> np.ndarray | None:
    """An index patch made of the card's two upper corners, if both hold large print."""
    frame = cv2.getPerspectiveTransform(_CARD, corners.astype(np.float32))
    zoom = float(np.hypot(*(corners[1] - corners[0]))) / _WIDTH
    card = pyramid.cut(frame, (_WIDTH, _HEIGHT), zoom)[_RIM:-_RIM, _RIM:-_RIM]
    ink = cv2.threshold(card[..., 1], 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    # An outline is never exact, and a sliver of table would join the print to the edge.
    ink = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    blobs = np.asarray(cv2.connectedComponentsWithStats(ink)[2][1:])
    rank, sign = (_print_on(side, card, blobs) for side in (-1, 1))
    if rank is None or sign is None or ink.mean() > 0.5:
        return None
    rank, sign = _to_height(rank, 19), _to_height(sign, 14)
    width, height = crops.INDEX_SIZE
    patch = np.full((height, width, 3), np.median(card[ink == 0], axis=0), np.uint8)
    top = (height - len(rank) - _GAP - len(sign)) // 2
    for part in (rank, sign):
        left = (width - part.shape[1]) // 2
        patch[top : top + len(part), left : left + part.shape[1]] = part
        top += len(part) + _GAP
    return patch
