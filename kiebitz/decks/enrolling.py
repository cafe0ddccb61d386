"""Enrol a deck from pictures, with no terminal and no files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kiebitz.decks import check_picture, layout
from kiebitz.decks.layout import Learnt, Photo
from kiebitz.decks.order import Order
from kiebitz.decks.refusals import refusal
from kiebitz.i18n.phrases import phrase
from referee import InputError, Message
from referee.deck_file import NUMBERS, DeckFile
from vision.enrolment.pictures import encoded
from vision.reading.table_reader import TableReader


class RefusedError(InputError):
    """`check` shows the user what was found."""

    def __init__(self, error: InputError, check: np.ndarray) -> None:
        super().__init__(error.message)
        self.check = check


@dataclass(frozen=True)
class Enrolment:
    """`check` shows each card above its name. `deck.text` is the deck file."""

    deck: DeckFile
    check: np.ndarray
    warnings: Sequence[Message]


def _both_names(card: Learnt, order: Order) -> dict[str, str]:
    """The name given and the one read. Whoever typed no labels need not know the notation."""
    names = {"name": card.name, "other": card.reading.card}
    return {gap: name if order.labels else order.label(name) for gap, name in names.items()}


def _warnings(learnt: Sequence[Learnt], order: Order) -> list[Message]:
    deck, key = order.deck, "enrol.looks-like" if order.labels else "enrol.seems-misplaced"
    warnings = [phrase(key, **_both_names(card, order)) for card in layout.contradicted(learnt)]
    if deck.kind == NUMBERS:
        numbers = {int(card.name) for card in learnt}
        if strangers := numbers - deck.numbers.keys():
            warnings.append(phrase("enrol.no-shape", numbers=sorted(strangers)))
        if left_out := deck.numbers.keys() - numbers:
            warnings.append(phrase("enrol.left-out", count=len(left_out)))
    return warnings


def checked(learnt: Sequence[Learnt], order: Order, force: bool = False) -> Enrolment:
    """Refuse names that sure readings contradict, unless the user insists with `force`."""
    across = min(13, max(map(len, order.rows(len(learnt)))))
    marked = {card.name for card in layout.contradicted(learnt)}
    check = check_picture.named_cards(learnt, across, marked, order.label)
    if not force and (wrong := layout.misplaced(learnt, bool(order.labels))):
        key = "labels-contradicted" if order.labels else "out-of-order"
        error = refusal(key, count=len(wrong), **_both_names(wrong[0], order))
        raise RefusedError(error, check)
    deck = replace(order.deck, pictures={card.name: encoded(card.picture) for card in learnt})
    return Enrolment(deck, check, _warnings(learnt, order))


def enrol(
    pictures: Sequence[tuple[str | Message, np.ndarray]],
    order: Order,
    mirror: bool | None = None,
    force: bool = False,
) -> Enrolment:
    """`pictures` are photos or frames in order, each with the name that an error calls it."""
    reader = TableReader(replace(order.deck, pictures={}))
    photos = [Photo.of(name, picture, reader, mirror) for name, picture in pictures]
    try:
        learnt = layout.from_photos(photos, order)
    except InputError as error:
        if not any(photo.cards for photo in photos):
            raise
        raise RefusedError(error, check_picture.outlined_photos(photos)) from None
    return checked(learnt, order, force)
