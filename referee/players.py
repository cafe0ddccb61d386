"""Players' names, and the way round the table."""

import unicodedata
from collections.abc import Collection, Sequence

from referee.errors import InputError, shown, unknown
from referee.messages import say

LONGEST_NAME = 60


def clean_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not name:
        raise InputError(say("error.name-empty"))
    if len(name) > LONGEST_NAME:
        raise InputError(say("error.name-long", text=shown(name), count=LONGEST_NAME))
    if any(
        unicodedata.category(sign) in ("Cc", "Cs") or sign in "\ufeff\u200b\u2060" for sign in name
    ):
        raise InputError(say("error.name-control", text=shown(name)))
    return name


def clean_names(names: Sequence[str]) -> tuple[str, ...]:
    cleaned: dict[str, str] = {}
    for name in map(clean_name, names):
        if name.casefold() in cleaned:
            raise InputError(say("error.name-twice", text=shown(name)))
        cleaned[name.casefold()] = name
    return tuple(cleaned.values())


def find_player(word: str, players: Collection[str]) -> str:
    wanted = " ".join(word.split()).casefold()
    for name in players:
        if name.casefold() == wanted:
            return name
    raise unknown("player", word, players)


def clockwise_after(player: str, seats: Sequence[str]) -> list[str]:
    """Everyone, from the player's left round to the player."""
    at = seats.index(player) + 1
    return [*seats[at:], *seats[:at]]
