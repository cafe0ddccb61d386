"""Put names to the cards of laid-out photos, and refuse a layout that cannot be right."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import cv2
import numpy as np

from kiebitz.decks.order import Order, Rows
from kiebitz.decks.refusals import refusal
from kiebitz.session.camera.scene import narrowed
from referee import Message
from vision.enrolment import layout
from vision.enrolment.search import twins
from vision.reading import mirror
from vision.reading.table_reader import TableReader
from vision.sighting import BACK, UNKNOWN, Sighting

SMALLEST_CARD = 45
_LONG_SIDE = 2600
SURE = 0.9
_LEAST_SHUFFLED = 6


def packed(picture: np.ndarray) -> np.ndarray:
    """As a JPEG, no larger than it is read."""
    return cv2.imencode(".jpg", narrowed(picture, _LONG_SIDE), [cv2.IMWRITE_JPEG_QUALITY, 97])[1]


def unpacked(data: np.ndarray) -> np.ndarray:
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))


@dataclass(frozen=True)
class Photo:
    name: str | Message
    picture: np.ndarray
    cards: Sequence[Sighting]

    @classmethod
    def of(
        cls, name: str | Message, picture: np.ndarray, reader: TableReader, is_mirrored: bool | None
    ) -> "Photo":
        """`is_mirrored` None leaves that to the cards to show."""
        picture = narrowed(picture, _LONG_SIDE)
        picture = cv2.flip(picture, 1) if is_mirrored else picture
        cards = layout.find_cards(reader, picture)
        if is_mirrored is None and mirror.verdict(cards):
            return cls.of(name, picture, reader, True)
        return cls(name, picture, cards)


@dataclass(frozen=True)
class Learnt:
    """`reading` is what the models made of the card by themselves."""

    name: str
    picture: np.ndarray
    reading: Sighting


def _lengths(rows: Sequence[Sequence[object]]) -> str:
    return " + ".join(str(len(row)) for row in rows)


def _turns(photo: Photo, names: Sequence[str], lengths: list[int] | None) -> int:
    """A phone held flat cannot tell which way is up, but the cards that the models read can."""
    agreeing = []
    for turns in range(4):
        cards = chain.from_iterable(layout.in_rows(photo.cards, turns))
        agreeing.append(sum(card.card == name for card, name in zip(cards, names, strict=True)))
    if max(agreeing) > 2 * agreeing[0] + 2:
        return int(np.argmax(agreeing))
    fits = lengths == [len(row) for row in layout.in_rows(photo.cards)]
    if layout.are_sideways(photo.cards) and not fits and agreeing[0] < 3:
        raise refusal("sideways", photo=photo.name)
    return 0


def _check_photo(photo: Photo) -> None:
    if not photo.cards:
        raise refusal("no-cards", photo=photo.name)
    if (width := np.median([card.width for card in photo.cards])) < SMALLEST_CARD:
        raise refusal("too-small", photo=photo.name, width=round(width))
    if any(layout.is_cut_off(card, photo.picture) for card in photo.cards):
        raise refusal("cut-off", photo=photo.name)


def _check_count(photos: Sequence[Photo], expected: Rows) -> None:
    found, due = sum(len(photo.cards) for photo in photos), sum(map(len, expected))
    if found != due:
        rows = [row for photo in photos for row in layout.in_rows(photo.cards)]
        key = "too-few" if found < due else "too-many"
        raise refusal(key, found=found, rows=_lengths(rows), due=due, count=abs(found - due))


def _row_lengths(rows: Rows, start: int, count: int) -> list[int]:
    """How the cards from `start` on are spread over the rows."""
    ends = np.cumsum([0, *map(len, rows)]).clip(start, start + count)
    return [int(length) for length in np.diff(ends) if length]


def learn(photos: Sequence[Photo], rows: Rows, has_rows: bool) -> list[Learnt]:
    """Names run on from photo to photo. With `has_rows`, the cards must lie in just these rows."""
    for photo in photos:
        _check_photo(photo)
    _check_count(photos, rows)
    names, learnt = list(chain.from_iterable(rows)), list[Learnt]()
    for photo in photos:
        own = names[len(learnt) : len(learnt) + len(photo.cards)]
        lengths = _row_lengths(rows, len(learnt), len(own)) if has_rows else None
        turns = _turns(photo, own, lengths)
        lying = layout.in_rows(photo.cards, turns)
        if lengths and lengths != [len(row) for row in lying]:
            raise refusal(
                "rows", photo=photo.name, rows=_lengths(lying), due=" + ".join(map(str, lengths))
            )
        cards = list(chain.from_iterable(lying))
        learnt += map(Learnt, own, layout.pictures_of(photo.picture, cards, turns), cards)
    return learnt


def check_distinct(learnt: Sequence[Learnt]) -> None:
    if pair := twins({card.name: card.picture for card in learnt}):
        raise refusal("twins", name=pair[0], other=pair[1])


def contradicted(learnt: Sequence[Learnt]) -> list[Learnt]:
    """Cards that plainly show a name which no other card has a better claim to."""
    confirmed = {card.name for card in learnt if card.reading.card == card.name}
    sure = (card for card in learnt if card.reading.confidence > SURE)
    return [card for card in sure if card.reading.card not in (UNKNOWN, BACK, *confirmed)]


def misplaced(learnt: Sequence[Learnt], has_labels: bool = False) -> list[Learnt]:
    """The contradicted cards, if they are more than the models' slips on a strange deck."""
    wrong = contradicted(learnt)
    right = sum(card.reading.card == card.name for card in learnt)
    names, shown = {card.name for card in wrong}, {card.reading.card for card in wrong}
    # A card in the wrong place has pushed another out of its own.
    is_exchange = bool(names & shown) and len(shown) + right >= len(learnt) / 2
    is_shuffled = len(shown) >= max(_LEAST_SHUFFLED, 2 * right)
    is_out_of_order = not has_labels and right >= 0.75 * len(learnt)
    return wrong if is_exchange or is_shuffled or is_out_of_order else []


def from_photos(photos: Sequence[Photo], order: Order) -> list[Learnt]:
    rows = order.rows(sum(len(photo.cards) for photo in photos))
    learnt = learn(photos, rows, has_rows=bool(order.labels))
    check_distinct(learnt)
    return learnt
