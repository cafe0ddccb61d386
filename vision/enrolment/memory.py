"""Single cards learnt during play, and known again by their pictures.

The rest of the deck is unknown here, so a card may have look-alikes that no picture warns of.
A name is therefore given only where nearly all of the print agrees, but for a strip at one side.
"""

from dataclasses import replace
from functools import cached_property
from itertools import islice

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

_LEAST_LIKENESS, RESEMBLANCE = 0.2, 0.6
# Two suits' small pips can fit each other nearly this well. Less will do once all suits are known.
_LEAST_QUALITY, _LEAST_AMONG_KNOWN, _CLEAR_LEAD = 0.91, 0.87, 0.04
_MOST_CLASH = 0.003
# Over these shares of a card, agreeing print is ever less likely chance, and ever more blurred.
_RICH_PRINT, _RICH_BONUS = (0.45, 0.6), 0.04
_SURE, _IN_DOUBT = 0.999, 0.5
# In columns. A fingertip or a slip of the outline spoils the rim, and a neighbour covers a strip.
_RIM, _STRIP = SIZE[0] // 7, SIZE[0] * 3 // 8
# The share of the rows that a cover disturbs. A pip more or less takes fewer.
_COVERED_ROWS = 0.35
_PAPER = 0.7
# A deck is strange if the models fail on this many of its learnt pictures.
_STRANGE_DECK = 3


def look_alikes(name: str) -> set[str]:
    """The playing cards whose print may differ from this one's only in a detail."""
    rank, suit = name[0], name[-1]
    kin = next((ranks for ranks in ("789T", "JQK") if rank in ranks), rank)
    return {rank + other for other in "cdhs"} | {other + suit for other in kin}


def _quality(fit: Fit, columns: slice) -> float:
    """Of these columns, or 0 where their print plainly differs."""
    part = np.zeros_like(INSIDE)
    part[:, columns] = INSIDE[:, columns]
    if (fit.patch.visible * part).sum() < 0.99 * part.sum():
        return 0
    # Blur and dim light blot out lines within dark print. What tells cards apart borders on paper.
    light = np.maximum(fit.patch.colours[..., 0], fit.template.patch.colours[..., 0])
    telling = part * (cv2.dilate(light, np.ones((7, 7))) > _PAPER)
    quality = replace(fit, weight=fit.weight * part).quality
    clash = replace(fit, agreement=np.where(telling, fit.agreement, 1)).clash
    richness = float(np.interp(fit.support, _RICH_PRINT, (0, 1)))
    return (quality + richness * _RICH_BONUS) * (clash < _MOST_CLASH * (1 + richness))


def _quality_in_part(fit: Fit) -> float:
    """A card may be covered at one side, now or in the learnt picture."""
    differs = (fit.agreement < 0.55) * fit.patch.visible
    left, right = (
        differs[:, strip].any(axis=1).mean() > _COVERED_ROWS
        for strip in (np.s_[:_STRIP], np.s_[-_STRIP:])
    )
    parts = np.s_[_STRIP if left else _RIM :], np.s_[: -(_STRIP if right else _RIM)]
    return max(_quality(fit, part) for part in parts)


def doubted(seen: Sighting) -> Sighting:
    odds = {name: min(share, _IN_DOUBT) for name, share in seen.odds.items()}
    return replace(seen, card=UNKNOWN, confidence=min(seen.confidence, _IN_DOUBT), odds=odds)


class Memory:
    def __init__(self, kind: str = PLAYING) -> None:
        self._kind = kind
        self._templates: dict[str, Template] = {}
        self._shelf: Shelf | None = None
        self._read_as: dict[Template, set[str]] = {}

    @cached_property
    def _models(self) -> TableReader:
        return TableReader(DeckFile(self._kind))

    def keep(self, name: str, card: np.ndarray) -> None:
        self._templates[name], self._shelf = Template(name, card), None

    def drop(self, name: str) -> None:
        self._templates.pop(name, None)
        self._shelf = None

    def _shelved(self) -> Shelf:
        self._shelf = self._shelf or Shelf(list(self._templates.values()))
        return self._shelf

    def likeness(self, patch: Patch) -> float:
        """At a glance, to the picture that is most like it."""
        return float(self._shelved().likeness(patch).max()) if self._templates else 0

    def fits(self, pyramid: Pyramid, size: tuple[int, int], corners: np.ndarray) -> list[Fit]:
        """The likeliest pictures, laid onto the card in this outline; the best first."""
        if not self._templates or not geometry.is_plausible(corners):
            return []
        shelf = self._shelved()
        search = Search(shelf, pyramid, size)
        patch = Patch(cut(pyramid, corners), search.visible(corners))
        likeness = shelf.likeness(patch)
        likeliest = [at for at in np.argsort(-likeness)[:4] if likeness[at] > _LEAST_LIKENESS]
        fits = (search.fit(shelf.templates[at], corners, patch, 2) for at in likeliest)
        return sorted(map(search.polished, fits), key=lambda fit: -fit.quality)

    def knows_look_alikes(self, name: str) -> bool:
        return look_alikes(name) <= self._templates.keys()

    def _best(self, qualities: list[tuple[float, str]]) -> set[str]:
        best, name = max(qualities, default=(0, "?"))
        if best < (_LEAST_AMONG_KNOWN if self.knows_look_alikes(name) else _LEAST_QUALITY):
            return set()
        return {name for quality, name in qualities if quality > best - _CLEAR_LEAD}

    def names(self, pyramid: Pyramid, size: tuple[int, int], corners: np.ndarray) -> set[str]:
        """The names under which this very card was learnt."""
        return self._names(self.fits(pyramid, size, corners))

    def _names(self, fits: list[Fit]) -> set[str]:
        wholly = self._best([(_quality(fit, np.s_[:]), fit.name) for fit in fits])
        names = wholly or self._best([(_quality_in_part(fit), fit.name) for fit in fits])
        # Faint print clashes with nothing, so it must not win because the best fit is covered.
        return names if names and fits[0].name in names else set()

    def _reading(self, learnt: Template) -> set[str]:
        if learnt not in self._read_as:
            self._read_as[learnt] = names_read(self._models, learnt.picture)
        return self._read_as[learnt]

    def _is_strange(self) -> bool:
        failures = (t for t in self._templates.values() if self._reading(t) != {t.name})
        return len(list(islice(failures, _STRANGE_DECK))) == _STRANGE_DECK

    def misleads_the_models(self) -> bool:
        """Whether they fail on these cards, and not only by leaving them unread."""
        templates = self._templates.values()
        return self._is_strange() and any(self._reading(t) - {t.name} for t in templates)

    def _may_be_a_twin(self, seen: Sighting, name: str) -> bool:
        """Pictures hardly tell clubs from spades. The models do, unless they fail on this deck."""
        rival = max(seen.odds, key=lambda other: seen.odds[other], default=name)
        is_alike = rival[0] == name[0] or rival[-1] == name[-1]
        if rival == name or not is_alike or seen.odds[rival] <= _IN_DOUBT:
            return False
        return not self._is_strange() and rival not in self._reading(self._templates[name])

    def recognise(self, picture: np.ndarray, sightings: list[Sighting]) -> list[Sighting]:
        """Learnt cards get their names, which no other card then keeps."""
        if not self._templates:
            return sightings
        pyramid, size = Pyramid(picture), (picture.shape[1], picture.shape[0])
        known: dict[Sighting, str] = {}
        fits = {s: self.fits(pyramid, size, s.corners) if s.is_outlined else [] for s in sightings}
        for seen in sightings:
            if len(names := self._names(fits[seen])) == 1:
                known[seen] = names.pop()
        known = {seen: name for seen, name in known.items() if not self._may_be_a_twin(seen, name)}
        given = list(known.values())

        def renamed(seen: Sighting) -> Sighting:
            if (name := known.get(seen)) and given.count(name) == 1:
                mirrored = seen.mirrored if seen.card == name else USUALLY_MIRRORED
                named = replace(seen, card=name, confidence=_SURE, odds={name: _SURE}, shape=None)
                return replace(named, mirrored=mirrored, is_learnt=True)
            alike = frozenset(fit.name for fit in fits[seen] if fit.quality > RESEMBLANCE)
            seen = replace(seen, resembles=alike)
            return doubted(seen) if seen.card in given and not name else seen

        return list(map(renamed, sightings))
