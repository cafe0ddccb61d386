"""A running game: each line is judged, written to the record, and only then announced."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from kiebitz.storage.journal import Journal
from referee import Match, Message, Ruling, words
from referee.events import Correction, Event
from referee.messages import Kind


class Display(Protocol):
    def show(self, text: str, style: str = "") -> None: ...


class Voice(Protocol):
    def say(self, text: str) -> None: ...


@dataclass(frozen=True)
class Step:
    """An event or a correction, and how Kiebitz came to know it."""

    event: Event | Correction
    time: float
    source: str
    is_inferred: bool = False
    notes: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def all_notes(self) -> dict[str, str]:
        inferred = {"inferred": "yes"} if self.is_inferred else {}
        return {"source": self.source, **inferred, **self.notes}

    def __str__(self) -> str:
        return words.written(self.event, self.time, self.all_notes)


@dataclass
class Sitting:
    match: Match
    language: str = "en"
    journal: Journal | None = None
    display: Display | None = None
    voice: Voice | None = None
    # What stayed unsure, with its time: remarks, and questions that nobody answered.
    doubts: list[tuple[float, Message]] = field(default_factory=list)
    questions_asked: int = 0
    # The last thing worth saying aloud, also when muted, and how many there were.
    last_said: tuple[Message, ...] = ()
    told: int = 0

    def _play(self, step: Step | str) -> Ruling:
        if isinstance(step, str):
            return self.match.play(step)
        return self.match.play(step.event, step.time, step.all_notes)

    def record(self, steps: Sequence[Step | str]) -> list[Ruling]:
        """Judge and store steps without announcing them."""
        start = len(self.match.lines)
        try:
            return [self._play(step) for step in steps]
        finally:
            if self.journal and self.match.lines[start:]:
                self.journal.append(self.match.lines[start:])

    def announce(self, ruling: Ruling, aloud: bool = True) -> None:
        if not ruling.said:
            return
        notes = words.split(self.match.lines[ruling.line - 1]).notes
        is_inferred = notes.get("inferred") == "yes"
        if self.display:
            mark = "!" if ruling.fouls else "~" if is_inferred else " "
            line = f"{ruling.line:>4} {mark} {ruling.text(self.language)}"
            self.display.show(
                line, "bold red" if ruling.fouls else "dim" if is_inferred else "bold"
            )
        # Nobody said an inferred pass or knock, so it is no news to speak.
        if aloud and notes.get("source") != "turn-order":
            self._speak([message for message in ruling.said if message.kind is not Kind.ROUTINE])

    def _speak(self, messages: list[Message]) -> None:
        if messages:
            self.last_said, self.told = tuple(messages), self.told + 1
            self.repeat()

    def repeat(self) -> None:
        if self.voice and self.last_said:
            self.voice.say(" ".join(message.text(self.language) for message in self.last_said))

    def enter(self, *steps: Step | str) -> list[Ruling]:
        rulings = self.record(steps)
        for ruling in rulings:
            self.announce(ruling)
        return rulings

    def tell(self, message: Message, is_question: bool = False) -> None:
        """Show and say something that is no ruling."""
        self.questions_asked += is_question
        if self.display:
            mark = "?" if is_question else "*"
            self.display.show(f"     {mark} {message.text(self.language)}", "yellow")
        self._speak([message])

    def remark(self, time: float, message: Message) -> None:
        self.doubts.append((time, message))
        self.tell(message)
