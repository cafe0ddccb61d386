"""Hard negative mining: note in each scene's label what the models take for a card or an index.

python -m models.mine
"""

import json
from functools import cache
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from datasets.prepare import SCENES
from vision import geometry
from vision.reading.crops import Pyramid
from vision.reading.locator import Locator, Places
from vision.reading.patch_readers import CardReader, IndexReader

_SCALES = 1.0, 0.6
_MOST = 6


@cache
def _models() -> tuple[Locator, CardReader, IndexReader]:
    return Locator(), CardReader(), IndexReader()


def false_finds(picture: np.ndarray, label: dict[str, Any]) -> dict[str, list[Any]]:
    """The outlines and indices that the models find beside the scene's cards."""
    (locator, cards, indices), places, pyramid = _models(), Places(), Pyramid(picture)
    true = [np.array(card["corners"]) for card in label["cards"]]

    def is_apart(corners: np.ndarray) -> bool:
        return geometry.covered_share(corners, true) < 0.2

    def is_outside(point: np.ndarray) -> bool:
        return all(geometry.depth_inside(card, point) < -3 for card in true)

    for scale in _SCALES:
        locator.locate(picture, scale, places)
    outlines = cards.read(pyramid, [place for place in places.cards if is_apart(place.corners)])
    marks = indices.read(pyramid, [place for place in places.indices if is_outside(place.centre)])
    return {
        "false_cards": [c.corners.round(1).tolist() for c in outlines if is_apart(c.corners)][
            :_MOST
        ],
        "false_indices": [
            np.r_[mark.centre, mark.up].round(1).tolist()
            for mark in marks
            if is_outside(mark.centre)
        ][:_MOST],
    }


def _mine(path: Path) -> tuple[int, int]:
    label, picture = json.loads(path.read_text()), cv2.imread(str(path.with_suffix(".jpg")))
    assert picture is not None, path
    found = false_finds(picture, label)
    # What fooled an earlier model stays a lesson.
    path.write_text(json.dumps(label | {key: label.get(key, []) + found[key] for key in found}))
    return len(found["false_cards"]), len(found["false_indices"])


if __name__ == "__main__":
    with Pool() as pool:
        counts = pool.map(_mine, sorted((SCENES / "train").glob("*.json")), 50)
    outlines, marks = np.sum(counts, axis=0)
    print(f"{outlines} false outlines and {marks} false indices in {len(counts)} scenes")
