"""Arm sprites made from photos of real hands: cut out, toned, with a forearm and a sleeve.

The photos show one hand from above on a green ground, the wrist at the right, in one
subfolder for each pose.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np

from datasets.assets import surfaces
from datasets.assets.drawing import any_colour, filled, hsv, noise
from datasets.assets.surfaces import ARM_SIZE, HAND_LENGTH, Sprite

POSES = ("flat", "fist", "two-fingers")
_HELD_OUT_EVERY = 5
_PALM_RADIUS = 58
_BLEND = 26
_WIDTH, _LENGTH = ARM_SIZE


@dataclass(frozen=True)
class Arm:
    """Fingertips at the top of a sprite of `ARM_SIZE`; the wrist is `hand_length` below them."""

    picture: np.ndarray
    mask: np.ndarray
    hand_length: int

    @property
    def sprite(self) -> Sprite:
        return self.picture, self.mask


@cache
def _photos(folder: Path, pose: str, held_out: bool) -> list[Path]:
    paths = sorted((folder / pose).glob("*.jpg"))
    return [path for at, path in enumerate(paths) if (at % _HELD_OUT_EVERY == 0) == held_out]


def _skin(photo: np.ndarray) -> np.ndarray:
    mask = (photo[..., 2] > 0.97 * photo[..., 1]).astype(np.uint8)
    mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    largest = sorted(outlines, key=cv2.contourArea)[-1:]
    return cv2.drawContours(np.zeros_like(mask), largest, -1, 255, -1)


@cache
def _cut_out(path: Path) -> Sprite | None:
    """The hand upright, from fingertips to wrist. None if the photo does not show it whole."""
    photo = cv2.imread(str(path))
    if photo is None:
        return None
    mask = _skin(photo)
    leaving = np.flatnonzero(mask[:, -3])
    if len(leaving) < 30 or mask[[0, -1], : -mask.shape[1] // 6].any():
        return None
    depth = cv2.distanceTransform(np.pad(mask, 1), cv2.DIST_L2, 3)
    _, radius, _, palm = cv2.minMaxLoc(depth)
    across, down = mask.shape[1] - palm[0], leaving.mean() - palm[1]
    scale = _PALM_RADIUS / radius
    wrist = round(min(np.hypot(across, down) * scale - 14, 1.7 * _PALM_RADIUS))
    if wrist < 1.1 * _PALM_RADIUS:
        return None
    matrix = cv2.getRotationMatrix2D(palm, np.degrees(np.arctan2(down, across)) - 90, scale)
    matrix[:, 2] += np.array([_WIDTH / 2, 300]) - palm
    # The green ground shines onto the skin's edge.
    photo[..., 1] = np.minimum(photo[..., 1], photo[..., 2] * 0.62 + photo[..., 0] * 0.35)
    mask = cv2.GaussianBlur(cv2.erode(mask, np.ones((3, 3), np.uint8)), (3, 3), 0)
    picture, mask = (
        cv2.warpAffine(part, matrix, (_WIDTH, 300 + wrist), borderMode=cv2.BORDER_REPLICATE)
        for part in (photo, mask)
    )
    if mask[:, [0, -1]].any() or np.count_nonzero(mask[-1] > 200) < 50:
        return None
    top = max(0, int(np.flatnonzero(mask.any(axis=1))[0]) - 4)
    return picture[top:], mask[top:]


def _with_forearm(hand: Sprite, rng: Random) -> Sprite:
    """Draw the wrist's skin out to the elbow."""
    wrist = len(hand[0])
    picture, mask = (cv2.copyMakeBorder(p, 0, _LENGTH - wrist, 0, 0, 0) for p in hand)
    rows = np.arange(_LENGTH - wrist, dtype=np.float32)[:, None]
    source = wrist - 1 - np.abs((rows / 2 + _BLEND) % (2 * _BLEND) - _BLEND)
    inside = hand[1][source[:, 0].astype(int)] > 128
    left, right = inside.argmax(1)[:, None], _WIDTH - 1 - inside[:, ::-1].argmax(1)[:, None]
    along = np.minimum(1, rows / 400)
    half = (right[0] - left[0]) / 2 * (1 - along) + rng.uniform(56, 70) * along
    centre = (right[0] + left[0]) / 2 * (1 - along) + _WIDTH / 2 * along
    side = (np.arange(_WIDTH) - centre) / half
    columns = ((left + right) / 2 + side.clip(-1, 1) * (right - left - 3) / 2).astype(np.float32)
    skin = cv2.remap(hand[0], columns, np.repeat(source, _WIDTH, 1), cv2.INTER_LINEAR)
    smooth = cv2.blur(skin, (7, 4 * _BLEND))
    fade = np.repeat(np.minimum(0.75, rows / 60), _WIDTH, 1)
    picture[wrist:] = cv2.blendLinear(skin, smooth, 1 - fade, fade)
    mask[wrist:] = ((1 - np.abs(side)) * half * 128 + 128).clip(0, 255)
    return picture, mask


def _toned(sprite: Sprite, rng: Random) -> np.ndarray:
    picture, mask = sprite
    tone = rng.choice([rng.uniform(0.65, 0.95), rng.uniform(0.28, 0.95)])
    skin = hsv(rng.uniform(0.025, 0.085), rng.uniform(0.2, 0.42) + 0.3 * (1 - tone), tone)
    gain = np.array(skin) / np.maximum(cv2.mean(picture, mask)[:3], 1)
    return cv2.transform(picture, np.diag(gain))


def _dress(arm: Arm, rng: Random) -> None:
    """Add a sleeve, a watch, or neither."""
    if rng.random() < 0.2:
        strap = arm.hand_length + rng.randint(0, 25)
        arm.picture[strap : strap + 28] = any_colour(rng)
        cv2.circle(arm.picture, (_WIDTH // 2, strap + 14), 26, any_colour(rng), -1)
    if rng.random() < 0.25:
        return
    cuff = arm.hand_length + rng.choice([rng.randint(-10, 50), rng.randint(0, 260)])
    pale = hsv(rng.random(), rng.uniform(0, 0.12), rng.uniform(0.8, 1))
    sleeve = filled(_WIDTH, _LENGTH, rng.choice([pale, any_colour(rng), any_colour(rng)]))
    if rng.random() < 0.4:
        sleeve = surfaces.cloth(rng, _WIDTH, _LENGTH)
    left, right = np.flatnonzero(arm.mask[cuff] > 128)[[0, -1]] + np.array([-8, 8])
    cover = np.zeros_like(arm.mask)
    shape = np.array([(left, cuff), (right, cuff), (_WIDTH - 8, _LENGTH), (8, _LENGTH)])
    cv2.fillPoly(cover, [shape], 255)
    depth = np.minimum(cv2.distanceTransform(cover, cv2.DIST_L2, 3), 30) / 30
    folds = noise(rng, _WIDTH, _LENGTH, rng.choice([6, 14])) * rng.uniform(0, 0.1)
    shade = 1 - (1 - depth) * rng.uniform(0, 0.4) + folds
    arm.picture[cuff:] = cv2.convertScaleAbs(sleeve * shade[..., None])[cuff:]
    arm.mask[cuff:] = cover[cuff:]


def arm(
    rng: Random,
    folder: Path | None = None,
    pose: str | None = None,
    held_out: bool = False,
    person: int | None = None,
) -> Arm:
    """A real hand from `folder` on a forearm, or a drawn arm if there is no folder.

    `held_out` takes the photos that training never sees. Arms with the same `person`
    share their skin tone and sleeve.
    """
    looks = Random(rng.getrandbits(32) if person is None else person)
    if folder is None:
        return Arm(*surfaces.arm(looks), HAND_LENGTH)
    pose = pose or rng.choice(POSES)
    photos = _photos(folder, pose, held_out)
    hand = next(filter(None, map(_cut_out, rng.sample(photos, len(photos)))), None)
    if hand is None:
        raise FileNotFoundError(f"No photo of a hand on a green ground in {folder / pose}")
    picture, mask = _with_forearm(hand, looks)
    made = Arm(_toned((picture, mask), looks), mask, len(hand[0]))
    _dress(made, looks)
    if rng.random() < 0.5:
        return Arm(cv2.flip(made.picture, 1), cv2.flip(made.mask, 1), made.hand_length)
    return made
