"""A table of zones and cards that reports itself as badly as a camera does."""

import math
from dataclasses import dataclass, field, replace
from itertools import count
from random import Random

from kiebitz.decoding.observations import (
    MIDDLE,
    Blind,
    Look,
    Observation,
    Reach,
    Said,
    Slot,
    Waited,
)
from referee import Match
from referee.timeline import Entry

_PACE = 0.7
# The chance of each fault, wherever it can happen.
_UNREAD, _MISREAD, _PHANTOM, _NO_HAND, _GAP, _NO_CALL = 0.03, 0.02, 0.03, 0.25, 0.004, 0.04


@dataclass(eq=False)
class Card:
    """`name` is true; `slot` is how the card is seen."""

    name: str
    slot: Slot


@dataclass(frozen=True)
class Fact:
    """What the players would answer about the moment at `time`."""

    time: float
    answers: dict[str, str] = field(default_factory=dict)


class Table:
    def __init__(self, match: Match, rng: Random, noise: float) -> None:
        self.match, self.rng, self._noise = match, rng, noise
        players = match.timeline.opening.players
        step = math.tau / len(players)
        self.seats = {
            name: math.pi / 2 + step * (at + rng.gauss(0, 0.1)) for at, name in enumerate(players)
        }
        self.zones: dict[str, list[Card]] = {MIDDLE: []}
        self.time, self._tracks = 0.5, count(1)
        self.observations: list[Observation] = []
        self.facts: list[Fact] = []
        self._gaps: list[tuple[float, float]] = []

    def happens(self, chance: float) -> bool:
        return self.rng.random() < chance * self._noise

    @property
    def is_blind(self) -> bool:
        return bool(self._gaps) and self.time < self._gaps[-1][1]

    def look(self, zone: str) -> None:
        if not self.is_blind:
            slots = tuple(card.slot for card in self.zones[zone])
            bearing = self.seats.get(zone)
            self.observations.append(Look(self.time, zone, slots, bearing))

    def wait(self, least: float, most: float | None = None) -> None:
        end = self.time + self.rng.uniform(least, most or least)
        while self.time < end:
            was_blind, self.time = self.is_blind, min(end, self.time + _PACE)
            if was_blind:
                self.observations.append(Blind(self.time - 0.01, self._gaps[-1][0]))
            if was_blind and not self.is_blind:
                for zone, cards in self.zones.items():
                    for card in cards:
                        is_new = card.slot.since > self._gaps[-1][0]
                        card.slot = replace(card.slot, since=self.time) if is_new else card.slot
                    self.look(zone)
            elif not was_blind:
                self.observations.append(Waited(self.time))

    def maybe_go_blind(self) -> None:
        if not self.is_blind and self.happens(_GAP):
            self._gaps.append((self.time, self.time + self.rng.uniform(3, 10)))

    def _odds(self, name: str, is_face_up: bool) -> tuple[tuple[str, float], ...]:
        other = str(self.rng.choice(self.match.timeline.game.deck_cards))
        if not is_face_up:
            return ((("back" if self.happens(_UNREAD) else name), 0.99),)
        if self.happens(_UNREAD):
            return ((other, self.rng.uniform(0.05, 0.3)),)
        if self.happens(_MISREAD):
            return (other, 0.55), (name, 0.35)
        return ((name, self.rng.uniform(0.95, 1)),)

    def new(self, name: str, is_face_up: bool = True) -> Card:
        odds = self._odds(name, is_face_up)
        return Card(name, Slot(next(self._tracks), self.time - 0.3, odds, is_face_up))

    def lay(self, zone: str, name: str, is_face_up: bool = True, at: int | None = None) -> Card:
        cards, card = self.zones.setdefault(zone, []), self.new(name, is_face_up)
        cards.insert(len(cards) if at is None else at, card)
        self.look(zone)
        return card

    def take(self, zone: str, cards: list[Card]) -> None:
        """A card that is taken is hidden first, and gone only once bare table shows."""
        for card in cards:
            card.slot = replace(card.slot, is_hidden=True)
        self.look(zone)
        self.wait(0.3, 0.8)
        self.zones[zone] = [card for card in self.zones[zone] if card not in cards]
        self.look(zone)

    def reach(self, player: str, over: str = MIDDLE) -> None:
        """An arm goes to the middle, and hides some cards of a zone on its way."""
        covered = [card for card in self.zones.get(over, []) if self.happens(0.4)]
        is_seen, bearing = not self.happens(_NO_HAND), self.seats[player] + self.rng.gauss(0, 0.2)
        for is_hidden in (True, False):
            for card in covered:
                card.slot = replace(card.slot, is_hidden=is_hidden)
            if covered:
                self.look(over)
            if is_seen and not self.is_blind:
                self.observations.append(Reach(self.time, bearing))
            self.wait(0.2, 0.4)

    def settle(self, zone: str) -> None:
        """Most unsure cards are read at a later look. Now and then something passes for a card."""
        for card in self.zones[zone]:
            if card.slot.name != card.name and self.rng.random() < 0.7:
                card.slot = replace(card.slot, odds=((card.name, 0.97),))
                self.look(zone)
        if self.happens(_PHANTOM):
            other = str(self.rng.choice(self.match.timeline.game.deck_cards))
            phantom = Card(other, Slot(next(self._tracks), self.time, ((other, 0.3),)))
            self.zones[zone].append(phantom)
            self.look(zone)
            self.wait(0.3, 1)
            self.take(zone, [phantom])

    def call(self, number: int | None) -> None:
        """With no name, late, and sometimes not at all."""
        if not self.happens(_NO_CALL):
            earlier = max(
                (o.time for o in self.observations[-60:] if isinstance(o, Said)), default=0
            )
            time = max(earlier + 0.3, self.time + self.rng.uniform(-0.8, 2.3) * min(1, self._noise))
            self.observations.append(Said(time, {str(number): 1.0}, "typed"))

    def note_foul(self, entry: Entry) -> None:
        self.facts += [Fact(self.time, {f"{f.rule} {f.player}": "yes"}) for f in entry.ruling.fouls]

    def finish(self) -> None:
        self.wait(3)
        while self.is_blind:
            self.wait(2)
        self.observations.sort(key=lambda seen: seen.time)
        self.observations.append(Waited(self.time + 0.1, is_over=True))

    def answer(self, time: float, about: str) -> str | None:
        """What the players say when asked about this, of the moment nearest to that time."""
        known = [fact for fact in self.facts if about in fact.answers]
        nearest = min(known, key=lambda fact: abs(fact.time - time), default=None)
        return nearest.answers[about] if nearest and abs(nearest.time - time) < 15 else None
