"""Measure reading on rendered pictures that training never saw.

python -m benchmarks.scenes [MEASURE ...] [--count N] [--first-seed S]

The measures: held-out, patterns, german, large-print, letters, printed, rows, numbers, empty,
cloths, sizes; and by the camera's angle: edge, tossed, edge-backs, edge-numbers, edge-shapes.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from random import Random

import cv2
import numpy as np

from datasets.assets import held_out_german, lookalikes, printed_deck, surfaces
from datasets.assets.backs import any_back
from datasets.assets.faces import OwnDeck
from datasets.assets.german_faces import GermanDeck
from datasets.assets.large_faces import LargePrintDeck
from datasets.assets.number_faces import home_print, number_face
from datasets.scenes import camera
from datasets.scenes.canvas import Canvas, rectangle
from datasets.scenes.from_the_edge import table_at
from datasets.scenes.grids import Card, Truth, held_out_cards, table_of
from referee.cards import SKAT_DECK
from referee.deck_file import NUMBERS, PLAYING, DeckFile
from referee.number_deck import DEFAULT_DECK, HIGHEST_NUMBER
from vision import geometry
from vision.reading.table_reader import SMALLEST_CARD, TableReader
from vision.sighting import BACK, UNKNOWN, Sighting

# Training draws its scenes from seeds far below this one.
_FIRST_SEED = 5_000_000
_ANGLES = 0, 45, 58, 68
_CONFIDENCE_STEPS = (0, 0.5, 0.8, 0.9, 0.97, 0.995, 1.001)


def _printed_cards(rng: Random, count: int, side: int) -> list[Card]:
    is_grey, sides = rng.random() < 0.25, printed_deck.default_cards()
    return [
        (
            DEFAULT_DECK[number] if side else str(number),
            home_print(sides[number][side], rng, is_grey),
        )
        for number in rng.sample(sorted(DEFAULT_DECK), count)
    ]


def _pairs(sightings: list[Sighting], truth: Truth) -> Iterator[tuple[str | None, Sighting | None]]:
    left = list(sightings)
    named = {seen.card for seen in sightings}
    for name, corners in sorted(truth, key=lambda card: card[0] not in named):
        inside = [seen for seen in left if geometry.depth_inside(corners, seen.centre) > 0]
        # Where cards overlap, a centre lies in several outlines.
        if seen := max(inside, key=lambda s: (s.card == name, s.confidence), default=None):
            left.remove(seen)
        yield name, seen
    yield from ((None, seen) for seen in left)


def _count(reader: TableReader, scenes: Iterator[tuple[np.ndarray, Truth]], title: str) -> None:
    counts: Counter[str] = Counter()
    guesses = []
    for picture, truth in scenes:
        for name, seen in _pairs(reader.read(picture), truth):
            said = (seen.shape or seen.card) if seen else UNKNOWN
            counts["cards"] += name is not None
            counts["right"] += said == name
            counts["wrong"] += said not in (name, UNKNOWN, BACK)
            counts["not found"] += seen is None
            counts["found where none lies"] += name is None
            if seen and seen.odds and name:
                guesses.append((seen.confidence, max(seen.odds, key=seen.odds.__getitem__) == name))
    share = f" ({counts['right'] / counts['cards']:.1%} right)" if counts["cards"] else ""
    print(f"{title}: {', '.join(f'{count} {name}' for name, count in counts.items())}{share}")
    for low, high in pairwise(_CONFIDENCE_STEPS):
        if band := [is_right for confidence, is_right in guesses if low <= confidence < high]:
            print(f"    confidence {low} to {min(high, 1)}: {sum(band)} of {len(band)} right")


def _held_out(rngs: list[Random]) -> None:
    scenes = (table_of(held_out_cards(r, 12), r, r.uniform(55, 100), (1280, 720), 4) for r in rngs)
    _count(TableReader(), scenes, "Held-out art, 55 to 100 px")


def _designed(rngs: list[Random], design: Callable[[Random], OwnDeck], title: str) -> None:
    """New designs from the generators that training draws from."""

    def cards(rng: Random) -> list[Card]:
        deck = design(rng)
        return [(name, deck.face(name).picture) for name in rng.sample(SKAT_DECK, 12)]

    scenes = (table_of(cards(r), r, r.uniform(55, 100), (1280, 720), 4) for r in rngs)
    _count(TableReader(), scenes, f"{title}, 55 to 100 px")


def _patterns(rngs: list[Random]) -> None:
    def cards(pattern: str, rng: Random) -> list[Card]:
        return [(n, held_out_german.picture(pattern, n)) for n in rng.sample(SKAT_DECK, 12)]

    for at, pattern in enumerate(held_out_german.PRINTINGS):
        own = rngs[at :: len(held_out_german.PRINTINGS)]
        scenes = (table_of(cards(pattern, r), r, r.uniform(65, 120), (1280, 720), 4) for r in own)
        _count(TableReader(), scenes, f"Drawn after the {pattern} pattern, 65 to 120 px")


def _with_a_v(rng: Random) -> OwnDeck:
    deck = OwnDeck(rng)
    deck.letters = rng.choice(["VDR1", "BVHA"])
    return deck


def _cloths(rngs: list[Random]) -> None:
    tables = (camera.filmed(camera.lit(lookalikes.table(r, 1280, 720), r), r, 90) for r in rngs)
    title = f"{len(rngs)} chessboards, printed cloths and lettered mats"
    _count(TableReader(), ((table, []) for table in tables), title)


def _printed(rngs: list[Random]) -> None:
    for side, title in enumerate(("fronts", "backs")):
        scenes = (table_of(_printed_cards(r, 15, side), r, 70, (1280, 720), 5) for r in rngs)
        _count(TableReader(DeckFile(NUMBERS)), scenes, f"Printed deck at 70 px, {title}")


def _rows(rngs: list[Random]) -> None:
    scenes = (
        table_of(_printed_cards(r, 49, 1), r, 70, (1920, 1080), 7, 0.05, in_rows=True)
        for r in rngs[::5]
    )
    _count(TableReader(DeckFile(NUMBERS)), scenes, "Seven rows of seven at 1080p")


def _numbers(rngs: list[Random]) -> None:
    def cards(rng: Random) -> list[Card]:
        return [
            (str(n), number_face(n, rng).picture) for n in rng.sample(range(HIGHEST_NUMBER + 1), 12)
        ]

    scenes = (table_of(cards(r), r, r.uniform(70, 120), (1280, 720), 4) for r in rngs)
    _count(TableReader(DeckFile(NUMBERS)), scenes, "Number cards of random designs, 0 to 120")


def _empty(rngs: list[Random]) -> None:
    def scene(rng: Random) -> tuple[np.ndarray, Truth]:
        canvas = Canvas(surfaces.table(rng, 1280, 720), np.eye(3))
        for at in range(rng.choice([0, 4, 8])):
            sprite, mask = surfaces.clutter(rng)
            centre = np.array([160 + at % 4 * 320, 180 + at // 4 * 360])
            place = rectangle(centre, mask.shape[1] * 0.8, len(mask) * 0.8, rng.uniform(0, 7))
            canvas.lay(sprite, mask, place, 1, 2)
        return camera.filmed(camera.lit(canvas.picture, rng), rng, 90), []

    _count(
        TableReader(), map(scene, rngs), f"{len(rngs)} tables with only phones, coasters and paper"
    )


def _sizes(rngs: list[Random]) -> None:
    reader, counts = TableReader(), Counter[str]()
    for rng in rngs[::2]:
        picture, truth = table_of(
            held_out_cards(rng, 4), rng, rng.uniform(150, 230), (1080, 1080), 2
        )
        turn = cv2.getRotationMatrix2D((540, 540), rng.uniform(0, 360), 0.72)
        turn[0, 2] += 420
        picture = cv2.warpAffine(picture, turn, (1920, 1080), borderMode=cv2.BORDER_REPLICATE)
        for height in (480, 720, 2160):
            method = cv2.INTER_AREA if height < 1080 else cv2.INTER_CUBIC
            seen = reader.read(
                cv2.resize(picture, (height * 16 // 9, height), interpolation=method)
            )
            named = sorted(s.card for s in seen if s.card not in (UNKNOWN, BACK))
            is_small = bool(seen) and np.median([s.width for s in seen]) < SMALLEST_CARD
            is_right = named == sorted(name for name, _ in truth)
            counts[
                f"{height}p {'right' if is_right else 'too small' if is_small else 'other'}"
            ] += 1
    print(f"One scene at three sizes, turned at random: {dict(sorted(counts.items()))}")


def _by_angle(
    rngs: list[Random],
    title: str,
    cards: Callable[[Random], list[Card]],
    kind: str = PLAYING,
    is_tossed: bool = False,
) -> None:
    reader = TableReader(DeckFile(kind))
    for at, degrees in enumerate(_ANGLES):
        scenes = (table_at(cards(r), r, degrees, is_tossed) for r in rngs[at :: len(_ANGLES)])
        _count(reader, scenes, f"{title} at {degrees} degrees")


def _backs(rng: Random) -> list[Card]:
    return [(BACK, any_back(rng, held_out=True).picture)] * 12


_held_out_twelve = partial(held_out_cards, count=12)
_MEASURES: dict[str, Callable[[list[Random]], None]] = {
    "held-out": _held_out,
    "patterns": _patterns,
    "german": partial(_designed, design=GermanDeck, title="German suits"),
    "large-print": partial(_designed, design=LargePrintDeck, title="Large print"),
    "letters": partial(_designed, design=_with_a_v, title="French and Dutch letters"),
    "printed": _printed,
    "rows": _rows,
    "numbers": _numbers,
    "empty": _empty,
    "cloths": _cloths,
    "sizes": _sizes,
    "edge": partial(_by_angle, title="Held-out art", cards=_held_out_twelve),
    "tossed": partial(_by_angle, title="Tossed hands", cards=_held_out_twelve, is_tossed=True),
    "edge-backs": partial(_by_angle, title="Backs of random designs", cards=_backs),
    "edge-numbers": partial(
        _by_angle, title="Printed fronts", cards=lambda r: _printed_cards(r, 12, 0), kind=NUMBERS
    ),
    "edge-shapes": partial(
        _by_angle, title="Printed backs", cards=lambda r: _printed_cards(r, 12, 1), kind=NUMBERS
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", default=list(_MEASURES))
    parser.add_argument("--count", type=int, default=100, help="pictures for each measure")
    parser.add_argument("--first-seed", type=int, default=_FIRST_SEED)
    given = parser.parse_args()
    for measure in given.measures:
        _MEASURES[measure]([Random(given.first_seed + number) for number in range(given.count)])


if __name__ == "__main__":
    main()
