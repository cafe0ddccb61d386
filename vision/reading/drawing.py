"""Draw outlines and names on a picture, in place."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from vision.sighting import BACK, UNKNOWN, Sighting

Colour = tuple[int, int, int]
NAMED: Colour = (60, 190, 40)
_COLOURS: dict[str, Colour] = {UNKNOWN: (0, 140, 255), BACK: (160, 160, 160)}
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def colour_of(name: str) -> Colour:
    return _COLOURS.get(name, NAMED)


def draw_outline(
    picture: np.ndarray, corners: np.ndarray, colour: Colour = NAMED, size: float = 1
) -> None:
    points = [corners.round().astype(np.int32)]
    cv2.polylines(picture, points, True, colour, max(1, round(2 * size)), cv2.LINE_AA)


def draw_label(
    picture: np.ndarray,
    text: str,
    centre: tuple[float, float],
    colour: Colour = NAMED,
    size: float = 1,
) -> None:
    """Black text on a box of this colour, kept below the picture's top edge."""
    stroke = max(1, round(2 * size))
    (width, height), _ = cv2.getTextSize(text, _FONT, size * 0.8, stroke)
    x, y = round(centre[0] - width / 2), max(height + 4, round(centre[1] + height / 2))
    cv2.rectangle(picture, (x - 3, y - height - 4), (x + width + 3, y + 6), colour, -1)
    cv2.putText(picture, text, (x, y), _FONT, size * 0.8, (0, 0, 0), stroke, cv2.LINE_AA)


def _name_and_confidence(seen: Sighting) -> str:
    return f"{seen.shape or seen.card} {seen.confidence:.0%}"


def drawn(
    picture: np.ndarray,
    sightings: Sequence[Sighting],
    label: Callable[[Sighting], str] = _name_and_confidence,
    above: bool = False,
) -> np.ndarray:
    """A copy with each card outlined and labelled, on the card or `above` it."""
    picture, size = picture.copy(), max(0.5, max(picture.shape[:2]) / 1500)
    for seen in sightings:
        if seen.is_outlined:
            draw_outline(picture, seen.corners, colour_of(seen.card), size)
    for seen in sightings:
        if text := label(seen):
            y = float(seen.corners[:, 1].min()) - 15 * size if above else seen.centre[1]
            draw_label(picture, text, (seen.centre[0], y), colour_of(seen.card), size)
    return picture
