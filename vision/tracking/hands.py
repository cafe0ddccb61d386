"""Hands over the table. They are soft evidence: for what is held, and for whose move it was."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision import geometry

# In lengths of the hand.
_FOREARM = 2.0


@dataclass(frozen=True, eq=False)
class Hand:
    """`corners` are in the table's pixels, the two at the fingertips first."""

    corners: np.ndarray

    @cached_property
    def tip(self) -> np.ndarray:
        return np.asarray(self.corners[:2].mean(axis=0))

    @cached_property
    def backwards(self) -> np.ndarray:
        """From the fingertips to the wrist."""
        return np.asarray(self.corners[2:].mean(axis=0) - self.tip)

    @cached_property
    def arm(self) -> np.ndarray:
        """The outline of the hand with its forearm."""
        return np.concatenate([self.corners[:2], self.corners[2:] + _FOREARM * self.backwards])

    def touches(self, outline: np.ndarray) -> bool:
        return geometry.shared_area(self.corners, outline) > 0.05 * geometry.area(outline)
