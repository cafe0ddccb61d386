"""What the application itself says, as opposed to the rules."""

import locale
import os
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from referee.errors import unknown
from referee.messages import LANGUAGES, Message, catalogue

CATALOGUES = Path(__file__).parent
YES = ("y", "yes", "j", "ja")
NO = ("n", "no", "nein", "nee")


def phrase(key: str, **values: object) -> Message:
    return Message(key, values, CATALOGUES)


def with_choices(question: Message) -> Message:
    """The terminal's questions ask for typing. Pages and reviews list the answers instead."""
    reworded = replace(question, key=f"tapped-{question.key}")
    return reworded if reworded.exists else question


def section(name: str, language: str) -> dict[str, Any]:
    """The unfilled texts of one section, for a page that fills them in itself."""
    return dict(catalogue(language, CATALOGUES)[name])


def choose_language(wanted: str | None) -> str:
    """The one asked for, or else the computer's, or else English."""
    if wanted is not None:
        if wanted.casefold() not in LANGUAGES:
            raise unknown("language", wanted, LANGUAGES)
        return wanted.casefold()
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    # getlocale() would parse the name, and raises for some, such as Windows' en_DE.
    name = (next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)).casefold()
    starts = {"de": ("de", "german"), "nl": ("nl", "dutch")}
    return next((language for language in starts if name.startswith(starts[language])), "en")


def command_language() -> str:
    """The language of errors and warnings: that of --lang if it is a valid one."""
    named = re.findall(r"(?:^|\0)--lang[=\0](\w+)", "\0".join(sys.argv[1:]).casefold())
    return choose_language(named[-1] if named and named[-1] in LANGUAGES else None)
