"""The commands that look at photos: read and score."""

import json
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any

from kiebitz.cli.commands.options import warn
from kiebitz.cli.hand_values import hand_json, hand_line
from kiebitz.schnauz.layout import hands_among
from kiebitz.session.new_match import check_kind
from referee import InputError
from referee.deck_file import DeckFile, find_deck
from vision.reading.table_reader import SMALLEST_CARD, TableReader
from vision.sighting import UNKNOWN, Sighting
from vision.sources import photos
from vision.steady import Lying


def _card_json(seen: Sighting, size: tuple[int, ...]) -> dict[str, Any]:
    centre = [
        min(max(0, round(at)), limit - 1) for at, limit in zip(seen.centre, size, strict=True)
    ]
    shape = {"shape": seen.shape} if seen.shape else {}
    return {"card": seen.card, **shape, "confidence": round(seen.confidence, 3), "center": centre}


def _look(
    reader: TableReader, path: Path, draw: Path | None
) -> tuple[list[Sighting], tuple[int, ...]]:
    picture = photos.open_photo(path)
    sightings = reader.read(picture)
    if sightings and (width := median(seen.width for seen in sightings)) < SMALLEST_CARD:
        warn(
            f"{path}: the cards are too small ({width:.0f} pixels wide; {SMALLEST_CARD} are needed)"
        )
    if draw:
        photos.save_beside_others(photos.drawn(picture, sightings), draw, path.stem)
    return sightings, picture.shape[1::-1]


def read(images: Sequence[str], deck: str, as_json: bool, draw: Path | None) -> list[InputError]:
    """One bad file does not stop the others; the errors are returned."""
    reader, errors = TableReader(find_deck(deck)), []
    for image in images:
        try:
            sightings, size = _look(reader, Path(image), draw)
        except InputError as error:
            errors.append(error)
            continue
        if as_json:
            print(
                json.dumps({"image": image, "cards": [_card_json(s, size) for s in sightings]}),
                flush=True,
            )
        else:
            names = (f"back({seen.shape})" if seen.shape else seen.card for seen in sightings)
            print(f"{image}: {' '.join(names) or 'no cards'}", flush=True)
    return errors


def score(path: Path, deck: DeckFile | None, as_json: bool, draw: Path | None) -> None:
    check_kind(deck, "schnauz")
    faces = [seen for seen in _look(TableReader(deck), path, draw)[0] if seen.is_face_up]
    named = [seen for seen in faces if seen.card != UNKNOWN]
    hands = [faces]
    if len(faces) != 3:
        hands = [
            [card.sighting for card in trio] for trio in hands_among([Lying(s, 0) for s in faces])
        ]
    if not faces or len(named) != len(faces) or 3 * len(hands) != len(faces):
        found = " ".join(seen.card for seen in faces) or "no cards"
        raise InputError(f"{path} must show hands of three readable cards; found {found}")
    cards = [[seen.card for seen in sorted(hand, key=lambda seen: seen.centre)] for hand in hands]
    try:
        print(
            "\n".join(json.dumps(hand_json(hand)) if as_json else hand_line(hand) for hand in cards)
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
