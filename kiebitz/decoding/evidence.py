"""The observations so far, summed up as the table models need them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from kiebitz.decoding.costs import COSTS
from kiebitz.decoding.observations import (
    MIDDLE,
    Blind,
    Look,
    Observation,
    Reach,
    Said,
    Slot,
    Told,
    Waited,
)
from kiebitz.decoding.seats import Seats

_REMEMBERED_SECONDS = 90.0
_NOTHING = Look(0, MIDDLE, ())
# A card comes to rest just after the hand that brought it, in seconds.
_REACH_BEFORE, _REACH_AFTER, _REACH_USUAL = 3.0, 0.9, 0.4


@dataclass(frozen=True)
class Gone:
    """A card that has left its zone."""

    slot: Slot
    look: Look
    time: float


@dataclass(frozen=True, eq=False)
class Evidence:
    """`seats` and `answers` are shared by all moments, since both hold in hindsight."""

    seats: Seats
    answers: dict[str, str]
    time: float = 0
    looks: Mapping[str, Look] = field(default_factory=dict)
    gone: tuple[Gone, ...] = ()
    reaches: tuple[Reach, ...] = ()
    calls: tuple[Said | Told, ...] = ()
    gaps: tuple[Blind, ...] = ()
    # The last stretch of time in which the middle had cards, and all of them were hidden.
    covered: tuple[float, float] = (0, 0)
    is_over: bool = False
    # What a table model has worked out from this evidence, for all its histories.
    derived: dict[object, Any] = field(default_factory=dict)

    def after(self, seen: Observation) -> "Evidence":
        time = max(self.time, seen.time)
        changes: dict[str, Any] = {"time": time, "derived": {}}
        oldest = time - _REMEMBERED_SECONDS
        if self.middle.slots and not self.middle.lying:
            is_new = self.covered[1] < self.middle.time or not self.covered[1]
            changes["covered"] = self.middle.time if is_new else self.covered[0], time
        match seen:
            case Look(zone=zone):
                tracks, before = {slot.track for slot in seen.slots}, self.looks.get(zone, _NOTHING)
                left = (Gone(s, before, time) for s in before.slots if s.track not in tracks)
                kept = (g for g in self.gone if g.time > oldest and g.slot.track not in tracks)
                looks = {**self.looks, zone: seen}
                if seen.bearing is None and zone != MIDDLE:
                    del looks[zone]
                changes |= {"looks": looks, "gone": (*kept, *left)}
            case Reach():
                changes["reaches"] = (*(r for r in self.reaches if r.time > oldest), seen)
            case Said() | Told():
                changes["calls"] = (*self.calls, seen)
            case Blind():
                changes["gaps"] = (*(gap for gap in self.gaps if gap.start != seen.start), seen)
            case Waited(is_over=True):
                changes["is_over"] = True
        return replace(self, **changes)

    @property
    def middle(self) -> Look:
        return self.looks.get(MIDDLE, _NOTHING)

    @property
    def places(self) -> list[Look]:
        return [look for zone, look in self.looks.items() if zone != MIDDLE]

    @cached_property
    def rows(self) -> dict[str, Look]:
        """Each player's row, where the places are rows."""
        rows = self.places[: len(self.seats.bearings)]
        return dict(zip(self.seats.owners([row.bearing or 0 for row in rows]), rows, strict=True))

    def left(self, zone: str) -> list[Gone]:
        return [gone for gone in self.gone if gone.look.zone == zone]

    def laid_at(self, track: int) -> float:
        lying = (slot for look in self.looks.values() for slot in look.slots)
        slots = *lying, *(gone.slot for gone in self.gone)
        return next((slot.since for slot in slots if slot.track == track), self.time)

    def unseen_since(self, time: float) -> float:
        """For how many seconds since then nothing could be seen."""
        return sum(max(0, gap.time - max(gap.start, time)) for gap in self.gaps)

    @property
    def is_blind(self) -> bool:
        return bool(self.gaps) and self.gaps[-1].time >= self.time

    @property
    def is_busy(self) -> bool:
        """A hand is in the middle, and has just changed something there."""
        is_there = bool(self.reaches) and self.time - self.reaches[-1].time < _REACH_USUAL
        return is_there and self.time - self.middle.time < _REACH_AFTER

    def movers(
        self, players: Sequence[str], time: float, earliest: float = 0
    ) -> dict[str, tuple[float, float | None]]:
        """For each player, the cost that their hand moved a card then, and their arm's bearing."""
        start = max(earliest, time - _REACH_BEFORE)
        if (key := ("movers", *players, time, start)) in self.derived:
            return dict(self.derived[key])
        reaches = [r for r in self.reaches if start <= r.time <= time + _REACH_AFTER]
        costs: dict[str, tuple[float, float | None]] = {}
        for player in players:
            weighed = (
                (self.seats.cost(player, r.bearing) + 1.2 * abs(time - _REACH_USUAL - r.time), r)
                for r in reaches
            )
            cost, reach = min(weighed, key=lambda pair: pair[0], default=(COSTS.no_arm, None))
            costs[player] = cost, reach.bearing if reach else None
        if reaches:
            least = min(COSTS.no_arm, *(cost for cost, _ in costs.values()))
            # The longer one arm was seen, the less room is there for another that was not.
            most = COSTS.other_arm * min(1, 0.4 + len(reaches) / 10)
            costs = {p: (min(most, c - least), at) for p, (c, at) in costs.items()}
        self.derived[key] = costs
        return costs
