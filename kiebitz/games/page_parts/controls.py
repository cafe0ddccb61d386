"""Buttons as data. The browser asks for each pick in turn, and sends back a line of notation."""

from collections.abc import Iterable
from typing import Any

from kiebitz.i18n.phrases import phrase
from referee import Message
from referee.words import quoted

Json = dict[str, Any]
# The words of a line as they stand, and the picks that a player fills in.
Line = tuple[str | Json, ...]
Card = str | int


def text_or(key: str, plain: Message | str) -> Message | str:
    """The page's own words where it has some."""
    own = phrase(key)
    return own if own.exists else plain


def button(label: str | Message, *line: str | Json, main: bool = False) -> Json:
    if isinstance(label, str):
        label = text_or(f"call.{label}", label.capitalize())
    return {"label": label, "line": line, "isMain": main}


def players_button(
    label: str | Message, player: str, *line: str | Json, main: bool = False
) -> Json:
    """A button that shows whose move it makes."""
    return button(label, quoted(player), *line, main=main) | {"player": player}


def pick(kind: str, prompt: str, options: Iterable[object], **more: object) -> Json:
    return {"kind": kind, "prompt": phrase(f"pick.{prompt}"), "options": list(options)} | more


def pick_cards(prompt: str, count: int, among: Iterable[Card], **more: object) -> Json:
    return pick("cards", prompt, among, count=count, **more)


def pick_number(prompt: str, among: Iterable[int], **more: object) -> Json:
    return pick("numbers", prompt, sorted(among), **more)


def pick_word(prompt: str, options: Iterable[tuple[str, str | Message]]) -> Json:
    return pick("words", prompt, ({"value": value, "label": label} for value, label in options))


def pick_player(prompt: str, names: Iterable[str]) -> Json:
    return pick_word(prompt, ((quoted(name), name) for name in names))


def pick_players(prompt: str, names: Iterable[str]) -> Json:
    """One or more of them."""
    return pick_player(prompt, names) | {"kind": "several"}
