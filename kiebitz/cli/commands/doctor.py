"""The command that checks the set-up."""

from pathlib import Path
from typing import Annotated

import typer

from kiebitz.cli.commands.options import Language
from kiebitz.i18n.phrases import choose_language
from kiebitz.session.new_match import open_deck
from referee.deck_file import NUMBERS, PLAYING, DeckFile


def doctor(
    video: Annotated[str | None, typer.Argument(help="A video, as with --source.")] = None,
    source: Annotated[
        str, typer.Option(help="A camera index, a video file, a stream URL, or none.")
    ] = "auto",
    deck: Annotated[str, typer.Option(help="playing, numbers, or a deck file.")] = PLAYING,
    lang: Language = None,
) -> None:
    """Check camera, light, card size, voice and microphone, and say what to change."""
    from kiebitz.doctor import check_camera, check_microphone, check_voice, report

    language, source = choose_language(lang), video or source
    cards = DeckFile(NUMBERS) if deck == NUMBERS else open_deck(Path(deck))
    if source.casefold() != "none":
        print(report("camera", check_camera(source, cards), language), flush=True)
    print(report("voice", check_voice(language), language), flush=True)
    print(report("microphone", check_microphone(), language))
