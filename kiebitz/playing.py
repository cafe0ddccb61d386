"""The commands that run a game: play, resume and demo."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from kiebitz import archive, journal
from kiebitz.journal import Journal
from kiebitz.phrases import choose_language, phrase
from kiebitz.running import RunningGame
from kiebitz.sitting import Sitting
from kiebitz.speech import Speech
from kiebitz.terminal import Keyboard, Terminal
from referee import InputError, Match, parse_record
from referee.errors import shown
from referee.games import find_game

if TYPE_CHECKING:
    from vision.sources import Source

DEMO = Path(__file__).with_name("demo")
_QUIT = ("quit", "exit", "stop", "ende")
_LAST_WORDS_SECONDS = 20.0


def needs_schnauz(game: str, instead: str) -> None:
    if game != "schnauz":
        raise InputError(f"the camera follows only schnauz, not {game}; {instead}")


@contextmanager
def _opened(source: str | None, game: str) -> Iterator["Source | None"]:
    if (source or ("0" if game == "schnauz" else "none")).casefold() == "none":
        yield None
        return
    needs_schnauz(game, "type the moves with --source none")
    from vision.sources import open_source

    with closing(open_source(source or "0")) as opened:
        yield opened


def _loop(sitting: Sitting, terminal: Terminal, source: "Source | None") -> None:
    running, keyboard = RunningGame(sitting, terminal.warn), Keyboard()
    started, first = time.monotonic(), running.now
    is_paced = source is not None and not source.is_live and sys.stdout.isatty()
    has_quit = False

    def attend(wait: float = 0) -> bool:
        nonlocal has_quit
        if is_paced:
            wait = max(0, running.now - first - (time.monotonic() - started))
            time.sleep(wait if keyboard.is_closed else 0)
        running.type([], wait_for_time=True)
        for line in keyboard.lines(wait):
            if line.casefold() in _QUIT:
                has_quit = True
                return False
            if line.casefold() in ("help", "?", "hilfe", "hulp"):
                terminal.show(phrase(f"help.{sitting.match.game}").text(sitting.language))
                terminal.show(phrase("help.corrections").text(sitting.language))
            else:
                running.type([line], wait_for_time=source is not None)
            terminal.status(running.status())
        terminal.status(running.status())
        if source is None:
            return not keyboard.is_closed
        # At a terminal the players may still want to correct the last verdict.
        can_correct = keyboard.is_terminal and not keyboard.is_closed
        return not (source.is_live and sitting.match.finished and not can_correct)

    terminal.status(running.status())
    if source is None:
        while attend(wait=0.5):
            pass
        return
    running.watch(source, attend)
    terminal.status(running.status())
    if source.trouble or (source.is_live and not has_quit and not sitting.match.finished):
        terminal.warn(source.trouble or f"{source.name} has ended")


def _run(sitting: Sitting, source: "Source | None", mute: bool) -> None:
    sitting.display = terminal = Terminal(sitting.language)
    speech = None if mute else Speech(sitting.language, terminal.warn)
    sitting.voice, patience = speech, 0.0
    with ExitStack() as stack:
        if sitting.journal:
            stack.callback(sitting.journal.close)
            archive.remember(sitting.journal.path)
            terminal.show(phrase("play.record", path=sitting.journal.path).text(sitting.language))
            terminal.show(phrase("play.hint").text(sitting.language))
        try:
            _loop(sitting, terminal, source)
            patience = _LAST_WORDS_SECONDS
        except KeyboardInterrupt:
            print(file=sys.stderr)
        finally:
            if sitting.journal and not sitting.match.finished:
                terminal.warn(phrase("play.resume", path=sitting.journal.path))
            if speech:
                speech.close(patience)


def play(match: Match, source: str | None, record: Path | None, language: str, mute: bool) -> None:
    path = record or archive.new_record_path(match.game)
    journal.refuse_existing(path)
    with _opened(source, match.game) as opened:
        match.play(journal.stamp(language))
        if opened and opened.is_live and opened.name.startswith("camera"):
            match.play(f"# {opened.name}")
        _run(Sitting(match, language, Journal.create(path, match.lines)), opened, mute)


def resume(path: Path | None, source: str | None, language: str | None, mute: bool) -> None:
    warn = Terminal("en").warn
    language = language and choose_language(language)
    record, stored = Journal.reopen(path or archive.last_unfinished(warn))
    if stored.torn:
        warn(
            f"the last line was half-written, and is set aside: {shown(stored.torn.rstrip(chr(0)))}"
        )
    if source is None:
        # The game's camera, if it had one; a file or a stream has to be named again.
        cameras = (re.fullmatch(r"# camera (\d+)", line) for line in stored.match.lines)
        source = next((camera[1] for camera in cameras if camera), "none")
    with _opened(source, stored.match.game) as opened:
        _run(
            Sitting(stored.match, choose_language(language or stored.language), record),
            opened,
            mute,
        )


def demo(game: str, language: str, mute: bool) -> None:
    needs_schnauz(find_game(game).name, "try 'kiebitz demo schnauz'")
    match = parse_record((DEMO / "schnauz.txt").read_text("utf-8"))
    with _opened(str(DEMO / "schnauz.mp4"), match.game) as opened:
        Terminal(language).show(phrase("play.demo", players=match.players).text(language))
        _run(Sitting(Match(match.game, match.players, match.rules), language), opened, mute)
