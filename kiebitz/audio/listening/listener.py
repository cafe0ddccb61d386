"""Turn what was heard into a move, an answer, a question, or nothing."""

from collections.abc import Callable
from math import inf

from kiebitz.audio.listening.ear import Heard
from kiebitz.audio.listening.judging import CONFIRMED_LANGUAGES, Verdict, judge
from kiebitz.audio.listening.messages import message
from kiebitz.audio.listening.timing import Moment, expected_calls, moment_of_number
from kiebitz.session.questions import YES_OR_NO
from kiebitz.session.running_game import RunningGame
from referee import InputError, Message

_CONFIRM = "heard.confirm"
# All in seconds.
_CAMERA_LAG = 3.5
_ANSWER_WITHIN = 15.0
_REPEATED_WITHIN = 2.5


def _worded(call: str) -> Message | str:
    return call if call.isdecimal() else message(f"heard.{call}")


def _gist(call: str) -> str:
    """Whoever closes a round often knocks, says so, and says Schnauz."""
    return "knock" if call == "schnauz" else call


class Listener:
    """Call it from the game's loop. Times are on the game's clock."""

    def __init__(self, running: RunningGame, is_live: bool, warn: Callable[[str], None]) -> None:
        self._running, self._is_live, self._warn = running, is_live, warn
        self._needs_confirming = running.sitting.language in CONFIRMED_LANGUAGES
        self._waiting: list[Heard] = []
        self._last_call, self._last_end, self._last_number_at = "", -inf, -inf
        # The call in the open question, and how the table stood when it was asked.
        self._asked: tuple[str, object] = "", None

    def attend(self, news: list[Heard]) -> None:
        running = self._running
        if not (news or self._waiting or running.questions.is_about(_CONFIRM)):
            return
        with running.changing():
            self._drop_stale_question()
            heard, self._waiting = [*self._waiting, *news], []
            if running.is_paused:
                return
            for one in heard:
                is_done = self._answers(one) or self._moves(one)
                if not is_done and self._is_camera_behind(one):
                    self._waiting.append(one)

    def _is_camera_behind(self, heard: Heard) -> bool:
        return bool(self._running.watcher) and self._running.now < heard.end + _CAMERA_LAG

    def _drop_stale_question(self) -> None:
        """A late yes would land on the wrong move."""
        running, question = self._running, self._running.questions.open
        is_ours = question and question.message.key == _CONFIRM
        if (
            question
            and is_ours
            and (self._asked[1] != self._table() or running.now > question.until)
        ):
            running.questions.settle()

    def _table(self) -> object:
        watcher = self._running.watcher
        return len(self._running.sitting.match.lines), watcher and watcher.played_at

    def _answers(self, heard: Heard) -> bool:
        """The people in a video cannot have heard the question."""
        question, match = self._running.questions.open, self._running.sitting.match
        if not (question and self._is_live and 0 < heard.start - question.time < _ANSWER_WITHIN):
            return False
        expected = set(map(str, match.deck)) if question.kind == "number" else set(question.choices)
        verdict = judge(heard.chances, expected | expected_calls(match))
        if not verdict or not verdict.is_sure:
            return False
        if question.message.key == _CONFIRM and verdict.call == self._asked[0]:
            # Saying it again is as good as a yes.
            return not heard.is_rap and self._running.questions.answer("yes")
        is_trusted = question.kind == "yes-no" or not self._needs_confirming
        if verdict.call in expected and is_trusted:
            self._enter(verdict.call)
        return verdict.call in expected

    def _moves(self, heard: Heard) -> bool:
        """False while the camera may yet see what makes this a call."""
        match = self._running.sitting.match
        expected = expected_calls(match)
        verdict = judge(heard.chances, expected)
        if match.finished or self._is_repeated(verdict, heard):
            return True
        if not verdict:
            return False
        is_legal = verdict.call in expected
        if verdict.call.isdecimal():
            is_plain = is_legal and verdict.is_sure
            moment = moment_of_number(
                self._running, int(verdict.call), heard.start, is_plain, self._last_number_at
            )
            if moment is Moment.WRONG or (
                moment is Moment.UNPROVEN and self._is_camera_behind(heard)
            ):
                return False
            is_sure = verdict.is_sure and moment is Moment.RIGHT
            if moment is Moment.RIGHT or verdict.is_sure:
                self._act(verdict.call, heard, is_sure, is_legal)
            return True
        if is_legal:
            self._act(verdict.call, heard, verdict.is_sure, is_legal)
            return True
        if self._is_camera_behind(heard):
            return False
        # A word out of place is more often talk than a foul.
        is_move = verdict.call in match.timeline.game.verbs and match.view.turn
        if is_move and verdict.is_sure and not heard.is_rap:
            self._ask(verdict.call)
        return True

    def _is_repeated(self, verdict: Verdict | None, heard: Heard) -> bool:
        """Others echo a call. Passes, though, do follow each other quickly."""
        if not verdict or verdict.call == "pass" or _gist(verdict.call) != _gist(self._last_call):
            return False
        return heard.start - self._last_end < _REPEATED_WITHIN

    def _act(self, call: str, heard: Heard, is_sure: bool, is_legal: bool) -> None:
        if is_sure and (heard.is_rap or not self._needs_confirming):
            self._running.questions.withdraw(_CONFIRM)
            self._make(call, heard.end)
        elif is_sure and is_legal and not self._is_live:
            unconfirmed = message("heard.unconfirmed", call=_worded(call))
            self._running.sitting.doubts.append((heard.end, unconfirmed))
            self._make(call, heard.end)
        else:
            self._ask(call)

    def _ask(self, call: str) -> None:
        running, question = self._running, message(_CONFIRM, call=_worded(call))
        if running.questions.open and not running.questions.is_about(_CONFIRM):
            running.sitting.doubts.append((running.now, question))
            return

        def answered(is_yes: bool | None) -> None:
            if is_yes and self._asked[1] == self._table():
                self._make(call, running.now)

        running.questions.ask(question, YES_OR_NO, answered, running.now, _ANSWER_WITHIN)
        self._asked = call, self._table()

    def _make(self, call: str, time: float) -> None:
        self._last_call, self._last_end = call, time
        self._waiting = [heard for heard in self._waiting if heard.end > time]
        if call.isdecimal():
            self._last_number_at = self._running.now
            # With its verb, a number cannot be taken for the answer to an open question.
            is_guess = self._running.sitting.match.game == "kraak-de-code"
            call = f"{'guess' if is_guess else 'claim'} {call}"
        self._enter(f"@{max(time, 0):.1f} {call}")

    def _enter(self, text: str) -> None:
        try:
            self._running.enter(text, source="heard")
        except InputError as error:
            self._warn(str(error))
