"""Find the plane in a video, and fit it better as cards come to lie at new places."""

from itertools import cycle

import numpy as np

from vision import geometry
from vision.geometry import project
from vision.plane.fitting import fit_plane
from vision.plane.plane import Plane, Size
from vision.plane.search import (
    FITS,
    TILTS,
    TURNED_TILTS,
    Finder,
    Found,
    found_on,
    refine,
    support,
    total_score,
)
from vision.sighting import Sighting
from vision.tracking.area import Area
from vision.tracking.camera import Camera
from vision.tracking.history import LONG_REST, History

Trial = tuple[tuple[int, int], float]
# Each tilt with a card's width in long sides of the picture: the usual ones, then the rare ones.
_USUAL = [(tilt, 1 / 16 if any(tilt) else 1 / 24) for tilt in TILTS]
_RARE = [((0, 0), 1 / 6), ((0, 45), 1 / 24), ((0, 55), 1 / 7)]
_RARE += [(tilt, 1 / 16) for tilt in TURNED_TILTS]
# Seconds between two trials: while no card bears a plane out, while few do, and while none lies.
_SEARCH_PACE, _DOUBT_PACE, _BARE_PACE = 0.35, 1.0, 5.0
# So many samples bear a plane out. One that a search found has this weight, and a pack that.
_PROOF, _ROUGH, _PACK, _MOST_SAMPLES = 2.5, 0.1, 0.15, 60
# In card widths. A fit that moves no card by this much is not worth the change.
_NEGLIGIBLE = 0.04
# In card widths: how far around it a sample bears the plane out.
_NEAR = 5.0


def weight_of(seen: Sighting) -> float:
    """As a sample. A plain back is mostly an untidy pack, which is larger than a card."""
    return max(0.3, seen.confidence) if seen.is_face_up or seen.shape else _PACK


def _misfit(plane: Plane, found: Found) -> float:
    return sum(weight * min(plane.misfit(outline), FITS) ** 2 for outline, weight in found)


def _is_same_place(one: np.ndarray, other: np.ndarray) -> bool:
    return geometry.length((one - other).sum(axis=0) / 4) < 0.4


def _anchored(plane: Plane, old: Plane, points: np.ndarray) -> Plane:
    """These points of the old plane stay, on average. So does its x axis, or refits would drift."""
    axis = old.centre + np.array([(-0.1, 0), (0.1, 0)])
    plane = plane.anchored(old.to_pixels(axis), axis)
    shift = (points - plane.to_plane(old.to_pixels(points))).mean(axis=0)
    return plane.anchored(old.to_pixels(axis), plane.to_plane(old.to_pixels(axis)) + shift)


class Calibration:
    """Proposes planes, each anchored so that the cards' places shift as little as they can."""

    def __init__(self, find: Finder) -> None:
        self._find = find
        self._trials = cycle([trial for rare in _RARE for trial in (rare, *_USUAL)])
        self._searched = -np.inf
        # The trial to repeat, and since when.
        self._again, self._hoped = list[Trial](), -np.inf
        # Outlines on the plane of cards at rest, each at another place, with their weights.
        self._samples: Found = []
        self._unfitted = 0
        self.is_found = False
        # Where the cards lie that the last search found.
        self.first_cards: list[np.ndarray] = []

    @property
    def proof(self) -> float:
        """The weight of the cards that bear the plane out, and that were seen to lie alone."""
        return sum(weight for _, weight in self._samples if weight > _ROUGH)

    def _pixels(self, plane: Plane) -> Found:
        return [(plane.to_pixels(outline), weight) for outline, weight in self._samples]

    def _try(self, picture: np.ndarray, size: Size, trials: list[Trial]) -> Found:
        planes = (Plane.tilted(size, np.radians(tilt), width) for tilt, width in trials)
        found = (found_on(picture, plane, self._find) for plane in planes)
        return max(found, key=total_score)

    def search(self, camera: Camera, lying: int, history: History, area: Area) -> Plane | None:
        """The first plane, or one that more cards fit than the present. `lying` counts tracks."""
        time, old, proof = camera.frame.time, camera.plane, self.proof
        pace = _SEARCH_PACE if not proof else _DOUBT_PACE if proof < _PROOF else _BARE_PACE
        if (lying and proof >= _PROOF) or time - self._searched < pace:
            return None
        first = [*_USUAL, _RARE[0]]
        trials = first if self._searched < 0 else self._again or [next(self._trials)]
        picture = camera.to_search()
        found, self._searched = self._try(picture, old.size, trials), time
        # Cards that were only just laid count once they have rested.
        is_hopeful = sum(old.misfit(at) > 2 * FITS for at, _ in found) > 1
        self._hoped = self._hoped if self._again else time
        is_hopeful &= len(trials) == 1 and time < self._hoped + LONG_REST
        self._again = trials if is_hopeful else []

        def resting(found: Found) -> Found:
            if not self.is_found:
                return found
            # Once cards were played here, those of the next table cannot claim the plane.
            reach = area.radius if proof >= _PROOF else np.inf
            outlines = ((one, old.to_plane(one[0])) for one in found)
            ours = (
                pair
                for pair in outlines
                if geometry.length(pair[1].mean(axis=0) - area.centre) < reach
            )
            return [one for one, outline in ours if history.is_at_rest(outline, LONG_REST)]

        if all(self.is_found and old.misfit(at) < 2 * FITS for at, _ in resting(found)):
            return None
        # Outlines lean to the tilt on which they were found, so the trial that is due may mislead.
        if not self.is_found and trials is not first:
            found = max(self._try(picture, old.size, first), found, key=total_score)
        plane, found = refine(picture, old.size, resting(found), self._find)
        found = resting(found)
        to_beat = max(support(old, found), lying) + (lying > 0) if self.is_found else 0
        if support(plane, found) <= to_beat:
            return None
        if self.is_found:
            plane = _anchored(plane, old, old.centre[None])
        self.is_found = True
        fitting = [(plane.to_plane(at), score) for at, score in found if plane.misfit(at) < FITS]
        self.first_cards = [outline.mean(axis=0) for outline, _ in fitting]
        # What cannot be read may be print on the cloth.
        self._samples = [(outline, _ROUGH) for outline, score in fitting if score > 0.9]
        self._unfitted = 0
        return plane

    def knows(self, outline: np.ndarray) -> bool:
        """Whether the plane is more than a guess there, so that a misfit tells something."""
        middle = outline.mean(axis=0)
        good = (at for at, weight in self._samples if weight > _PACK)
        return any(geometry.length(middle - at.mean(axis=0)) < _NEAR for at in good)

    def wants(self, seen: Sighting) -> bool:
        """Whether a card here would tell something new."""
        least = min(weight_of(seen), 0.3)
        return not any(_is_same_place(seen.corners, at) for at, w in self._samples if w >= least)

    def learn(self, outlines: Found, plane: Plane, anchors: list[np.ndarray]) -> Plane | None:
        """A better plane, if these outlines of cards at rest give one."""
        for outline, weight in outlines:
            others = [one for one in self._samples if not _is_same_place(outline, one[0])]
            self._samples = [*others[1 - _MOST_SAMPLES :], (outline, weight)]
            # One that misfits may lie where the plane is only a guess.
            self._unfitted += 1 + 2 * (plane.misfit(plane.to_pixels(outline)) > FITS)
        if self._unfitted <= len(self._samples) / 4:
            return None
        self._unfitted, found = 0, self._pixels(plane)
        fitted = fit_plane([at for at, _ in found], plane.size, [weight for _, weight in found])
        points = np.concatenate(anchors or [plane.centre[None]])
        fitted = _anchored(fitted, plane, points)
        shift = max(abs(fitted.to_plane(at) - plane.to_plane(at)).max() for at, _ in found)
        is_better = _misfit(fitted, found) < 0.9 * _misfit(plane, found)
        return fitted if is_better and shift > _NEGLIGIBLE else None

    def rebase(self, change: np.ndarray) -> None:
        self._samples = [(project(change, outline), weight) for outline, weight in self._samples]
