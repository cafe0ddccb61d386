"""The commands that print rules and past games."""

import json
from typing import Annotated

import typer

from kiebitz.cli.commands.options import AsJson, GameName, Language, warn
from kiebitz.i18n.phrases import choose_language
from kiebitz.reports import summary
from referee import InputError
from referee.games import find_game


def rules(game: GameName, lang: Language = None) -> None:
    """Print how a game is played, and its house rules."""
    print(summary.rules_text(find_game(game), choose_language(lang)))


def games(
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print a table for a spreadsheet.")] = False,
    lang: Language = None,
) -> None:
    """List past games and each player's standings."""
    from kiebitz.storage import archive

    if as_json and as_csv:
        raise InputError("choose --json or --csv, not both")
    past = archive.past_games(warn)
    standings = archive.standings(past)
    if as_json:
        print(json.dumps(summary.games_json(past, standings)))
    elif as_csv:
        print(summary.games_csv(past, standings), end="")
    else:
        print(summary.games_text(past, standings, choose_language(lang)))
