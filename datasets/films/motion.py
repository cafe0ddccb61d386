"""Hands and things over time. Directions are complex numbers of length 1."""

from bisect import bisect_right
from cmath import phase, rect
from dataclasses import dataclass, field
from math import cos, pi, sin, tau
from random import Random
from typing import NamedTuple

from datasets.films.layout import Seat, unit

# How far behind the table's edge a player's shoulders are, and how far from the spine.
BODY_DEPTH, SHOULDER = -3.6, 2.6
LEFT, RIGHT = -1, 1


def _eased(share: float) -> float:
    return (1 - cos(pi * min(1, max(0, share)))) / 2


class Wobble:
    """A smooth wander about zero that never repeats."""

    def __init__(self, rng: Random, size: float, pace: float = 1) -> None:
        self._waves = [
            (
                rect(size * weight, rng.uniform(0, tau)),
                pace * speed * rng.uniform(0.7, 1.4),
                rng.uniform(0, tau),
            )
            for weight, speed in ((1, 0.35), (0.7, 0.8), (0.45, 1.7), (0.2, 4))
        ]

    def __call__(self, time: float) -> complex:
        return sum((way * sin(speed * time + start) for way, speed, start in self._waves), 0j)


class Key(NamedTuple):
    """Where a hand is at a time. `shape` is rest, reach or grip, and holds on the way there."""

    time: float
    tip: complex
    lift: float
    shape: str


class HandPose(NamedTuple):
    tip: complex
    direction: complex
    lift: float
    shape: str


class Hand:
    def __init__(self, player: str, seat: Seat, side: int, home: complex, wobble: Wobble) -> None:
        self.player, self.seat, self.side, self.home = player, seat, side, home
        self.lap = seat.spot(side * 0.8, BODY_DEPTH - 0.3)
        self.keys = [Key(0, home, 0, "rest")]
        self.cards: list[Thing] = []
        self._wobble = wobble
        self._pivot = seat.spot(side * (SHOULDER + 1.2), BODY_DEPTH - 2.5)
        self._last: tuple[float, HandPose] | None = None

    @property
    def free(self) -> float:
        """When it has done all that it was given to do."""
        return self.keys[-1].time

    def add(self, key: Key) -> None:
        self.keys.append(key)
        self._last = None

    def aim(self, target: complex) -> complex:
        return unit(target - self._pivot)

    def pose(self, time: float) -> HandPose:
        if self._last and self._last[0] == time:
            return self._last[1]
        at = bisect_right(self.keys, time, key=lambda key: key.time)
        before, after = self.keys[at - 1], self.keys[min(at, len(self.keys) - 1)]
        share = _eased((time - before.time) / (after.time - before.time or 1))
        tip = before.tip + (after.tip - before.tip) * share + self._wobble(time)
        lift = before.lift + (after.lift - before.lift) * share
        lift += min(0.6, abs(after.tip - before.tip) / 8) * sin(pi * share)
        self._last = time, HandPose(tip, self.aim(tip), lift, after.shape)
        return self._last[1]


@dataclass(frozen=True, eq=False)
class State:
    """From `time` on a thing lies, or is held: then `at` and `facing` are in the hand's frame."""

    time: float
    at: complex
    facing: complex
    layer: int
    is_up: bool = False
    hand: Hand | None = None
    # How long it takes to get here from the state before.
    seconds: float = 0
    is_gone: bool = False


class Pose(NamedTuple):
    """`width` is below 1 while a card is being turned over."""

    at: complex
    facing: complex
    lift: float
    is_up: bool
    hand: Hand | None
    width: float = 1


@dataclass(eq=False)
class Thing:
    """A card, a glass, a coin or a phone. A card gets its `front` when the record needs it."""

    back: str
    front: str = ""
    is_card: bool = True
    states: list[State] = field(default_factory=list)

    @property
    def last(self) -> State:
        return self.states[-1]

    @property
    def free(self) -> float:
        return self.last.time + self.last.seconds

    def state(self, time: float) -> State | None:
        at = bisect_right(self.states, time, key=lambda state: state.time)
        return self.states[at - 1] if at and not self.states[at - 1].is_gone else None

    def pose(self, time: float) -> Pose | None:
        state = self.state(time)
        return self._pose(self.states.index(state), time) if state else None

    def _pose(self, at: int, time: float) -> Pose:
        state = self.states[at]
        pose = Pose(state.at, state.facing, 0, state.is_up, None)
        if state.hand:
            tip, direction, lift, _ = state.hand.pose(time)
            spot, facing = tip + direction * state.at, direction * state.facing
            pose = Pose(spot, facing, lift + 0.25, state.is_up, state.hand)
        if time >= state.time + state.seconds or not at:
            return pose
        old, share = self._pose(at - 1, time), _eased((time - state.time) / state.seconds)
        return Pose(
            old.at + (pose.at - old.at) * share,
            old.facing * rect(1, phase(pose.facing / old.facing) * share),
            old.lift + (pose.lift - old.lift) * share,
            pose.is_up if share > 0.5 else old.is_up,
            pose.hand or old.hand,
            1 if old.is_up == pose.is_up else max(0.12, abs(cos(pi * share))),
        )
