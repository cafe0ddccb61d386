"""The commands that print a deck or learn one."""

from pathlib import Path
from typing import Annotated

import typer

from kiebitz.commands.options import (
    DeckPath,
    Language,
)
from kiebitz.new_files import write_new
from kiebitz.new_match import open_deck
from kiebitz.phrases import choose_language
from referee import InputError
from referee.deck_file import NUMBERS, DeckFile

app = typer.Typer(help="Print the number deck, or learn your own deck.", rich_markup_mode=None)


@app.command("print")
def print_deck(
    out: Annotated[Path, typer.Argument(metavar="OUT.pdf")],
    deck: DeckPath = None,
    paper: Annotated[str, typer.Option(help="a4 or letter.")] = "a4",
    fold: Annotated[
        bool, typer.Option("--fold", help="Fold and glue, for one-sided printers.")
    ] = False,
    lang: Language = None,
) -> None:
    """Write the number deck as a PDF."""
    from kiebitz.deck_printing import deck_pdf

    numbers = open_deck(deck) or DeckFile(NUMBERS)
    if numbers.kind != NUMBERS:
        raise InputError(f"{deck} holds playing cards; only number decks can be printed")
    write_new(out, deck_pdf(numbers.numbers, paper, fold, choose_language(lang)))
    print(out)
