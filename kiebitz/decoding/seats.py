"""Where each player sits, as a bearing from the middle. A Kalman filter learns it from play."""

import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist

import numpy as np

_BOTTOM = math.pi / 2
# In seats: the first sits at the bottom, or half a seat further if the camera is between two.
_SHIFT, _SHIFT_SPREAD = 0.25, 0.16
# In seats: how far the first sits from a camera that stands at that seat, or else beside it.
_STANDS = (0.0, 0.1), (0.46, 0.14)
_APART = 0.25
# In radians: how far off a seat is that play has shown.
_SHOWN = 0.12
# How unevenly the players sit: in seats, and at most in radians.
_UNEVEN, _MOST_UNEVEN = 0.2, 0.42
# In radians: an arm comes from beside its seat, and each sight of cards and of an arm is off.
_ARM_OFFSET, _NOISE = 0.28, (0.15, 0.18)
# In radians: most people reach with the right arm; and an arm that is known this well was seen.
_RIGHT_HANDED, _LEARNT = -0.15, 0.25
# Of Student's t.
_FREEDOM = 14
# Players shift in their chairs, so a seat is never known better than this.
_DRIFT = 0.02
# In radians: how much less a seat is known after each sign against it.
_MISTAKEN = 0.25


def turn_between(start: float, end: float) -> float:
    return (end - start + math.pi) % math.tau - math.pi


class Seats:
    """Never changed, since histories share it. It holds each seat's bearing, then each arm's."""

    def __init__(
        self,
        players: Sequence[str],
        means: np.ndarray,
        covariance: np.ndarray,
        is_guess: bool = False,
    ) -> None:
        self.is_guess = is_guess
        self._players, self._means, self._covariance = list(players), means, covariance
        self._listed: list[float] = means.tolist()
        self._variances: list[float] = covariance.diagonal().tolist()
        self.bearings = dict(zip(players, self._listed, strict=False))

    @classmethod
    def at(cls, bearings: Mapping[str, float], own: Sequence[float], shared: float = 0) -> "Seats":
        """`own` and `shared` say how far each seat may be off, and all of them together."""
        seats = np.tile(np.diag(np.square(own)), (2, 2)) + shared**2
        arms = np.zeros_like(seats)
        # Most people use the same hand.
        arms[len(own) :, len(own) :] = _ARM_OFFSET**2 * (np.eye(len(own)) + 0.2)
        means = np.add.outer([0, _RIGHT_HANDED], list(bearings.values())).ravel()
        return cls(list(bearings), means, seats + arms, is_guess=shared > 0)

    @classmethod
    def evenly(cls, players: Sequence[str]) -> "Seats":
        step = math.tau / len(players)
        bearings = {name: _BOTTOM + (at + _SHIFT) * step for at, name in enumerate(players)}
        own = min(_UNEVEN * step, _MOST_UNEVEN)
        return cls.at(bearings, [own] * len(players), _SHIFT_SPREAD * step)

    def _index(self, player: str, is_arm: bool) -> int:
        return self._players.index(player) + is_arm * len(self._players)

    def expected(self, player: str, is_arm: bool = False) -> tuple[float, float]:
        """The bearing at which the player's cards or arm will be seen, and its variance."""
        at = self._index(player, is_arm)
        return self._listed[at], self._variances[at] + _NOISE[is_arm] ** 2

    def misfit(self, player: str, bearing: float, is_arm: bool = False) -> float:
        """Minus the log odds that cards, or an arm, at this bearing are this player's.

        Now and then either is far off, so the tails are those of Student's t.
        """
        mean, variance = self.expected(player, is_arm)
        square = turn_between(mean, bearing) ** 2 / variance
        return (_FREEDOM + 1) / 2 * math.log1p(square / _FREEDOM)

    def is_anothers(self, player: str, bearing: float) -> float:
        """How surely an arm that is new for this player is known as another's, from 0 to 1."""

        def known(name: str) -> float:
            at = self._index(name, True)
            off = turn_between(self._listed[at], bearing) / _NOISE[True]
            return math.exp(-((self._variances[at] / _LEARNT**2) ** 2) - off**2 / 2)

        others = (known(name) for name in self._players if name != player)
        return max(0.0, max(others, default=0.0) - 2 * known(player))

    def nearest(self, bearing: float) -> str:
        return min(self.bearings, key=lambda name: abs(turn_between(self.bearings[name], bearing)))

    def seen(self, player: str, bearing: float, is_arm: bool = False) -> "Seats":
        """The other bearings follow, as far as they are still unknown."""
        mean, variance = self.expected(player, is_arm)
        shared = self._covariance[self._index(player, is_arm)]
        means = self._means + shared * (turn_between(mean, bearing) / variance)
        drift = _DRIFT**2 * np.eye(len(shared))
        covariance = self._covariance - np.outer(shared, shared / variance) + drift
        return Seats(self._players, means, covariance, self.is_guess)

    def doubted(self, player: str) -> "Seats":
        """After a move that no arm from this seat has made: the seat may have been mistaken."""
        own = np.tile(np.array(self._players) == player, 2) * _MISTAKEN
        return Seats(
            self._players, self._means, self._covariance + np.outer(own, own), self.is_guess
        )

    def _as_first(self, at: int) -> float:
        """Minus the log odds that users name the player at this seat first."""
        step, places = math.tau / len(self._players), list(self.bearings.values())
        ahead, gap = turn_between(_BOTTOM, places[at]), (places[at] - places[at - 1]) % math.tau
        share = ahead / ((gap + step) / 2 if ahead > 0 else step)
        at_it, beside = (NormalDist(mean, math.hypot(by, _SHOWN / step)) for mean, by in _STANDS)
        # The seat before must not be the one at the camera.
        is_apart = NormalDist(_APART, at_it.stdev).cdf((gap - ahead) / step)
        return -math.log(at_it.pdf(share) + beside.pdf(share) * is_apart + 1e-6)

    @property
    def disorder(self) -> float:
        """By how much another seat is likelier to be the first, in log odds."""
        if not self.is_guess:
            return 0.0
        return self._as_first(0) - min(map(self._as_first, (-1, 0, 1)))

    def namings(self) -> list[tuple[float, "Seats"]]:
        """These seats with the names moved round to each in turn, and what each way costs."""
        places, count = list(self.bearings.values()), len(self._players)
        found = []
        for at in range(count):
            bearings = dict(zip(self._players, places[at:] + places[:at], strict=True))
            found.append((self._as_first(at), Seats.at(bearings, [_MOST_UNEVEN / 2] * count)))
        return found

    def placed(self, bearings: Mapping[str, float]) -> "Seats":
        """With these seats where a user says that they are."""
        spreads = (math.sqrt(variance) for variance in self._variances)
        own = [
            _MOST_UNEVEN / 2 if n in bearings else s
            for n, s in zip(self._players, spreads, strict=False)
        ]
        return Seats.at({**self.bearings, **bearings}, own)

    def renamed(self, names: Mapping[str, str]) -> "Seats":
        players = [names.get(name, name) for name in self._players]
        return Seats(players, self._means, self._covariance, self.is_guess)

    def admitting(self, players: Sequence[str]) -> "Seats":
        """A newcomer squeezes in between the neighbours."""
        bearings = dict(self.bearings)
        for at, name in enumerate(players):
            if name not in bearings:
                ring = [bearings[n] for n in (*players[at + 1 :], *players[:at]) if n in bearings]
                bearings[name] = ring[-1] + (ring[0] - ring[-1]) % math.tau / 2
        if len(bearings) == len(self.bearings):
            return self
        return Seats.at(bearings, [_MOST_UNEVEN] * len(bearings))

    def rearranged(self, named: str, meant: str, is_reversed: bool) -> dict[str, float]:
        """The bearings if `meant` sits where `named` was thought to, and the others from there."""
        places, names = list(self.bearings.values()), list(self.bearings)
        first = names.index(named)
        names = names[::-1] if is_reversed else names
        shift = first - names.index(meant)
        return {name: places[(at + shift) % len(places)] for at, name in enumerate(names)}
