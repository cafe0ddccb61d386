"""Find the plane before any card is known: try a few tilts, and keep the one that reads best."""

from collections.abc import Callable, Iterable

import numpy as np

from vision import geometry
from vision.plane.fitting import fit_plane
from vision.plane.plane import Plane, Size
from vision.plane.rectifying import rectify

# Outlines of cards, each with how surely it is one, from 0 to 1.
Found = list[tuple[np.ndarray, float]]
Finder = Callable[[np.ndarray], Found]
# Degrees from the vertical, across and down the picture. Few cameras lie on their side.
TILTS = (0, 0), (0, 48), (0, 64)
TURNED_TILTS = (56, 0), (-56, 0), (0, -56)
# The misfit up to which an outline bears a plane out.
FITS = 0.1
_CARD_WIDTH, _MOST_PIXELS = 44, 600_000
# In card widths.
_REACH = 7


def trial_planes(size: Size, tilts: Iterable[tuple[int, int]] = TILTS) -> list[Plane]:
    return [Plane.tilted(size, np.radians(tilt)) for tilt in tilts]


def found_on(
    picture: np.ndarray, plane: Plane, find: Finder, region: np.ndarray | None = None
) -> Found:
    """What `find` finds from above, in the plane's own pixels. The far distance is left out."""
    most = _MOST_PIXELS if region is None else 2 * _MOST_PIXELS
    region = plane.footprint(2.0) if region is None else region
    card_width = min(_CARD_WIDTH, np.sqrt(most / np.ptp(region, axis=0).prod()))
    above = rectify(picture, plane, region, card_width)
    return [(above.to_original(outline), score) for outline, score in find(above.picture)]


def _around(found: Found, plane: Plane) -> np.ndarray | None:
    """The box in which further cards are likely to lie."""
    near = [plane.to_plane(outline) for outline, _ in found if plane.misfit(outline) < 3 * FITS]
    if not near:
        return None
    corners, shown = np.concatenate(near), plane.footprint(4.0)
    box = np.array([corners.min(axis=0) - _REACH, corners.max(axis=0) + _REACH])
    box = box.clip(shown.min(axis=0), shown.max(axis=0))
    return box if np.ptp(box, axis=0).all() else None


def _distinct(found: Found) -> Found:
    kept: Found = []
    for outline, score in sorted(found, key=lambda one: -one[1]):
        if all(geometry.overlap(outline, other) < 0.5 for other, _ in kept):
            kept.append((outline, score))
    return kept


def _fitted(found: Found, size: Size) -> Plane:
    return fit_plane([outline for outline, _ in found], size, [score for _, score in found])


def total_score(found: Found) -> float:
    return sum(score for _, score in found)


def support(plane: Plane, found: Found) -> float:
    """The scores of the outlines that fit the plane, added up."""
    return sum(score for outline, score in found if plane.misfit(outline) < FITS)


def refine(picture: np.ndarray, size: Size, found: Found, find: Finder) -> tuple[Plane, Found]:
    """Fit a plane to outlines, and again to the better ones that are found on that plane."""
    plane = _fitted(found, size)
    if closer := found_on(picture, plane, find, _around(found, plane)):
        found = _distinct([*closer, *((outline, score / 4) for outline, score in found)])
        plane = _fitted(found, size)
    return plane, found


def find_plane(
    picture: np.ndarray, find: Finder, tilts: Iterable[tuple[int, int]] = TILTS
) -> tuple[Plane, Found] | None:
    """The plane, and the outlines in the picture's pixels. None where no card is found.

    `find` gives the outlines in a picture whose cards are about 25 to 160 pixels wide.
    """
    size = picture.shape[1], picture.shape[0]
    trials = [found_on(picture, plane, find) for plane in trial_planes(size, tilts)]
    best = max(trials, key=total_score)
    return refine(picture, size, best, find) if best else None
