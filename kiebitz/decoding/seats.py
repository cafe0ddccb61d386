"""Where each player sits, as a bearing from the middle of the table."""

import math
from collections.abc import Sequence
from itertools import combinations

Point = tuple[float, float]
_BOTTOM = math.pi / 2
_LEARNING_RATE = 0.3


def bearing(point: Point, centre: Point, size: tuple[int, int]) -> float:
    """Clockwise in the picture. A wide picture flattens the ring of seats, so it is stretched."""
    stretch = (size[0] / size[1]) ** 0.5
    return math.atan2((point[1] - centre[1]) * stretch, point[0] - centre[0]) % math.tau


def turn_between(start: float, end: float) -> float:
    return (end - start + math.pi) % math.tau - math.pi


class Seats:
    def __init__(self, players: Sequence[str]) -> None:
        """They start evenly spread, clockwise from the bottom edge."""
        step = math.tau / len(players)
        self.bearings = {name: _BOTTOM + at * step for at, name in enumerate(players)}

    def admit(self, players: Sequence[str]) -> None:
        """A newcomer squeezes in between the neighbours."""
        for at, name in enumerate(players):
            if name not in self.bearings:
                ring = [*players[at + 1 :], *players[:at]]
                seated = [self.bearings[other] for other in ring if other in self.bearings]
                self.bearings[name] = seated[-1] + (seated[0] - seated[-1]) % math.tau / 2

    def cost(self, player: str, seen: float) -> float:
        """Minus the log odds that something at this bearing is this player's."""
        spread = 0.28 * math.tau / min(7, max(4, len(self.bearings)))
        return (turn_between(self.bearings.get(player, seen), seen) / spread) ** 2 / 2

    def nearest(self, players: Sequence[str], seen: float) -> str:
        return min(players, key=lambda player: self.cost(player, seen))

    def owners(self, seen: Sequence[float]) -> list[str]:
        """The player for each of these bearings, of which there is at most one a seat."""
        order = sorted(range(len(seen)), key=lambda at: seen[at])
        ring = sorted(self.bearings, key=lambda name: self.bearings[name] % math.tau)
        choices = (
            chosen[turn:] + chosen[:turn]
            for chosen in combinations(ring, len(seen))
            for turn in range(len(seen))
        )

        def misfit(names: tuple[str, ...]) -> float:
            return sum(self.cost(name, seen[at]) for name, at in zip(names, order, strict=True))

        owners = dict(zip(order, min(choices, key=misfit, default=()), strict=True))
        return [owners[at] for at in range(len(seen))]

    def learn(self, player: str, seen: float) -> None:
        if player in self.bearings and self.cost(player, seen) < 3:
            self.bearings[player] += _LEARNING_RATE * turn_between(self.bearings[player], seen)

    def move(self, player: str, seen: float) -> None:
        self.bearings[player] = seen

    def rearrange(self, player: str, seen: float, is_reversed: bool) -> None:
        """Seat this player at that bearing, and the others round from there."""
        names = list(self.bearings)[:: -1 if is_reversed else 1]
        places = sorted(self.bearings.values(), key=lambda at: at % math.tau)
        first = min(range(len(places)), key=lambda at: abs(turn_between(places[at], seen)))
        shift = first - names.index(player)
        self.bearings |= {name: places[(at + shift) % len(places)] for at, name in enumerate(names)}
