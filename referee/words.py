"""Split a line of notation into words, as people type them, and write words back."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field

from referee.errors import InputError, shown
from referee.messages import say

LONGEST_LINE = 2000

_TOKEN = re.compile(
    r"""
      (?P<comment> \#.* )
    | (?P<key> [A-Za-z][\w-]* ) \s*=\s* (?P<value> "[^"]*" | [“„”][^“”"]*[“”"] | [^\s,;\#]* )
    | " (?P<straight> (?:[^"]|"")* ) "
    | [“„”«»"] (?P<curly> [^“”«»"]* ) [“”«»"]
    | ['‘‚’] (?P<single> .*? ) ['’‘] (?=[\s,;:]|$)
    | (?P<bare> [^\s,;:\#][^\s,;\#]* )
    """,
    re.VERBOSE,
)
_TIME = re.compile(r"\s*@\s*(?:(\d{1,4}):)??(?:(\d{1,4}):)?(\d{1,9}(?:[.,]\d*)?)s?(?=[\s,;]|$)")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060"))


@dataclass(frozen=True)
class Words:
    words: list[str]
    notes: dict[str, str] = field(default_factory=dict)
    time: float | None = None


def split(line: str) -> Words:
    if len(line) > LONGEST_LINE:
        raise InputError(say("error.line-long"))
    line = unicodedata.normalize("NFC", line.translate(_INVISIBLE))
    words, notes, time, start = [], {}, None, 0
    if stamp := _TIME.match(line):
        hours, minutes, seconds = (float(part.replace(",", ".")) for part in stamp.groups("0"))
        time, start = hours * 3600 + minutes * 60 + seconds, stamp.end()
    elif line.lstrip().startswith("@"):
        raise InputError(say("error.not-a-time", text=shown(line.split()[0])))
    for token in _TOKEN.finditer(line, start):
        if token["key"]:
            notes[token["key"].casefold()] = token["value"].strip('"“„”')
        elif token["straight"] is not None:
            words.append(token["straight"].replace('""', '"'))
        elif token["bare"]:
            if token["bare"][0] in '"“„':
                raise InputError(say("error.open-quote", text=shown(token["bare"][1:])))
            words.append(token["bare"].removesuffix(":"))
        elif not token["comment"]:
            words.append(token["curly"] or token["single"] or "")
    return Words(words, notes, time)


def quoted(name: str) -> str:
    return name if re.fullmatch(r"\w[\w.-]*", name) else '"' + name.replace('"', '""') + '"'


def whole_number(word: str, what: str = "number") -> int:
    """`what` is number, number card, line or version."""
    if not re.fullmatch(r"[0-9]{1,9}", word):
        raise InputError(
            say(f"error.not-a-{what.removeprefix('a ').replace(' ', '-')}", text=shown(word))
        )
    return int(word)


def written(step: object, time: float | None, notes: Mapping[str, str]) -> str:
    """The line for an event or a correction."""
    noted = (f"{key}={_note_value(value)}" for key, value in notes.items())
    return " ".join([*([] if time is None else [f"@{time:.1f}"]), str(step), *noted])


def _note_value(value: str) -> str:
    return (
        value if re.fullmatch(r'[^\s,;#"“„”]+', value) else '"' + re.sub(r'[\s"]', " ", value) + '"'
    )
