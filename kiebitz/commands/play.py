"""The commands that run a game."""

from pathlib import Path
from typing import Annotated

import typer

from kiebitz.commands.options import (
    PLAYERS,
    DeckPath,
    GameName,
    Language,
    Mirror,
    Mute,
    NoPage,
    Record,
    Rules,
    SourceName,
    house_rules,
    names,
)
from kiebitz.new_match import new_match, open_deck
from kiebitz.phrases import choose_language


def demo(
    game: GameName = "schnauz", lang: Language = None, mute: Mute = False, no_page: NoPage = False
) -> None:
    """Referee a short bundled video. Needs no camera."""
    from kiebitz import playing

    playing.demo(game, playing.Options(language=choose_language(lang), mute=mute))


def play(
    game: GameName,
    players: Annotated[str, typer.Option(help=PLAYERS)],
    source: SourceName = None,
    record: Record = None,
    lang: Language = None,
    rule: Rules = None,
    deck: DeckPath = None,
    mirror: Mirror = None,
    mute: Mute = False,
    no_page: NoPage = False,
) -> None:
    """Referee a game, through camera 0 unless --source says otherwise."""
    from kiebitz import playing

    deck_file = open_deck(deck)
    match = new_match(game, names(players), house_rules(rule), deck_file)
    options = playing.Options(source or "0", choose_language(lang), mute, deck_file, mirror)
    playing.play(match, record, options)


def resume(
    file: Annotated[Path | None, typer.Argument(help="Default: the last unfinished game.")] = None,
    source: SourceName = None,
    lang: Language = None,
    deck: DeckPath = None,
    mirror: Mirror = None,
    mute: Mute = False,
    no_page: NoPage = False,
) -> None:
    """Go on with a recorded game."""
    from kiebitz import playing

    language = lang and choose_language(lang)
    playing.resume(file, playing.Options(source, language, mute, open_deck(deck), mirror))
