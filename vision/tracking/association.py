"""Which sighting is which track: one cost matrix, and an optimal assignment.

A cost is the log of the odds against a pair being one card. It adds up place, name and looks.
"""

from collections.abc import Collection, Sequence
from math import inf, log

import numpy as np

from vision import geometry
from vision.sighting import Sighting
from vision.tracking.assignment import assign
from vision.tracking.patches import SAME, UNLIKE
from vision.tracking.tracks import Track

# A sighting that costs more with every track is a new card.
NEW_CARD = 3.0
# For each card width between the two outlines.
DISTANCE = 10.0
# For each unit of log odds by which the names disagree. Agreement counts once.
CONTRADICTION = 1.5
# For a place that no longer looks as it did, unless the name vouches for the card.
CHANGED_LOOKS = 2.2
# A name this likely vouches for its card. A guessed outline is off by this many card widths.
_VOUCHING, _GUESSED = -2.5, 0.25


def _distance(track: Track, seen: Sighting) -> float:
    if seen.is_outlined and track.is_outlined:
        return geometry.displacement(track.corners, seen.corners)
    # An outline that was guessed from one index says only that the index lies in the true one.
    outline, index = (
        (track.corners, seen.centre) if track.is_outlined else (seen.corners, track.first.centre)
    )
    outside = max(0, -geometry.depth_inside(outline, index))
    return _GUESSED + (outside if seen.is_outlined or track.is_outlined else outside / 5)


def _name(track: Track, seen: Sighting) -> float:
    cost = CONTRADICTION * 4 if seen.is_face_up != track.is_face_up else -log(track.accord(seen))
    # What has not changed since it was last read is the same card, however it reads now.
    return min(cost, 0) if not track.is_suspect else cost * (CONTRADICTION if cost > 0 else 1)


def _looks(track: Track, seen: Sighting, name: float) -> float:
    if not track.is_face_up:
        # Backs share their names, so one that lies a little askew is the next card on a pile.
        return (CHANGED_LOOKS - min(name, 0)) * (track.likeness <= SAME)
    if name < _VOUCHING or not track.is_suspect:
        return 0
    # Patches are coarse, and alike for many cards. A learnt card's picture tells more.
    is_stranger = track.has_picture and track.likeliest not in seen.resembles
    if seen.is_outlined and (is_stranger or track.likeness < UNLIKE):
        return CHANGED_LOOKS + NEW_CARD
    return CHANGED_LOOKS / 2 * track.looks_changed


def cost(track: Track, seen: Sighting, is_untouched: bool = False) -> float:
    if geometry.length(track.centre - seen.middle) > 3:
        return inf
    if is_untouched and seen.is_face_up and seen.is_outlined:
        return 2 * DISTANCE * _distance(track, seen) + min(0, _name(track, seen))
    name = _name(track, seen)
    return DISTANCE * _distance(track, seen) + name + _looks(track, seen, name)


def associate(
    sightings: Sequence[Sighting], tracks: Sequence[Track], untouched: Collection[Track] = ()
) -> dict[Sighting, Track]:
    """The track of each sighting that has one. All are on the plane.

    The `untouched` faces have not stirred, so only the light or the focus has changed their looks.
    """
    costs = np.array([[cost(t, seen, t in untouched) for t in tracks] for seen in sightings])
    pairs = assign(costs.reshape(len(sightings), len(tracks)), NEW_CARD)
    return {sightings[row]: tracks[column] for row, column in pairs.items()}
