"""Get a game ready: its record, its source and its language. A new one, an old one, or a demo."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from kiebitz.cli.terminal import Terminal
from kiebitz.i18n.phrases import choose_language, phrase
from kiebitz.session.announcer import Sitting
from kiebitz.session.new_match import check_kind, open_deck
from kiebitz.session.running_game import RunningGame
from kiebitz.storage import archive, journal
from kiebitz.storage.journal import Journal
from kiebitz.storage.pictures import Album
from kiebitz.web.wording import wording
from referee import InputError, Match, read_record
from referee.deck_file import DeckFile
from referee.errors import shown
from referee.games import find_game
from vision.sources.passwords import open_quietly

if TYPE_CHECKING:
    from vision.sources.source import Source

DEMO = Path(__file__).parent.with_name("demo")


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
    page: bool = False
    share: bool = False
    listen: bool = False
    # A game begun on a page is ended there too, not by closed input or by its video's end.
    is_from_page: bool = False
    keep_video: bool = False
    # A new file for what the camera observed, as JSON lines.
    observations: Path | None = None


@dataclass(frozen=True)
class Setup:
    sitting: Sitting
    source: "Source | None"
    options: Options


class NoPicture(InputError):
    """The source could not be opened."""


@contextmanager
def _opened(source: str | None) -> Iterator["Source | None"]:
    if source is None or source.casefold() == "none":
        yield None
        return
    try:
        opened = open_quietly(source)
    except InputError as error:
        raise NoPicture(str(error)) from None
    with closing(opened):
        yield opened


@contextmanager
def equipped(running: RunningGame, options: Options) -> Iterator[None]:
    """Keep what the options ask for beside the record: the observations and the video."""
    running.observations_path = options.observations
    if not (options.keep_video and (record := running.sitting.journal)):
        yield
        return
    from kiebitz.storage.recording import Recorder

    def stopped() -> None:
        with running.changing():
            running.sitting.tell(wording("name.video-stopped"))

    with closing(Recorder(Album.beside(record.path), stopped)) as recorder:
        running.on_frame.append(recorder.add)
        yield


def _check_listening(options: Options) -> None:
    if options.listen:
        from kiebitz.audio import listening

        listening.check_ready()


@contextmanager
def new_game(match: Match, record: Path | None, options: Options) -> Iterator[Setup]:
    path = record or archive.new_record_path(match.game)
    language = choose_language(options.language)
    journal.refuse_existing(path)
    _check_listening(options)
    with _opened(options.source) as opened:
        match.play(journal.stamp(language))
        if opened and opened.is_live and opened.name.startswith("camera "):
            match.play(f"# {opened.name}")
        if options.deck and options.deck.path and options.deck.pictures:
            match.play(f"# enrolled {options.deck.path.resolve()}")
        with closing(Journal.create(path, match.lines)) as created:
            yield Setup(Sitting(match, language, created), opened, options)


def _noted(match: Match, word: str) -> str | None:
    notes = (re.fullmatch(rf"# {word} (.+)", line) for line in match.lines)
    return next((note[1] for note in notes if note), None)


@contextmanager
def resumed_game(path: Path | None, options: Options) -> Iterator[Setup]:
    warn = Terminal("en").warn
    _check_listening(options)
    record, stored = Journal.reopen(path or archive.last_unfinished(warn))
    with closing(record):
        if stored.torn:
            torn = shown(stored.torn.rstrip("\0"))
            warn(f"the last line was half-written, and is set aside: {torn}")
        # The game's camera, if it had one; a file or a stream has to be named again.
        camera = _noted(stored.match, "camera")
        if camera and camera.isdecimal() and not options.source:
            options = replace(options, source=camera)
        enrolled = _noted(stored.match, "enrolled")
        if enrolled and Path(enrolled).is_file() and not options.deck:
            options = replace(options, deck=open_deck(Path(enrolled)))
        check_kind(options.deck, stored.match.game)
        language = choose_language(options.language or stored.language)
        with _opened(options.source) as opened:
            yield Setup(Sitting(stored.match, language, record), opened, options)


@contextmanager
def demo_game(game: str, options: Options) -> Iterator[Setup]:
    name, language = find_game(game).name, choose_language(options.language)
    header = read_record(DEMO / f"{name}.txt")
    calls = (DEMO / f"{name}.calls.txt").read_text("utf-8").splitlines()
    with _opened(str(DEMO / f"{name}.mp4")) as opened:
        Terminal(language).show(
            phrase("play.demo-calls" if calls else "play.demo", players=header.players).text(
                language
            )
        )
        match = Match(name, header.players, header.rules)
        yield Setup(Sitting(match, language), opened, replace(options, calls=calls))
