"""The commands around listening."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from kiebitz.audio.listening import installation
from kiebitz.cli.commands.options import AsJson, Language, warn
from kiebitz.i18n.phrases import choose_language, phrase
from referee import InputError

app = typer.Typer(rich_markup_mode=None)


@app.command()
def hear(
    clips: Annotated[list[str], typer.Argument(metavar="WAV...")],
    language: Language = None,
    as_json: AsJson = False,
) -> None:
    """Say which call each sound clip holds."""
    language = choose_language(language)
    installation.check_ready()
    from kiebitz.audio.listening.clips import call_in
    from kiebitz.audio.listening.ear import open_ear
    from kiebitz.audio.listening.sound_files import read_clip

    ear, has_failed = open_ear(language), False
    for clip in clips:
        try:
            call = call_in(read_clip(Path(clip)), ear)
        except InputError as error:
            warn(error.text(language))
            has_failed = True
            continue
        line = json.dumps({"file": clip, "call": call}) if as_json else f"{clip}: {call or '-'}"
        print(line, flush=True)
    if has_failed:
        raise typer.Exit(2)


@app.command()
def download_speech_model(language: Language = None) -> None:
    """Get the speech model for --listen. It is needed once, and is a download of 1 GB."""
    language = choose_language(language)
    installation.check_extra()
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeRemainingColumn

    from kiebitz.audio.listening.download import DownloadFailed, download

    columns = "{task.description}", BarColumn(), TimeRemainingColumn()
    bar = Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    )
    task = bar.add_task("", total=1)

    def show(share: float) -> None:
        text = phrase("speech-model.fetching", percent=int(100 * share)).text(language)
        bar.update(task, completed=share, description=text)

    try:
        with bar:
            folder = download(show)
    except DownloadFailed as error:
        warn(error.text(language))
        raise typer.Exit(1) from None
    print(phrase("speech-model.ready-in", folder=str(folder)).text(language))
