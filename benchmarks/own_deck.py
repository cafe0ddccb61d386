"""Enrol rendered decks from a rendered photo, then read rendered tables with and without them.

python -m benchmarks.own_deck [DECK ...] [--scenes 12]

A deck is a family under build/art, `printed` for our number deck, or `numbers` for a foreign one.
"""

import argparse
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random

import cv2
import numpy as np

from datasets.assets import art, surfaces
from datasets.assets.number_faces import number_face
from datasets.assets.printed_deck import default_cards
from datasets.scenes import camera
from datasets.scenes.canvas import Canvas, card_mask, rectangle
from kiebitz.decks.layout import Photo, from_photos
from kiebitz.decks.order import Order
from referee import InputError
from referee.deck_file import NUMBERS, PLAYING, DeckFile
from vision.enrolment.gallery import Gallery
from vision.enrolment.pictures import encoded
from vision.reading.table_reader import TableReader
from vision.sighting import BACK, UNKNOWN, Sighting

DECKS = "swiss-xvii guyenne-classic kde-xskat-german tarocco rheinland plastic printed numbers"
Faces = Mapping[str, np.ndarray]
# A name, the centre, and the angle.
Laid = tuple[str, np.ndarray, float]


def faces_of(deck: str) -> tuple[Order, Faces]:
    order = Order(DeckFile(NUMBERS if deck in ("printed", "numbers") else PLAYING))

    def face(name: str) -> np.ndarray:
        if deck == "numbers":
            return number_face(int(name), Random(3)).picture
        return default_cards()[int(name)][0] if deck == "printed" else art.picture(deck, name)

    return order, {name: face(name) for row in order.rows() for name in row}


def _photo(
    faces: Faces,
    laid: Sequence[Laid],
    width: float,
    size: tuple[int, int],
    slant: float,
    rng: Random,
) -> tuple[np.ndarray, dict[str, float]]:
    """The picture, and how much of each card shows."""
    tilt = np.array([[1, 0, 0], [0, np.cos(slant), 0], [0, -np.sin(slant) / size[0] / 1.3, 1]])
    centre = np.array([[1, 0, size[0] / 2], [0, 1, size[1] / 2], [0, 0, 1]])
    canvas, areas = Canvas(surfaces.table(rng, *size), centre @ tilt), []
    for owner, (name, spot, angle) in enumerate(laid, 1):
        place = rectangle(spot, width, width * 1.6, angle)
        areas.append(
            cv2.contourArea(canvas.lay(faces[name], card_mask(), place, owner).astype("f"))
        )
    picture = camera.filmed(camera.softened(camera.lit(canvas.picture, rng)), rng, width)
    counts = np.bincount(canvas.owner.ravel(), minlength=len(laid) + 1)[1:]
    showing = {card[0]: count / area for card, count, area in zip(laid, counts, areas, strict=True)}
    saved = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1]
    return np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR)), showing


def layout_photo(faces: Faces, rows: Sequence[Sequence[str]], rng: Random) -> np.ndarray:
    width, laid = min(1450 / len(rows[0]) / 1.25, 1100 / len(rows) / 1.85), []
    for y, row in enumerate(rows):
        for x, name in enumerate(row):
            spot = np.array([(x - (len(rows[0]) - 1) / 2) * 1.25, (y - (len(rows) - 1) / 2) * 1.85])
            laid.append((name, (spot + rng.gauss(0, 0.04)) * width, rng.gauss(0, 0.04)))
    return _photo(faces, laid, width, (1800, 1350), rng.uniform(0, 0.25), rng)[0]


def table_photo(faces: Faces, rng: Random) -> tuple[np.ndarray, dict[str, float]]:
    """Three groups of three: side by side, overlapping, or in a heap."""
    names, width, laid = rng.sample(list(faces), 9), rng.uniform(60, 125), []
    for x, y in ((-380, -60), (0, 90), (380, -60)):
        heading, step, mess = rng.uniform(0, 7), *rng.choice([(1.1, 0.05), (0.6, 0.1), (0.6, 0.6)])
        for place in (-1, 0, 1):
            spot = (x, y) + place * step * width * np.array([np.cos(heading), np.sin(heading)])
            laid.append(
                (names.pop(), spot, heading + rng.gauss(0, mess) + np.pi * rng.randrange(2))
            )
    return _photo(faces, laid, width, (1280, 720), rng.uniform(0, 0.6), rng)


def tally(sightings: Sequence[Sighting], showing: Mapping[str, float]) -> Counter[str]:
    """Cards of which less than a quarter shows need not be read."""
    named = Counter(seen.card for seen in sightings if seen.card not in (BACK, UNKNOWN))
    due = Counter(name for name, share in showing.items() if share > 0.25)
    wrong = named - Counter(list(showing))
    return Counter(cards=due.total(), right=(named & due).total(), wrong=wrong.total())


def measure(deck: str, scenes: int) -> str:
    order, faces = faces_of(deck)
    reader, refusals = TableReader(order.deck), 0
    while True:
        picture = layout_photo(faces, order.rows(), Random(f"{deck} layout {refusals}"))
        try:
            learnt = from_photos([Photo.of(deck, picture, reader, False)], order)
            break
        except InputError as error:
            if (refusals := refusals + 1) == 3:
                return f"refused three times: {error}"
    gallery = Gallery({card.name: encoded(card.picture) for card in learnt})
    before, after, seconds = Counter[str](), Counter[str](), []
    for number in range(scenes):
        picture, showing = table_photo(faces, Random(f"{deck} {number}"))
        before += tally(sightings := reader.read(picture), showing)
        start = time.perf_counter()
        after += tally(gallery.recognise(picture, sightings), showing)
        seconds.append((time.perf_counter() - start) / len(showing))
    return (
        f"{before['cards']} cards; right {before['right']} -> {after['right']}, "
        f"wrong {before['wrong']} -> {after['wrong']}; {np.median(seconds) * 1000:.0f} ms a card; "
        f"{refusals} photos refused"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decks", nargs="*", default=DECKS.split())
    parser.add_argument("--scenes", type=int, default=12)
    options = parser.parse_args()
    print("Rendered decks, without -> with enrolment")
    for name in options.decks:
        print(f"{name}: {measure(name, options.scenes)}", flush=True)
