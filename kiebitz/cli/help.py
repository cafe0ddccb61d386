"""The help and Typer's usage errors in German and Dutch. The English stands with the commands."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

_LANGUAGES = ("de", "nl")


@cache
def translations(section: str, language: str) -> dict[str, str]:
    if language not in _LANGUAGES:
        return {}
    texts = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))[section]
    return {english: others[_LANGUAGES.index(language)] for english, others in texts.items()}


def reworded(text: str, language: str) -> str:
    """With Typer's own words translated. What it quotes was typed, and stays."""
    for english, own in translations("frame", language).items():
        wrapped = r"\s+".join(map(re.escape, english.split()))
        text = re.sub(rf"(?<![\w'-]){wrapped}(?!\w)", own, text)
    return text


def paragraphs(text: str | None) -> list[str]:
    return [" ".join(part.split()) for part in text.split("\n\n")] if text else []


def parts(command: Any) -> Iterator[Any]:
    """The command, its parameters, and all that is below it."""
    yield from (command, *command.params)
    for below in getattr(command, "commands", {}).values():
        yield from parts(below)


def translate(command: Any, language: str) -> None:
    texts = translations("texts", language)
    for part in parts(command) if texts else ():
        part.help = "\n\n".join(texts.get(each, each) for each in paragraphs(part.help))
        if english := getattr(part, "get_help", None):
            part.get_help = lambda context, english=english: reworded(english(context), language)
        elif part.metavar:
            # Here, and not afterwards, so that the columns stay straight.
            part.metavar = reworded(part.metavar, language)
