"""A running game: each line is judged, written to the record, and only then announced."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from kiebitz.storage.journal import Journal
from referee import Match, Message, Ruling, words
from referee.events import Event

# The players see or say these themselves; speaking them would delay the verdicts.
_UNSPOKEN = {
    *("schnauz.swap", "schnauz.show", "schnauz.new-round", "schnauz.new-middle"),
    *("move.pass", "move.row", "twijfelen.claim", "twijfelen.card"),
    *("code.give", "code.give-unseen", "code.miss-unheard"),
}


class Display(Protocol):
    def show(self, text: str, style: str = "") -> None: ...


class Voice(Protocol):
    def say(self, text: str) -> None: ...


@dataclass(frozen=True)
class Step:
    """An event, and how Kiebitz came to know it."""

    event: Event
    time: float
    source: str
    is_inferred: bool = False

    def __str__(self) -> str:
        notes = f"source={self.source}{' inferred=yes' if self.is_inferred else ''}"
        return f"@{self.time:.1f} {self.event} {notes}"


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

    def record(self, lines: Sequence[str]) -> list[Ruling]:
        """Judge and store lines without announcing them."""
        start = len(self.match.lines)
        try:
            return [self.match.play(line) for line in lines]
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
            self._speak([message for message in ruling.said if message.key not in _UNSPOKEN])

    def _speak(self, messages: list[Message]) -> None:
        if messages:
            self.last_said, self.told = tuple(messages), self.told + 1
            self.repeat()

    def repeat(self) -> None:
        if self.voice and self.last_said:
            self.voice.say(" ".join(message.text(self.language) for message in self.last_said))

    def enter(self, *lines: str) -> list[Ruling]:
        rulings = self.record(lines)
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
