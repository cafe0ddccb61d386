"""What the models make of a kept picture, which tells how far their word counts on its deck."""

import cv2
import numpy as np

from vision.reading.locator import CardPlace, Places
from vision.reading.table_reader import TableReader
from vision.sighting import UNKNOWN

_RIM = 40


def names_read(reader: TableReader, card: np.ndarray) -> set[str]:
    height, width = card.shape[:2]
    table = cv2.copyMakeBorder(card, _RIM, _RIM, _RIM, _RIM, cv2.BORDER_CONSTANT, value=(70,) * 3)
    corners = np.array([[0.0, 0], [width, 0], [width, height], [0, height]]) + _RIM
    seen = reader.read_at(table, Places([CardPlace(corners, corners.mean(axis=0), 1)]))
    return {one.card for one in seen} - {UNKNOWN}
