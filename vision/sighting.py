"""The one type that stands between the models and everything else."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from vision.geometry import mirrored

UNKNOWN, BACK, JOKER = "unknown", "back", "joker"
USUALLY_MIRRORED = -2.2


@dataclass(frozen=True, eq=False)
class Sighting:
    """One physical card. `odds` holds the likeliest names, whatever `card` settled on."""

    card: str
    confidence: float
    centre: tuple[float, float]
    corners: np.ndarray
    odds: Mapping[str, float] = field(default_factory=dict)
    shape: str | None = None
    # False where only an index showed, and the outline is a guess.
    is_outlined: bool = True
    # Where its index corners were read.
    indices: tuple[np.ndarray, ...] = ()
    # The log odds that the print is mirrored; the default is what a card that cannot tell gets.
    mirrored: float = USUALLY_MIRRORED
    has_german_suit: bool = False
    # Its name came from a player, now or when its picture was learnt.
    is_learnt: bool = False
    # The learnt cards that it may be, if something covers a part of it.
    resembles: frozenset[str] = frozenset()

    @cached_property
    def middle(self) -> np.ndarray:
        """Of the whole outline, where `centre` is of the part that shows."""
        return np.asarray(self.corners.mean(axis=0))

    @cached_property
    def width(self) -> float:
        return float(np.hypot(*(self.corners[1] - self.corners[0])))

    def in_a_mirror(self, width: int) -> "Sighting":
        """In the flipped picture of this width."""
        centre = width - self.centre[0], self.centre[1]
        return replace(self, centre=centre, corners=mirrored(self.corners, width), indices=())

    @property
    def is_face_up(self) -> bool:
        return self.card != BACK
