"""Single cards learnt during play, and known again by their pictures.

The rest of the deck is unknown here, so a card may have look-alikes that no picture warns of.
A name is therefore given only where nearly all of the print agrees.
"""

from dataclasses import replace

import numpy as np

from vision import geometry
from vision.enrolment.search import Search, Shelf
from vision.enrolment.templates import Fit, Patch, Template, cut
from vision.reading.crops import Pyramid
from vision.sighting import UNKNOWN, USUALLY_MIRRORED, Sighting

_LEAST_LIKENESS = 0.35
_LEAST_QUALITY, _MOST_CLASH = 0.87, 0.003
_SURE, _IN_DOUBT = 0.999, 0.5


class Memory:
    def __init__(self) -> None:
        self._templates: dict[str, Template] = {}
        self._shelf: Shelf | None = None

    def keep(self, name: str, card: np.ndarray) -> None:
        self._templates[name], self._shelf = Template(name, card), None

    def drop(self, name: str) -> None:
        self._templates.pop(name, None)
        self._shelf = None

    def fits(self, pyramid: Pyramid, size: tuple[int, int], corners: np.ndarray) -> list[Fit]:
        """The likeliest pictures, laid onto the card in this outline; the best first."""
        if not self._templates or not geometry.is_plausible(corners):
            return []
        self._shelf = shelf = self._shelf or Shelf(list(self._templates.values()))
        search = Search(shelf, pyramid, size)
        patch = Patch(cut(pyramid, corners), search.visible(corners))
        likeness = shelf.likeness(patch)
        likeliest = [at for at in np.argsort(-likeness)[:4] if likeness[at] > _LEAST_LIKENESS]
        fits = (search.fit(shelf.templates[at], corners, patch, 2) for at in likeliest)
        return sorted(map(search.polished, fits), key=lambda fit: -fit.quality)

    def names(self, pyramid: Pyramid, size: tuple[int, int], corners: np.ndarray) -> set[str]:
        """The names under which this very card was learnt."""
        return {
            fit.name
            for fit in self.fits(pyramid, size, corners)
            if fit.quality > _LEAST_QUALITY and fit.clash < _MOST_CLASH and fit.patch.is_whole
        }

    def recognise(self, picture: np.ndarray, sightings: list[Sighting]) -> list[Sighting]:
        """Learnt cards get their names, which no other card then keeps."""
        if not self._templates:
            return sightings
        pyramid, size = Pyramid(picture), (picture.shape[1], picture.shape[0])
        known: dict[Sighting, str] = {}
        for seen in sightings:
            if seen.is_outlined and len(names := self.names(pyramid, size, seen.corners)) == 1:
                known[seen] = names.pop()
        given = list(known.values())

        def renamed(seen: Sighting) -> Sighting:
            if (name := known.get(seen)) and given.count(name) == 1:
                mirrored = seen.mirrored if seen.card == name else USUALLY_MIRRORED
                named = replace(seen, card=name, confidence=_SURE, odds={name: _SURE}, shape=None)
                return replace(named, mirrored=mirrored, is_learnt=True)
            if seen.card in given and not name:
                odds = {other: min(share, _IN_DOUBT) for other, share in seen.odds.items()}
                return replace(seen, card=UNKNOWN, confidence=_IN_DOUBT, odds=odds)
            return seen

        return list(map(renamed, sightings))
