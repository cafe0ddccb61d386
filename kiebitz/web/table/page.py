"""A game in play as the pages see it, and what they may do to it."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from kiebitz.games.page_parts.controls import pick_player
from kiebitz.i18n.phrases import phrase
from kiebitz.session.runner import Runner
from kiebitz.storage.journal import CannotRecord
from kiebitz.storage.questions import OpenQuestion
from kiebitz.storage.unsure import unsure
from kiebitz.web import corrections
from kiebitz.web.game_view import GameView
from kiebitz.web.picture import LivePicture, as_address, dragged_seat
from kiebitz.web.refusals import Refusal, field
from kiebitz.web.table import news
from kiebitz.web.unsure import chosen, shown, to_confirm
from kiebitz.web.wording import Json, joined
from referee import InputError, Message
from referee.events import Correction

_RECENT_MOVES = 30
# After a move the buttons rest this long on every page, so that a second tap is no second move.
REST_MILLISECONDS = 700
# The same call from another page within this time most likely reports the same move.
ECHO_SECONDS = 2.5


class _Tap(NamedTuple):
    page: str
    call: str
    time: float


class TablePage:
    def __init__(self, runner: Runner, changed: Callable[[], None]) -> None:
        self.runner, self.table, self._changed = runner, runner.table, changed
        self.picture = LivePicture(runner.table)
        # Every game but a demo has a record.
        self.is_demo = runner.table.journal is None
        self._name = secrets.token_hex(4)
        # A camera may hold a call back, so not every tap adds a line at once.
        self._taps = 0
        self._last_call: _Tap | None = None
        self._close_up: tuple[int, str | None] = 0, None
        # The last photos of a showdown, masked, until one is kept with its move.
        self.photos: dict[str, bytes] = {}
        self._open_questions: tuple[int, list[OpenQuestion]] = 0, []
        runner.table.on_change.insert(0, self._keep_close_up)

    @property
    def can_repeat_game(self) -> bool:
        source = self.runner.source
        return not source or source.is_live

    @property
    def is_camera_away(self) -> bool:
        source = self.runner.source
        return bool(source and source.is_live and (source.outage or not self.runner.is_watching))

    @property
    def has_open_question(self) -> bool:
        """Hold the game's lock while asking."""
        return bool(self.table.questions.open or any(one.answers for one in self._unsure()))

    @property
    def view(self) -> GameView:
        """Hold the game's lock while using it."""
        table = self.table
        return GameView(table.match, table.album, table.camera is not None)

    def _keep_close_up(self) -> None:
        """Taken as the question is asked: later, another card may lie in that place."""
        asked, scene = self.table.questions.open, self.table.scene
        if asked and asked.serial != self._close_up[0]:
            picture = as_address(scene.close_up(asked.card)) if asked.card and scene else None
            self._close_up = asked.serial, picture

    def _notices(self) -> list[Message]:
        return [*filter(None, [self.runner.notice]), *self.table.announcer.notes]

    def _camera(self) -> Json:
        return {
            "canChangeCamera": not self.is_demo,
            "isCameraAway": self.is_camera_away,
            "isRecording": self.runner.is_recording,
        }

    @property
    def _version(self) -> str:
        asked = self.table.questions.open
        lines = len(self.table.match.lines)
        return f"{self._name}-{lines}-{asked.serial if asked else 0}-{self._taps}"

    def _waiting(self, view: GameView) -> Message:
        """A demo takes no answers, so it waits for none."""
        if not self.table.questions.open:
            return view.parts.waiting() or self.table.waiting()
        return self.table.match.view.waiting if self.is_demo else phrase("name.answer")

    def _offers(self, view: GameView) -> Json:
        parts, is_open = view.parts, not (view.match.finished or self.is_demo)
        # A camera sees no passes, so whoever calls may not be the one in turn.
        callers = view.match.players if parts.has_camera else ()
        return {
            "prompt": parts.prompt() if is_open else None,
            "calls": sorted(parts.calls(), key=lambda call: not call["isMain"]) if is_open else [],
            "callers": pick_player("who", callers)["options"],
            "numbers": parts.numbers() if is_open else None,
            "turn": parts.turn() if is_open else None,
            "hints": parts.hints() if is_open else None,
            "missingRow": parts.missing_row() if is_open else None,
            "renaming": None if self.is_demo else parts.renaming(),
            "scoresPhotos": is_open and parts.scores_photo(),
        }

    def _unsure(self) -> list[OpenQuestion]:
        match, journal = self.table.match, self.table.journal
        if self._open_questions[0] != len(match.lines):
            self._open_questions = (
                len(match.lines),
                unsure(match, journal.path if journal else None),
            )
        return self._open_questions[1]

    def _other_questions(self, view: GameView) -> list[Json]:
        """The record's open questions, but for the one that is being asked."""
        asked = self.table.questions.open
        return [
            shown(question, key, view)
            for key, question in enumerate(() if self.is_demo else self._unsure())
            if question.answers and not (asked and asked.message == question.message)
        ]

    def state(self) -> Json:
        table = self.table
        with table.lock:
            view, asked = self.view, table.questions.open
            return {
                **view.state(_RECENT_MOVES),
                **self._offers(view),
                **self._camera(),
                "said": news.latest_ruling(view, table.announcer.ruling),
                "lastDecision": news.last_decision(table.match),
                "name": self._name,
                "version": self._version,
                "rest": REST_MILLISECONDS,
                "waiting": self._waiting(view),
                "question": asked and news.question(asked, view, self._close_up[1]),
                "doubts": self._other_questions(view),
                "foul": news.foul(view),
                "heard": news.heard(view),
                "notice": joined(self._notices()),
                "hasCamera": view.parts.has_camera,
                "isDemo": self.is_demo,
                "isPaused": table.is_paused,
                "isMuted": self.runner.voice.is_muted,
                "canRepeatGame": self.can_repeat_game,
            }

    def moves(self) -> list[Json]:
        with self.table.lock:
            return list(map(self.view.move, self.table.match.timeline.entries))

    def picture_of(self, line: int) -> bytes:
        with self.table.lock:
            return self.view.picture_of(line)

    @contextmanager
    def as_seen(self, body: Json) -> Iterator[None]:
        """A tap counts only on the state that its page showed, so two alike count once."""
        version = field(body, "version", str)
        if self.is_demo:
            raise Refusal(409, "demo")
        try:
            with self.table.changing():
                if self.table.is_closed or version != self._version:
                    raise Refusal(409, "stale")
                yield
        except InputError as error:
            cause = self.table.match.by_move_numbers(getattr(error, "reason", error.message))
            raise Refusal(422, "not-taken", cause=cause) from None
        except CannotRecord as error:
            self.runner.fail(error)
            raise Refusal(507, "not-saved") from None

    def count_tap(self) -> None:
        self._taps += 1
        self._changed()

    def _enter(self, line: str) -> None:
        corrections.tapped(line)
        self.table.input.enter(line, source="page")
        self.count_tap()

    def _refuse_echo(self, tap: _Tap) -> None:
        """Only once: whoever taps again has read why."""
        last, self._last_call = self._last_call, None
        is_echo = last and last.page != tap.page and last.call == tap.call
        if last and is_echo and tap.time - last.time < ECHO_SECONDS:
            raise Refusal(409, "just-counted")

    def call(self, body: Json) -> None:
        line, questions = field(body, "line", str), self.table.questions
        with self.as_seen(body):
            last_word = corrections.tapped(line).words[-1]
            self._refuse_echo(
                tap := _Tap(field(body, "page", str, ""), last_word, time.monotonic())
            )
            # Undo while a guess waits for its answer means that guess, which is no line yet.
            if line == "undo" and questions.open and questions.open.kind == "place":
                questions.withdraw()
                self.count_tap()
            else:
                self._enter(line)
            self._last_call = tap

    def correct(self, body: Json) -> Json | None:
        with self.as_seen(body):
            correction = corrections.read_correction(body, self.view)
            if not (changes := corrections.to_confirm(body, [correction], self.view)):
                self.table.input.enter(correction, source="page")
                self.count_tap()
            return changes

    def _answer_from_the_record(self, body: Json) -> Json | None:
        with self.as_seen(body):
            question, place = chosen(self._unsure(), body)
            if not (changes := to_confirm(body, question.answers[place], self.view)):
                self.table.input.answer(question, place)
                self.count_tap()
            return changes

    def answer(self, body: Json) -> Json | None:
        """An empty answer leaves the question to its fallback."""
        if "doubt" in body:
            return self._answer_from_the_record(body)
        text, questions = field(body, "answer", str), self.table.questions
        with self.as_seen(body):
            if not questions.open:
                raise Refusal(409, "stale")
            if not text:
                questions.settle()
            elif not questions.answer(text):
                raise Refusal(400, "bad-field", field="answer")
            self.count_tap()
        return None

    def settle_foul(self, body: Json) -> None:
        """With no line, the record notes that the players have dealt with it."""
        line = field(body, "line", str)
        with self.as_seen(body):
            if not (foul := news.open_foul(self.table.match)):
                raise Refusal(409, "stale")
            if line:
                self._enter(line)
            else:
                self.table.input.enter(Correction("settle", foul.line), source="page")
                self.count_tap()

    def move_seat(self, body: Json) -> None:
        player, bearing = dragged_seat(body)
        with self.table.changing():
            camera = self.table.camera
            if not camera or player not in camera.seats:
                raise Refusal(400, "bad-field", field="player")
            camera.move_seat(player, bearing)

    def pause(self, body: Json) -> None:
        self.table.pause(field(body, "on", bool))

    def mute(self, body: Json) -> None:
        self.runner.voice.mute(field(body, "on", bool))
        self._changed()

    def keep_cards(self, body: Json) -> None:
        is_wanted = field(body, "keep", bool)
        with self.table.changing():
            if self.table.learner and not is_wanted:
                self.table.learner.keeper.take_back(self.table.scorekeeper.language)

    def repeat(self, _: Json) -> None:
        self.table.announcer.repeat()
