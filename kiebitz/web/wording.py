"""The words of the pages."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from kiebitz.i18n.phrases import phrase, section
from referee import Message
from referee.cards import RANKS, SUITS, UNSEEN
from referee.games import GAMES
from referee.messages import catalogue, say

Json = dict[str, Any]


def joined(messages: Sequence[Message | str]) -> Message | str:
    """One after the other, as one text."""
    return reduce(lambda a, b: phrase("name.both", first=a, second=b), messages) if messages else ""


def worded(value: Any, language: str) -> Any:
    """The same lists and dicts, with each message turned into text."""
    if isinstance(value, Message):
        return value.text(language)
    if isinstance(value, dict):
        return {key: worded(part, language) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [worded(part, language) for part in value]
    return value


def _how_to_play(game: str, language: str) -> str:
    try:
        return say(f"how-to-play.{game}").text(language)
    except KeyError:
        return ""


def vocabulary(language: str) -> Json:
    """What the browser needs to label things by itself."""
    cards = [UNSEEN, *(rank + suit for rank in RANKS for suit in SUITS)]
    return {
        "ui": section("ui", language) | section("club-ui", language) | section("deck-ui", language),
        "cards": {card: phrase("name.card", card=card).text(language) for card in cards},
        "shapes": catalogue(language)["words"]["shapes"],
        "rules": {game: _how_to_play(game, language) for game in GAMES},
    }
