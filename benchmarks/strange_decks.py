"""Teach three strange decks, and then lay each on the table without saying which it is.

python -m benchmarks.strange_decks [DECK ...] [--scenes 6] [--first-seed 0]

Each is read untaught, with half of every deck learnt, and with all of every deck.
A deck is a family under build/art, or `invented-N` for one with invented suits.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from random import Random

import cv2

from benchmarks.own_deck import Faces, table_photo, tally
from datasets.assets import art
from datasets.assets.strange_faces import StrangeDeck
from datasets.scenes import camera
from referee.cards import SKAT_DECK
from referee.deck_file import PLAYING, DeckFile
from vision.enrolment.deck_reader import DeckReader
from vision.enrolment.pictures import encoded


def _faces(deck: str) -> Faces:
    if not deck.startswith("invented-"):
        return {name: art.picture(deck, name) for name in SKAT_DECK}
    invented = StrangeDeck(Random(deck))
    return {name: invented.face(name).picture for name in SKAT_DECK}


def _taught(deck: str, faces: Faces, count: int) -> DeckFile:
    """As a camera shows its cards, 90 pixels wide."""
    rng, pictures = Random(deck), {}
    for name in rng.sample(SKAT_DECK, count):
        small = cv2.resize(faces[name], (90, 144), interpolation=cv2.INTER_AREA)
        pictures[name] = encoded(
            cv2.resize(camera.noisy(camera.softened(small), rng, 3), (160, 256))
        )
    return DeckFile(PLAYING, pictures=pictures, name=deck)


def measure(names: list[str], seeds: range) -> Iterator[str]:
    decks = {deck: _faces(deck) for deck in names}
    for count in (0, len(SKAT_DECK) // 2, len(SKAT_DECK)):
        stored = [_taught(deck, faces, count) for deck, faces in decks.items()]
        for deck, faces in decks.items():
            reader, counts = DeckReader(), Counter[str]()
            for each in stored:
                reader.recall(each)
            for seed in seeds:
                picture, showing = table_photo(faces, Random(f"{deck} {seed}"))
                counts += tally(reader.read(picture), showing)
            yield (
                f"{deck}, {count} cards learnt: {counts['right']} of {counts['cards']} right, "
                f"{counts['wrong']} wrong; taken for {reader.in_use.stored.name or 'no deck'}"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decks", nargs="*", default=["swiss-xvii", "invented-1", "invented-2"])
    parser.add_argument("--scenes", type=int, default=6)
    parser.add_argument("--first-seed", type=int, default=0)
    given = parser.parse_args()
    for line in measure(given.decks, range(given.first_seed, given.first_seed + given.scenes)):
        print(line, flush=True)
