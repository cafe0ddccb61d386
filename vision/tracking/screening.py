"""Whether a sighting that matches no track is a card of its own, and lies flat."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from vision import geometry
from vision.plane.plane import nearest_cards
from vision.reading.merging import NAMING_THRESHOLD
from vision.sighting import BACK, Sighting
from vision.tracking.presence import lying, tossed_with
from vision.tracking.scene import Scene
from vision.tracking.tracks import State, Track, odds_of

# The share of a back or an unread face that other cards may cover.
MOST_COVERED = 0.45
# A face that is read this well, by an index of its own, is a card wherever it lies.
_HALF_READ = 0.45
# An index that is read this well, on a card that others cover by this share, is another card's.
_PLAIN, _FANNED = 0.96, 0.02
# The share of a card between two others that lies on the second.
_BETWEEN = 0.15
# The misfit of an outline around a whole fan: as a rule, and at most.
_WIDE_FAN, _WIDEST_FAN = 0.22, 0.4
# The share of its surroundings that is no table.
_ALONE = 0.03


def is_read(seen: Sighting) -> bool:
    return seen.confidence >= NAMING_THRESHOLD


def with_an_outline(seen: Sighting, scene: Scene) -> Sighting:
    """An index alone gets a card's outline, to the side on which less of the table shows."""
    if seen.is_outlined or not 0.5 < seen.width < 2:
        return seen
    index, across = seen.indices[0], (seen.corners[1] - seen.corners[0]) / seen.width
    left = nearest_cards(index + (seen.corners - index) / seen.width, scene.plane.aspect)
    right = left - 2 * ((left.mean(axis=0) - index) @ across) * across
    # Only some decks have an index at the top right.
    is_right = scene.foreground.table_share(right) < scene.foreground.table_share(left) - 0.15
    return replace(seen, corners=right if is_right else left)


def _bears(track: Track, seen: Sighting, index: np.ndarray, tracks: list[Track]) -> bool:
    """Whether an index is printed on this card. In a fan it may be on one that lies over it."""
    is_inside = track.is_outlined and geometry.depth_inside(track.corners, index) > 0
    covered = geometry.covered_share(track.corners, lying(tracks, but=track))
    # A misread index is seldom plain, and mostly has the right rank or the right suit.
    is_unlike = is_read(seen) and not set(seen.card) & set(track.likeliest)
    is_other = is_unlike or (seen.confidence > _PLAIN and seen.card != track.likeliest)
    is_at_corner = track.has_index_at(index)
    if track.is_face_up and is_other:
        # The outer cards of a wide fan do not touch, and the card between them lies on both.
        is_between = geometry.covered_share(seen.corners, tossed_with(track, tracks)) > _BETWEEN
        if covered > _FANNED or (is_between and not is_at_corner):
            return False
    return is_at_corner or (is_inside and covered < 0.2)


def is_part_of_another(seen: Sighting, tracks: list[Track], steady: list[Track]) -> bool:
    """`steady` are the tracks that nothing has been laid on."""
    own = [at for at in seen.indices if not any(_bears(t, seen, at, tracks) for t in tracks)]
    if not (seen.is_outlined or own):
        return True
    if seen.is_face_up and (is_read(seen) or (own and seen.confidence > _HALF_READ)):
        # A second index of a card gives an outline that lies beside it.
        name = max(seen.odds, key=seen.odds.__getitem__, default=seen.card)
        twins = (t for t in steady if t.likeliest == name and t.state is State.LYING)
        return any(geometry.length(twin.centre - seen.middle) < 2 for twin in twins)
    # The gap between cards, or the edge of one that has long been under them.
    return geometry.covered_share(seen.corners, [t.corners for t in steady]) > MOST_COVERED


def is_table(seen: Sighting, tracks: list[Track], ended: Iterable[Track], scene: Scene) -> bool:
    """Print on the cloth, or a place that one of the `ended` tracks has left bare."""
    if seen.shape or (seen.is_face_up and is_read(seen)):
        return False
    is_print = odds_of(seen).get(BACK, 1) < NAMING_THRESHOLD
    is_left = geometry.overlaps_any(seen.corners, [track.corners for track in ended], 0.3)
    return (is_print or is_left) and scene.foreground.is_bare(seen.corners, lying(tracks))


def _is_a_tossed_fan(
    seen: Sighting, others: list[Sighting], tracks: list[Track], scene: Scene
) -> bool:
    """A tight fan is often outlined whole, and so too wide. Bare table shows all around it."""
    fan = [one.corners for one in others if one.is_face_up and is_read(one)]
    if geometry.covered_share(seen.corners, fan) < MOST_COVERED:
        return False
    return scene.foreground.clutter(seen.corners, [*lying(tracks), *fan], 0.5, 0.9) < _ALONE


def doubts(seen: Sighting, others: list[Sighting], tracks: list[Track], scene: Scene) -> int | None:
    """How many reasons its shape gives to think it held. None if it surely is."""
    if not scene.fits(seen.corners):
        misfit = scene.plane.misfit(scene.plane.to_pixels(seen.corners))
        is_fan = misfit < _WIDEST_FAN and _is_a_tossed_fan(seen, others, tracks, scene)
        return 1 + (misfit > _WIDE_FAN) if is_fan else None
    if seen.is_outlined:
        # Faces that turn up together in a fan have most often just been picked up.
        fan = [other.corners for other in others if other.is_face_up and seen.is_face_up]
        return max(scene.doubts(seen.corners), int(geometry.covered_share(seen.corners, fan) > 0.4))
    # An index alone does not show whether its card is flat, but the card that covers it does.
    if geometry.covered_share(seen.corners, lying(tracks)) > 0.1:
        return 0
    over = [other.corners for other in others if other.is_outlined]
    return None if geometry.covered_share(seen.corners, over) > 0.1 else 2
