"""The events of a game after all corrections, and the state that replaying them gives."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from referee.errors import InputError
from referee.events import Correction, Event
from referee.game import Foul, Game
from referee.messages import Message
from referee.outcomes import Outcome

# A correction replays from the last saved state before it, not from the start.
_SAVE_EVERY = 32
T = TypeVar("T", bound=Outcome)


@dataclass(frozen=True)
class Ruling:
    """What became of one line. `said` holds announcements and fouls' messages, in order."""

    line: int
    accepted: bool
    said: tuple[Message, ...] = ()
    fouls: tuple[Foul, ...] = ()
    outcomes: tuple[Outcome, ...] = ()

    def outcome(self, kind: type[T]) -> T | None:
        """The outcome of this kind, if the line had one."""
        return next((found for found in self.outcomes if isinstance(found, kind)), None)

    def text(self, language: str = "en") -> str:
        return " ".join(message.text(language) for message in self.said)


@dataclass(eq=False)
class Entry:
    event: Event
    line: int
    time: float | None
    notes: dict[str, str]
    ruling: Ruling = field(default=Ruling(0, False))
    allowed: bool = False
    dropped: bool = False
    # Refused before an undo: it stays refused, though the undo may have made it legal.
    settled: bool = False


class Timeline:
    def __init__(self, game: Game) -> None:
        self._game, self._saved = game, [game.copy()]
        self._entries: list[Entry] = []
        self._played = 0
        self._by_line: dict[int, Entry] = {}
        # Latest last: events, and for each correction a way to take it back.
        self._history: list[Entry | Callable[[], None]] = []

    @property
    def game(self) -> Game:
        self.catch_up()
        return self._game

    @property
    def opening(self) -> Game:
        """A copy of the game as it was before the first event."""
        return self._saved[0].copy()

    @property
    def entries(self) -> list[Entry]:
        self.catch_up()
        return [entry for entry in self._entries if not entry.dropped]

    def _judge(self, entry: Entry) -> Ruling:
        said: list[Message] = []
        fouls: list[Foul] = []
        outcomes: list[Outcome] = []
        if objection := self._game.objection(entry.event):
            fouls.append(replace(objection, line=entry.line, time=entry.time))
            if not (entry.allowed and self._game.can_allow(objection)):
                return Ruling(entry.line, False, (objection.message,), tuple(fouls))
        for result in self._game.apply(entry.event, entry.line):
            if isinstance(result, Foul):
                fouls.append(replace(result, line=entry.line, time=entry.time, hindsight=True))
                said.append(result.message)
            elif isinstance(result, Message):
                said.append(result)
            else:
                outcomes.append(result)
        return Ruling(entry.line, True, tuple(said), tuple(fouls), tuple(outcomes))

    def catch_up(self) -> None:
        while self._played < len(self._entries):
            entry = self._entries[self._played]
            if not (entry.dropped or entry.settled):
                entry.ruling = self._judge(entry)
            self._played += 1
            if self._played == len(self._saved) * _SAVE_EVERY:
                self._saved.append(self._game.copy())

    def _changing(self, entry: Entry) -> int:
        """Wind the game back to before this entry, and return its position."""
        at = next(at for at in reversed(range(len(self._entries))) if self._entries[at] is entry)
        if at < self._played:
            del self._saved[at // _SAVE_EVERY + 1 :]
            self._game, self._played = self._saved[-1].copy(), at - at % _SAVE_EVERY
        return at

    def _change(self, entry: Entry, **fields: object) -> Callable[[], None]:
        before = {name: getattr(entry, name) for name in fields}
        self._changing(entry)
        vars(entry).update(fields)

        def take_back() -> None:
            self._change(entry, **before)

        return take_back

    def add(self, entry: Entry) -> None:
        self._entries.append(entry)
        self._history.append(entry)
        self._by_line[entry.line] = entry

    def _undo(self) -> Entry | None:
        for at in reversed(range(len(self._history))):
            step = self._history[at]
            if isinstance(step, Entry):
                self.catch_up()
                if step.dropped or not step.ruling.accepted:
                    continue
                self._change(step, dropped=True)
            else:
                step()
            for refused in self._history[at + 1 :]:
                if isinstance(refused, Entry):
                    refused.settled = True
            del self._history[at:]
            return step if isinstance(step, Entry) else None
        raise InputError("there is no move to undo")

    def _allow(self) -> Entry:
        self.catch_up()
        entry = next((entry for entry in reversed(self._entries) if not entry.dropped), None)
        if not entry or entry.ruling.accepted or entry.settled:
            raise InputError("there is nothing to allow: the last move was not refused")
        if not self._game.can_allow(objection := entry.ruling.fouls[0]):
            raise InputError(f"the game cannot go on from line {entry.line} ({objection.rule})")
        self._history.append(self._change(entry, allowed=True))
        return entry

    def correct(
        self, correction: Correction, line: int, time: float | None, notes: dict[str, str]
    ) -> Entry | None:
        """Returns the entry concerned; None where an undo took back a correction."""
        if correction.line is None:
            return self._undo() if correction.word == "undo" else self._allow()
        entry = self._by_line.get(correction.line)
        if not entry:
            raise InputError(f"line {correction.line} holds no event to {correction.word}")
        if correction.event is None:
            self._history.append(self._change(entry, dropped=True))
        elif correction.word == "fix":
            fresh = {"dropped": False, "settled": False}
            self._history.append(
                self._change(entry, event=correction.event, line=line, notes=notes, **fresh)
            )
            self._by_line[line] = entry
        else:
            at = self._changing(entry)
            entry = self._by_line[line] = Entry(correction.event, line, time, notes, dropped=True)
            self._entries.insert(at, entry)
            self._history.append(self._change(entry, dropped=False))
        return entry
