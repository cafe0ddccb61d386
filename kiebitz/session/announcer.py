"""A running game: each step is judged, written to the record, and only then announced."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from kiebitz.storage.journal import Journal
from referee import Foul, Match, Message, Ruling, words
from referee.events import Correction, Event
from referee.messages import Kind, say

_NOTES_KEPT = 10


class Display(Protocol):
    def show(self, text: str, style: str = "") -> None: ...


class Voice(Protocol):
    def say(self, text: str, keep: bool = True, topic: str = "") -> None:
        """A text that is not kept may be dropped once it is stale."""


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


def utterances(ruling: Ruling) -> list[list[Message]]:
    """What is said in one breath: the decision, then each foul, then what to do next."""
    fouls = [found.message for found in ruling.fouls if found.message in ruling.spoken]
    others = [message for message in ruling.spoken if message not in fouls]
    decision = [message for message in others if message.kind is not Kind.PROMPT]
    prompts = [message for message in others if message.kind is Kind.PROMPT]
    return [part for part in (decision, *([found] for found in fouls), prompts) if part]


def _kinds(fouls: Iterable[Foul]) -> list[tuple[str, str | None]]:
    return [(foul.rule, foul.player) for foul in fouls]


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
    # The last announcement less its fouls, the latest notes, and the record's length at each.
    last_ruling: tuple[Message, ...] = ()
    ruling_at: int = 0
    last_note: tuple[Message, ...] = ()
    note_at: int = 0
    _announced: tuple[Message, ...] = ()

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
            lines = self.match.lines[start:]
            if self.journal and lines and (mended := self.journal.append(lines)):
                self.tell(mended)

    def _show(self, ruling: Ruling, is_inferred: bool) -> None:
        if self.display is not None:
            mark = "!" if ruling.fouls else "~" if is_inferred else " "
            style = "foul" if ruling.fouls else "inferred" if is_inferred else "ruling"
            self.display.show(f"{ruling.line:>4} {mark} {ruling.text(self.language)}", style)

    def _say(self, messages: Sequence[Message], keep: bool, topic: str = "") -> None:
        if self.voice is not None and messages:
            self.voice.say(" ".join(each.spoken(self.language) for each in messages), keep, topic)

    def announce_all(self, rulings: Sequence[Ruling], aloud: bool = True) -> None:
        """Show rulings and speak them, as one announcement."""
        spoken: list[Message] = []
        shown: list[Message] = []
        for ruling in (ruling for ruling in rulings if ruling.said):
            notes = self.match.notes_on(ruling.line)
            self._show(ruling, notes.get("inferred") == "yes")
            # Nobody said an inferred pass or knock, so it is no news unless it decides something.
            is_news = notes.get("source") != "turn-order" or ruling.outcomes
            if aloud and is_news and ruling.spoken:
                for part in utterances(ruling):
                    self._say(part, keep=part[0].kind is not Kind.PROMPT)
                fouls = [found.message for found in ruling.fouls]
                spoken += ruling.spoken
                shown += [message for message in ruling.said if message not in fouls]
        if spoken:
            self._announced = self.last_said = tuple(spoken)
            self.last_ruling, self.ruling_at = tuple(shown), len(self.match.lines)
            self.told += 1

    def announce(self, ruling: Ruling, aloud: bool = True) -> None:
        self.announce_all([ruling], aloud)

    def repeat(self) -> None:
        """Say the whole of the last announcement again."""
        self._say(self._announced or self.last_said, keep=False, topic="again")

    def echo(self, number: int) -> None:
        """Say a number that was heard, where the house rule asks for that."""
        if self.voice is not None and self.match.rules.get("repeat-numbers") == "yes":
            self.voice.say(str(number), False, "echo")

    def enter(self, *steps: Step | str) -> list[Ruling]:
        is_correction = any(isinstance(s, Step) and isinstance(s.event, Correction) for s in steps)
        known = Counter(_kinds(self.match.fouls) if is_correction else ())
        self.announce_all(rulings := self.record(steps))
        if is_correction:
            known.update(_kinds(foul for ruling in rulings for foul in ruling.fouls))
            self._tell_new_fouls(known)
        return rulings

    def _tell_new_fouls(self, known: Counter[tuple[str, str | None]]) -> None:
        """A correction can make a foul of a later move."""
        fouls = self.match.fouls
        latest = dict(zip(_kinds(fouls), fouls, strict=True))
        for kind in Counter(_kinds(fouls)) - known:
            self.tell(say("change.new-foul", foul=latest[kind].message))

    def tell(self, message: Message, is_question: bool = False) -> None:
        """Show and say something that is no ruling."""
        self.tell_all([message], is_question)

    def tell_all(self, messages: Sequence[Message], is_question: bool = False) -> None:
        messages = tuple(map(self.match.worded, messages))
        self.questions_asked += is_question
        mark = "?" if is_question else "*"
        for message in messages:
            if self.display is not None:
                self.display.show(f"     {mark} {message.text(self.language)}", "remark")
        if not is_question:
            earlier = self.last_note if self.note_at == len(self.match.lines) else ()
            kept = [note for note in earlier[-_NOTES_KEPT:] if note not in messages]
            self.last_note, self.note_at = (*kept, *messages), len(self.match.lines)
        self.last_said, self.told = messages, self.told + 1
        self._say(messages, keep=False)

    def remark(self, time: float, message: Message) -> None:
        self.doubts.append((time, message))
        self.tell(message)
