"""Which cards are to be learnt, and in which order they lie."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kiebitz.decks.refusals import refusal
from kiebitz.i18n.phrases import phrase
from referee import InputError, text_file, words
from referee.cards import RANKS, UNSEEN, names_german_suits, parse_cards
from referee.deck_file import NUMBERS, PLAYING, DeckFile, find_deck
from referee.match import LINE_BREAK
from referee.number_deck import HIGHEST_NUMBER

# As Skat players rank them.
SUIT_ORDER = "cshd"
SKAT_SIZE = 32
PLAYING_SIZES = (SKAT_SIZE, 36, 52)
_NUMBERS_IN_A_ROW = 10
Rows = list[list[str]]


def spoken_name(name: str, suits: str, language: str) -> str:
    """As players say it, such as Eichel-Ober."""
    return name if name.isdecimal() else phrase("name.card", card=name, suits=suits).text(language)


def _names(parts: Sequence[str], kind: str) -> list[str]:
    if kind == PLAYING:
        if UNSEEN in (cards := parse_cards(parts)):
            raise refusal("unnamed")
        return list(cards)
    numbers = [words.whole_number(part, "a number card") for part in parts]
    if max(numbers) > HIGHEST_NUMBER:
        raise refusal("too-high", highest=HIGHEST_NUMBER, number=max(numbers))
    return list(map(str, numbers))


def _check_complete(names: Sequence[str], deck: DeckFile, is_deck_stated: bool) -> None:
    """A card left out would later be taken for the one that looks most like it."""
    if deck.kind == PLAYING:
        ranks, suits = {name[0] for name in names}, {name[1] for name in names}
        due = [
            rank + suit for suit in SUIT_ORDER if suit in suits for rank in RANKS if rank in ranks
        ]
    else:
        due = list(map(str, sorted(deck.numbers))) if is_deck_stated and deck.path else []
    doubled = [name for name, count in Counter(names).items() if count > 1]
    faults = [phrase("enrol-refusal.doubled", name=name) for name in doubled]
    faults += [phrase("enrol-refusal.missing", name=name) for name in due if name not in names]
    if faults:
        raise refusal("faults", faults=[*faults[:8], *["..."] * (len(faults) > 8)])


@dataclass(frozen=True)
class Order:
    """Without `labels`, the cards lie in the standard order."""

    deck: DeckFile
    labels: Rows | None = None
    language: str = "en"

    def label(self, name: str) -> str:
        return spoken_name(name, self.deck.suits, self.language)

    def rows(self, count: int = SKAT_SIZE) -> Rows:
        """Playing cards come in several sizes of deck; `count` chooses the nearest."""
        if self.labels:
            return self.labels
        if self.deck.kind == NUMBERS:
            names, step = list(map(str, sorted(self.deck.numbers))), _NUMBERS_IN_A_ROW
            return [names[start : start + step] for start in range(0, len(names), step)]
        size = min(PLAYING_SIZES, key=lambda size: abs(size - count))
        return [[rank + suit for rank in RANKS[-size // 4 :]] for suit in SUIT_ORDER]


def read_order(labels: Path | None, deck_name: str | None) -> Order:
    """Labels that are all numbers mean a number deck, and German suit names a German one."""
    deck = find_deck(deck_name or PLAYING)
    if labels is None:
        return Order(deck)
    lines, rows, place = {}, [], 0
    text = text_file.decode(text_file.read_bytes(labels))
    try:
        for place, line in enumerate(LINE_BREAK.split(text), 1):
            if parts := words.split(line).words:
                lines[place] = parts
        if not deck_name and all(part.isdecimal() for parts in lines.values() for part in parts):
            deck = DeckFile(NUMBERS)
        for place in lines:
            rows.append(_names(lines[place], deck.kind))
        place = 0
        if not rows:
            raise refusal("no-labels")
        _check_complete([name for row in rows for name in row], deck, bool(deck_name))
    except InputError as error:
        key = "in-line" if place else "in-file"
        raise refusal(key, path=labels, line=place, cause=error.message) from None
    if deck.kind == PLAYING and names_german_suits(text):
        deck = replace(deck, suits="german")
    return Order(deck, rows)
