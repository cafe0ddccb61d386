"""The one path of all input: read it, check it, and hand it to whoever follows the game."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from kiebitz.games import registry
from kiebitz.i18n.phrases import phrase
from kiebitz.session.answering import settle, standings
from kiebitz.session.input.advice import in_own_words
from kiebitz.session.input.calls import (
    LooseCall,
    completed,
    loose_call,
    names_one_who_was_out,
    slip,
)
from kiebitz.session.input.no_camera import NoCamera
from kiebitz.session.input.vocabulary import translated
from kiebitz.session.scorekeeper import Step
from kiebitz.storage.questions import OpenQuestion
from referee import InputError, NotationError, words
from referee.cards import PLAYING, refuse_two_readings
from referee.errors import shown
from referee.events import Call, Correction, Event

if TYPE_CHECKING:
    from kiebitz.session.table import Table


class Receiver(Protocol):
    """A table's camera, or what stands in for one."""

    def take_call(self, call: LooseCall, time: float, source: str) -> None:
        """Take a call that may lack its player."""

    def take_step(self, step: Step) -> None:
        """Take a whole move or a correction."""


class Input:
    """Input that cannot be used raises InputError, except in `type`."""

    def __init__(self, table: "Table") -> None:
        self._table = table
        self._waiting: deque[str] = deque()

    @property
    def _receiver(self) -> Receiver:
        table = self._table
        return table.camera or NoCamera(table.scorekeeper, table.questions)

    def _refuse_slip(self, taken: LooseCall | Event | Correction) -> None:
        if question := slip(taken, self._table.match):
            raise InputError(question)

    def _take_step(self, step: Step) -> None:
        event, match = step.event, self._table.match
        self._refuse_slip(event)
        if isinstance(event, Correction) and (objection := names_one_who_was_out(event, match)):
            raise InputError(objection)
        # No move follows the game's end, so this penalty goes in before the move that proved it.
        if isinstance(event, Call) and (proof := match.last_proof(event)):
            step = replace(step, event=Correction("insert", proof.line, event))
        self._receiver.take_step(step)

    def _answers(self, parts: words.Words) -> bool:
        # `6 verdict=bluff` names the turned card, and not the number that was asked for.
        return "verdict" not in parts.notes and self._table.questions.answer(" ".join(parts.words))

    def _hint(self, asked_for: list[str]) -> None:
        match = self._table.match
        if not (module := registry.module(match.game, "hints")):
            raise InputError(phrase("typed.no-hints"))
        self._table.announcer.tell_all(module.hints(asked_for, match))

    def _tell_score(self) -> None:
        table = self._table
        said = [phrase("typed.score", standings=standings(table.match))]
        if not table.match.finished:
            said.append(phrase("watch.waiting", waiting=table.waiting()))
        table.announcer.tell_all(said)

    def _refuse_two_readings(self, line: str) -> None:
        table = self._table
        if table.match.timeline.game.deck_kind == PLAYING:
            typed = translated(words.split(line).words, table.match)
            cards = [word for word in typed if word not in table.match.names]
            refuse_two_readings(cards, [table.language, table.match.rules.get("suits", "")])

    def _take_line(self, text: str, source: str) -> None:
        table = self._table
        parts, match = words.split(text), table.match
        time = table.now if parts.time is None else parts.time
        if not (parts.words or parts.notes) or self._answers(parts):
            return
        parts = replace(parts, words=translated(parts.words, match))
        if self._answers(parts):
            return
        parts = replace(parts, words=completed(parts.words, match))
        first = "".join(parts.words[:1]).casefold()
        is_move = first in map(str.casefold, match.players)
        if first == "hint" and not is_move:
            self._hint(parts.words[1:])
        elif parts.words == ["score"] and not is_move:
            self._tell_score()
        elif not parts.notes and (call := loose_call(parts.words, match)):
            self.call(call, time, source)
        else:
            try:
                event = match.parse(parts)
            except InputError as error:
                asked = table.questions.open
                if asked and asked.kind == "card" and len(parts.words) <= 2 and not is_move:
                    raise InputError(phrase("ask.card-example", text=shown(text))) from None
                raise in_own_words(error, parts.words, match, table.language) from None
            self._take_step(Step(event, time, source, parts.notes.get("inferred") == "yes"))

    def enter(self, step: str | Event | Correction, source: str = "typed") -> None:
        """Take a move, a correction, a loose call or an answer."""
        try:
            with self._table.changing():
                if isinstance(step, str):
                    self._take_line(step, source)
                else:
                    self._take_step(Step(step, self._table.now, source))
        except NotationError as error:
            raise InputError(error.reason) from None

    def call(self, call: LooseCall, time: float, source: str) -> None:
        """Take a call that was made at that time."""
        with self._table.changing():
            self._refuse_slip(call)
            self._receiver.take_call(call, time, source)

    def answer(self, question: OpenQuestion, place: int) -> None:
        """Settle an open question of the record with the answer at this place."""
        table = self._table
        with table.changing():
            if table.camera and question.line:
                table.camera.take_answer(question, place)
            else:
                settle(table.scorekeeper, question.answers[place].lines, table.now)

    def hear(self, chances: Mapping[str, float], time: float) -> None:
        """Give the camera what may have been called at that time, to weigh against the cards."""
        with self._table.changing():
            if camera := self._table.camera:
                camera.take_heard(chances, time)

    def type(
        self, lines: Iterable[str], wait_for_time: bool = False, at_keyboard: bool = False
    ) -> None:
        """Enter lines in order, and warn of bad ones. A timed line can wait for its moment.

        Only someone `at_keyboard` can be asked what a card's code means.
        """
        with self._table.lock:
            for line in lines:
                try:
                    if at_keyboard:
                        self._refuse_two_readings(line)
                    self._waiting.append(line)
                except InputError as error:
                    self._table.warn(error.message)
            while self._waiting:
                try:
                    due = words.split(self._waiting[0]).time or 0
                    if wait_for_time and due > self._table.now:
                        return
                    self.enter(self._waiting[0])
                except InputError as error:
                    self._table.warn(error.message)
                self._waiting.popleft()
