"""Check the camera, the light and the cards' size."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from kiebitz.i18n.phrases import phrase
from referee import InputError, Message
from referee.deck_file import DeckFile
from vision.enrolment.deck_reader import DeckReader
from vision.reading.mirror import verdict
from vision.reading.table_reader import SMALLEST_CARD, TableReader
from vision.sighting import BACK, JOKER, UNKNOWN, Sighting
from vision.sources.source import Source, open_source

# Grey levels. Card faces are the brightest thing on most tables, however dark the cloth.
_DARKEST_PAPER, _CLIPPED = 70, 250
_MOST_CLIPPED = 0.35
_COARSE_BELOW = 1000
_MOST_CARDS_NAMED = 8
# Fewer unread cards than this may be a hand over the table, and prove nothing about the deck.
_A_FEW = 3
# A webcam needs a moment to set its exposure; a video may start with an empty table.
_SECONDS_LIVE, _SECONDS_OF_VIDEO, _SECONDS_BETWEEN_LOOKS = 5.0, 30.0, 1.5


@dataclass(frozen=True)
class Finding:
    """`is_fine` is None for what is neither good nor bad."""

    is_fine: bool | None
    message: Message | str

    def text(self, language: str) -> str:
        return self.message if isinstance(self.message, str) else self.message.text(language)


def _found(is_fine: bool | None, key: str, **values: object) -> Finding:
    return Finding(is_fine, phrase(f"doctor.{key}", **values))


def is_camera(source: str) -> bool:
    return source.isdecimal() or source.casefold() in ("auto", "phone", "browser")


def no_picture(source: str) -> Finding:
    return _found(False, "no-camera" if is_camera(source) else "no-stream")


def _names(cards: list[Sighting]) -> list[str]:
    return [card.card for card in cards if card.card not in (UNKNOWN, JOKER, BACK)]


def _light(picture: np.ndarray, cards: list[Sighting]) -> Finding:
    grey = cv2.cvtColor(picture[::4, ::4], cv2.COLOR_BGR2GRAY)
    if np.percentile(grey, 99.5) < _DARKEST_PAPER:
        return _found(False, "dark")
    # A white cloth clips too, and does no harm while the cards can be read.
    can_read = bool(cards) and all(card.card != UNKNOWN for card in cards)
    if np.mean(grey >= _CLIPPED) > _MOST_CLIPPED and not can_read:
        return _found(False, "glare")
    return _found(True, "light")


def _cards(cards: list[Sighting]) -> Iterator[Finding]:
    if not cards:
        yield _found(False, "no-cards")
        return
    width = round(median(card.width for card in cards))
    is_large = width >= SMALLEST_CARD
    yield _found(is_large, "size" if is_large else "small", width=width, needed=SMALLEST_CARD)
    names, unread = _names(cards), sum(card.card == UNKNOWN for card in cards)
    if unread >= _A_FEW and unread > len(names):
        if is_large:
            yield _found(False, "unread")
    elif names:
        listed = [int(name) if name.isdecimal() else name for name in names[:_MOST_CARDS_NAMED]]
        yield _found(True, "read", cards=listed)
    else:
        yield _found(None, "no-faces")
        return
    match verdict(cards):
        case None:
            yield _found(None, "mirror-unknown")
        case is_mirrored:
            yield _found(not is_mirrored, "mirrored" if is_mirrored else "unmirrored")


def _judged(picture: np.ndarray, cards: list[Sighting]) -> list[Finding]:
    height, width = picture.shape[:2]
    is_sharp = max(width, height) >= _COARSE_BELOW
    size = _found(is_sharp or None, "picture" if is_sharp else "coarse", width=width, height=height)
    return [size, _light(picture, cards), *_cards(cards)]


def examine(picture: np.ndarray, reader: TableReader) -> list[Finding]:
    return _judged(picture, reader.read(picture))


def _worth(cards: list[Sighting]) -> tuple[int, int]:
    return len(_names(cards)), len(cards)


def _best_look(source: Source, reader: TableReader) -> tuple[np.ndarray, list[Sighting]] | None:
    best, due = None, 1.0 if source.is_live else 0.0
    for frame in source.frames():
        if source.is_stalled:
            break
        if frame and (frame.time >= due or not best):
            cards, is_settled = reader.read(frame.picture), frame.time >= due
            if not best or _worth(cards) >= _worth(best[1]):
                best = frame.picture, cards
            is_enough = is_settled and len(_names(cards)) >= _A_FEW
            if is_enough or frame.time > (_SECONDS_LIVE if source.is_live else _SECONDS_OF_VIDEO):
                break
            due = frame.time + _SECONDS_BETWEEN_LOOKS
    return best


def check_camera(source: str, deck: DeckFile | None) -> list[Finding]:
    """A camera that does not answer is a finding. A file that cannot be read is bad input."""
    try:
        opened = open_source(source)
    except InputError as error:
        if not (is_camera(source) or "://" in source):
            raise
        return [no_picture(source), Finding(None, error.message)]
    with closing(opened):
        look = _best_look(opened, DeckReader(deck))
    return _judged(*look) if look else [no_picture(source)]


def report(topic: str, findings: list[Finding], language: str) -> str:
    lines = [phrase(f"doctor.{topic}").text(language)]
    for found in findings:
        mark = {True: "ok", False: "!!", None: "--"}[found.is_fine]
        lines.append(f"  {mark}  {found.text(language)}")
    return "\n".join(lines)
