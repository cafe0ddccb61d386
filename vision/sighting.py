"""The one type that stands between the models and everything else."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

UNKNOWN, BACK, JOKER = "unknown", "back", "joker"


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

    @property
    def width(self) -> float:
        return float(np.hypot(*(self.corners[1] - self.corners[0])))

    @property
    def is_face_up(self) -> bool:
        return self.card != BACK
