"""Things to say, kept apart from the words that say them in each language."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "de", "nl")
CATALOGUES = Path(__file__).with_name("catalogues")
# The catalogues that registered games bring along, searched for what the others lack.
GAME_CATALOGUES: dict[str, Path] = {}
_CARD_FIELDS = ("card", "cards", "given", "taken")


@cache
def catalogue(language: str, folder: Path = CATALOGUES) -> dict[str, Any]:
    if language not in LANGUAGES:
        from referee.errors import unknown  # Errors are messages themselves.

        raise unknown("language", language, LANGUAGES)
    return tomllib.loads((folder / f"{language}.toml").read_text("utf-8"))


def _worded(key: str, value: object, language: str) -> str:
    words = catalogue(language)["words"]
    if value is None:
        return str(words["unknown"])
    if isinstance(value, Message):
        return value.text(language)
    if isinstance(value, list | tuple):
        parts = [_worded(key, part, language) for part in value]
        return f" {words['and']} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
    if key in _CARD_FIELDS and isinstance(value, str):
        if value == "?":
            return str(words["unseen"])
        rank = words["ranks"].get(value[0], value[0])
        return str(words["card"].format(rank=rank, suit=words["suits"][value[1]]))
    if key == "shape":
        return str(words["shapes"][value])
    if key == "value" and isinstance(value, float):
        return str(words["thirty-and-a-half"] if value % 1 else int(value))
    return str(value)


def _template(key: str, language: str, folder: Path) -> Any:
    section, name = key.split(".")
    for searched in (folder, *GAME_CATALOGUES.values()):
        if (found := catalogue(language, searched).get(section, {}).get(name)) is not None:
            return found
    raise KeyError(key)


class Kind(Enum):
    """What a message is to a listener."""

    # It decides something, so it is always spoken.
    RULING = "ruling"
    # It says what to do next, and is stale once play has moved on.
    PROMPT = "prompt"
    # It tells what everyone saw or said themselves, so it is shown and not spoken.
    ROUTINE = "routine"


@dataclass(frozen=True)
class Message:
    """`key` is SECTION.NAME in the catalogues; `values` fill its gaps."""

    key: str
    values: Mapping[str, Any] = field(default_factory=dict)
    folder: Path = field(default=CATALOGUES, repr=False, compare=False)
    kind: Kind = field(default=Kind.RULING, repr=False, compare=False)

    def text(self, language: str = "en") -> str:
        template = _template(self.key, language, self.folder)
        if isinstance(template, dict):
            template = template["one" if self.values["count"] == 1 else "many"]
        gaps = {key: _worded(key, value, language) for key, value in self.values.items()}
        units = catalogue(language)["words"]["units"]
        return str(template.format_map(gaps | {"unit": units[self.values.get("unit", "line")]}))

    def renumbered(self, number: Callable[[int], object]) -> "Message":
        """The message with the number of a move in place of each line that it names."""
        values = dict(self.values, unit="move")
        for key, value in self.values.items():
            if isinstance(value, Message):
                values[key] = value.renumbered(number)
            elif key in ("line", "earlier") and isinstance(value, int | list):
                values[key] = number(value) if isinstance(value, int) else list(map(number, value))
        return replace(self, values=values)


def say(key: str, **values: object) -> Message:
    return Message(key, values)


def prompt(key: str, **values: object) -> Message:
    return Message(key, values, kind=Kind.PROMPT)


def routine(key: str, **values: object) -> Message:
    return Message(key, values, kind=Kind.ROUTINE)
