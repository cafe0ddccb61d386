"""Measure the locator on rendered scenes with held-out art, at the scale that videos are read at.

python -m benchmarks.locator [--hands FOLDER] [--count N]
"""

import argparse
from collections import Counter
from itertools import count, islice
from pathlib import Path

import numpy as np

from datasets.scenes.scene import SIZE, Art, Label, scene
from vision import geometry
from vision.reading.locator import Places
from vision.reading.table_reader import TableReader

# Training draws its scenes from seeds far below this one.
_FIRST_SEED = 6_000_000
_CARD_WIDTH = 41
_DIRECTION = np.cos(np.radians(30))


def _direction(hand: np.ndarray) -> np.ndarray:
    along = hand[0] + hand[1] - hand[2] - hand[3]
    return np.asarray(along / geometry.length(along))


def _nearest(corners: np.ndarray, others: list[np.ndarray], least: float) -> np.ndarray | None:
    near = [other for other in others if geometry.overlap(corners, other) > least]
    return max(near, key=lambda other: geometry.overlap(corners, other), default=None)


def tally(places: Places, label: Label) -> Counter[str]:
    counts: Counter[str] = Counter()
    hands = [np.array(hand) for hand in label["hands"]]
    for hand in hands:
        if hand.mean(axis=0).min() > 0 and hand.mean(axis=0).max() < SIZE:
            found = _nearest(hand, places.hands, 0.3)
            counts["hands"] += 1
            counts["hands found"] += found is not None
            if found is not None:
                counts["within 30 degrees"] += int(
                    _direction(found) @ _direction(hand) > _DIRECTION
                )
    counts["false hands"] += sum(_nearest(hand, hands, 0.1) is None for hand in places.hands)
    cards = [np.array(card["corners"]) for card in label["cards"]]
    found_cards = [place.corners for place in places.cards if place.score > 0.4]
    for card, corners in zip(label["cards"], cards, strict=True):
        if card["showing"] > 0.5:
            kind = "whole cards" if card["showing"] > 0.9 else "covered cards"
            counts[kind] += 1
            counts[f"{kind} found"] += _nearest(corners, found_cards, 0.6) is not None
    counts["false cards"] += sum(_nearest(card, cards, 0.25) is None for card in found_cards)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=Path, help="photos of hands; without it, hands are drawn")
    parser.add_argument("--count", type=int, default=200, help="scenes")
    given = parser.parse_args()
    scenes = (scene(seed, Art(True, given.hands)) for seed in count(_FIRST_SEED))
    reader, counts = TableReader(), Counter[str]()
    for picture, label in islice((s for s in scenes if s[1]["width"] < 110), given.count):
        counts.update(tally(reader.locate(picture, _CARD_WIDTH / label["width"]), label))
    for name, total in sorted(counts.items()):
        print(f"{name}: {total}")


if __name__ == "__main__":
    main()
