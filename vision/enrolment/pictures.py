"""Card pictures as a deck file stores them."""

import cv2
import numpy as np

from vision.reading.errors import reading_error

PICTURE_WIDTH = 160
_QUALITY = 88


def encoded(card: np.ndarray) -> bytes:
    return cv2.imencode(".jpg", card, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()


def decoded(name: str, data: bytes) -> np.ndarray:
    picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR) if data else None
    if picture is None or not (16 <= picture.shape[1] <= picture.shape[0] <= 4 * picture.shape[1]):
        raise reading_error("damaged-picture", name=name)
    return picture if picture.shape[1] <= 320 else cv2.resize(picture, (160, 256))
