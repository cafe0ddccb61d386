"""Get a game ready: its record, its source and its language. A new one, an old one, or a demo."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from kiebitz.i18n.phrases import choose_language, phrase
from kiebitz.session.host import Host, Warn
from kiebitz.session.new_match import check_kind, open_deck
from kiebitz.session.scorekeeper import Scorekeeper
from kiebitz.session.station import Station
from kiebitz.storage import archive, companions, journal, last_played, open_tables
from kiebitz.storage.journal import Journal
from kiebitz.storage.pictures import Album
from kiebitz.storage.stamp import Stamp
from referee import InputError, Match, Message, read_record
from referee.deck_file import PLAYING, DeckFile
from referee.errors import shown
from referee.events import Lives
from referee.games import find_game

if TYPE_CHECKING:
    from kiebitz.session.camera.placement import Placement
    from vision.sources.source import Source

DEMO = Path(__file__).parent.with_name("demo")
BROWSER_CAMERAS = ("phone", "browser")


class NoPicture(InputError):
    """The source could not be opened."""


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
    # A new file for the log of observations, which else lies beside the record.
    observations: Path | None = None
    placement: "Placement | None" = None


@dataclass(frozen=True)
class Setup:
    """`notice` is told as the game opens."""

    match: Match
    language: str
    journal: Journal | None
    source: "Source | None"
    options: Options
    notice: Message | None = None


@contextmanager
def _opened(source: str | None, station: Station) -> Iterator["Source | None"]:
    if source is None or source.casefold() == "none":
        yield None
        return
    from vision.sources.source import open_source

    try:
        opened = open_source(source, station.cameras)
    except InputError as error:
        raise NoPicture(error.message) from None
    with closing(opened):
        yield opened


def may_hold_password(source: str) -> bool:
    """Cameras take passwords before an @, in the query, and as name=value in the path."""
    return bool(re.search(r"[@?=;]", source))


def camera_note(source: "Source | None") -> str:
    """The record's comment on its camera. A stream's name holds no password."""
    if not (source and source.is_live):
        return "# camera none"
    return f"# {source.name}" if source.name.startswith("camera ") else f"# camera {source.name}"


def _noted(match: Match, word: str) -> str | None:
    notes = (re.fullmatch(rf"# {word} (.+)", line) for line in reversed(match.lines))
    return next((note[1] for note in notes if note), None)


def _discard_if_unplayed(record: Path, match: Match, warn: Warn) -> None:
    if not all(isinstance(entry.event, Lives) for entry in match.timeline.entries):
        return
    if videos := Album.beside(record).videos():
        warn(phrase("play.video-only", path=videos[0]))
    else:
        with suppress(OSError, InputError):
            # Another program may have written to it.
            if record.read_bytes() == match.record.encode(errors="replace"):
                record.unlink()
                companions.delete(record)


@contextmanager
def new_game(
    match: Match, record: Path | None, options: Options, host: Host, station: Station
) -> Iterator[Setup]:
    """A game that ends with no move or video leaves nothing, unless the user named its record."""
    language = choose_language(options.language)
    if record:
        journal.refuse_existing(record)
    if options.listen:
        host.check_listening()
    with _opened(options.source, station) as opened:
        match.play(str(Stamp.new(language)))
        if opened and opened.is_live:
            match.play(camera_note(opened))
        if options.deck and options.deck.path and options.deck.pictures:
            match.play(f"# enrolled {options.deck.path.resolve()}")
        reserved = open_tables.records()
        created = archive.create_record(match.game, match.lines, record, reserved=reserved)
        last_played.note(created.path)
        try:
            yield Setup(match, language, created, opened, options)
        finally:
            with closing(created):
                if not record:
                    _discard_if_unplayed(created.path, match, host.display(language).warn)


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
def resumed_game(
    path: Path, options: Options, host: Host, station: Station, known_stream: str
) -> Iterator[Setup]:
    """With the game's own camera, or none, unless the options name a source."""
    if options.listen:
        host.check_listening()
    record, stored = Journal.reopen(path)
    with closing(record), ExitStack() as stack:
        language = choose_language(
            options.language or (stored.stamp.language if stored.stamp else None)
        )
        archive.remember(record.path)
        notice = None
        if stored.torn:
            torn = shown(stored.torn.rstrip("\0"))
            host.display(language).warn(phrase("terminal.half-written", line=torn))
        enrolled = _noted(stored.match, "enrolled")
        if enrolled and Path(enrolled).is_file() and not options.deck:
            options = replace(options, deck=open_deck(Path(enrolled)))
        check_kind(options.deck, stored.match.game)
        source = options.source or _own_camera(stored.match, options, known_stream)
        try:
            opened = stack.enter_context(_opened(source, station))
        except NoPicture:
            if not options.is_from_page:
                raise
            source, opened, notice = None, None, phrase("name.camera-gone")
        note = camera_note(opened)
        if options.source and note != f"# camera {_noted(stored.match, 'camera') or 'none'}":
            Scorekeeper(stored.match, language, record).record([note])
        last_played.note(record.path)
        yield Setup(stored.match, language, record, opened, replace(options, source=source), notice)


@contextmanager
def demo_game(game: str, options: Options, host: Host, station: Station) -> Iterator[Setup]:
    name, language = find_game(game).name, choose_language(options.language)
    header = read_record(DEMO / f"{name}.txt")
    calls = (DEMO / f"{name}.calls.txt").read_text("utf-8").splitlines()
    with _opened(str(DEMO / f"{name}.mp4"), station) as opened:
        host.display(language).show(
            phrase("play.demo-calls" if calls else "play.demo", players=header.players).text(
                language
            )
        )
        match = Match(name, header.players, header.rules)
        if match.timeline.game.deck_kind == PLAYING:
            host.display(language).show((DEMO / "CREDITS").read_text("utf-8").strip())
        yield Setup(match, language, None, opened, replace(options, calls=calls))
