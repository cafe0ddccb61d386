"""Which deck a scene shows."""

from collections.abc import Callable
from pathlib import Path
from random import Random

from datasets.assets import art
from datasets.assets.art import Face
from datasets.assets.backs import any_back
from datasets.assets.faces import OwnDeck
from datasets.assets.german_faces import GermanDeck
from datasets.assets.large_faces import LargePrintDeck
from datasets.assets.number_faces import number_face, printed_face, shape_back
from datasets.assets.strange_faces import StrangeDeck
from referee.number_deck import HIGHEST_NUMBER
from vision.reading.alphabet import RANKS, SHAPES


def strange_deck(rng: Random, tell: Path | None) -> Callable[[], Face]:
    strange = StrangeDeck(rng, tell)
    return lambda: strange.face(rng.choice("789TJQKA") + rng.choice("cdhs"))


def _german_deck(rng: Random, tell: Path | None) -> Callable[[], Face]:
    face = GermanDeck(rng, tell).face if rng.random() < 0.98 else art.packaged_german_face
    ranks = "6" + 3 * "789TJQKA" + "JQQKA"
    return lambda: face(rng.choice(ranks) + rng.choice("cdhs"))


def dealer(rng: Random, held_out: bool, tell: Path | None) -> Callable[[], Face]:
    """A source of faces from one deck."""
    if not held_out and rng.random() < 0.15:
        is_grey, face_up = rng.random() < 0.3, rng.choice([0.25, 0.5, 0.9])

        def printed() -> Face:
            number = rng.randint(0, rng.choice([60, HIGHEST_NUMBER]))
            return printed_face(
                number, rng.choice(SHAPES[:-1]), rng.random() < face_up, rng, is_grey
            )

        return printed
    if not held_out and rng.random() < 0.2:
        highest = rng.choice([9, 60, 60, HIGHEST_NUMBER])
        return lambda: (
            number_face(rng.randint(0, highest), rng)
            if rng.random() < 0.8
            else shape_back(rng.choice(SHAPES[:-1]), rng)
        )
    if not held_out and rng.random() < 0.08:
        return strange_deck(rng, tell)
    if not held_out and rng.random() < 0.38:
        return _german_deck(rng, tell)
    return _french_deck(rng, held_out)


def number_dealer(rng: Random) -> Callable[[], Face]:
    return lambda: number_face(rng.randint(0, rng.choice([12, 60, 60, HIGHEST_NUMBER])), rng)


def pattern_dealer(rng: Random, tell: Path | None) -> Callable[[], Face]:
    """Each card from another deck, and most of them German."""

    def deal() -> Face:
        if (choice := rng.random()) < 0.08:
            return _french_deck(rng, held_out=False)()
        return (strange_deck if choice < 0.22 else _german_deck)(rng, tell)()

    return deal


def _french_deck(rng: Random, held_out: bool) -> Callable[[], Face]:
    own = LargePrintDeck(rng) if rng.random() < 0.22 else OwnDeck(rng)
    back = any_back(rng, held_out)
    family = rng.choice(art.HELD_OUT if held_out else list(art.INDEXED))
    packaged = held_out or rng.random() < 0.22
    backs = rng.choice([0, 0.05, 0.3])

    def deal() -> Face:
        if rng.random() < backs:
            return back
        if rng.random() < 0.012 and not held_out:
            return own.joker()
        name = rng.choice([*RANKS, *"JQK"]) + rng.choice("cdhs")
        return art.packaged_face(family, name) if packaged else own.face(name)

    return deal
