"""Play with no camera: a call is that of the player in turn, and what it lacks is asked for."""

from dataclasses import replace

from kiebitz.i18n.phrases import phrase
from kiebitz.session.input.calls import LooseCall
from kiebitz.session.questions import YES_OR_NO, Answers, Questions, a_number
from kiebitz.session.scorekeeper import Scorekeeper, Step
from referee import InputError, words
from referee.events import Call, Claim, Correction, Guess, Reveal

_PATIENCE = 120.0
_NUMBER, _BLUFF = "ask.number-named", "ask.was-bluff"


def _read_place(text: str) -> int:
    """0 stands for a miss."""
    word = text.casefold().removeprefix("hit").strip()
    return 0 if word in ("miss", "daneben", "mis") else words.whole_number(word)


class NoCamera:
    def __init__(self, scorekeeper: Scorekeeper, questions: Questions) -> None:
        self._scorekeeper, self._questions, self._match = scorekeeper, questions, scorekeeper.match

    @property
    def _awaits_verdict(self) -> bool:
        asked = self._questions.open
        return bool(asked and asked.message.key in (_NUMBER, _BLUFF))

    def _ask_hit_or_miss(self, player: str, number: int | None, time: float, source: str) -> None:
        # The player may be renamed before the answer comes.
        seat = self._match.names.index(player)

        def answered(place: int | None) -> None:
            if place is not None:
                guess = Guess(self._match.names[seat], number, place or None)
                self._scorekeeper.enter(Step(guess, time, source))

        message = phrase("ask.hit-or-miss", player=player, number=number)
        answers = Answers("place", _read_place, ("miss", *"123456"))
        self._questions.ask(message, answers, answered, time, _PATIENCE)

    def _ask_for_verdict(self, step: Step, card: int | None) -> None:
        """Enter the turned card once an answer says whether the last claim was a bluff."""
        played = (entry.event for entry in self._match.timeline.entries if entry.ruling.accepted)
        player = [event for event in played if isinstance(event, Claim)][-1].player

        def settle(is_bluff: bool | None) -> None:
            if is_bluff is not None:
                verdict = Reveal(card, "bluff" if is_bluff else "truth")
                self._scorekeeper.enter(replace(step, event=verdict))

        def compare(named: int | None) -> None:
            settle(None if named is None else named != card)

        ask, when = self._questions.ask, (step.time, _PATIENCE)
        if card is None:
            ask(phrase(_BLUFF, player=player), YES_OR_NO, settle, *when, is_noted=False)
        else:
            ask(phrase(_NUMBER, player=player), a_number([card]), compare, *when, is_noted=False)

    def take_call(self, call: LooseCall, time: float, source: str) -> None:
        # Players answer with the whole call, too: `Ben says 35`.
        is_answer = self._awaits_verdict and call.number is not None
        if is_answer and self._questions.answer(str(call.number)):
            return
        if (player := call.player or self._match.view.turn) is None:
            raise InputError(phrase("typed.nobodys-turn", waiting=self._match.view.waiting))
        if call.word == "guess":
            self._ask_hit_or_miss(player, call.number, time, source)
        else:
            event = Call(player, call.word) if call.number is None else Claim(player, call.number)
            self._scorekeeper.enter(Step(event, time, source))

    def take_step(self, step: Step) -> None:
        event, asked = step.event, self._questions.open
        objection = None if isinstance(event, Correction) else self._match.objection(event)
        if isinstance(event, Reveal) and objection and objection.rule == "number-due":
            self._ask_for_verdict(step, event.number)
            return
        is_past_guess = asked and asked.kind == "place" and not isinstance(event, Correction)
        if not objection and (is_past_guess or self._awaits_verdict):
            self._questions.withdraw()
        self._scorekeeper.enter(step)
