"""Put the record's open questions to the players, one at a time, the newest first."""

import math
from collections.abc import Callable
from typing import Any

from kiebitz.i18n.phrases import phrase
from kiebitz.session.questions import (
    YES_OR_NO,
    Answers,
    Question,
    Questions,
    a_number,
    one_of,
    some_of,
)
from kiebitz.session.scorekeeper import Scorekeeper
from kiebitz.storage.questions import OTHER_NUMBER, Ask, OpenQuestion, losing, noted_questions
from referee import words
from referee.events import Claim

# In seconds.
_SAME_QUESTION, _LONG_AGO = 5.0, 30.0
# In seconds: how long a question is left to play to settle. Who takes the pile shows how a doubt
# went, and the next moves mostly show whether a card was missed.
_LEFT_TO_PLAY: dict[Ask | None, float] = {Ask.BLUFF: 2.5, Ask.DOUBTER: 3.0, Ask.SCORE: 20.0}


class Asker:
    """Play goes on meanwhile, on the best guess. `take` gets each answer."""

    def __init__(
        self,
        scorekeeper: Scorekeeper,
        questions: Questions,
        take: Callable[[OpenQuestion, str], None],
    ) -> None:
        self._scorekeeper, self._questions, self._take = scorekeeper, questions, take
        self._match = scorekeeper.match
        self._open: tuple[int, list[OpenQuestion]] = 0, []
        self._asked: list[OpenQuestion] = []
        self._open_since: dict[tuple[Ask | None, float], float] = {}
        self._asking: tuple[OpenQuestion, Question] | None = None
        # While cards are being named, these questions wait: the names may settle them.
        self.is_held = False
        # When the camera last saw a closed card come to the pile, which the record may still lack.
        self.number_due = -math.inf

    def open_questions(self) -> list[OpenQuestion]:
        if self._open[0] != len(self._match.lines):
            self._open = len(self._match.lines), noted_questions(self._match)
        return self._open[1]

    @property
    def is_asking(self) -> bool:
        return bool(self._asking and self._questions.open is self._asking[1])

    @property
    def asked(self) -> OpenQuestion | None:
        """The question that now waits for its answer."""
        return self._asking[0] if self._asking and self.is_asking else None

    def question_about(self, time: float, ask: str = "") -> OpenQuestion | None:
        alike = (one for one in self.open_questions() if ask in ("", one.ask))
        near = (one for one in alike if abs(one.time - time) < _SAME_QUESTION)
        return min(near, key=lambda one: abs(one.time - time), default=None)

    def _still_open(self, question: OpenQuestion) -> OpenQuestion | None:
        """Kiebitz may have written its line again since."""
        return self.question_about(question.time, question.ask or "")

    def lines_for(self, question: OpenQuestion, answer: str) -> tuple[str, ...]:
        """`answer` is as typed, or # and its place among the answers. No line may settle it."""
        if answer.startswith("#") and answer[1:].isdecimal():
            return next((one.lines for one in question.answers[int(answer[1:]) :]), ())
        names = words.split(answer).words
        if question.ask is Ask.LOSER and names and set(names) <= set(self._match.names):
            return losing(question.line, names).lines
        fitting = [one for one in question.answers if one.value == answer]
        if question.ask is Ask.BLUFF and answer.isdecimal():
            fitting += [one for one in question.answers if one.value == OTHER_NUMBER]
        return fitting[0].lines if fitting else ()

    def _answers(self, question: OpenQuestion) -> Answers[Any] | None:
        values = [answer.value for answer in question.answers if answer.value]
        match question.ask:
            case Ask.LOSER:
                return some_of([value for value in values if value in self._match.names])
            case Ask.DOUBTER:
                return one_of(values)
            case Ask.OPENER | Ask.ORDER:
                return one_of(self._match.players)
            case Ask.BLUFF if values[0].isdecimal():
                return a_number([int(values[0])])
            case Ask.BLUFF | Ask.FOUL:
                return YES_OR_NO
        return None

    def _is_overtaken(self, question: OpenQuestion) -> bool:
        """Once play has gone on, a number is the next card's."""
        last = self._match.timeline.last
        claimed = last.time if last and isinstance(last.event, Claim) else None
        return max(claimed or 0, self.number_due) > question.time

    def _due(self, now: float) -> list[OpenQuestion]:
        """The open questions that play has had its time to settle."""
        keyed = [(one, (one.ask, one.time)) for one in self.open_questions()]
        since = self._open_since = {key: self._open_since.get(key, now) for _, key in keyed}
        waits = {} if self._match.finished else _LEFT_TO_PLAY
        return [one for one, key in keyed if now >= since[key] + waits.get(one.ask, 0)]

    def put_off(self) -> None:
        """The open question gives way, and is asked again later."""
        if self._asking and self.is_asking:
            self._asked.remove(self._asking[0])
            self._questions.withdraw()

    def ask(self, now: float) -> None:
        if self._asking and self.is_asking:
            asked, posed = self._asking
            if not self._still_open(asked) or (
                posed.kind == "number" and self._is_overtaken(asked)
            ):
                self._questions.withdraw()
        self._asked = [one for one in self._asked if self._still_open(one)]
        known = [self._still_open(one) for one in self._asked]
        for question in () if self.is_held else reversed(self._due(now)):
            is_newer = not (self._asking and self.is_asking) or question.time > self._asking[0].time
            if question not in known and is_newer:
                self._asked.append(question)
                if self._pose(question, now):
                    return

    def _pose(self, question: OpenQuestion, now: float) -> bool:
        def answered(answer: object) -> None:
            if answer is not None:
                self._take(
                    question,
                    {True: "yes", False: "no"}[answer] if isinstance(answer, bool) else str(answer),
                )

        announcer, answers = self._scorekeeper.announcer, self._answers(question)
        if not answers:
            announcer.tell(question.message)
        if not answers or (answers.kind == "number" and self._is_overtaken(question)):
            return False
        if now > question.time + _LONG_AGO:
            announcer.tell(phrase("watch.earlier", count=round(now - question.time)))
        posed = self._questions.ask(
            question.message, answers, answered, now, math.inf, is_noted=False
        )
        self._asking = question, posed
        return True
