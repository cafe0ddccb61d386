"""A game together with its record. The record is the only state; all else is a replay of it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from referee import notation, words
from referee.errors import InputError, NotationError, shown, unknown
from referee.events import Correction, Event, Join, players_of, verb_of
from referee.game import Foul, Game, View
from referee.games import find_game
from referee.messages import say
from referee.number_deck import DEFAULT_DECK, SHAPES, NumberDeck, checked, numbers_of
from referee.players import find_player
from referee.timeline import Entry, Ruling, Timeline

FORMAT_VERSION = 1
LINE_BREAK = re.compile(r"\r\n|[\n\r\u2028\u2029]")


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
            raise InputError("the line holds no event")
        return notation.parse(parts, self._names, self._rules)

    def objection(self, line: str | Event) -> Foul | None:
        """Why this event would be refused now, or None. Changes nothing."""
        event = self.parse(words.split(line)) if isinstance(line, str) else line
        if isinstance(event, Correction):
            raise InputError("only an event can be legal or illegal")
        return self._state.objection(event)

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
        step: Event | Correction | None
        if isinstance(line, str):
            step, entry = self.take_in(line.strip())
        else:
            step, entry = line, self._take_value(line, time, dict(notes or {}))
        self.timeline.catch_up()
        number = len(self.lines)
        if not isinstance(step, Correction):
            return entry.ruling if entry else Ruling(number, True)
        if not entry:
            return Ruling(number, True, (say("correction.taken-back"),))
        done = say(f"correction.{step.word}", line=step.line or entry.line)
        if entry.dropped:
            return Ruling(number, True, (done,))
        return replace(entry.ruling, line=number, said=(done, *entry.ruling.said))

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
        notes |= notation.notes_of(event)
        time = None if time is None else round(max(time, 0), 1)
        with self._next_line():
            if event:
                self._check(event := notation.noted(event, notes))
                step = replace(step, event=event) if isinstance(step, Correction) else event
            return self._take(step, time, notes, words.written(step, time, notes))

    def _take(
        self, step: Event | Correction, time: float | None, notes: dict[str, str], line: str
    ) -> Entry | None:
        number = len(self.lines) + 1
        if isinstance(step, Correction):
            entry = self.timeline.correct(step, number, time, notes)
        else:
            self.timeline.add(entry := Entry(step, number, time, notes))
        if entry and isinstance(entry.event, Join) and entry.event.player not in self._names:
            self._names.append(entry.event.player)
        self.lines.append(line)
        return entry

    def take_in(self, line: str) -> tuple[Event | Correction | None, Entry | None]:
        """Take a line in without judging it, so that a record of many corrections replays once."""
        with self._next_line():
            if LINE_BREAK.search(line):
                raise InputError("give one line at a time")
            parts = words.split(line)
            if parts.words or parts.notes:
                step = self.parse(parts)
                return step, self._take(step, parts.time, parts.notes, line)
        self.lines.append(line)
        return None, None
