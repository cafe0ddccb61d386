"""The command that judges a finished game."""

import json
from pathlib import Path
from typing import Annotated

import typer

from kiebitz import reports
from kiebitz.commands.options import (
    PLAYERS,
    AsJson,
    DeckPath,
    Language,
    Mirror,
    Record,
    Rules,
    house_rules,
    names,
    warn,
)
from kiebitz.journal import Journal, refuse_existing
from kiebitz.new_match import new_match, open_deck
from kiebitz.phrases import choose_language
from referee import InputError


def review(
    file: Annotated[Path, typer.Argument(help="A game record, or a video.")],
    game: Annotated[str | None, typer.Option(help="The game in a video.")] = None,
    players: Annotated[str | None, typer.Option(help=PLAYERS)] = None,
    rule: Rules = None,
    calls: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Timed lines for a video.")
    ] = None,
    deck: DeckPath = None,
    mirror: Mirror = None,
    as_json: AsJson = False,
    record: Record = None,
    lang: Language = None,
) -> None:
    """Judge a game record or a video."""
    from kiebitz import reviewing

    language, deck_file = choose_language(lang), open_deck(deck)
    if record:
        refuse_existing(record)
    if reviewing.is_video(file):
        if not (game and players):
            raise InputError(f"{file} is no game record; for a video, give --game and --players")
        match = new_match(game, names(players), house_rules(rule), deck_file)
        timed = reviewing.read_calls(calls, match) if calls else []
        match = reviewing.review_video(file, match, timed, language, warn, deck_file, mirror).match
    elif calls:
        raise InputError("--calls goes with a video; add the lines to the record itself")
    else:
        match = reviewing.review_record(
            file, game, names(players), house_rules(rule), deck_file, warn
        )
    print(
        json.dumps(reports.review_json(match, language))
        if as_json
        else reports.review_text(match, language)
    )
    if record:
        Journal.create(record, match.lines).close()
