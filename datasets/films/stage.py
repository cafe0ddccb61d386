"""What lies where, and whose arm moves, in each frame of a film."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from datasets.scenes.canvas import rotation

RATE = 10


@dataclass(eq=False, frozen=True)
class Placed:
    """`name` is a card's name, back, the shape on a back, or a thing: glass, phone or glare."""

    name: str
    at: np.ndarray
    angle: float


@dataclass(frozen=True)
class Reach:
    player: str
    shoulder: np.ndarray
    tip: np.ndarray
    carried: tuple[str, ...]


@dataclass(frozen=True)
class Moment:
    """`lamp` and `bumps` count how often the light was switched and the camera bumped."""

    things: tuple[Placed, ...]
    reaches: tuple[Reach, ...] = ()
    lamp: int = 0
    bumps: int = 0


class Stage:
    def __init__(self, size: tuple[int, int], card_width: float, rng: Random) -> None:
        self.size, self.card_width, self.rng = size, card_width, rng
        self.centre = np.array(size) / 2
        self.things: list[Placed] = []
        self.shoulders: dict[str, np.ndarray] = {}
        self.moments: list[Moment] = []
        # What is said aloud, as timed lines.
        self.calls: list[str] = []
        # For each line of the record that moves cards, when its arm had left them.
        self.uncovered: dict[int, float] = {}
        self.lamp = self.bumps = 0
        self._frames_to_reach = rng.randint(4, 6)
        self._is_hurried = False

    @property
    def time(self) -> float:
        return len(self.moments) / RATE

    def shoot(self, *reaches: Reach) -> None:
        self.moments.append(Moment(tuple(self.things), reaches, self.lamp, self.bumps))

    def rest(self, seconds: float, longest: float | None = None) -> None:
        for _ in range(round(self.rng.uniform(seconds, longest or seconds) * RATE)):
            self.shoot()

    def hurry(self) -> None:
        """The next arm comes in while the last one still leaves, so no frame between is clear."""
        while self.moments and not self.moments[-1].reaches:
            self.moments.pop()
        self._is_hurried = True

    def say(self, line: str, earliest: float = 0, latest: float = 0) -> None:
        self.calls.append(f"@{self.time + self.rng.uniform(earliest, latest):.1f} {line}")

    def lay(self, name: str, at: np.ndarray, angle: float, care: float = 0.03) -> Placed:
        slip = np.array([self.rng.gauss(0, care) for _ in "xy"]) * self.card_width
        turn = self.rng.gauss(0, 1.5 * care) + np.pi * self.rng.randrange(2)
        self.things.append(placed := Placed(name, at + slip, angle + turn))
        return placed

    def take(self, things: Iterable[Placed]) -> None:
        for thing in list(things):
            self.things.remove(thing)

    def shift(self, thing: Placed, **changes: object) -> Placed:
        moved = self.things[self.things.index(thing)] = replace(thing, **changes)  # type: ignore[arg-type]
        return moved

    def along(self, at: np.ndarray, angle: float, right: float, down: float = 0) -> np.ndarray:
        """A spot so many card widths from another, in the frame of a card at this angle."""
        return np.asarray(at + rotation(angle) @ (right, down) * self.card_width)

    def move(
        self, player: str, start: np.ndarray, end: np.ndarray, carried: Sequence[str] = ()
    ) -> None:
        is_hurried, self._is_hurried = self._is_hurried, False
        for step, share in enumerate(np.linspace(0, 1, self._frames_to_reach + 1)[1:]):
            tip = start + (end - start) * (1 - np.cos(share * np.pi)) / 2
            reach = Reach(player, self.shoulders[player], tip, tuple(carried))
            at = len(self.moments) - 2 + step
            if is_hurried and step < 2 and at >= 0:
                self.moments[at] = replace(
                    self.moments[at], reaches=(*self.moments[at].reaches, reach)
                )
            else:
                self.shoot(reach)

    def lap(self, player: str) -> np.ndarray:
        """Where the hand is when it is out of the picture."""
        outwards = self.shoulders[player] - self.centre
        reach = np.min((self.centre + self.card_width) / np.maximum(np.abs(outwards), 1e-6))
        return np.asarray(self.centre + outwards * min(reach, 0.98))

    def hold(
        self,
        player: str,
        tip: np.ndarray,
        seconds: float,
        carried: Sequence[str] = (),
        tremble: float = 0,
    ) -> None:
        for _ in range(round(seconds * RATE)):
            shake = np.array([self.rng.gauss(0, tremble) for _ in "xy"])
            self.shoot(Reach(player, self.shoulders[player], tip + shake, tuple(carried)))

    def visit(
        self,
        player: str,
        target: np.ndarray,
        act: Callable[[], object],
        brings: Sequence[str] = (),
        takes: Sequence[str] = (),
    ) -> None:
        self.move(player, self.lap(player), target, brings)
        act()
        self.move(player, target, self.lap(player), takes)

    def free_spot(self, avoided: Iterable[np.ndarray]) -> np.ndarray | None:
        taken = np.array([*avoided, *(thing.at for thing in self.things)])
        for _ in range(60):
            spot = np.array([self.rng.uniform(0.06, 0.94) * side for side in self.size])
            if np.hypot(*(taken - spot).T).min() > 2.1 * self.card_width:
                return spot
        return None
