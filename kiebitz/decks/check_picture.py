"""Pictures by which the user checks what was found."""

from collections.abc import Collection, Sequence

import cv2
import numpy as np

from kiebitz.decks.layout import Learnt, Photo
from vision.enrolment import layout
from vision.reading.drawing import draw_label, draw_outline

_GAP, _LABEL = 12, 34
_FELT, _INK, _WARNING = (58, 73, 23), (255, 255, 255), (30, 30, 200)
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_PHOTO_WIDTH = 1400


def _write(picture: np.ndarray, text: str, x: float, y: float) -> None:
    width = cv2.getTextSize(text, _FONT, 0.8, 2)[0][0]
    cv2.putText(picture, text, (round(x - width / 2), round(y)), _FONT, 0.8, _INK, 2, cv2.LINE_AA)


def named_cards(learnt: Sequence[Learnt], across: int, marked: Collection[str]) -> np.ndarray:
    """Each card above the name that it was given. The marked ones stand on red."""
    height, width = learnt[0].picture.shape[:2]
    step_x, step_y = width + _GAP, height + _LABEL + _GAP
    size = -(-len(learnt) // across) * step_y + _GAP, across * step_x + _GAP, 3
    sheet = np.full(size, _FELT, np.uint8)
    for at, card in enumerate(learnt):
        x, y = _GAP + at % across * step_x, _GAP + at // across * step_y
        if card.name in marked:
            rim = _GAP // 2 - 1
            sheet[y - rim : y + height + _LABEL, x - rim : x + width + rim] = _WARNING
        sheet[y : y + height, x : x + width] = cv2.resize(card.picture, (width, height))
        name = card.name.replace("T", "10")
        _write(sheet, name, x + width / 2, y + height + _LABEL - 8)
    return sheet


def outlined_photos(photos: Sequence[Photo]) -> np.ndarray:
    """The photos one below the other, with the cards numbered in the order read."""
    parts, number = [], 0
    for photo in photos:
        scale = _PHOTO_WIDTH / photo.picture.shape[1]
        size = _PHOTO_WIDTH, min(3 * _PHOTO_WIDTH, max(1, round(len(photo.picture) * scale)))
        parts.append(part := cv2.resize(photo.picture, size, interpolation=cv2.INTER_AREA))
        scales = np.divide(size, photo.picture.shape[1::-1])
        for row in layout.in_rows(photo.cards):
            for corners in (card.corners * scales for card in row):
                draw_outline(part, corners, size=1.5)
                draw_label(part, str(number := number + 1), corners.mean(axis=0))
    return np.vstack(parts)
