"""The command that judges a finished game."""

import json
from pathlib import Path
from typing import Annotated

import typer

from kiebitz.cli.commands.options import (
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
from kiebitz.i18n.phrases import choose_language
from kiebitz.reports import summary
from kiebitz.session.new_match import new_match, open_deck
from kiebitz.storage.journal import Journal
from referee import InputError


def review(
    file: Annotated[Path, typer.Argument(help="A game record, or a video.")],
    game: Annotated[str | None, typer.Option(help="The game in a video.")] = None,
    players: Annotated[str | None, typer.Option(help=PLAYERS)] = None,
    rule: Rules = None,
    calls: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Timed lines for a video.")
    ] = None,
    listen: Annotated[
        bool, typer.Option("--listen", help="Take calls from the video's sound.")
    ] = False,
    deck: DeckPath = None,
    mirror: Mirror = None,
    as_json: AsJson = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a report to this new file.")
    ] = None,
    video: Annotated[
        Path | None,
        typer.Option(metavar="OUT.mp4", help="Write the video with rulings and score drawn in."),
    ] = None,
    record: Record = None,
    lang: Language = None,
) -> None:
    """Judge a game record or a video."""
    from kiebitz.session import review
    from kiebitz.storage.outputs import check_outputs

    language, deck_file, outlines = choose_language(lang), open_deck(deck), None
    check_outputs(record, html, video)
    if review.is_video(file):
        from kiebitz.reports.outline_log import OutlineLog

        if not (game and players):
            raise InputError(f"{file} is no game record; for a video, give --game and --players")
        if video and video.suffix.casefold() != ".mp4":
            raise InputError(f"--video writes MP4, so {video} must end in .mp4")
        match = new_match(game, names(players), house_rules(rule), deck_file)
        timed = review.read_calls(calls, match) if calls else []
        if listen:
            from kiebitz.audio import listening

            listening.check_ready()
        outlines = OutlineLog() if video else None
        judged = review.review_video(
            file, match, timed, language, warn, deck_file, mirror, listen, outlines
        )
    elif calls:
        raise InputError("--calls goes with a video; add the lines to the record itself")
    elif video or listen:
        raise InputError(f"{'--video' if video else '--listen'} needs a video, and {file} is none")
    else:
        judged = review.Review(
            review.review_record(file, game, names(players), house_rules(rule), deck_file, warn)
        )
    result = judged.match, language, judged.doubts
    text = json.dumps(summary.review_json(*result)) if as_json else summary.review_text(*result)
    try:
        print(text, flush=True)
    finally:
        # The files are still wanted when the output's reader, such as head, has gone.
        if record:
            Journal.create(record, review.record_lines(judged, language)).close()
        if html:
            from kiebitz.reports.html_report import write_html

            write_html(html, judged, file.name, language)
        if video and outlines:
            from kiebitz.reports.film import write_film

            write_film(video, file, judged.match, outlines, language)
