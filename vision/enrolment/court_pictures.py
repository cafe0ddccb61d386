"""Tell a far court card by its picture, once that very card has been read plainly.

From afar a deck's letters blur alike, but no deck draws its jack like its queen.
"""

from dataclasses import replace

import numpy as np

from vision import geometry
from vision.enrolment.memory import Memory
from vision.enrolment.templates import cut
from vision.reading.crops import Pyramid
from vision.reading.merging import named
from vision.sighting import Sighting

_PLAIN = 0.99
# The quality of a fit to the same picture, and over which lead it tells ever more.
_SAME_PICTURE, _LEAD = 0.7, (0.05, 0.25)
# What is left of the odds of a name whose picture plainly fits less.
_RULED_OUT = 0.01


def _is_court(name: str) -> bool:
    return name[0] in "JQK"


class CourtPictures:
    """They last as long as the table does, and are never stored."""

    def __init__(self) -> None:
        self._memory, self._sureness = Memory(), dict[str, float]()

    def _keep(self, pyramid: Pyramid, seen: Sighting, others: list[np.ndarray]) -> None:
        is_best = seen.confidence > self._sureness.get(seen.card, _PLAIN)
        if is_best and geometry.covered_share(seen.corners, others) < 0.03:
            self._memory.keep(seen.card, cut(pyramid, seen.corners))
            self._sureness[seen.card] = seen.confidence

    def _weighed(self, pyramid: Pyramid, size: tuple[int, int], seen: Sighting) -> Sighting:
        fits = self._memory.fits(pyramid, size, seen.corners)
        if not fits or (best := fits[0]).quality < _SAME_PICTURE:
            return seen
        qualities = dict.fromkeys(self._sureness, 0.0) | {f.name: f.quality for f in fits[::-1]}

        def share_left(name: str) -> float:
            """A card that has not been seen differs as much as those of its kind that have."""
            is_twin = name[0] == best.name[0]
            kind = (n for n in qualities if n != best.name and (n[0] == best.name[0]) == is_twin)
            quality = qualities.get(name, max((qualities[n] for n in kind), default=best.quality))
            return float(_RULED_OUT ** np.interp(best.quality - quality, _LEAD, (0, 1)))

        odds = {name: share * share_left(name) for name, share in seen.odds.items()}
        unread = (1 - sum(seen.odds.values())) * _RULED_OUT
        total = sum(odds.values()) + unread
        odds = {name: share / total for name, share in odds.items()}
        card, confidence = named(odds)
        return replace(seen, card=card, confidence=confidence, odds=odds)

    def weigh(
        self, picture: np.ndarray, sightings: list[Sighting], known: list[np.ndarray]
    ) -> list[Sighting]:
        """`known` are the outlines of further cards in the picture."""
        pyramid, size, weighed = Pyramid(picture), (picture.shape[1], picture.shape[0]), []
        for seen in sightings:
            likeliest = max(seen.odds, key=seen.odds.__getitem__, default="?")
            if seen.is_outlined and _is_court(likeliest) and not seen.is_learnt:
                others = [*known, *(other.corners for other in sightings if other is not seen)]
                self._keep(pyramid, seen, others)
                seen = seen if seen.confidence > _PLAIN else self._weighed(pyramid, size, seen)
            weighed.append(seen)
        return weighed
