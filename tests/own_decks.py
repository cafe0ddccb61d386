"""A deck that no model knows, with no indices, and tables to lay cards on. Needs no fetched art."""

from functools import cache
from random import Random

import cv2
import numpy as np

from datasets.assets.rasterise import HEIGHT, WIDTH
from datasets.scenes.canvas import Canvas, card_mask, rectangle

ROWS = [[rank + suit for rank in "789TJQKA"] for suit in "cshd"]
# Each suit's ink, and the corners of its pip.
_PIPS = {
    "c": ((30, 80, 130), 3),
    "s": ((40, 130, 30), 4),
    "h": ((30, 30, 200), 5),
    "d": ((20, 150, 210), 12),
}
_SPOTS = [(x, y) for y in (0.14, 0.38, 0.62, 0.86) for x in (0.25, 0.75)] + [
    (0.5, 0.26),
    (0.5, 0.74),
]


@cache
def face(name):
    """Pip cards differ from their neighbours by one pip; the others are pictures."""
    card, rng = np.full((HEIGHT, WIDTH, 3), 238, np.uint8), Random(name)
    ink, sides = _PIPS[name[1]]

    def polygon(x, y, radius, sides, colour, turn=0.0):
        angles = np.arange(sides) * 2 * np.pi / sides + turn
        points = np.c_[np.sin(angles), -np.cos(angles)] * radius * WIDTH + (x * WIDTH, y * HEIGHT)
        cv2.fillPoly(card, [points.astype(np.int32)], colour, cv2.LINE_AA)

    if name[0] in "JQKA":
        for _ in range(40):
            colour = [rng.randrange(220) for _ in "bgr"]
            spot = rng.uniform(0.22, 0.78), rng.uniform(0.14, 0.86)
            polygon(*spot, rng.uniform(0.04, 0.13), rng.randint(3, 6), colour, rng.random())
    else:
        for x, y in _SPOTS[: 7 + "789T".index(name[0])]:
            polygon(x, y, 0.13, sides, ink)
            polygon(x, y, 0.04, 4, (20, 20, 20))
    return card


def table(laid, size=(960, 540), width=100, faces=face, slant=0.0):
    """`laid` holds a name, x, y and angle for each card. Returns the picture and the outlines."""
    centre = np.array([[1, 0, size[0] / 2], [0, 1, size[1] / 2], [0, 0, 1]])
    tilt = np.array([[1, 0, 0], [0, np.cos(slant), 0], [0, -np.sin(slant) / 1500, 1]])
    cloth = np.full((*size[::-1], 3), (60, 85, 45), np.uint8)
    canvas = Canvas(cloth, centre @ tilt @ np.linalg.inv(centre))
    outlines = [
        canvas.lay(
            faces(name), card_mask(), rectangle(np.array([x, y]), width, 1.55 * width, angle), 1
        )
        for name, x, y, angle in laid
    ]
    return cv2.GaussianBlur(canvas.picture, (3, 3), 0.6), outlines


def laid_out(rows, faces=face, slant=0.15):
    """Rows as a careful person lays them. None leaves a gap."""
    rng = Random(1)
    laid = [
        (name, 130 + 130 * x + rng.gauss(0, 3), 140 + 190 * y + rng.gauss(0, 5), rng.gauss(0, 0.04))
        for y, row in enumerate(rows)
        for x, name in enumerate(row)
        if name
    ]
    size = 130 + 130 * max(map(len, rows)), 90 + 190 * len(rows)
    return table(laid, size, faces=faces, slant=slant)[0]
