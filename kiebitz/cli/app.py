"""The command line: which commands there are, and how errors end."""

import io
import os
import sys
from typing import NoReturn

import typer

from kiebitz.cli.commands import decks, doctor, hearing, lists, photos, play, review
from kiebitz.cli.commands.options import warn
from kiebitz.storage.journal import CannotRecord
from referee import InputError

app = typer.Typer(
    help="A referee for real card tables. With no command, it opens the start page.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

app.callback(invoke_without_command=True)(play.start)
for command in (
    play.demo,
    play.play,
    play.resume,
    review.review,
    photos.read,
    photos.score,
    lists.rules,
    lists.games,
    doctor.doctor,
):
    app.command()(command)
app.add_typer(decks.app, name="deck")
app.add_typer(hearing.app)


def _stop(cause: str, status: int) -> NoReturn:
    warn(cause)
    sys.exit(status)


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        status = app(sys.argv[1:], prog_name="kiebitz", standalone_mode=False)
        sys.stdout.flush()
        sys.exit(status)
    except InputError as error:
        _stop(str(error), 2)
    except CannotRecord as error:
        _stop(str(error), 1)
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except Exception as error:
        # Typer's usage errors have no public base class in every version.
        if not hasattr(error, "format_message"):
            raise
        _stop(f"{error.format_message()} (see --help)", 2)
