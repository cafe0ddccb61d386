"""The commands that run a game: play, resume and demo."""

import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from kiebitz import archive, journal
from kiebitz.journal import Journal
from kiebitz.new_match import check_kind, open_deck
from kiebitz.phrases import choose_language, phrase
from kiebitz.running import RunningGame
from kiebitz.sitting import Sitting
from kiebitz.speech import Speech
from kiebitz.terminal import Keyboard, Terminal
from referee import Match, read_record
from referee.deck_file import DeckFile
from referee.errors import shown
from referee.games import find_game

if TYPE_CHECKING:
    from vision.sources import Source

DEMO = Path(__file__).with_name("demo")
_QUIT = ("quit", "exit", "stop", "ende")
_LAST_WORDS_SECONDS = 20.0


@dataclass(frozen=True)
class Options:
    """Where one is None, a resumed game takes it from its record."""

    source: str | None = None
    language: str | None = None
    mute: bool = False
    deck: DeckFile | None = None
    mirror: bool | None = None
    # Timed lines that go with a video.
    calls: Sequence[str] = ()


@contextmanager
def _opened(source: str | None) -> Iterator["Source | None"]:
    if source is None or source.casefold() == "none":
        yield None
        return
    from vision.sources import open_source

    with closing(open_source(source)) as opened:
        yield opened


def _loop(sitting: Sitting, terminal: Terminal, source: "Source | None", options: Options) -> None:
    running, keyboard = RunningGame(sitting, terminal.warn), Keyboard()
    started, first = time.monotonic(), running.now
    is_paced = source is not None and not source.is_live and sys.stdout.isatty()
    has_quit = False
    running.type(options.calls, wait_for_time=True)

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
    running.watch(source, attend, options.deck, options.mirror)
    terminal.status(running.status())
    if source.trouble or (source.is_live and not has_quit and not sitting.match.finished):
        terminal.warn(source.trouble or f"{source.name} has ended")


def _run(sitting: Sitting, source: "Source | None", options: Options) -> None:
    sitting.display = terminal = Terminal(sitting.language)
    speech = None if options.mute else Speech(sitting.language, terminal.warn)
    sitting.voice, patience = speech, 0.0
    with ExitStack() as stack:
        if sitting.journal:
            stack.callback(sitting.journal.close)
            archive.remember(sitting.journal.path)
            terminal.show(phrase("play.record", path=sitting.journal.path).text(sitting.language))
            terminal.show(phrase("play.hint").text(sitting.language))
        try:
            _loop(sitting, terminal, source, options)
            patience = _LAST_WORDS_SECONDS
        except KeyboardInterrupt:
            print(file=sys.stderr)
        finally:
            if sitting.journal and not sitting.match.finished:
                terminal.warn(phrase("play.resume", path=sitting.journal.path))
            if speech:
                speech.close(patience)


def play(match: Match, record: Path | None, options: Options) -> None:
    path, language = (
        record or archive.new_record_path(match.game),
        choose_language(options.language),
    )
    journal.refuse_existing(path)
    with _opened(options.source) as opened:
        match.play(journal.stamp(language))
        if opened and opened.is_live and opened.name.startswith("camera"):
            match.play(f"# {opened.name}")
        if options.deck and options.deck.path and options.deck.pictures:
            match.play(f"# enrolled {options.deck.path.resolve()}")
        _run(Sitting(match, language, Journal.create(path, match.lines)), opened, options)


def _noted(match: Match, word: str) -> str | None:
    notes = (re.fullmatch(rf"# {word} (.+)", line) for line in match.lines)
    return next((note[1] for note in notes if note), None)


def resume(path: Path | None, options: Options) -> None:
    warn = Terminal("en").warn
    record, stored = Journal.reopen(path or archive.last_unfinished(warn))
    if stored.torn:
        warn(
            f"the last line was half-written, and is set aside: {shown(stored.torn.rstrip(chr(0)))}"
        )
    # The game's camera, if it had one; a file or a stream has to be named again.
    camera = _noted(stored.match, "camera")
    source = options.source or (camera if camera and camera.isdecimal() else None)
    enrolled = _noted(stored.match, "enrolled")
    if enrolled and Path(enrolled).is_file() and not options.deck:
        options = replace(options, deck=open_deck(Path(enrolled)))
    check_kind(options.deck, stored.match.game)
    language = choose_language(options.language or stored.language)
    with _opened(source) as opened:
        _run(Sitting(stored.match, language, record), opened, options)


def demo(game: str, options: Options) -> None:
    name, language = find_game(game).name, choose_language(options.language)
    header = read_record(DEMO / f"{name}.txt")
    calls = (DEMO / f"{name}.calls.txt").read_text("utf-8").splitlines()
    with _opened(str(DEMO / f"{name}.mp4")) as opened:
        Terminal(language).show(phrase("play.demo", players=header.players).text(language))
        match = Match(name, header.players, header.rules)
        _run(Sitting(match, language), opened, replace(options, calls=calls))
