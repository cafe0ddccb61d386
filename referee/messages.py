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
    """The sections of this language, from the folder and from the topics' folders in it."""
    if language not in LANGUAGES:
        from referee.errors import unknown  # Errors are messages themselves.

        raise unknown("language", language, LANGUAGES)
    files = sorted(folder.rglob(f"{language}.toml"))
    return {k: v for file in files for k, v in tomllib.loads(file.read_text("utf-8")).items()}


def _card_name(card: str, language: str, suits: str) -> str:
    words = catalogue(language)["words"]
    if card == "?":
        return str(words["unseen"])
    if suits == "german":
        # These cards have their German names in every language, as Schiff and Schwimmer do.
        words = catalogue("de")["words"]
        rank = words["german-ranks"].get(card[0]) or words["ranks"][card[0]]
        return f"{words['german-suits'][card[1]]}-{rank}"
    rank = words["ranks"].get(card[0], card[0])
    return str(words["card"].format(rank=rank, suit=words["suits"][card[1]]))


def _worded(key: str, value: object, language: str, suits: str, aloud: bool) -> str:
    words = catalogue(language)["words"]
    if value is None:
        return str(words["unknown"])
    if isinstance(value, Message):
        inner = value.with_values(suits=suits) if suits else value
        return inner.spoken(language) if aloud else inner.text(language)
    if isinstance(value, list | tuple):
        parts = [_worded(key, part, language, suits, aloud) for part in value]
        if key in _CARD_FIELDS and (count := value.count("?")) > 1:
            parts = [part for part, card in zip(parts, value, strict=True) if card != "?"]
            number = words["counts"].get(str(count), count)
            parts.append(words["several-unseen"].format(count=number))
        if key == "product":
            return (f" {words['times']} " if aloud else "×").join(parts)
        return f" {words['and']} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
    if key in _CARD_FIELDS and isinstance(value, str):
        return _card_name(value, language, suits)
    if key == "shape":
        return str(words["shapes"][value])
    if key == "value" and isinstance(value, float):
        half = words["thirty-and-a-half-aloud" if aloud else "thirty-and-a-half"]
        return str(half if value % 1 else int(value))
    return str(value)


def _template(key: str, language: str, folder: Path) -> Any:
    """None if no catalogue has the key."""
    section, name = key.split(".")
    for searched in (folder, *GAME_CATALOGUES.values()):
        if (found := catalogue(language, searched).get(section, {}).get(name)) is not None:
            return found
    return None


def _template_or_english(key: str, language: str, folder: Path) -> Any:
    """A game may come with no words in this language."""
    found = _template(key, language, folder)
    return _template(key, "en", folder) if found is None else found


class Kind(Enum):
    """What a message is to a listener."""

    # It decides something, so it is always spoken.
    RULING = "ruling"
    # A ruling of which a voice says only the first sentence: the rest is advice.
    FOUL = "foul"
    # It says what to do next, and is stale once play has moved on.
    PROMPT = "prompt"
    # It tells what everyone saw or said themselves, so it is shown and not spoken.
    ROUTINE = "routine"
    # It is spoken in place of several messages that are only shown.
    SUMMARY = "summary"


@dataclass(frozen=True)
class Message:
    """`key` is SECTION.NAME in the catalogues; `values` fill its gaps."""

    key: str
    values: Mapping[str, Any] = field(default_factory=dict)
    folder: Path = field(default=CATALOGUES, repr=False, compare=False)
    kind: Kind = field(default=Kind.RULING, repr=False, compare=False)

    @property
    def exists(self) -> bool:
        return _template(self.key, "en", self.folder) is not None

    def _filled(self, template: Any, language: str, aloud: bool) -> str:
        if template is None:
            raise KeyError(self.key)
        if isinstance(template, dict):
            template = template["one" if self.values["count"] == 1 else "many"]
        suits = self.values.get("suits", "")
        gaps = {key: _worded(key, v, language, suits, aloud) for key, v in self.values.items()}
        units = catalogue(language)["words"]["units"]
        return str(template.format_map(gaps | {"unit": units[self.values.get("unit", "line")]}))

    def text(self, language: str = "en") -> str:
        return self._filled(_template_or_english(self.key, language, self.folder), language, False)

    def spoken(self, language: str = "en") -> str:
        """The text for a voice: that of the section spoken-SECTION, if it has one."""
        template = _template(f"spoken-{self.key}", language, self.folder)
        if template is None:
            template = _template_or_english(self.key, language, self.folder)
            if self.kind is Kind.FOUL and isinstance(template, str):
                template = template.split(". ")[0].removesuffix(".") + "."
        return self._filled(template, language, aloud=True)

    def with_values(self, **values: object) -> "Message":
        return replace(self, values={**self.values, **values})

    def renumbered(self, number: Callable[[int], object]) -> "Message":
        """The message with the number of a move in place of each line that it names."""
        values = dict(self.values, unit="move")
        for key, value in self.values.items():
            if isinstance(value, Message):
                values[key] = value.renumbered(number)
            elif key == "line" and isinstance(value, int):
                values[key] = number(value)
        return replace(self, values=values)


def say(key: str, **values: object) -> Message:
    return Message(key, values)


def prompt(key: str, **values: object) -> Message:
    return Message(key, values, kind=Kind.PROMPT)


def routine(key: str, **values: object) -> Message:
    return Message(key, values, kind=Kind.ROUTINE)


def summary(key: str, **values: object) -> Message:
    return Message(key, values, kind=Kind.SUMMARY)
