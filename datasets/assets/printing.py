"""What sets one printing of a pattern apart from the next: its inks and its engraver's hand."""

from random import Random

import cv2
import numpy as np

from datasets.assets.drawing import noise

WHITE = (255, 255, 255)


def bent(picture: np.ndarray, rng: Random, reach: float) -> np.ndarray:
    """Each part moved by about `reach` pixels."""
    height, width = picture.shape[:2]
    x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    drift = noise(rng, width, height, rng.choice([3, 4, 6]), 2) * reach
    return cv2.remap(picture, x + drift[..., 0], y + drift[..., 1], 1, None, cv2.BORDER_REPLICATE)


def recoloured(picture: np.ndarray, rng: Random) -> np.ndarray:
    """In quite other inks, which suits clothes and not suit signs."""
    hue, saturation, value = cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2HSV))
    inks = [rng.choice([0, 0, 12, 25, 25, 45, 65, 105, rng.randrange(180)]) for _ in range(6)]
    table = np.array(inks, np.uint8)[(np.arange(256) + 12) // 30 % 6]
    saturation = cv2.convertScaleAbs(saturation, alpha=rng.uniform(0.6, 1.5))
    return cv2.cvtColor(cv2.merge([cv2.LUT(hue, table), saturation, value]), cv2.COLOR_HSV2BGR)


def reprinted(picture: np.ndarray, rng: Random) -> np.ndarray:
    """On white, in like inks: outlined, hatched, duller or out of register."""
    ink = cv2.bitwise_not(bent(picture, rng, rng.uniform(0, 2.5)))
    height, width = ink.shape[:2]
    if rng.random() < 0.3:
        ink = cv2.addWeighted(ink, 0.5, np.roll(ink, rng.randint(-2, 2), rng.randrange(2)), 0.5, 0)
    grey = cv2.cvtColor(ink, cv2.COLOR_BGR2GRAY)
    lines = np.zeros_like(grey)
    if rng.random() < 0.45:
        lines = cv2.dilate(cv2.Canny(grey, 120, 260), np.ones((1, rng.randint(1, 2)), np.uint8))
    if rng.random() < 0.4:
        hatch, slope = np.zeros_like(grey), rng.randint(-width, width)
        for y in range(-width, height + width, rng.randint(3, 6)):
            cv2.line(hatch, (0, y), (width, y + slope), 255)
        is_shaded = noise(rng, width, height, rng.randint(5, 20)) > rng.uniform(-0.5, 0.6)
        lines = cv2.max(lines, hatch * (is_shaded & (grey > 35)))
    dullness = rng.uniform(-0.1, 0.35)
    mix = np.eye(3) * (1 - dullness) + dullness / 3
    mix = mix * rng.uniform(0.75, 1.15) + [[rng.gauss(0, 0.05) for _ in "bgr"] for _ in "bgr"]
    lines = cv2.convertScaleAbs(lines, alpha=rng.uniform(0.45, 0.85))
    return cv2.bitwise_not(cv2.max(cv2.transform(ink, mix), cv2.merge([lines] * 3)))
