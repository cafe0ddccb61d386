"""Render labelled table scenes, wider than reality, for training and validation.

python -m datasets.scenes build/scenes/train 30000
python -m datasets.scenes build/scenes/held-out 600 --held-out
"""

import argparse
import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from multiprocessing import Pool
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np

from datasets.assets import art, surfaces
from datasets.assets.art import Face
from datasets.assets.drawing import any_colour, noise, rounded, stamp
from datasets.assets.faces import OwnDeck
from datasets.assets.german_faces import GermanDeck
from datasets.assets.number_faces import number_face, plain_back, printed_face, shape_back
from datasets.assets.rasterise import HEIGHT, WIDTH
from datasets.scenes import camera
from datasets.scenes.canvas import Canvas, card_mask, onto, rectangle, rotation
from referee.number_deck import HIGHEST_NUMBER
from vision.reading.alphabet import RANKS, SHAPES
from vision.reading.crops import project

SIZE = 512
NOT_A_CARD = 255
_ARRANGEMENTS = ("one", "row", "spread", "fan", "heap", "stack", "crossed", "grid")
Label = dict[str, Any]
_GRID = np.stack(np.meshgrid(*[np.linspace(-0.9, 0.9, 6)] * 2), -1).reshape(-1, 2)


def _dealer(rng: Random, held_out: bool) -> Callable[[], Face]:
    """A source of faces from one deck."""
    if not held_out and rng.random() < 0.13:
        is_grey, face_up = rng.random() < 0.3, rng.choice([0.4, 0.9])

        def printed() -> Face:
            number = rng.randint(0, rng.choice([60, HIGHEST_NUMBER]))
            return printed_face(
                number, rng.choice(SHAPES[:-1]), rng.random() < face_up, rng, is_grey
            )

        return printed
    if not held_out and rng.random() < 0.17:
        highest = rng.choice([9, 60, 60, HIGHEST_NUMBER])
        return lambda: (
            number_face(rng.randint(0, highest), rng)
            if rng.random() < 0.8
            else shape_back(rng.choice(SHAPES[:-1]), rng)
        )
    if not held_out and rng.random() < 0.11:
        german = GermanDeck(rng).face if rng.random() < 0.88 else art.packaged_german_face
        return lambda: german(rng.choice(RANKS[4:]) + rng.choice("cdhs"))
    own, back = OwnDeck(rng), plain_back(rng, held_out)
    family = rng.choice(art.HELD_OUT if held_out else list(art.INDEXED))
    packaged = held_out or rng.random() < 0.27
    backs = rng.choice([0, 0.05, 0.3])

    def deal() -> Face:
        if rng.random() < backs:
            return back
        if rng.random() < 0.012 and not held_out:
            return own.joker()
        name = rng.choice([*RANKS, *"JQK"]) + rng.choice("cdhs")
        return art.packaged_face(family, name) if packaged else own.face(name)

    return deal


def _group(rng: Random, width: float) -> Iterator[tuple[np.ndarray, float]]:
    """Centres and angles of cards that lie together, in the order laid."""
    kind = rng.choices(_ARRANGEMENTS, [6, 4, 4, 2.5, 1.5, 1, 2, 0.8])[0]
    if kind == "grid":
        across, down = width * rng.uniform(1.0, 1.25), width * rng.uniform(1.65, 1.9)
        for column, row in product(range(-2, 2), (-0.5, 0.5)):
            yield np.array([column * across, row * down]), rng.gauss(0, 0.04)
        return
    count = 1 if kind == "one" else rng.choice([2, 2, 3, 3, 3, 4, 6])
    step = width * (rng.uniform(0.95, 1.3) if kind == "row" else rng.uniform(0.22, 0.8))
    turn, slope = rng.uniform(0.14, 0.45), rng.gauss(0, 0.2)
    for number in range(count):
        place = number - (count - 1) / 2
        if kind == "fan":
            arm = rotation(place * turn) @ (0, -width * 0.85)
            yield arm + (0, width * 0.85), place * turn
        elif kind == "crossed":
            if number < 2:
                yield (
                    np.array([0, number * rng.uniform(0, 0.7) * width]),
                    number * rng.gauss(1.57, 0.2),
                )
        elif kind in ("heap", "stack"):
            mess = 0.5 if kind == "heap" else 0.025
            yield np.array([rng.gauss(0, mess), rng.gauss(0, mess)]) * width, rng.gauss(0, mess * 2)
        else:
            drop = place * step * slope * (kind == "spread") + rng.gauss(0, 0.04) * width
            yield np.array([place * step, drop]), rng.gauss(0, 0.07)


def _view(rng: Random) -> np.ndarray:
    slant = rng.choice([0.15, 0.5, 1]) * rng.random()
    tilt = np.array([[1, 0, 0], [0, np.cos(slant), 0], [0, -np.sin(slant) / 1100, 1]])
    roll, centre = np.eye(3), np.array([[1, 0, SIZE / 2], [0, 1, SIZE / 2], [0, 0, 1]])
    roll[:2, :2] = rotation(rng.choice([rng.gauss(0, 0.1), rng.uniform(0, 7)]))
    return np.asarray(centre @ roll @ tilt)


def _worn(picture: np.ndarray, rng: Random, rim: int) -> np.ndarray:
    sheen = noise(rng, WIDTH, HEIGHT, rng.choice([2, 3, 6])) * rng.uniform(0, 14) + 232
    picture = cv2.multiply(picture, cv2.merge([cv2.convertScaleAbs(sheen)] * 3), scale=1 / 240)
    if rng.random() < 0.3:
        picture = cv2.convertScaleAbs(
            picture, alpha=(fade := rng.uniform(0.6, 1)), beta=235 * (1 - fade)
        )
    if rim:
        ink = rng.choice([(25, 25, 25), (130, 130, 130), any_colour(rng)])
        stamp(picture, 255 - rounded(WIDTH, HEIGHT, 8, rim), WIDTH / 2, HEIGHT / 2, ink)
    return picture


def _label(canvas: Canvas, owner: int, face: Face, corners: np.ndarray) -> Label:
    matrix = onto(corners, WIDTH, HEIGHT)
    showing = (canvas.owner == owner).astype(np.uint8)
    indices = []
    for index in face.indices:
        centre, half = np.array([index.x, index.y]), index.height / 2
        middle, top = project(
            matrix, np.array([centre, centre - (0, half if index.upright else -half)])
        )
        seen = canvas.share_showing(owner, project(matrix, centre + _GRID * (half * 0.4, half)))
        indices.append([*middle.round(2), *(top - middle).round(2), round(seen, 2)])
    return {
        **{
            key: getattr(face, key) for key in ("kind", "rank", "suit", "letter", "shape", "number")
        },
        "corners": corners.round(2).tolist(),
        "box": cv2.boundingRect(showing),
        "showing": round(
            cv2.countNonZero(showing) / cv2.contourArea(corners.astype(np.float32)), 2
        ),
        "indices": indices,
    }


def _anywhere(rng: Random, reach: float = 0.5) -> np.ndarray:
    return np.array([rng.uniform(-reach, reach) * SIZE for _ in "xy"])


def _lay_clutter(canvas: Canvas, rng: Random, width: float, count: int) -> list[Any]:
    outlines = []
    for _ in range(count):
        sprite, mask = surfaces.clutter(rng)
        scale = width / 128 * rng.uniform(0.45, 1.3)
        place = rectangle(
            _anywhere(rng), mask.shape[1] * scale, len(mask) * scale, rng.uniform(0, 7)
        )
        outlines.append(canvas.lay(sprite, mask, place, NOT_A_CARD, lift=2).round(1).tolist())
    return outlines


def _lay_arm(canvas: Canvas, rng: Random, width: float) -> list[float]:
    scale, angle, tip = width / 100 * rng.uniform(0.85, 1.2), rng.uniform(0, 7), _anywhere(rng)
    scale = min(scale, 2.2)
    across, along = np.array(surfaces.ARM_SIZE) * scale
    place = rectangle(tip + rotation(angle) @ (0, along / 2), across, along, angle)
    if (np.c_[place, np.ones(4)] @ canvas.view[2]).min() < 0.3:
        return []
    canvas.lay(*surfaces.arm(rng), place, NOT_A_CARD, lift=rng.uniform(2, 8))
    length = surfaces.HAND_LENGTH * scale
    hand = rectangle(tip + rotation(angle) @ (0, length / 2), across * 0.6, length * 0.85, angle)
    hand = project(canvas.view, hand).clip(0, SIZE).round(1)
    return [*hand.min(axis=0), *hand.max(axis=0)]


def scene(seed: int, held_out: bool = False) -> tuple[np.ndarray, Label]:
    rng = Random(seed)
    width = float(np.exp(rng.triangular(np.log(45), np.log(330), np.log(100))))
    height = width * rng.triangular(1.33, 1.9, 1.48)
    canvas = Canvas(surfaces.table(rng, SIZE, SIZE), _view(rng))
    canvas.shadow_offset = rng.gauss(0, 0.8), rng.gauss(0, 0.8)
    canvas.shadow_depth = rng.uniform(0.12, 0.6)
    clutter = _lay_clutter(canvas, rng, width, rng.choice([0, 1, 2, 3, 6]))
    deal, mask = _dealer(rng, held_out), card_mask(rng.choice([1, *range(6, 23, 3)]))
    rim = rng.choices([0, 2, rng.randint(3, 10)], [16, 3, 1])[0]
    laid: list[tuple[Face, np.ndarray]] = []
    taken: list[np.ndarray] = []
    groups = min(7, round(rng.uniform(0.1, 1.2) * (SIZE / width) ** 1.5 / 2) + 1)
    for _ in range(groups if rng.random() > 0.04 else 0):
        spots = [_anywhere(rng, 0.42 if taken else 0.3) for _ in range(4)]
        spot = max(spots, key=lambda new: min((np.hypot(*(new - old)) for old in taken), default=0))
        taken.append(spot)
        heading = rng.choice([rng.uniform(0, 7), rng.randrange(4) * np.pi / 2 + rng.gauss(0, 0.1)])
        for offset, angle in _group(rng, width):
            centre = spot + rotation(heading) @ offset
            if np.abs(centre).max() > SIZE * 0.62:
                continue
            face = deal()
            place = rectangle(centre, width, height, heading + angle + np.pi * rng.randrange(2))
            place += np.array([[rng.gauss(0, 0.008) * width for _ in "xy"] for _ in place])
            lift = rng.uniform(0.6, 1 + width / 120)
            corners = canvas.lay(_worn(face.picture, rng, rim), mask, place, len(laid) + 1, lift)
            laid.append((face, corners))
    _lay_clutter(canvas, rng, width * 0.7, rng.choice([0, 0, 0, 0, 1, 2]))
    hands = [_lay_arm(canvas, rng, width) for _ in range(rng.choice([0, 0, 0, 0, 1, 1]))]
    cards = [_label(canvas, number, *card) for number, card in enumerate(laid, 1)]
    picture = camera.filmed(camera.lit(canvas.picture, rng), rng, width)
    things = {"hands": [box for box in hands if box], "clutter": clutter}
    return picture, {"width": round(width), "cards": cards, **things}


def _save(folder: Path, held_out: bool, seed: int) -> None:
    if (folder / f"{seed}.json").exists():
        return
    cv2.setNumThreads(1)
    picture, label = scene(seed, held_out)
    quality = [cv2.IMWRITE_JPEG_QUALITY, Random(seed).choice([45, 60, 75, 85, 92, 92])]
    cv2.imwrite(str(folder / f"{seed}.jpg"), picture, quality)
    (folder / f"{seed}.json").write_text(json.dumps(label))


def render(folder: Path, count: int, held_out: bool = False, first_seed: int = 0) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with Pool() as pool:
        pool.map(partial(_save, folder, held_out), range(first_seed, first_seed + count), 50)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("count", type=int)
    parser.add_argument("--held-out", action="store_true", help="use only art that training lacks")
    parser.add_argument("--first-seed", type=int, default=0)
    render(**vars(parser.parse_args()))
