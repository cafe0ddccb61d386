"""Deck files: other numbers and shapes, and the pictures of an enrolled deck. See docs/decks.md."""

import base64
import json
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from referee import text_file
from referee.cards import NUMBERS as NUMBERS
from referee.cards import PLAYING as PLAYING
from referee.cards import parse_card
from referee.errors import InputError, shown, unknown
from referee.messages import say
from referee.number_deck import DEFAULT_DECK, SHAPES, NumberDeck, add_number, parse_shape

# Version 2 added the name.
FORMAT_VERSION = 2
SUIT_KINDS = ("french", "german")
_VERSION_KEY = "kiebitz-deck"
_KEYS = (_VERSION_KEY, "name", "kind", "suits", "shapes", "pictures")
_STRAIGHT_QUOTES = str.maketrans("“”„‘’\u00a0", '"""\'\' ')
_ESCAPED_QUOTES = {sign: f"\\u{sign:04x}" for sign in _STRAIGHT_QUOTES}


@dataclass(frozen=True)
class DeckFile:
    """`pictures` holds a JPEG for each enrolled card, by the card's name."""

    kind: str
    numbers: NumberDeck = field(default_factory=lambda: DEFAULT_DECK)
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    path: Path | None = None
    shapes_line: int = 1
    # With "german", a game calls the cards Eichel-Ober and Schellen-Sau.
    suits: str = "french"
    name: str = ""

    @property
    def text(self) -> str:
        lines = [f"{_VERSION_KEY} = {FORMAT_VERSION if self.name else 1}", f'kind = "{self.kind}"']
        if self.name:
            # Reading straightens curly quotes, so they are written as escapes.
            quoted = json.dumps(self.name, ensure_ascii=False)
            lines.append(f"name = {quoted.translate(_ESCAPED_QUOTES)}")
        if self.suits != SUIT_KINDS[0]:
            lines.append(f'suits = "{self.suits}"')
        if self.kind == NUMBERS:
            lines += ["", "[shapes]"]
            for shape in SHAPES:
                numbers = sorted(n for n, its_shape in self.numbers.items() if its_shape == shape)
                lines += [f"{shape} = {numbers}"] if numbers else []
        if self.pictures:
            lines += ["", "[pictures]"]
            for name, picture in self.pictures.items():
                lines.append(f'{name} = "{base64.b64encode(picture).decode()}"')
        return "\n".join(lines) + "\n"


class _Parser:
    """tomllib keeps no positions, so `line` follows the keys and numbers through the text."""

    def __init__(self, text: str) -> None:
        self._lines = [line.split("#")[0] for line in text.split("\n")]
        self.line, self._column = 1, 0

    def go_to_key(self, key: str) -> None:
        pattern = re.compile(rf"""(^|[\[{{,.])\s*["']?{re.escape(key)}["']?\s*[=\].]""")
        for number, line in enumerate(self._lines, 1):
            if found := pattern.search(line):
                self.line, self._column = number, found.end()
                return

    def _go_to_next(self, word: str) -> None:
        pattern = re.compile(rf"(?<![\w.]){re.escape(word)}(?![\w.])")
        for number in range(self.line, len(self._lines) + 1):
            start = self._column if number == self.line else 0
            if found := pattern.search(self._lines[number - 1], start):
                self.line, self._column = number, found.end()
                return

    def shapes(self, table: Any) -> NumberDeck:
        if not isinstance(table, dict) or not table:
            raise InputError(say("error.shapes-form"))
        deck: dict[int, str] = {}
        for word, numbers in table.items():
            self.go_to_key(word)
            shape = parse_shape(word)
            for number in numbers if isinstance(numbers, list) else [numbers]:
                self._go_to_next(str(number))
                if not re.fullmatch(r"[0-9]{1,9}", str(number)):
                    raise InputError(say("error.not-whole", text=shown(str(number))))
                add_number(deck, int(number), shape)
        return deck

    def pictures(self, table: Any, kind: str) -> dict[str, bytes]:
        if not isinstance(table, dict):
            raise InputError(say("error.pictures-form"))
        pictures = {}
        for name, picture in table.items():
            self.go_to_key(name)
            if kind == NUMBERS and not name.isdecimal():
                raise InputError(say("error.not-a-number-card", text=shown(name)))
            card = name if kind == NUMBERS else parse_card(name)
            try:
                pictures[card] = base64.b64decode(picture, validate=True)
            except (TypeError, ValueError):
                raise InputError(say("error.picture-damaged", name=name)) from None
        return pictures

    def deck(self, document: dict[str, Any], path: Path) -> DeckFile:
        spelt = {key.casefold().replace("_", "-"): key for key in document}

        def part(key: str, default: object) -> Any:
            self.go_to_key(spelt.get(key, key))
            return document[spelt[key]] if key in spelt else default

        if str(version := part(_VERSION_KEY, FORMAT_VERSION)) not in ("1", "2"):
            raise InputError(
                say("error.deck-version", version=str(version)[:20], known=FORMAT_VERSION)
            )
        for key in spelt.keys() - _KEYS:
            self.go_to_key(spelt[key])
            raise unknown("key", spelt[key], _KEYS)
        if (kind := str(part("kind", NUMBERS)).strip().casefold()) not in (PLAYING, NUMBERS):
            raise unknown("kind of deck", kind, (PLAYING, NUMBERS))
        if (suits := str(part("suits", SUIT_KINDS[0])).strip().casefold()) not in SUIT_KINDS:
            raise unknown("word", suits, SUIT_KINDS)
        shapes, shapes_line = part("shapes", None), self.line
        numbers = self.shapes(shapes) if kind == NUMBERS else DEFAULT_DECK
        name = " ".join(str(part("name", "")).split())
        pictures = self.pictures(part("pictures", {}), kind)
        return DeckFile(kind, numbers, pictures, path, shapes_line, suits, name)


def read_deck_file(path: Path) -> DeckFile:
    text = text_file.decode(text_file.read_bytes(path))
    if not text.strip():
        raise InputError(say("error.empty", path=path))
    parser = _Parser(text := re.sub(r"\r\n?", "\n", text).translate(_STRAIGHT_QUOTES))
    try:
        return parser.deck(tomllib.loads(text), path)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(say("error.not-toml", path=path, cause=str(error))) from None
    except InputError as error:
        cause = say("error.on-line", line=parser.line, cause=error.message)
        raise InputError(say("error.in-file", path=path, cause=cause)) from None
    except ValueError:  # Python refuses to read or write a number of thousands of digits.
        raise InputError(say("error.huge-number", path=path)) from None


def find_deck(name: str) -> DeckFile:
    """`name` is playing, numbers, or the path of a deck file."""
    if name.casefold() in (PLAYING, NUMBERS):
        return DeckFile(name.casefold())
    if re.fullmatch(r"\w+", name) and not os.path.lexists(name):
        raise InputError(say("error.unknown-deck", text=shown(name)))
    return read_deck_file(Path(name))
