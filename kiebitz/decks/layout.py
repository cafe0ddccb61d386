"""Put names to the cards of laid-out photos, and refuse a layout that cannot be right."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import cv2
import numpy as np

from kiebitz.decks.order import Order, Rows
from referee import InputError
from vision.enrolment import layout
from vision.enrolment.search import twins
from vision.reading import mirror
from vision.reading.table_reader import TableReader
from vision.sighting import BACK, UNKNOWN, Sighting

SMALLEST_CARD = 45
_LONG_SIDE = 2600
_SURE = 0.9


@dataclass(frozen=True)
class Photo:
    name: str
    picture: np.ndarray
    cards: Sequence[Sighting]

    @classmethod
    def of(
        cls, name: str, picture: np.ndarray, reader: TableReader, is_mirrored: bool | None
    ) -> "Photo":
        """`is_mirrored` None leaves that to the cards to show."""
        if (scale := _LONG_SIDE / max(picture.shape[:2])) < 1:
            picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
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
        raise InputError(f"the cards in {photo.name} lie sideways; turn the photo upright")
    return 0


def _check_photo(photo: Photo) -> None:
    if not photo.cards:
        raise InputError(f"found no cards in {photo.name}; lay them apart on a plain, dark table")
    if (width := np.median([card.width for card in photo.cards])) < SMALLEST_CARD:
        raise InputError(
            f"the cards in {photo.name} are too small, {width:.0f} pixels wide; "
            "go closer, and spread them over several photos"
        )
    if any(layout.is_cut_off(card, photo.picture) for card in photo.cards):
        raise InputError(f"a card in {photo.name} is cut off by the picture's edge")


def _check_count(photos: Sequence[Photo], expected: Rows) -> None:
    found, due = sum(len(photo.cards) for photo in photos), sum(map(len, expected))
    if found != due:
        rows = [row for photo in photos for row in layout.in_rows(photo.cards)]
        fault = "missing or covered" if found < due else "doubled, or not of this deck"
        amount = "a card is" if abs(found - due) == 1 else f"{abs(found - due)} cards are"
        raise InputError(
            f"found {found} cards ({_lengths(rows)}) instead of {due}: {amount} {fault}"
        )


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
            raise InputError(
                f"the rows in {photo.name} hold {_lengths(lying)} cards, and the labels name "
                f"{' + '.join(map(str, lengths))}; lay straight rows, with one line for each"
            )
        cards = list(chain.from_iterable(lying))
        learnt += map(Learnt, own, layout.pictures_of(photo.picture, cards, turns), cards)
    return learnt


def check_distinct(learnt: Sequence[Learnt]) -> None:
    if pair := twins({card.name: card.picture for card in learnt}):
        raise InputError(
            f"the cards laid as {pair[0]} and {pair[1]} look the same: one is doubled, or both "
            "lie face down"
        )


def misplaced(learnt: Sequence[Learnt]) -> list[Learnt]:
    """Cards that plainly show another name. Only a deck that the models know can tell."""
    read = [card for card in learnt if card.reading.card not in (UNKNOWN, BACK)]
    if len({card.reading.card for card in read}) < 0.75 * len(learnt):
        return []
    confirmed = {card.name for card in learnt if card.reading.card == card.name}
    return [c for c in read if c.reading.confidence > _SURE and c.reading.card not in confirmed]


def from_photos(photos: Sequence[Photo], order: Order) -> list[Learnt]:
    rows = order.rows(sum(len(photo.cards) for photo in photos))
    learnt = learn(photos, rows, has_rows=bool(order.labels))
    check_distinct(learnt)
    return learnt
