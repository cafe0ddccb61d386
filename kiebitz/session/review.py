"""Judge a finished record or a video."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from kiebitz.reports.progress import progress_bar
from kiebitz.reports.summary import Doubts
from kiebitz.reports.wording import wording
from kiebitz.session.announcer import Sitting
from kiebitz.session.calls import loose_call
from kiebitz.session.running_game import RunningGame
from kiebitz.storage import journal
from referee import InputError, Match, NotationError, parse_record, text_file, words
from referee.deck_file import NUMBERS, DeckFile
from referee.errors import shown
from referee.match import LINE_BREAK

if TYPE_CHECKING:
    from kiebitz.reports.outline_log import OutlineLog
    from kiebitz.session.scene import Album

_VIDEO_SUFFIXES = ".mp4 .m4v .mov .mkv .webm .avi .mjpeg .mjpg .mpg .mpeg .ts .wmv .3gp".split()
Warn = Callable[[str], None]


@dataclass(frozen=True)
class Review:
    """A judged game. Only a video leaves doubts, questions and an album of pictures."""

    match: Match
    doubts: Doubts = ()
    questions_asked: int = 0
    album: "Album | None" = None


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


def tidied(match: Match) -> Match:
    """The same game with its corrections worked in."""
    tidy = Match(match.game, match.timeline.opening.players, match.rules, match.deck)
    for entry in match.timeline.entries:
        time = "" if entry.time is None else f"@{entry.time:.1f}"
        own = words.split(str(entry.event)).notes
        further = {key: value for key, value in entry.notes.items() if key not in own}
        notes = " ".join(f"{key}={words.quoted(value)}" for key, value in further.items())
        if not entry.settled:
            ruling = tidy.play(f"{time} {entry.event} {notes}")
            if entry.ruling.accepted and not ruling.accepted:
                tidy.play(f"{time} allow")
    return tidy


def record_lines(review: Review, language: str) -> list[str]:
    """A record that needs no options to be reviewed again, with the doubts as comments."""
    match = review.match
    try:
        alone = parse_record(match.record)
        is_whole = (alone.rules, alone.deck) == (match.rules, match.deck)
    except InputError:
        is_whole = False
    unsure = wording("report.unsure").text(language)
    notes = [f"# {unsure} @{time:.1f}: {doubt.text(language)}" for time, doubt in review.doubts]
    return [*(match if is_whole else tidied(match)).lines, *notes]


def _listening(
    running: RunningGame, path: Path, warn: Warn
) -> AbstractContextManager[Callable[[], object]]:
    from kiebitz.audio import listening

    return listening.attach(running, path, warn)


def _picture_doubts(running: RunningGame) -> None:
    """Record lines get their pictures by themselves; remarks and questions do not."""
    times = {time for time, _ in running.sitting.doubts[-1:]}
    if question := running.questions.open:
        times.add(question.time)
    if running.album and running.scene:
        running.album.add(times, running.scene)


def review_video(
    path: Path,
    match: Match,
    calls: Sequence[str],
    language: str,
    warn: Warn,
    deck: DeckFile | None = None,
    mirror: bool | None = None,
    listen: bool = False,
    outlines: "OutlineLog | None" = None,
) -> Review:
    """`calls` are timed lines, in order. `outlines` is told where the cards lay."""
    from vision.sources.source import open_video

    sitting, waiting = Sitting(match, language), list(calls)
    running = RunningGame(sitting, warn)
    with (
        closing(open_video(path)) as source,
        _listening(running, path, warn) if listen else nullcontext(lambda: None) as keep_up,
        progress_bar(wording("progress.watching").text(language), source.seconds) as advance,
    ):

        def attend() -> bool:
            running.type(waiting, wait_for_time=True)
            waiting.clear()
            keep_up()
            _picture_doubts(running)
            if outlines and running.scene:
                outlines.add(running.scene, running.is_mirrored)
            advance(running.now)
            return True

        running.watch(source, attend, deck, mirror)
    with running.changing():
        running.questions.settle()
    doubts = sorted(sitting.doubts, key=lambda doubt: doubt[0])
    if source.trouble:
        warn(f"{source.trouble}; judged as far as it goes")
        doubts.append((running.now, wording("report.broke-off")))
    if not match.timeline.entries:
        warn(f"no game was seen in {path}")
    return Review(tidied(match), doubts, sitting.questions_asked, running.album)
