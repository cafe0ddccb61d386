"""A running game as the pages see it, and what they may do to it."""

import math
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kiebitz.audio.speaking.loudspeaker import Loudspeaker
from kiebitz.session.running_game import RunningGame
from kiebitz.storage.journal import CannotRecord
from kiebitz.web import board, forms, offers, story
from kiebitz.web.picture import LivePicture
from kiebitz.web.refusals import Refusal, field
from kiebitz.web.wording import Json, wording
from referee import InputError, Message, words
from referee.timeline import Entry

_RECENT_MOVES = 30
# After a move the buttons rest this long on every page, so that a second tap is no second move.
REST_MILLISECONDS = 700


class Table:
    def __init__(
        self,
        running: RunningGame,
        loudspeaker: Loudspeaker,
        changed: Callable[[], None],
        can_repeat_game: bool = True,
    ) -> None:
        self.running, self._loudspeaker, self._changed = running, loudspeaker, changed
        self.picture, self.can_repeat_game = LivePicture(running), can_repeat_game
        # The main thread stops the game when a tap could not be recorded.
        self.failure: CannotRecord | None = None
        self.is_over = False
        self._name, self._settled_fouls = secrets.token_hex(4), set[int]()
        # A camera may hold a call back, so not every tap adds a line at once.
        self._taps = 0
        self._close_up: tuple[int, str | None] = 0, None
        self._notice: tuple[Message | str, int] = "", 0
        self._told, self._told_at_line = 0, 0
        running.on_change += [self._keep_close_up, self._note_telling, changed]

    def _keep_close_up(self) -> None:
        """Taken as the question is asked: later, another card may lie in that place."""
        asked = self.running.questions.open
        if asked and asked.serial != self._close_up[0]:
            self._close_up = asked.serial, story.close_up(asked, self.running)

    def _note_telling(self) -> None:
        sitting = self.running.sitting
        if sitting.told != self._told:
            self._told, self._told_at_line = sitting.told, len(sitting.match.lines)

    def _latest_word(self, entries: list[Entry]) -> tuple[Message, ...]:
        """The last announcement or, if one came after it, the last move."""
        sitting = self.running.sitting
        # Questions and fouls have boxes of their own, and are no news once those are gone.
        said = tuple(m for m in sitting.last_said if not m.key.startswith(("ask.", "foul.")))
        if said and self._told_at_line == len(sitting.match.lines):
            return said
        return next((entry.ruling.said for entry in reversed(entries) if entry.ruling.accepted), ())

    def notify(self, notice: Message | str) -> None:
        """It shows until the next move."""
        self._notice = notice, len(self.running.sitting.match.lines)
        self._changed()

    @property
    def _version(self) -> str:
        asked = self.running.questions.open
        lines = len(self.running.sitting.match.lines)
        return f"{self._name}-{lines}-{asked.serial if asked else 0}-{self._taps}"

    def _waiting(self) -> Message:
        return wording("name.answer") if self.running.questions.open else self.running.waiting()

    def _news(self, entries: list[Entry]) -> Json:
        running, asked = self.running, self.running.questions.open
        foul, (notice, line) = story.open_foul(entries, self._settled_fouls), self._notice
        return {
            "question": asked and story.question(asked, running, self._close_up[1]),
            "foul": foul and story.foul(foul, running),
            "heard": story.heard(entries, running),
            "said": self._latest_word(entries),
            "notice": notice if line == len(running.sitting.match.lines) else "",
        }

    def state(self) -> Json:
        running, match = self.running, self.running.sitting.match
        with running.lock:
            entries, has_camera = match.timeline.entries, running.watcher is not None
            return self._news(entries) | {
                "name": self._name,
                "version": self._version,
                "rest": REST_MILLISECONDS,
                "game": match.game,
                "title": wording(f"game.{match.game}"),
                "shapes": {} if match.game == "schnauz" else dict(match.deck),
                "waiting": self._waiting(),
                "winners": match.winners,
                "players": board.scoreboard(match),
                "cards": board.open_cards(match),
                "calls": offers.calls(match, has_camera),
                "numbers": offers.numbers(match, has_camera),
                "everyMove": forms.every_move(match),
                "moves": [story.move(entry, running) for entry in entries[-_RECENT_MOVES:]],
                "moveCount": len(entries),
                "hasCamera": has_camera,
                "isPaused": running.is_paused,
                "isMuted": self._loudspeaker.is_muted,
                "canRepeatGame": self.can_repeat_game,
            }

    def moves(self) -> list[Json]:
        with self.running.lock:
            entries = self.running.sitting.match.timeline.entries
            return [story.move(entry, self.running) for entry in entries]

    def picture_of(self, line: int) -> bytes:
        with self.running.lock:
            entries, album = self.running.sitting.match.timeline.entries, self.running.album
        time = next((entry.time for entry in entries if entry.line == line), None)
        if album and (picture := album.get(time)):
            return picture
        raise Refusal(404, "not-found")

    @contextmanager
    def as_seen(self, body: Json) -> Iterator[None]:
        """A tap counts only on the state that its page showed, so two alike count once."""
        version = field(body, "version", str)
        try:
            with self.running.changing():
                if self.is_over or version != self._version:
                    raise Refusal(409, "stale")
                yield
                self._taps += 1
                self._changed()
        except InputError as error:
            raise Refusal(422, "not-taken", cause=str(error)) from None
        except CannotRecord as error:
            self.failure, self.is_over = error, True
            raise Refusal(507, "not-saved") from None

    def _enter(self, line: str) -> None:
        parts = words.split(line)
        if not parts.words or parts.time is not None or parts.notes.keys() - {"verdict"}:
            raise Refusal(400, "bad-field", field="line")
        # Undo while a guess waits for its answer means that guess, which is no line yet.
        if line == "undo" and self.running.questions.is_about("ask.hit-or-miss"):
            self.running.questions.withdraw("ask.hit-or-miss")
        else:
            self.running.enter(line, source="page")

    def call(self, body: Json) -> None:
        line = field(body, "line", str)
        with self.as_seen(body):
            self._enter(line)

    def answer(self, body: Json) -> None:
        """An empty answer leaves the question to its fallback."""
        text, questions = field(body, "answer", str), self.running.questions
        with self.as_seen(body):
            if not questions.open:
                raise Refusal(409, "stale")
            if not text:
                questions.settle()
            elif not questions.answer(text):
                raise Refusal(400, "bad-field", field="answer")

    def settle_foul(self, body: Json) -> None:
        line, match = field(body, "line", str), self.running.sitting.match
        with self.as_seen(body):
            if not (foul := story.open_foul(match.timeline.entries, self._settled_fouls)):
                raise Refusal(409, "stale")
            if line:
                self._enter(line)
            self._settled_fouls.add(foul.line)

    def move_seat(self, body: Json) -> None:
        player, degrees = field(body, "player", str), field(body, "degrees", int)
        with self.running.changing():
            watcher = self.running.watcher
            if not watcher or player not in watcher.seats.bearings:
                raise Refusal(400, "bad-field", field="player")
            watcher.seats.move(player, math.radians(degrees % 360))

    def pause(self, body: Json) -> None:
        is_paused = field(body, "on", bool)
        with self.running.changing():
            self.running.is_paused = is_paused

    def mute(self, body: Json) -> None:
        self._loudspeaker.mute(field(body, "on", bool))
        self._changed()

    def repeat(self, _: Json) -> None:
        self.running.sitting.repeat()
