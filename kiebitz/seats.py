"""Where each player sits, as a bearing from the middle of the table."""

import math
from collections.abc import Sequence

Point = tuple[float, float]
_BOTTOM = math.pi / 2


def bearing(point: Point, centre: Point, size: tuple[int, int]) -> float:
    """Clockwise in the picture. A wide picture flattens the ring of seats, so it is stretched."""
    stretch = (size[0] / size[1]) ** 0.75
    return math.atan2((point[1] - centre[1]) * stretch, point[0] - centre[0]) % math.tau


def turn_between(start: float, end: float) -> float:
    return (end - start + math.pi) % math.tau - math.pi


class Seats:
    def __init__(self) -> None:
        self.bearings: dict[str, float] = {}

    def seat(self, players: Sequence[str]) -> None:
        """Spread evenly from the bottom edge; a newcomer squeezes in between the neighbours."""
        if not self.bearings:
            step = math.tau / len(players)
            self.bearings = {name: _BOTTOM + at * step for at, name in enumerate(players)}
        for at, name in enumerate(players):
            if name not in self.bearings:
                ring = [*players[at + 1 :], *players[:at]]
                seated = [self.bearings[other] for other in ring if other in self.bearings]
                self.bearings[name] = seated[-1] + (seated[0] - seated[-1]) % math.tau / 2

    @property
    def spacing(self) -> float:
        return math.tau / max(4, len(self.bearings))

    def misfit(self, player: str, seen: float) -> float:
        """Minus the log odds that something at this bearing is this player's."""
        return (turn_between(self.bearings[player], seen) / (0.35 * self.spacing)) ** 2 / 2

    def nearest(self, players: Sequence[str], seen: float) -> str:
        return min(players, key=lambda player: self.misfit(player, seen))

    def learn(self, player: str, seen: float) -> None:
        self.bearings[player] += 0.7 * turn_between(self.bearings[player], seen)

    def move(self, player: str, seen: float) -> None:
        """A user dragged this seat."""
        self.bearings[player] = seen
