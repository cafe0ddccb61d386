"""A game's open questions on a page, and the answer that a tap gives to one."""

from collections.abc import Sequence

from kiebitz.i18n.phrases import phrase
from kiebitz.reports.summary import clock
from kiebitz.storage.questions import Answer, OpenQuestion
from kiebitz.web import corrections
from kiebitz.web.game_view import GameView
from kiebitz.web.refusals import Refusal, field
from kiebitz.web.wording import Json


def shown(question: OpenQuestion, key: int, view: GameView) -> Json:
    labels = (answer.label for answer in question.answers)
    return {
        "key": key,
        "clock": clock(question.time),
        "text": view.told([question.listed])[0],
        "isRemark": question.is_remark,
        "answers": [phrase("name.plain", text=label) for label in labels],
    }


def chosen(questions: Sequence[OpenQuestion], body: Json) -> tuple[OpenQuestion, int]:
    """The question, and the answer's place. With no answer, the moment stays as it was judged."""
    if not 0 <= (key := field(body, "doubt", int)) < len(questions):
        raise Refusal(409, "stale")
    question = questions[key]
    if not 0 <= (answer := field(body, "answer", int, question.as_judged)) < len(question.answers):
        raise Refusal(400, "bad-field", field="answer")
    return question, answer


def to_confirm(body: Json, answer: Answer, view: GameView) -> Json | None:
    """What the answer would change, where the page asks to be shown that first."""
    return corrections.to_confirm(body, answer.lines, view, usual="never")
