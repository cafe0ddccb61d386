"""The options that several commands share, and how their values are read."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from kiebitz.i18n.phrases import command_language, phrase
from referee import InputError, Message
from referee.errors import shown

_NAME = re.compile(r"""(?:\s*["“„](?P<quoted>(?:[^"“”]|"")*)["“”]\s*|(?P<bare>[^,;]*))[,;]""")
_LIVES = re.compile(r'(\s*"[^"]*"\s*|[^,;=]+)=\s*([0-9]{1,9})\s*(?:[,;]|$)')
PLAYERS = (
    "Names with commas between, clockwise from the seat at the camera, or the next on its left."
)
GameName = Annotated[str, typer.Argument(help="schnauz, niet-twijfelen or kraak-de-code.")]
Rules = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="NAME=VALUE", help="A house rule; see 'kiebitz rules GAME'."),
]
FirstDealer = Annotated[
    str | None, typer.Option("--dealer", metavar="NAME", help="Who deals or opens first.")
]
StartingLives = Annotated[
    str | None,
    typer.Option("--lives", metavar="NAME=N,...", help="Schnauz: the lives left at the start."),
]
SourceName = Annotated[
    str | None, typer.Option(help="A camera index, a video file, a stream URL, or none to type.")
]
Language = Annotated[str | None, typer.Option("--lang", help="en, de or nl.")]
Mute = Annotated[bool, typer.Option("--mute", help="Print, but do not speak.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Draw = Annotated[Path | None, typer.Option(metavar="DIR", help="Save the photos, cards outlined.")]
Record = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write the game to this new file.")
]
DeckPath = Annotated[
    Path | None,
    typer.Option("--deck", metavar="FILE", help="A deck file: enrolled, or other numbers."),
]
Mirror = Annotated[
    bool | None,
    typer.Option(
        "--mirror/--no-mirror", help="Whether the picture is mirrored. Default: find out."
    ),
]


def warn(warning: Message | str) -> None:
    text = warning if isinstance(warning, str) else warning.text(command_language())
    one_line = "".join(sign if sign.isprintable() else " " for sign in text)
    print(f"kiebitz: {one_line}", file=sys.stderr)


def names(players: str | None) -> list[str]:
    """The names in a list. One that holds a comma stands in quotes, as in a spreadsheet's file."""
    listed = (players or "").strip().rstrip(",;")
    return [
        found["bare"] if found["quoted"] is None else found["quoted"].replace('""', '"')
        for found in _NAME.finditer(f"{listed}," if listed else "")
    ]


def starting_lives(text: str | None) -> dict[str, int]:
    listed = (text or "").strip().rstrip(",;")
    if _LIVES.sub("", listed):
        raise InputError(phrase("usage.lives", text=shown(listed)))
    return {"".join(names(name)): int(count) for name, count in _LIVES.findall(listed)}


def house_rules(rules: list[str] | None) -> dict[str, str]:
    for rule in rules or []:
        if "=" not in rule:
            raise InputError(phrase("usage.rule", text=shown(rule)))
    return dict(rule.split("=", 1) for rule in rules or [])
