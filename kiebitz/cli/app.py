"""The command line: which commands there are, and how errors end."""

import errno
import io
import os
import signal
import sys
import threading
from typing import NoReturn

import typer

from kiebitz.cli import help
from kiebitz.cli.commands import decks, doctor, hearing, lists, photos, play, review
from kiebitz.cli.commands.options import warn
from kiebitz.i18n.phrases import command_language, phrase
from kiebitz.storage.journal import CannotRecord
from referee import InputError, Message, text_file
from referee.errors import DiskFull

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
    # Names with spaces between them arrive as extra arguments, and get a hint of their own.
    app.command(context_settings={"allow_extra_args": command is play.play})(command)
app.add_typer(decks.app, name="deck")
app.add_typer(hearing.app)


def _stop(cause: Message, status: int) -> NoReturn:
    warn(cause)
    sys.exit(status)


def _terminated(number: int, _frame: object) -> NoReturn:
    """Leave through the `finally` blocks, which remove unfinished outputs."""
    sys.exit(128 + number)


def main() -> None:
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, _terminated)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    commands, language = typer.main.get_command(app), command_language()
    help.translate(commands, language)
    try:
        status = commands(sys.argv[1:], prog_name="kiebitz", standalone_mode=False)
        sys.stdout.flush()
        sys.exit(status)
    except (CannotRecord, DiskFull) as error:
        _stop(error.message, 1)
    except InputError as error:
        _stop(error.message, 2)
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        cause, is_bad_path = text_file.cause_of(error), error.errno == errno.ENAMETOOLONG
        said = phrase("usage.system", path=error.filename, cause=cause) if error.filename else cause
        _stop(said, 2 if is_bad_path else 1)
    except Exception as error:
        # Typer's usage errors have no public base class in every version.
        if not hasattr(error, "format_message"):
            raise
        _stop(phrase("usage.command", cause=help.reworded(error.format_message(), language)), 2)
