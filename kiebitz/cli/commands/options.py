"""The options that several commands share, and how their values are read."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from referee import InputError
from referee.errors import shown

PLAYERS = "Names with commas between, clockwise from the seat at the bottom of the picture."
GameName = Annotated[str, typer.Argument(help="schnauz, niet-twijfelen or kraak-de-code.")]
Rules = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="NAME=VALUE", help="A house rule; see 'kiebitz rules GAME'."),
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


def warn(text: str) -> None:
    one_line = "".join(sign if sign.isprintable() else " " for sign in text)
    print(f"kiebitz: {one_line}", file=sys.stderr)


def names(players: str | None) -> list[str]:
    return re.split(r"[,;]", players.strip().rstrip(",;")) if players else []


def house_rules(rules: list[str] | None) -> dict[str, str]:
    for rule in rules or []:
        if "=" not in rule:
            raise InputError(f"write --rule NAME=VALUE, not {shown(rule)}")
    return dict(rule.split("=", 1) for rule in rules or [])
