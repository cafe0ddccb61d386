"""Judge a finished record, a video, or a log of observations."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from kiebitz.decoding import log
from kiebitz.i18n.phrases import phrase
from kiebitz.session.input.calls import in_notation, loose_call
from kiebitz.session.questions import Questions
from kiebitz.session.recasting import Recast
from kiebitz.session.scorekeeper import Scorekeeper
from kiebitz.session.table import Table
from kiebitz.storage import journal
from kiebitz.storage.pictures import Album
from kiebitz.storage.questions import Ask, OpenQuestion
from kiebitz.storage.unsure import as_comments, is_certain, unsure
from referee import InputError, Match, Message, NotationError, parse_record, text_file, words
from referee.deck_file import NUMBERS, DeckFile
from referee.errors import shown
from referee.events import Correction, Dealer, Middle, Row
from referee.match import LINE_BREAK

if TYPE_CHECKING:
    from kiebitz.session.camera.follower import Follower
    from vision.sources.parts import Parts

VIDEO_SUFFIXES = ".mp4 .m4v .mov .mkv .webm .avi .mjpeg .mjpg .mpg .mpeg .ts .wmv .3gp".split()
Warn = Callable[[Message], None]
# Attaches ears to a game, and yields what keeps them up with its clock.
Listen = Callable[[Table], AbstractContextManager[Callable[[], object]]]


@dataclass(frozen=True)
class Review:
    """A judged game. Only a recording may hold further games."""

    match: Match
    questions: Sequence[OpenQuestion] = ()
    album: Album | None = None
    games: Sequence["Review"] = ()
    # The observations of the whole recording.
    log: Path | None = None
    # Each player with the bearing at which the camera took them to sit.
    seats: Sequence[tuple[str, float]] = ()

    @property
    def certain(self) -> bool:
        return is_certain(self.questions)

    @property
    def open_questions(self) -> list[OpenQuestion]:
        return [one for one in self.questions if not one.is_remark]

    @property
    def remarks(self) -> list[OpenQuestion]:
        return [one for one in self.questions if one.is_remark]

    @property
    def can_be_answered(self) -> bool:
        return any(one.answers for one in self.open_questions)


def _head(path: Path) -> str:
    try:
        with path.open("rb") as file:
            head = file.read(1024) if path.is_file() else b""
    except OSError as error:
        raise text_file.cannot("read", path, error) from None
    if path.is_file() and not head:
        raise InputError(phrase("review.empty", path=path))
    return text_file.decode(head)


def is_video(path: Path) -> bool:
    return "\0" in _head(path).rstrip("\0") or path.suffix.casefold() in VIDEO_SUFFIXES


def is_log(path: Path) -> bool:
    return log.is_log(_head(path))


def review_record(
    path: Path,
    game: str | None,
    players: Sequence[str],
    rules: Mapping[str, str],
    deck: DeckFile | None,
    warn: Warn,
) -> Review:
    numbers = deck.numbers if deck and deck.kind == NUMBERS else None
    stored = journal.load(path, game=game, players=players, rules=rules, deck=numbers)
    if stored.torn:
        warn(phrase("review.torn", line=shown(stored.torn)))
    return Review(stored.match, unsure(stored.match, path), Album.beside(path))


def read_calls(path: Path, match: Match) -> list[str]:
    """The lines of a calls file, checked before the long work begins."""
    lines = LINE_BREAK.split(text_file.decode(text_file.read_bytes(path)))
    trial = Match(match.game, match.players, match.rules, match.deck)
    for number, line in enumerate(lines, 1):
        try:
            parts = words.split(line)
            parts = replace(parts, words=in_notation(parts.words, trial))
            if parts.words and parts.time is None:
                raise InputError(phrase("review.untimed"))
            if "join" in map(str.casefold, parts.words[1:2]) or parts.words[:1] == ["rename"]:
                trial.play(trial.parse(parts))
            elif len(parts.words) > 1 and not loose_call(parts.words, trial):
                trial.parse(parts)
        except InputError as error:
            cause = error.reason if isinstance(error, NotationError) else error.message
            raise InputError(
                phrase("review.bad-call", path=path, line=number, cause=cause)
            ) from None
    return sorted(lines, key=lambda line: words.split(line).time or 0)


def tidied(match: Match) -> Match:
    """The same game with its corrections worked in, if that changes no score and no foul."""
    tidy = Match(match.game, match.timeline.opening.players, match.rules, match.deck)
    for entry in match.timeline.entries:
        own = words.split(str(entry.event)).notes
        further = {key: value for key, value in entry.notes.items() if key not in own}
        if entry.acknowledged:
            further.pop("ask", None)
        if not entry.settled:
            ruling = tidy.play(entry.event, entry.time, further)
            if entry.ruling.accepted and not ruling.accepted and not entry.is_carried:
                tidy.play(Correction("allow"), entry.time)
    results = [(one.scores, [(f.rule, f.player) for f in one.fouls]) for one in (match, tidy)]
    return tidy if results[0] == results[1] else match


def record_lines(review: Review, language: str) -> list[str]:
    """A record that needs no options to be reviewed again."""
    match = review.match
    try:
        alone = parse_record(match.record)
        is_whole = (alone.rules, alone.deck) == (match.rules, match.deck)
    except InputError:
        is_whole = False
    written, questions = match if is_whole else tidied(match), review.questions
    if written is not match:
        # Tidying drops the comments, and moves the lines that their answers name.
        questions = [replace(question, answers=()) for question in questions]
    return [*written.lines, *as_comments(questions, written.lines, language)]


def _was_played(match: Match) -> bool:
    events = (entry.event for entry in match.timeline.entries)
    return any(not isinstance(event, Middle | Row | Dealer) for event in events)


def _of_game(follower: "Follower", album: Album | None) -> Review:
    match = tidied(follower.match)
    remarks = follower.scorekeeper.remarks
    questions = [OpenQuestion(time, message, is_remark=True) for time, message in remarks]
    questions += unsure(match)
    questions.sort(key=lambda question: question.time)
    if not _was_played(match):
        questions.append(OpenQuestion(max(0, follower.decoder.seen.time), follower.why_no_game()))
    seats = list(follower.seats.bearings.items()) if _was_played(match) else []
    return Review(match, questions, album, seats=seats)


def _of_games(
    followers: Sequence["Follower"], album: Album | None = None, log: Path | None = None
) -> Review:
    first, *later = (replace(_of_game(follower, album), log=log) for follower in followers)
    games = [first, *(game for game in later if _was_played(game.match))]
    # The same people play on, so a name that was missing in one game is missing in the next.
    for at, game in enumerate(games[1:], 1):
        asked = [one for one in games[at - 1].questions if one.ask is Ask.PLAYERS][:1]
        again = [OpenQuestion(one.time, one.message, ask=one.ask) for one in asked]
        games[at] = replace(game, questions=[*again, *game.questions])
    return replace(first, games=games)


def review_log(
    path: Path,
    language: str,
    game: str | None = None,
    players: Sequence[str] = (),
    rules: Mapping[str, str] | None = None,
) -> Review:
    """`players` and `rules` override the log's own."""
    from kiebitz.session.camera.evening import Evening
    from kiebitz.session.camera.follower import Follower

    reader = log.LogReader(path)
    recast = Recast(reader, game, players, rules or {})
    reader.match, scorekeeper = recast.match, Scorekeeper(recast.match, language)
    evening = Evening(Follower(scorekeeper, Questions(scorekeeper)))
    for line, seen in reader.observations():
        try:
            evening.observe(seen)
            reader.match = evening.current.match
        except InputError:
            # The correction names a line that this release has not written.
            scorekeeper.remark(seen.time, phrase("log.correction-lost", line=line))
        except (TypeError, ValueError, KeyError, ArithmeticError):
            raise reader.damaged(line) from None
    evening.current.finish()
    for follower in evening.games:
        recast.name_players(follower.match)
    return _of_games(evening.games)


def review_video(
    video: "Path | Sequence[Path] | Parts",
    match: Match,
    calls: Sequence[str],
    language: str,
    warn: Warn,
    deck: DeckFile | None = None,
    mirror: bool | None = None,
    listen: Listen | None = None,
    *,
    seats: Mapping[str, float] | None = None,
    observations: Path | None = None,
    progress: Callable[[float], object] = lambda _: None,
    is_cancelled: Callable[[], bool] = lambda: False,
    attend: Callable[[Table], object] = lambda _: None,
) -> Review:
    """`calls` are timed lines, in order. `attend` runs between frames."""
    from kiebitz.session.camera.pipeline import Camera
    from vision.sources.parts import Parts

    paths = [video] if isinstance(video, Path) else video
    source = Parts(paths) if isinstance(paths, Sequence) else paths
    table = Table(Scorekeeper(match, language), warn)
    # With no file named, the log waits beside the pictures for a record to be written.
    logged = observations or table.album.folder.with_name("observations")
    with (
        closing(Camera(table, source, deck, mirror, log=logged)) as camera,
        listen(table) if listen else nullcontext(lambda: None) as keep_up,
    ):
        (watcher := camera.watcher).follow_all_evening()
        for player, bearing in (seats or {}).items():
            camera.move_seat(player, bearing)
        table.input.type(calls, wait_for_time=True)

        def between_frames() -> bool:
            table.begin_next_game(watcher.follower.scorekeeper)
            table.input.type([], wait_for_time=True)
            keep_up()
            attend(table)
            progress(table.now)
            return not is_cancelled()

        camera.run(between_frames)
    assert watcher.evening
    review = _of_games(watcher.evening.games, table.album, logged)
    for time, fault in source.faults:
        warn(phrase("review.judged-so-far", fault=fault))
        games = [*review.games[:-1], _broken_off(review.games[-1], time)]
        review = replace(games[0], games=games)
    if not _was_played(review.match):
        warn(review.questions[-1].message)
    return review


def _broken_off(game: Review, time: float) -> Review:
    broke_off = OpenQuestion(time, phrase("review.broke-off"), is_remark=game.match.finished)
    return replace(game, questions=[*game.questions, broke_off])
