"""The commands that read cards and value hands."""

import json
import os
import re
from pathlib import Path
from typing import Annotated

import typer

from kiebitz.cli.commands.options import PLAYERS, AsJson, DeckPath, Draw, Language, names, warn
from kiebitz.cli.hand_values import hand_json, hand_line
from kiebitz.i18n.phrases import choose_language, phrase
from kiebitz.session.new_match import open_deck
from referee import InputError
from referee.cards import parse_cards, refuse_two_readings


def read(
    files: Annotated[list[str], typer.Argument(metavar="FILE...")],
    deck: Annotated[str, typer.Option(help="playing, numbers or a deck file.")] = "playing",
    as_json: AsJson = False,
    draw: Draw = None,
) -> None:
    """Read the cards in photos, or follow them through a video, a stream or a camera (0)."""
    from kiebitz.cli import reading

    if errors := reading.read(files, deck, as_json, draw):
        for error in errors:
            warn(error.message)
        raise typer.Exit(2)


def score(
    cards: Annotated[
        list[str],
        typer.Argument(
            metavar="CARD CARD CARD | PHOTO",
            help="Three cards, such as Ah Kh 10h, or a photo of the showdown.",
        ),
    ],
    deck: DeckPath = None,
    players: Annotated[str | None, typer.Option(help=PLAYERS)] = None,
    as_json: AsJson = False,
    draw: Draw = None,
    lang: Language = None,
) -> None:
    """Value a Schnauz hand: three cards, or a photo."""
    language = choose_language(lang)
    if len(cards) == 1 and (re.search(r"[./\\]", cards[0]) or os.path.lexists(cards[0])):
        from kiebitz.cli import photo_scoring

        photo_scoring.score(Path(cards[0]), open_deck(deck), names(players), as_json, draw)
        return
    if draw:
        raise InputError(phrase("photo.draw-needs-photo"))
    words = re.findall(r"[^\s,;]+", " ".join(cards))
    refuse_two_readings(words, [language] if lang else [])
    hand = parse_cards(words)
    print(json.dumps(hand_json(hand)) if as_json else hand_line(hand))
