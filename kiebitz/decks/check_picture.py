"""Pictures by which the user checks what was found."""

from collections.abc import Callable, Collection, Sequence
from importlib.resources import files

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from kiebitz.decks.layout import Learnt, Photo
from vision.enrolment import layout
from vision.reading.drawing import draw_label, draw_outline

_GAP, _LABEL = 12, 34
_FELT, _INK, _WARNING = (58, 73, 23), (255, 255, 255), (30, 30, 200)
_FONT = str(files("reportlab") / "fonts" / "Vera.ttf")
_PHOTO_WIDTH = 1400


def _with_labels(sheet: np.ndarray, labels: dict[tuple[float, float], str]) -> np.ndarray:
    """OpenCV's own type has no umlauts."""
    image, font = Image.fromarray(sheet), ImageFont.truetype(_FONT, 17)
    for centre, label in labels.items():
        ImageDraw.Draw(image).text(centre, label, _INK, font, "mm")
    return np.array(image)


def named_cards(
    learnt: Sequence[Learnt], across: int, marked: Collection[str], label: Callable[[str], str]
) -> np.ndarray:
    """Each card above the name that it was given. The marked ones stand on red."""
    height, width = learnt[0].picture.shape[:2]
    step_x, step_y = width + _GAP, height + _LABEL + _GAP
    size = -(-len(learnt) // across) * step_y + _GAP, across * step_x + _GAP, 3
    sheet, labels = np.full(size, _FELT, np.uint8), {}
    for at, card in enumerate(learnt):
        x, y = _GAP + at % across * step_x, _GAP + at // across * step_y
        if card.name in marked:
            rim = _GAP // 2 - 1
            sheet[y - rim : y + height + _LABEL, x - rim : x + width + rim] = _WARNING
        sheet[y : y + height, x : x + width] = cv2.resize(card.picture, (width, height))
        labels[x + width / 2, y + height + _LABEL / 2] = label(card.name)
    return _with_labels(sheet, labels)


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
