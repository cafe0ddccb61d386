"""The course of `kiebitz deck enrol`: learn, check, show, and only then save."""

import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from kiebitz.decks import enrolling, guided
from kiebitz.decks.order import read_order
from kiebitz.decks.refusals import refusal
from kiebitz.i18n.phrases import YES, phrase
from kiebitz.storage.safe_writing import check_outputs, write_new
from referee import Message
from vision.reading.table_reader import TableReader
from vision.sources.photos import open_photo, save_beside_others
from vision.sources.source import open_source


def _save_check(picture: np.ndarray, out: Path) -> Path:
    return save_beside_others(picture, out.parent, f"{out.stem}-check")


def enrol_deck(
    photos: Sequence[Path],
    source: str | None,
    labels: Path | None,
    deck: str | None,
    out: Path,
    mirror: bool | None,
    language: str,
    may_ask: bool,
    force: bool = False,
    suits: str | None = None,
) -> None:
    def tell(message: Message, prefix: str = "") -> None:
        print(prefix + message.text(language), file=sys.stderr, flush=True)

    check_outputs(out)
    order = replace(read_order(labels, deck), language=language)
    if suits:
        order = replace(order, deck=replace(order.deck, suits=suits))
    try:
        if source is None:
            pictures = [(str(path), open_photo(path)) for path in photos]
            made = enrolling.enrol(pictures, order, mirror, force)
        else:
            reader = TableReader(replace(order.deck, pictures={}))
            with closing(open_source(source)) as camera:
                learnt = guided.from_camera(camera.frames(), order, reader, mirror, tell)
            made = enrolling.checked(learnt, order, force)
    except enrolling.RefusedError as error:
        raise refusal("see", cause=error.message, path=_save_check(error.check, out)) from None
    for warning in made.warnings:
        tell(warning, "kiebitz: ")
    tell(phrase("enrol.check", count=len(made.deck.pictures), path=_save_check(made.check, out)))
    if may_ask:
        tell(phrase("enrol.is-right"))
        if sys.stdin.readline().strip().casefold() not in ("", *YES):
            tell(phrase("enrol.dropped"))
            return
    write_new(out, made.deck.text.encode())
    tell(phrase("enrol.saved", path=out))
    print(out)
