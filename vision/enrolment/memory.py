"""Single cards learnt during play, and known again by their pictures.

The rest of the deck is unknown here, so a card may have look-alikes that no picture warns of.
A name is therefore given only where nearly all of the print agrees, but for a strip at one side.
"""

from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from referee.deck_file import PLAYING, DeckFile
from vision import geometry
from vision.enrolment.search import Search, Shelf
from vision.enrolment.templates import INSIDE, SIZE, Fit, Patch, Template, cut
from vision.enrolment.trial import names_read
from vision.reading.crops import Pyramid
from vision.reading.table_reader import TableReader
from vision.sighting import UNKNOWN, USUALLY_MIRRORED, Sighting

_LEAST_LIKENESS = 0.35
_LEAST_QUALITY, _MOST_CLASH = 0.87, 0.003
_SURE, _IN_DOUBT = 0.999, 0.5
# In columns. A fingertip or a slip of the outline spoils the rim, and a neighbour covers a strip.
_RIM, _STRIP = SIZE[0] // 7, SIZE[0] * 3 // 8
# The share of the rows that a cover disturbs. A pip more or less takes fewer.
_COVERED_ROWS = 0.35
_PAPER = 0.7


def _agrees(fit: Fit, columns: slice) -> bool:
    part = np.zeros_like(INSIDE)
    part[:, columns] = INSIDE[:, columns]
    if (fit.patch.visible * part).sum() < 0.99 * part.sum():
        return False
    # Blur and dim light blot out lines within dark print. What tells cards apart borders on paper.
    light = np.maximum(fit.patch.colours[..., 0], fit.template.patch.colours[..., 0])
    telling = part * (cv2.dilate(light, np.ones((7, 7))) > _PAPER)
    quality = replace(fit, weight=fit.weight * part).quality
    clash = replace(fit, agreement=np.where(telling, fit.agreement, 1)).clash
    return quality > _LEAST_QUALITY and clash < _MOST_CLASH


def _agrees_in_part(fit: Fit) -> bool:
    """A card may be covered at one side, now or in the learnt picture."""
    differs = (fit.agreement < 0.55) * fit.patch.visible
    left, right = (
        differs[:, strip].any(axis=1).mean() > _COVERED_ROWS
        for strip in (np.s_[:_STRIP], np.s_[-_STRIP:])
    )
    parts = np.s_[_STRIP if left else _RIM :], np.s_[: -(_STRIP if right else _RIM)]
    return any(_agrees(fit, part) for part in parts)


class Memory:
    def __init__(self, kind: str = PLAYING) -> None:
        self._kind = kind
        self._templates: dict[str, Template] = {}
        self._shelf: Shelf | None = None
        self._misread_as: dict[Template, set[str]] = {}

    @cached_property
    def _models(self) -> TableReader:
        return TableReader(DeckFile(self._kind))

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
        fits = self.fits(pyramid, size, corners)
        wholly = {fit.name for fit in fits if _agrees(fit, np.s_[:])}
        return wholly or {fit.name for fit in fits if _agrees_in_part(fit)}

    def _may_be_a_twin(self, seen: Sighting, name: str) -> bool:
        """Pictures hardly tell clubs from spades. The models do, unless they misread this deck."""
        rival = max(seen.odds, key=lambda other: seen.odds[other], default=name)
        is_alike = rival[0] == name[0] or rival[-1] == name[-1]
        if rival == name or not is_alike or seen.odds[rival] <= _IN_DOUBT:
            return False
        for learnt in self._templates.values():
            if learnt not in self._misread_as:
                self._misread_as[learnt] = names_read(self._models, learnt.picture) - {learnt.name}
        misread = sum(bool(self._misread_as[learnt]) for learnt in self._templates.values())
        return misread < 2 and rival not in self._misread_as[self._templates[name]]

    def recognise(self, picture: np.ndarray, sightings: list[Sighting]) -> list[Sighting]:
        """Learnt cards get their names, which no other card then keeps."""
        if not self._templates:
            return sightings
        pyramid, size = Pyramid(picture), (picture.shape[1], picture.shape[0])
        known: dict[Sighting, str] = {}
        for seen in sightings:
            if seen.is_outlined and len(names := self.names(pyramid, size, seen.corners)) == 1:
                known[seen] = names.pop()
        known = {seen: name for seen, name in known.items() if not self._may_be_a_twin(seen, name)}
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
