"""Judge a finished record or a video."""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from kiebitz import journal
from kiebitz.calls import loose_call
from kiebitz.reports import clock
from kiebitz.running import RunningGame
from kiebitz.sitting import Sitting
from referee import InputError, Match, Message, NotationError, text_file, words
from referee.deck_file import NUMBERS, DeckFile
from referee.errors import shown
from referee.match import LINE_BREAK

_VIDEO_SUFFIXES = ".mp4 .m4v .mov .mkv .webm .avi .mjpeg .mjpg .mpg .mpeg .ts .wmv .3gp".split()
Warn = Callable[[str], None]


@dataclass(frozen=True)
class Review:
    """`doubts` are what stayed unsure, each with its time in the video."""

    match: Match
    doubts: Sequence[tuple[float, Message]] = ()
    questions_asked: int = 0


def is_video(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            head = file.read(1024) if path.is_file() else b""
    except OSError as error:
        raise text_file.cannot("read", path, error) from None
    if path.is_file() and not head:
        raise InputError(f"{path} is empty")
    is_binary = "\0" in text_file.decode(head).rstrip("\0")
    return is_binary or path.suffix.casefold() in _VIDEO_SUFFIXES


def review_record(
    path: Path,
    game: str | None,
    players: Sequence[str],
    rules: Mapping[str, str],
    deck: DeckFile | None,
    warn: Warn,
) -> Match:
    numbers = deck.numbers if deck and deck.kind == NUMBERS else None
    stored = journal.load(path, game=game, players=players, rules=rules, deck=numbers)
    if stored.torn:
        warn(f"the last line is half-written, and is left out: {shown(stored.torn)}")
    return stored.match


def read_calls(path: Path, match: Match) -> list[str]:
    """The lines of a calls file, checked before the long work begins."""
    lines = LINE_BREAK.split(text_file.decode(text_file.read_bytes(path)))
    trial = Match(match.game, match.players, match.rules, match.deck)
    for number, line in enumerate(lines, 1):
        try:
            parts = words.split(line)
            if parts.words and parts.time is None:
                raise InputError("a call needs its time in the video, such as @83.4")
            if len(parts.words) > 1 and parts.words[1].casefold() == "join":
                trial.play(line)
            elif len(parts.words) > 1 and not loose_call(parts.words, trial):
                trial.parse(parts)
        except InputError as error:
            cause = error.cause if isinstance(error, NotationError) else error
            raise InputError(f"{path}: line {number}: {cause}") from None
    return sorted(lines, key=lambda line: words.split(line).time or 0)


def tidied(match: Match, players: Sequence[str]) -> Match:
    """The same game with its corrections worked in."""
    tidy = Match(match.game, players, match.rules, match.deck)
    for entry in match.timeline.entries:
        notes = " ".join(f"{key}={value}" for key, value in entry.notes.items())
        if not entry.settled:
            ruling = tidy.play(f"@{entry.time or 0:.1f} {entry.event} {notes}")
            if entry.ruling.accepted and not ruling.accepted:
                tidy.play(f"@{entry.time or 0:.1f} allow")
    return tidy


def review_video(
    path: Path,
    match: Match,
    calls: Sequence[str],
    language: str,
    warn: Warn,
    deck: DeckFile | None = None,
    mirror: bool | None = None,
) -> Review:
    from vision.sources import open_video

    players, sitting = match.players, Sitting(match, language)
    running = RunningGame(sitting, warn)
    shows_progress, waiting = sys.stderr.isatty(), list(calls)
    with closing(open_video(path)) as source:

        def attend() -> bool:
            running.type(waiting, wait_for_time=True)
            waiting.clear()
            if shows_progress:
                print(
                    f"\r{clock(running.now)} / {clock(source.seconds or 0)}",
                    end="\r",
                    file=sys.stderr,
                )
            return True

        running.watch(source, attend, deck, mirror)
    if source.trouble:
        warn(f"{source.trouble}; judged as far as it goes")
    for moment, remark in sitting.doubts:
        warn(f"at {clock(moment)}: {remark.text(language)}")
    if not match.timeline.entries:
        warn(f"no game was seen in {path}")
    return Review(tidied(match, players), sitting.doubts, sitting.questions_asked)
