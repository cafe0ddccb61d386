"""What is shown and said at a table, and when."""

from collections.abc import Sequence
from typing import Protocol

from kiebitz.i18n.phrases import phrase
from referee import Match, Message, Ruling
from referee.messages import Kind

_NOTES_KEPT = 10


class Display(Protocol):
    def show(self, text: str, style: str = "") -> None: ...


class Voice(Protocol):
    def say(self, text: str, keep: bool = True, topic: str = "") -> None:
        """A text that is not kept may be dropped once it is stale."""


def utterances(ruling: Ruling) -> list[list[Message]]:
    """What is said in one breath: the decision, then each foul, then what to do next."""
    fouls = [found.message for found in ruling.fouls if found.message in ruling.spoken]
    others = [message for message in ruling.spoken if message not in fouls]
    decision = [message for message in others if message.kind is not Kind.PROMPT]
    prompts = [message for message in others if message.kind is Kind.PROMPT]
    return [part for part in (decision, *([found] for found in fouls), prompts) if part]


class Announcer:
    def __init__(
        self, match: Match, language: str, display: Display | None, voice: Voice | None
    ) -> None:
        self._match, self.language, self.display, self.voice = match, language, display, voice
        self.questions_asked = 0
        # The last thing worth saying aloud, also when muted, and how many there were.
        self.last_said: tuple[Message, ...] = ()
        self.told = 0
        self._announced: tuple[Message, ...] = ()
        self._ruling: tuple[Message, ...] = ()
        self._notes: tuple[Message, ...] = ()
        # The record's length at the last ruling and the last note.
        self._ruling_at = self._notes_at = 0

    @property
    def ruling(self) -> tuple[Message, ...]:
        """The last announcement less its fouls, until the record goes on."""
        return self._ruling if self._ruling_at == len(self._match.lines) else ()

    @property
    def notes(self) -> tuple[Message, ...]:
        """What was told since the record's last line, questions aside."""
        return self._notes if self._notes_at == len(self._match.lines) else ()

    def _show(self, ruling: Ruling, is_inferred: bool) -> None:
        if self.display is not None:
            mark = "!" if ruling.fouls else "~" if is_inferred else " "
            style = "foul" if ruling.fouls else "inferred" if is_inferred else "ruling"
            text = ruling.text(self.language)
            if ruling.fouls and is_inferred:
                text = phrase("name.guess", text=text).text(self.language)
            self.display.show(f"{ruling.line:>4} {mark} {text}", style)

    def _say(self, messages: Sequence[Message], keep: bool, topic: str = "") -> None:
        if self.voice is not None and messages:
            self.voice.say(" ".join(each.spoken(self.language) for each in messages), keep, topic)

    def announce(self, rulings: Sequence[Ruling], aloud: Sequence[bool] = ()) -> None:
        """Show rulings and speak them, as one announcement. `aloud` says which, if not all."""
        spoken: list[Message] = []
        shown: list[Message] = []
        for at, ruling in ((at, ruling) for at, ruling in enumerate(rulings) if ruling.said):
            notes = self._match.notes_on(ruling.line)
            self._show(ruling, notes.get("inferred") == "yes")
            # Nobody said an inferred pass or knock, so it is no news unless it decides something.
            is_news = notes.get("source") != "turn-order" or ruling.outcomes
            if (aloud[at] if aloud else is_news) and ruling.spoken:
                for part in utterances(ruling):
                    self._say(part, keep=part[0].kind is not Kind.PROMPT)
                fouls = [found.message for found in ruling.fouls]
                spoken += ruling.spoken
                shown += [message for message in ruling.said if message not in fouls]
        if spoken:
            self._announced = self.last_said = tuple(spoken)
            self._ruling, self._ruling_at = tuple(shown), len(self._match.lines)
            self.told += 1

    def repeat(self) -> None:
        """Say the whole of the last announcement again."""
        self._say(self._announced or self.last_said, keep=False, topic="again")

    def echo(self, number: int) -> None:
        """Say a number that was heard, where the house rule asks for that."""
        if self.voice is not None and self._match.rules.get("repeat-numbers") == "yes":
            self.voice.say(str(number), False, "echo")

    def tell(self, message: Message, is_question: bool = False) -> None:
        """Show and say something that is no ruling."""
        self.tell_all([message], is_question)

    def tell_all(self, messages: Sequence[Message], is_question: bool = False) -> None:
        messages = tuple(map(self._match.worded, messages))
        self.questions_asked += is_question
        mark = "?" if is_question else "*"
        for message in messages:
            if self.display is not None:
                self.display.show(f"     {mark} {message.text(self.language)}", "remark")
        if not is_question:
            kept = [note for note in self.notes[-_NOTES_KEPT:] if note not in messages]
            self._notes, self._notes_at = (*kept, *messages), len(self._match.lines)
        self.last_said, self.told = messages, self.told + 1
        self._say(messages, keep=False)
