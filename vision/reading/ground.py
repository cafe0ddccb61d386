"""Tell a frame that is printed on a mat from a card that lies on it."""

import cv2
import numpy as np

from vision.reading import crops

# Parts of a card's patch: well inside the outline, and the rim, which lies outside it.
_INNER, _OUTSIDE = np.zeros(crops.CARD_SIZE[::-1], bool), np.ones(crops.CARD_SIZE[::-1], bool)
_INNER[20:-20, 14:-14], _OUTSIDE[4:-4, 3:-3] = True, False
# As a share of the brightness.
_TOLERANCE = 0.1


def shows_the_table(pyramid: crops.Pyramid, corners: np.ndarray) -> bool:
    """Whether one plain colour lies both in this outline and around it."""
    patch = crops.cut_card(pyramid, corners)
    shows = (patch != crops.BEYOND_THE_PICTURE).any(axis=2)
    inner, outside = (cv2.blur(patch, (3, 3))[part & shows] for part in (_INNER, _OUTSIDE))
    if not (len(inner) and len(outside)):
        return False
    colour = np.median(inner, axis=0)
    most = _TOLERANCE * colour.max() + 4
    return all((np.abs(part - colour).max(axis=1) < most).mean() > 0.8 for part in (inner, outside))
