"""Get a game ready: its record, its source and its language. A new one, an old one, or a demo."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from kiebitz.cli.terminal import Terminal
from kiebitz.i18n.phrases import choose_language, phrase
from kiebitz.session.announcer import Sitting
from kiebitz.session.new_match import check_kind, open_deck
from kiebitz.session.running_game import RunningGame
from kiebitz.storage import archive, journal, season
from kiebitz.storage.journal import Journal
from kiebitz.storage.pictures import Album
from kiebitz.web.wishes import NoPicture
from referee import InputError, Match, read_record
from referee.deck_file import PLAYING, DeckFile
from referee.errors import shown
from referee.events import Lives
from referee.games import find_game

if TYPE_CHECKING:
    from vision.sources.source import Source

DEMO = Path(__file__).parent.with_name("demo")
BROWSER_CAMERAS = ("phone", "browser")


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


@contextmanager
def _opened(source: str | None) -> Iterator["Source | None"]:
    if source is None or source.casefold() == "none":
        yield None
        return
    from vision.sources.source import open_source

    try:
        opened = open_source(source)
    except InputError as error:
        raise NoPicture(error.message) from None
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
            running.sitting.tell(phrase("name.video-stopped"))

    with closing(Recorder(Album.beside(record.path), stopped)) as recorder:
        running.on_frame.append(recorder.add)
        yield


def _check_listening(options: Options) -> None:
    if options.listen:
        from kiebitz.audio import listening

        listening.check_ready()


def _camera_note(source: "Source | None") -> str:
    """The record's comment on its camera. A stream's name holds no password."""
    if not (source and source.is_live):
        return "# camera none"
    return f"# {source.name}" if source.name.startswith("camera ") else f"# camera {source.name}"


def _noted(match: Match, word: str) -> str | None:
    notes = (re.fullmatch(rf"# {word} (.+)", line) for line in reversed(match.lines))
    return next((note[1] for note in notes if note), None)


def _discard_if_unplayed(record: Path, match: Match) -> None:
    if all(isinstance(entry.event, Lives) for entry in match.timeline.entries):
        with suppress(OSError, InputError):
            # Another program may have written to it.
            if record.read_bytes() == match.record.encode(errors="replace"):
                record.unlink()
                Album.beside(record).delete()


@contextmanager
def new_game(match: Match, record: Path | None, options: Options) -> Iterator[Setup]:
    """A game that ends with no move leaves nothing behind, unless the user named its record."""
    path = record or archive.new_record_path(match.game)
    language = choose_language(options.language)
    journal.refuse_existing(path)
    _check_listening(options)
    with _opened(options.source) as opened:
        match.play(journal.stamp(language))
        if opened and opened.is_live:
            match.play(_camera_note(opened))
        if options.deck and options.deck.path and options.deck.pictures:
            match.play(f"# enrolled {options.deck.path.resolve()}")
        created = Journal.create(path, match.lines)
        Album.beside(path).set_aside()
        try:
            yield Setup(Sitting(match, language, created), opened, options)
        finally:
            created.close()
            if not record:
                _discard_if_unplayed(path, match)


@contextmanager
def with_camera(setup: Setup, address: str, source: "Source | None") -> Iterator[Setup]:
    """The same game, seen through another source that is already open."""
    with closing(source) if source else nullcontext():
        if setup.source:
            setup.source.close()
        setup.sitting.record([_camera_note(source)])
        options = replace(setup.options, source=address, is_from_page=True, observations=None)
        yield Setup(setup.sitting, source, options)


def _own_camera(match: Match, options: Options, known_stream: str) -> str | None:
    """A record alone never makes Kiebitz dial an address: the user must have named it too."""
    camera = _noted(match, "camera") or ""
    has_page = options.page or options.is_from_page
    if camera.isdecimal() or (camera in BROWSER_CAMERAS and has_page):
        return camera
    if "://" not in camera:
        return None
    from vision.sources.streams import without_secrets

    return known_stream if camera == without_secrets(known_stream) else None


@contextmanager
def resumed_game(path: Path | None, options: Options, known_stream: str = "") -> Iterator[Setup]:
    """With the game's own camera, or none, unless the options name a source."""
    warn = Terminal(choose_language(options.language)).warn
    _check_listening(options)
    record, stored = Journal.reopen(path or season.last_unfinished(warn))
    with closing(record), ExitStack() as stack:
        language = choose_language(options.language or stored.language)
        sitting = Sitting(stored.match, language, record)
        if stored.torn:
            torn = shown(stored.torn.rstrip("\0"))
            Terminal(language).warn(phrase("terminal.half-written", line=torn))
        enrolled = _noted(stored.match, "enrolled")
        if enrolled and Path(enrolled).is_file() and not options.deck:
            options = replace(options, deck=open_deck(Path(enrolled)))
        check_kind(options.deck, stored.match.game)
        source = options.source or _own_camera(stored.match, options, known_stream)
        try:
            opened = stack.enter_context(_opened(source))
        except NoPicture:
            if not options.is_from_page:
                raise
            source, opened = None, None
            sitting.tell(phrase("name.camera-gone"))
        note = _camera_note(opened)
        if options.source and note != f"# camera {_noted(stored.match, 'camera') or 'none'}":
            sitting.record([note])
        yield Setup(sitting, opened, replace(options, source=source))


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
        if match.timeline.game.deck_kind == PLAYING:
            Terminal(language).show((DEMO / "CREDITS").read_text("utf-8").strip())
        yield Setup(Sitting(match, language), opened, replace(options, calls=calls))
