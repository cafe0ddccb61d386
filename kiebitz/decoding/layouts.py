"""Sort tracks into zones. Each zone is found by itself, and follows its cards."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Spot:
    """A track on the table plane, in card widths. `across` runs along its short side."""

    track: int
    at: np.ndarray
    across: np.ndarray
    since: float
    is_face_up: bool
    is_lying: bool


def distance(one: np.ndarray, other: np.ndarray) -> float:
    return float(np.hypot(*(one - other)))


def centre_of(spots: Sequence[Spot]) -> np.ndarray:
    return np.asarray(np.mean([spot.at for spot in spots], axis=0))


@dataclass(frozen=True)
class Zone:
    """Its cards in order, and the point of the plane where it lies."""

    spots: Sequence[Spot]
    at: np.ndarray


class Layout(ABC):
    """All that it remembers of the plane is in `points`, which are moved when that is refitted."""

    def __init__(self) -> None:
        self.points: dict[str, np.ndarray] = {}

    @abstractmethod
    def zones(self, spots: list[Spot], centre: np.ndarray, time: float) -> dict[str, Zone]:
        """The middle and the places. `centre` is that of the picture."""
