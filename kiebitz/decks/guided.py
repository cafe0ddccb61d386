"""Learn a deck from the camera, one row at a time, so that a webcam sees each card large."""

from collections.abc import Callable, Iterable, Iterator

import cv2
import numpy as np

from kiebitz.decks.layout import Learnt, Photo, check_distinct, learn
from kiebitz.decks.order import Order
from kiebitz.decks.refusals import refusal
from kiebitz.i18n.phrases import phrase
from referee import InputError, Message
from vision.enrolment.search import twins
from vision.reading.table_reader import TableReader
from vision.sources.frames import Frame

_STILL_SECONDS = 1.0


def _differ(one: np.ndarray, other: np.ndarray) -> bool:
    return one.shape != other.shape or (cv2.absdiff(one, other).max(axis=2) > 28).sum() > 8


def _stills(frames: Iterable[Frame | None]) -> Iterator[Frame]:
    """One frame each time that the table has come to rest."""
    resting, was_given = None, False
    for frame in filter(None, frames):
        if resting is None or _differ(resting.thumbnail, frame.thumbnail):
            resting, was_given = frame, False
        elif not was_given and frame.time - resting.time >= _STILL_SECONDS:
            was_given = True
            yield frame


def _shown(name: str) -> object:
    return int(name) if name.isdecimal() else name


def from_camera(
    frames: Iterable[Frame | None],
    order: Order,
    reader: TableReader,
    mirror: bool | None,
    tell: Callable[[Message], None],
) -> list[Learnt]:
    stills, rows, learnt = _stills(frames), order.rows(), list[Learnt]()
    tell(phrase("guide.start"))
    for step, row in enumerate(rows, 1):
        tell(phrase("guide.lay", step=step, steps=len(rows), cards=list(map(_shown, row))))
        said = None
        for frame in stills:
            photo = Photo.of(phrase("guide.picture"), frame.picture, reader, mirror)
            advice = phrase("guide.count", found=len(photo.cards), due=len(row))
            if len(photo.cards) == len(row):
                try:
                    check_distinct(new := learn([photo], [row], has_rows=False))
                    if not twins({card.name: card.picture for card in learnt + new}):
                        learnt += new
                        break
                    advice = phrase("guide.known")
                except InputError as error:
                    advice = phrase("guide.fault", fault=error.message)
            if photo.cards and advice != said:
                tell(said := advice)
        else:
            raise refusal("ended", names=" ".join(row))
    return learnt
