"""The course of `kiebitz read`: the cards in photos, and the cards at rest through a video."""

import json
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from kiebitz.cli.commands.options import warn
from kiebitz.decoding.groups import Groups
from kiebitz.decoding.observer import Observer
from kiebitz.decoding.rows import Rows
from kiebitz.i18n.phrases import phrase
from kiebitz.reports.debug_view import debug_view
from kiebitz.reports.video_file import write_video
from kiebitz.session.review import VIDEO_SUFFIXES
from referee import InputError
from referee.deck_file import NUMBERS, find_deck
from vision.enrolment.deck_reader import DeckReader
from vision.reading.drawing import drawn
from vision.reading.table_reader import SMALLEST_CARD, TableReader
from vision.sighting import Sighting
from vision.sources import photos
from vision.sources.parts import Parts
from vision.tracking.tracker import SECONDS_BETWEEN_LOOKS, TableView, Tracker

_MOST_ROWS, _LONGEST_ROW = 7, 20


def _card_json(seen: Sighting, size: tuple[int, ...]) -> dict[str, Any]:
    centre = [
        min(max(0, round(at)), limit - 1) for at, limit in zip(seen.centre, size, strict=True)
    ]
    shape = {"shape": seen.shape} if seen.shape else {}
    return {"card": seen.card, **shape, "confidence": round(seen.confidence, 3), "center": centre}


def _print(
    about: dict[str, Any], cards: list[Sighting], size: tuple[int, ...], as_json: bool
) -> None:
    if as_json:
        print(json.dumps(about | {"cards": [_card_json(seen, size) for seen in cards]}), flush=True)
    else:
        names = (f"back({seen.shape})" if seen.shape else seen.card for seen in cards)
        print(f"{' @'.join(map(str, about.values()))}: {' '.join(names) or 'no cards'}", flush=True)


def read_photo(
    reader: TableReader, path: Path, draw: Path | None
) -> tuple[list[Sighting], tuple[int, int]]:
    picture = photos.open_photo(path)
    sightings = reader.read(picture)
    if sightings and (width := median(seen.width for seen in sightings)) < SMALLEST_CARD:
        warn(phrase("photo.small-cards", path=path, width=round(width), needed=SMALLEST_CARD))
    if draw:
        photos.save_beside_others(drawn(picture, sightings), draw, path.stem)
    return sightings, (picture.shape[1], picture.shape[0])


def _followed(reader: TableReader, name: str, as_json: bool, is_drawn: bool) -> Iterator[TableView]:
    """Prints a line each time the cards at rest change.

    A drawing is still wanted when the output's reader, such as head, has gone.
    """
    source, tracker, looked, listed = Parts([Path(name)]), None, -np.inf, None
    for frame in filter(None, source.frames()):
        if frame.time - looked < SECONDS_BETWEEN_LOOKS:
            continue
        if not tracker or tracker.size != frame.size:
            tracker = Tracker(reader, frame.size)
        view, looked = tracker.see(frame), frame.time
        cards = sorted(map(view.sighting, view.in_the_picture()), key=lambda seen: seen.centre)
        if (now := sorted((seen.card, seen.shape or "") for seen in cards)) != listed:
            listed = now
            with suppress(BrokenPipeError) if is_drawn else nullcontext():
                _print({"video": name, "time": round(frame.time, 2)}, cards, frame.size, as_json)
        yield view
    for _, fault in source.faults:
        warn(fault)


def _read_video(reader: TableReader, name: str, as_json: bool, draw: Path | None) -> None:
    views = _followed(reader, name, as_json, is_drawn=draw is not None)
    if not draw:
        deque(views, maxlen=0)
        return
    observer = Observer(
        Rows(_MOST_ROWS, _LONGEST_ROW) if reader.deck.kind == NUMBERS else Groups(3)
    )

    def pictures() -> Iterator[tuple[float, np.ndarray]]:
        for view in views:
            observer.observe(view, view.frame.time)
            yield view.frame.time, debug_view(view, observer.zones)

    stem = Path(name).stem
    paths = (draw / f"{stem}{f'-{number}' * (number > 1)}.mp4" for number in count(1))
    write_video(next(path for path in paths if not path.exists()), pictures())


def _is_video(path: Path) -> bool:
    """By its name, or else because it opens as one and not as a photo."""
    if path.suffix.casefold() in VIDEO_SUFFIXES:
        return True
    if path.suffix.casefold() not in (".jpg", ".jpeg", ".png", ".heic", ".webp", ".avif", ".gif"):
        with suppress(InputError):
            return (Parts([path]).seconds or 0) > 1
    return False


def read(files: Sequence[str], deck: str, as_json: bool, draw: Path | None) -> list[InputError]:
    """One bad file does not stop the others; the errors are returned."""
    reader, errors = DeckReader(find_deck(deck)), []
    for name in files:
        try:
            if _is_video(Path(name)):
                _read_video(reader, name, as_json, draw)
            else:
                _print({"image": name}, *read_photo(reader, Path(name), draw), as_json)
        except InputError as error:
            errors.append(error)
    return errors
