"""A table of cards that reports its changes as badly as a tracker does."""

import cmath
import math
from dataclasses import dataclass
from itertools import count
from random import Random

from kiebitz.decoding.observations import (
    Blind,
    Came,
    Covered,
    Left,
    Observation,
    Odds,
    Reach,
    Read,
    Said,
    Waited,
)
from referee import Match

_PACE = 0.5
# The chance of each fault, wherever it can happen.
_UNREAD, _MISREAD, _PHANTOM, _NO_HAND, _GAP, _NO_CALL = 0.03, 0.02, 0.03, 0.25, 0.004, 0.04


@dataclass(eq=False)
class Card:
    """`name` is true, and `odds` are how it is read."""

    name: str
    track: int
    since: float
    at: complex
    across: complex
    odds: Odds
    is_face_up: bool
    is_hidden: bool = False


class Table:
    """With `noise` 0, nothing goes wrong. `times` says when each line of the record happened."""

    def __init__(self, match: Match, rng: Random, noise: float, lead: float = 3) -> None:
        self.match, self.rng, self._noise = match, rng, noise
        players = match.timeline.opening.players
        step, shift = math.tau / len(players), rng.uniform(0, 0.5) * min(1, noise)
        uneven = min(0.1 * step, 0.2) * min(1, noise)
        self.seats = {
            name: cmath.rect(1, math.pi / 2 + step * (at + shift) + rng.gauss(0, uneven))
            for at, name in enumerate(players)
        }
        self.cards: list[Card] = []
        self.time, self._tracks = 0.0, count(1)
        self.observations: list[Observation] = [Waited(0)]
        self.times: dict[int, float] = {}
        self.gaps: list[tuple[float, float]] = []
        self._reported: dict[Card, tuple[Odds, bool]] = {}
        self.wait(lead)

    def happens(self, chance: float) -> bool:
        return self.rng.random() < chance * self._noise

    def near(self, at: complex, spread: float) -> complex:
        return at + complex(self.rng.gauss(0, spread), self.rng.gauss(0, spread)) * min(
            1, self._noise
        )

    @property
    def is_blind(self) -> bool:
        return bool(self.gaps) and self.time < self.gaps[-1][1]

    def _report(self) -> None:
        add, time = self.observations.append, self.time
        for card in [card for card in self._reported if card not in self.cards]:
            del self._reported[card]
            add(Left(time, card.track))
        for card in self.cards:
            if card not in self._reported:
                since = max(card.since, time - 2 * _PACE)
                add(Came(time, card.track, since, card.at, card.across, card.odds, card.is_face_up))
            odds, is_hidden = self._reported.get(card, (card.odds, False))
            if odds != card.odds:
                add(Read(time, card.track, card.odds))
            if is_hidden != card.is_hidden:
                add(Covered(time, card.track, card.is_hidden))
            self._reported[card] = card.odds, card.is_hidden
        add(Waited(time))

    def wait(self, least: float, most: float | None = None) -> None:
        end = self.time + self.rng.uniform(least, most or least)
        while self.time < end:
            was_blind, self.time = self.is_blind, min(end, self.time + _PACE)
            if was_blind:
                self.observations.append(Blind(self.time - 0.01, self.gaps[-1][0]))
            if not self.is_blind:
                self._report()

    def go_blind(self, seconds: float) -> None:
        self.gaps.append((self.time, self.time + seconds))

    def maybe_go_blind(self) -> None:
        if not self.is_blind and self.happens(_GAP):
            self.go_blind(self.rng.uniform(3, 10))

    def _any_name(self) -> str:
        return str(self.rng.choice(self.match.timeline.game.deck_cards))

    def _odds(self, name: str, is_face_up: bool) -> Odds:
        if self.happens(_UNREAD):
            return {self._any_name(): self.rng.uniform(0.05, 0.3)} if is_face_up else {}
        if is_face_up and self.happens(_MISREAD):
            return {name: 0.35} | {self._any_name(): 0.55}
        return {name: round(1 - 0.05 * self.rng.random() ** 3 * min(1, self._noise), 3)}

    def lay(
        self, name: str, at: complex, across: complex = 1 + 0j, is_face_up: bool = True
    ) -> Card:
        odds, at = self._odds(name, is_face_up), self.near(at, 0.08)
        self.cards.append(
            card := Card(name, next(self._tracks), self.time, at, across, odds, is_face_up)
        )
        return card

    def take(self, cards: list[Card]) -> None:
        """A card that is taken is hidden first, and gone only once bare table shows."""
        for card in cards:
            card.is_hidden = True
        self.wait(0.3, 0.8)
        self.cards = [card for card in self.cards if card not in cards]

    def reach(self, player: str, at: complex = 0j) -> None:
        """An arm goes to a place, and hides some of the cards near it."""
        covered = [card for card in self.cards if abs(card.at - at) < 2 and self.happens(0.4)]
        is_seen = not self.happens(_NO_HAND)
        back = self.seats[player] * cmath.rect(1, self.rng.gauss(0, 0.2) * min(1, self._noise))
        for is_hidden in (True, False):
            for card in covered:
                card.is_hidden = is_hidden
            if is_seen and not self.is_blind:
                self.observations.append(Reach(self.time, at + 0.5 * back, at + 2.5 * back))
            self.wait(0.2, 0.4)

    def settle(self, cards: list[Card]) -> None:
        """Most unsure cards are read at a later look. Now and then something passes for a card."""
        for card in cards:
            if card.odds.get(card.name, 0) < 0.5 and self.rng.random() < 0.7:
                card.odds = {card.name: 0.97}
        if cards and self.happens(_PHANTOM):
            phantom = self.lay("", self.near(cards[0].at, 1))
            phantom.odds = {self._any_name(): 0.3}
            self.wait(0.3, 1)
            self.take([phantom])

    def call(self, number: int | None) -> None:
        """With no name, late, and sometimes not at all."""
        if not self.happens(_NO_CALL):
            earlier = max(
                (o.time for o in self.observations[-90:] if isinstance(o, Said)), default=0
            )
            time = max(earlier + 0.3, self.time + self.rng.uniform(-0.8, 2.3) * min(1, self._noise))
            self.observations.append(Said(time, {str(number): 1.0}, "typed"))

    def finish(self) -> None:
        self.wait(5)
        while self.is_blind:
            self.wait(2)
        self.observations.sort(key=lambda seen: seen.time)
        self.observations.append(Waited(self.time + 0.1, is_over=True))
