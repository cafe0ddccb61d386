"""Things to say, kept apart from the words that say them in each language."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from referee.errors import unknown

LANGUAGES = ("en", "de", "nl")
CATALOGUES = Path(__file__).with_name("catalogues")
_CARD_FIELDS = ("card", "cards", "given", "taken")


@cache
def catalogue(language: str, folder: Path = CATALOGUES) -> dict[str, Any]:
    if language not in LANGUAGES:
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


@dataclass(frozen=True)
class Message:
    """`key` is SECTION.NAME in the catalogues; `values` fill its gaps."""

    key: str
    values: Mapping[str, Any] = field(default_factory=dict)
    folder: Path = field(default=CATALOGUES, repr=False, compare=False)

    def text(self, language: str = "en") -> str:
        section, name = self.key.split(".")
        template = catalogue(language, self.folder)[section][name]
        if isinstance(template, dict):
            template = template["one" if self.values["count"] == 1 else "many"]
        gaps = {key: _worded(key, value, language) for key, value in self.values.items()}
        return str(template.format_map(gaps))


def say(key: str, **values: object) -> Message:
    return Message(key, values)
