"""The course of `kiebitz deck enrol`: learn, check, show, and only then save."""

import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from kiebitz.cli.commands.options import warn
from kiebitz.decks import check_picture, guided, layout
from kiebitz.decks.layout import Learnt, Photo
from kiebitz.decks.order import Order, read_order
from kiebitz.decks.wording import wording
from kiebitz.i18n.phrases import YES
from kiebitz.session.scene import jpeg
from kiebitz.storage.outputs import check_outputs, new_file
from referee import InputError, Message
from referee.deck_file import NUMBERS
from vision.reading.table_reader import TableReader
from vision.sources.photos import open_photo, save_beside_others
from vision.sources.source import open_source

_QUALITY = 88


def _save_check(picture: np.ndarray, out: Path) -> Path:
    return save_beside_others(picture, out.parent, f"{out.stem}-check")


def _from_photos(
    paths: Sequence[Path], order: Order, reader: TableReader, mirror: bool | None, out: Path
) -> list[Learnt]:
    photos = [Photo.of(str(path), open_photo(path), reader, mirror) for path in paths]
    try:
        return layout.from_photos(photos, order)
    except InputError as error:
        if not any(photo.cards for photo in photos):
            raise
        found = _save_check(check_picture.outlined_photos(photos), out)
        raise InputError(f"{error} (see {found})") from None


def _check_order(learnt: Sequence[Learnt], order: Order, check: Path, language: str) -> None:
    """Labels are the user's word, and stand; the standard order is only assumed."""
    for card in layout.misplaced(learnt):
        if not order.labels:
            raise InputError(
                f"{card.reading.card} seems to lie where {card.name} belongs (see {check}); "
                "keep to the order in --help, or give --labels"
            )
        warn(wording("enrol.looks-like", name=card.name, other=card.reading.card).text(language))
    if order.deck.kind == NUMBERS:
        numbers = {int(card.name) for card in learnt}
        if strangers := numbers - order.deck.numbers.keys():
            warn(wording("enrol.no-shape", numbers=sorted(strangers)).text(language))
        if left_out := order.deck.numbers.keys() - numbers:
            warn(wording("enrol.left-out", count=len(left_out)).text(language))


def enrol_deck(
    photos: Sequence[Path],
    source: str | None,
    labels: Path | None,
    deck: str | None,
    out: Path,
    mirror: bool | None,
    language: str,
    may_ask: bool,
) -> None:
    def tell(message: Message) -> None:
        print(message.text(language), file=sys.stderr, flush=True)

    check_outputs(out)
    order = read_order(labels, deck)
    reader = TableReader(replace(order.deck, pictures={}))
    if source is None:
        learnt = _from_photos(photos, order, reader, mirror, out)
    else:
        with closing(open_source(source)) as camera:
            learnt = guided.from_camera(camera.frames(), order, reader, mirror, tell)
    across = min(13, max(map(len, order.rows(len(learnt)))))
    check = _save_check(check_picture.named_cards(learnt, across), out)
    _check_order(learnt, order, check, language)
    tell(wording("enrol.check", count=len(learnt), path=check))
    if may_ask:
        tell(wording("enrol.is-right"))
        if sys.stdin.readline().strip().casefold() not in ("", *YES):
            tell(wording("enrol.dropped"))
            return
    pictures = {card.name: jpeg(card.picture, _QUALITY) for card in learnt}
    with new_file(out):
        out.write_text(replace(order.deck, pictures=pictures).text, "utf-8")
    tell(wording("enrol.saved", path=out))
    print(out)
