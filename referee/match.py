"""A game together with its record. The record is the only state; all else is a replay of it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from referee import changes, editions, notation, words
from referee.copying import copy_flat
from referee.errors import InputError, NotationError, shown, unknown
from referee.events import Call, Correction, Event, Join, Redeal, Row, players_of, renamed, verb_of
from referee.game import Foul, Game, View
from referee.games import find_game
from referee.messages import Message, say
from referee.number_deck import DEFAULT_DECK, SHAPES, NumberDeck, checked, numbers_of
from referee.outcomes import GameWon, RoundEnded, RoundVoided, Verdict
from referee.players import clean_names, find_player
from referee.timeline import Entry, Ruling, Timeline

FORMAT_VERSION = 1
LINE_BREAK = re.compile(r"\r\n|[\n\r\u2028\u2029]")
# Each renaming replays the whole game.
_MOST_RENAMINGS = 20


class Match:
    """One game of Schnauz, Niet twijfelen or Kraak de code, played line by line."""

    def __init__(
        self,
        game: str,
        players: Sequence[str],
        rules: Mapping[str, object] | None = None,
        deck: NumberDeck | None = None,
    ) -> None:
        self.deck = DEFAULT_DECK if deck is None else checked(deck)
        state = find_game(game)(players, rules or {}, self.deck)
        self.timeline, self._rules, self._names = Timeline(state), type(state), list(state.players)
        # By line: each event or correction, with its time and notes.
        self._steps: dict[int, tuple[Event | Correction, float | None, dict[str, str]]] = {}
        # The old and the new name of each renaming that stands.
        self._renamings: list[tuple[str, ...]] = []
        self.game: str = state.name
        self.rules: Mapping[str, str] = dict(state.rules)
        changed = [item for item in state.rules.items() if item[1] != state.house_rules[item[0]][0]]
        self.lines = [
            f"kiebitz {FORMAT_VERSION}",
            f"game {state.name}",
            f"players {' '.join(map(words.quoted, state.players))}",
            *(f"rule {name}={value}" for name, value in changed),
        ]
        for shape in SHAPES if self.deck != DEFAULT_DECK else ():
            if numbers := sorted(numbers_of(self.deck, shape)):
                self.lines.append(f"deck {shape} {' '.join(map(str, numbers))}")

    @property
    def _state(self) -> Game:
        return self.timeline.game

    @property
    def players(self) -> list[str]:
        return list(self._state.players)

    @property
    def scores(self) -> dict[str, int]:
        return self._state.scores()

    @property
    def winners(self) -> list[str]:
        return list(self._state.winners)

    @property
    def finished(self) -> bool:
        return bool(self._state.winners)

    @property
    def fouls(self) -> list[Foul]:
        return [found for entry in self.timeline.entries for found in entry.ruling.fouls]

    @property
    def places(self) -> dict[str, int]:
        return self._state.places()

    @property
    def rounds_lost(self) -> dict[str, int]:
        """Rounds of Schnauz lost, or piles collected. Penalties do not count."""
        lost = Counter[str]()
        for entry in self.timeline.entries:
            for outcome in entry.ruling.outcomes:
                match outcome:
                    case RoundEnded(losers):
                        lost.update(losers)
                    case RoundVoided(refunded):
                        lost.subtract(refunded)
                    case Verdict(collector=collector):
                        lost[collector] += 1
        return {name: lost[name] for name in self.players}

    def is_settled(self, entry: Entry) -> bool:
        """Whether the players have dealt with its foul: by `settle`, a penalty or a new deal."""
        if entry.acknowledged or entry.settled:
            return True
        entries = self.timeline.entries
        verdicts = [
            Redeal(),
            *(Call(found.player or "", "penalty") for found in entry.ruling.fouls),
        ]
        at = entries.index(entry) if entry in entries else len(entries)
        added_before = [each for each in entries[:at][-1:] if each.first_line > entry.first_line]
        later = [*entries[at + 1 :], *added_before]
        return any(each.ruling.accepted and each.event in verdicts for each in later)

    def last_proof(self, penalty: Call) -> Entry | None:
        """The move that ended the game, if it proved a foul for which this penalty is due."""
        if not self.finished or penalty.word != "penalty":
            return None
        last = [each for each in self.timeline.entries if each.ruling.outcome(GameWon)][-1:]
        for entry in last:
            culprits = (found.player for found in entry.ruling.fouls if found.hindsight)
            if penalty.player in culprits and not self.is_settled(entry):
                return entry
        return None

    @property
    def names(self) -> list[str]:
        """Everyone whom a line may name: also those who wait to join."""
        return list(self._names)

    def notes_on(self, line: int) -> Mapping[str, str]:
        return self._steps[line][2] if line in self._steps else {}

    def versions(self, entry: Entry) -> Iterator[tuple[Event, dict[str, str]]]:
        """A move with its notes: as it was first written, and as each fix has it."""
        for line, (step, _, notes) in self._steps.items():
            event = step.event if isinstance(step, Correction) else step
            if event and self.timeline.entry_on(line) is entry:
                yield event, notes

    def worded(self, message: Message) -> Message:
        """The message with the cards called as this table calls them."""
        return self._state.worded(message)

    def by_move_numbers(self, message: Message) -> Message:
        """The message with moves' numbers where it names lines of the record."""

        def number(line: int) -> object:
            return entry.number if (entry := self.timeline.entry_on(line)) else line

        return message.renumbered(number)

    @property
    def view(self) -> View:
        return self._state.view()

    @property
    def record(self) -> str:
        return "\n".join(self.lines) + "\n"

    def possible(self, player: str) -> list[set[int]]:
        """What each card of a player's row or code can be, from public knowledge alone."""
        return self._state.possible(find_player(player, self._names))

    def parse(self, parts: words.Words) -> Event | Correction:
        if not parts.words:
            raise InputError(say("error.no-event"))
        return notation.parse(parts, self._names, self._rules)

    def objection(self, line: str | Event) -> Foul | None:
        """Why this event would be refused now, or None. Changes nothing."""
        event = self.parse(words.split(line)) if isinstance(line, str) else line
        if isinstance(event, Correction):
            raise InputError(say("error.not-an-event"))
        found = self._state.objection(event)
        return found and replace(found, message=self.worded(found.message))

    def legal_moves(self) -> list[Event]:
        return self._state.legal_moves()

    def play(
        self,
        line: str | Event | Correction,
        time: float | None = None,
        notes: Mapping[str, str] | None = None,
    ) -> Ruling:
        """Add a line of notation, or a value with its time and notes.

        What cannot be used raises NotationError and adds nothing.
        """
        with self._next_line():
            if isinstance(line, str):
                text, parts = line.strip(), self._split(line.strip())
                if not (parts.words or parts.notes):
                    self.lines.append(text)
                    return Ruling(len(self.lines), True)
                step, time, notes = self.parse(parts), parts.time, parts.notes
            else:
                text, step, notes = "", line, dict(notes or {})
            if self._needs_mark(step, notes):
                text, notes = "", notes | editions.MARK
            before = self._state.copy() if isinstance(step, Correction) else None
            entry = (
                self._take(step, time, notes, text) if text else self._take_value(step, time, notes)
            )
        self.timeline.catch_up()
        if isinstance(step, Correction) and before:
            return self._corrected(step, entry, before)
        assert entry
        return entry.ruling

    def _needs_mark(self, step: Event | Correction, notes: Mapping[str, str]) -> bool:
        """Whether the first release would have meant something else by this line."""
        is_own = editions.is_by_kiebitz(notes)
        match step:
            case Correction("undo"):
                return self.timeline.just_refused() is not None
            case Correction("fix" | "insert" | "drop"):
                return is_own or bool(step.event and self._needs_mark(step.event, notes))
            case Row():
                return editions.translate(step, notes, self._state).event != step
            case Redeal() | Join() | Call(_, "leave"):
                return editions.is_first(notes) and not is_own
        return False

    def _corrected(self, correction: Correction, entry: Entry | None, before: Game) -> Ruling:
        number, news = len(self.lines), tuple(changes.score_changes(before, self._state))
        if correction.word == "settle":
            return Ruling(number, True)
        if correction.names:
            done = say("correction.rename", old=correction.names[0], new=correction.names[1])
            return Ruling(number, True, (done,), spoken=(done,))
        done = say("correction.taken-back")
        if entry:
            done = say(f"correction.{correction.word}", line=correction.line or entry.line)
        aloud = (done, *changes.summed_up(before, self._state))
        if not entry or entry.dropped:
            return Ruling(number, True, (done, *news), spoken=aloud)
        ruling = entry.ruling
        if correction.word == "allow":
            return replace(
                ruling, line=number, said=(done, *ruling.said), spoken=ruling.spoken or (done,)
            )
        # What the move did at its time is history; the score as it now stands is the news.
        said = (done, *(each for each in ruling.said if each not in news), *news)
        fouls = (found.message for found in ruling.fouls if found.message in said)
        return replace(ruling, line=number, said=said, spoken=(*aloud, *fouls))

    def preview(self, line: str | Event | Correction, *more: str) -> changes.Change:
        """What playing these lines would change. Changes nothing."""
        trial = copy_flat(self)
        trial._replay(self.timeline.opening)
        for each in (line, *more):
            trial.play(each)
        return changes.between(self.timeline, trial.timeline)

    def _replay(self, opening: Game) -> None:
        self.timeline = Timeline(opening)
        for number, taken in self._steps.items():
            self._add(number, *taken)

    def _exchange_names(self, one: str, other: str) -> None:
        """A player is renamed in all moves so far, so that the game has one name for them."""
        names = {one: other, other: one}
        for number, (step, time, notes) in self._steps.items():
            if not isinstance(step, Correction):
                step = renamed(step, names)
            elif step.event:
                step = replace(step, event=renamed(step.event, names))
            self._steps[number] = step, time, notes
        self._names = [names.get(name, name) for name in self._names]
        players = [names.get(name, name) for name in self.timeline.opening.players]
        self._replay(self._rules(players, self.rules, self.deck))

    def _check_renaming(self, old: str, new: str) -> None:
        if old not in self._names:
            raise unknown("player", old, self._names)
        clean_names([*(name for name in self._names if name != old), new])
        if sum(bool(getattr(step, "names", ())) for step, *_ in self._steps.values()) >= (
            _MOST_RENAMINGS
        ):
            raise InputError(say("error.many-renamings", count=_MOST_RENAMINGS))

    @contextmanager
    def _next_line(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise NotationError(len(self.lines) + 1, error.message) from None

    def _check(self, event: Event) -> None:
        """Refuse a value that the record could not give back."""
        if verb_of(event) not in self._rules.verbs:
            raise InputError(say("error.no-such-event", event=shown(str(event)), game=self.game))
        for name in players_of(event):
            if name not in self._names:
                raise unknown("player", name, self._names)

    def _take_value(
        self, step: Event | Correction, time: float | None, notes: dict[str, str]
    ) -> Entry | None:
        event = step.event if isinstance(step, Correction) else step
        # What the event itself writes, such as card=6, is no further note.
        own = vars(event) if event else {}
        notes = {key: value for key, value in notes.items() if own.get(key) is None}
        notes |= notation.notes_of(event)
        time = None if time is None else round(max(time, 0), 1)
        if event:
            self._check(event := notation.noted(event, notes))
            step = replace(step, event=event) if isinstance(step, Correction) else event
        return self._take(step, time, notes, words.written(step, time, notes))

    def _take(
        self, step: Event | Correction, time: float | None, notes: dict[str, str], line: str
    ) -> Entry | None:
        entry = self._enter(len(self.lines) + 1, step, time, notes)
        self.lines.append(line)
        return entry

    def _add(
        self, number: int, step: Event | Correction, time: float | None, notes: dict[str, str]
    ) -> Entry | None:
        if isinstance(step, Correction):
            return self.timeline.correct(step, number, time, notes)
        self.timeline.add(entry := Entry(step, number, time, notes))
        return entry

    def _enter(
        self, number: int, step: Event | Correction, time: float | None, notes: dict[str, str]
    ) -> Entry | None:
        if names := step.names if isinstance(step, Correction) else ():
            self._check_renaming(*names)
        entry = self._add(number, step, time, notes)
        if entry and isinstance(entry.event, Join) and entry.event.player not in self._names:
            self._names.append(entry.event.player)
        self._steps[number] = step, time, notes
        if names:
            self._renamings.append(names)
            self._exchange_names(*names)
        elif len(self._renamings) > self.timeline.renamings:
            self._exchange_names(*self._renamings.pop())
        return entry

    def _split(self, line: str) -> words.Words:
        if LINE_BREAK.search(line):
            raise InputError(say("error.one-line"))
        return words.split(line)

    def take_in(self, line: str) -> tuple[Event | Correction | None, Entry | None]:
        """Take a line in without judging it, so that a record of many corrections replays once."""
        with self._next_line():
            parts = self._split(line)
            if parts.words or parts.notes:
                step = self.parse(parts)
                return step, self._take(step, parts.time, parts.notes, line)
        self.lines.append(line)
        return None, None
