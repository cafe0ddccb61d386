"""What a track's place shows: the card, something over it, or the bare table."""

from collections.abc import Iterable

import numpy as np

from vision import geometry
from vision.tracking import patches
from vision.tracking.history import LONG_REST, LONGEST_REST, RECHECK, REST
from vision.tracking.patches import SAME, SLIP
from vision.tracking.scene import Scene
from vision.tracking.tracks import State, Track

# The shares of a card that others cover: at all, in a row, in a fan, and on a pile.
_TOUCHING, _BESIDE, _FANNED, BURIED = 0.03, 0.15, 0.4, 0.72
# In card widths, between the outer cards of a wide fan.
_GAP = 0.4
# No bare table is this like a card's patch.
_TRACE = 0.45


def lying(tracks: Iterable[Track], but: Track | None = None) -> list[np.ndarray]:
    return [t.corners for t in tracks if t.state is State.LYING and t is not but]


def tossed_with(track: Track, tracks: Iterable[Track]) -> list[np.ndarray]:
    """The other faces that came to lie at the same moment."""
    return lying((t for t in tracks if t.is_face_up and abs(t.since - track.since) < REST), track)


def compare(track: Track, scene: Scene) -> bool:
    """Make it lying or hidden, as its patch says. False if it keeps slipping, as in a hand."""
    is_stale = scene.time - track.checked > RECHECK
    if not (is_stale or scene.motion.changed_since(track.corners, track.checked)):
        return True
    match, track.checked = patches.find(track.patch, scene.history.shot, track.corners), scene.time
    track.likeness, is_hidden = match.likeness, track.state is State.HIDDEN
    # A back that shows again a little beside its place may be another, laid on it.
    if is_hidden and not track.is_face_up and match.distance > 2 * SLIP:
        track.likeness = min(match.likeness, SAME)
    if match.likeness < SAME or (is_hidden and track.looks_changed):
        track.state, track.was_hidden = State.HIDDEN, True
        return True
    if is_hidden:
        track.state, track.misses, track.bare_looks = State.LYING, 0, 0
    if match.distance <= SLIP:
        return True
    is_held = scene.time - track.slipped < LONG_REST and not scene.camera.has_moved
    track.corners, track.slipped = match.applied_to(track.corners), scene.time
    return not is_held


def is_untouched(track: Track, scene: Scene) -> bool:
    """Whether a face that looks changed has been in sight and at rest since it was last read."""
    if not (track.is_face_up and track.looks_changed) or track.was_hidden:
        return False
    return scene.history.is_at_rest(track.corners, min(scene.time - track.confirmed, LONGEST_REST))


def _may_hide_another(track: Track, tracks: list[Track], scene: Scene) -> bool:
    """The lower cards of a tight fan are not found at every look."""
    is_new = track.is_face_up and scene.time - track.born < RECHECK
    if not is_new or scene.time - track.read < REST + (track.read - track.born) / 2:
        return False
    others = lying(tracks, but=track)
    # A card may lie over the gap between two that came together.
    touching = [*others, *(geometry.grown(at, _GAP) for at in tossed_with(track, tracks))]
    is_fanned = geometry.covered_share(track.corners, touching) > _TOUCHING
    return is_fanned or scene.foreground.clutter(track.corners, others, 0.15, 0.4) > 0.1


def is_due(track: Track, tracks: list[Track], scene: Scene, has_shapes: bool) -> bool:
    """Whether reading it again may tell something new."""
    if not track.is_suspect:
        return track.wants_look(scene.time, has_shapes) or _may_hide_another(track, tracks, scene)
    has_news = track.misses == 1 or scene.motion.changed_since(track.corners, track.read - REST)
    is_urgent = track.state is State.HIDDEN or not track.looks_changed
    pause = RECHECK if not has_news else REST if is_urgent else LONG_REST
    if scene.time - track.read <= pause or not scene.plane.shows(track.centre):
        return False
    return scene.history.is_at_rest(track.corners)


def _is_buried(track: Track, tracks: list[Track], scene: Scene) -> bool:
    """Cards that came later have taken its place, beside it or on it."""
    newer = lying(other for other in tracks if other.placed > track.confirmed)
    if (covered := geometry.covered_share(track.corners, newer)) <= _FANNED:
        return False
    return covered > BURIED or scene.foreground.is_taken(track.corners, lying(tracks))


def _is_missing(track: Track, others: list[np.ndarray], scene: Scene) -> bool:
    """Readings find nothing, and nothing reaches in to hide it: the table there is just unknown."""
    if track.misses < 2 or track.read < scene.time or not scene.plane.shows(track.corners).all():
        return False
    is_open = geometry.covered_share(track.corners, others) < _FANNED
    return is_open and scene.foreground.clutter(track.corners, others, 0.3, 0.6) < 0.03


def is_gone(track: Track, tracks: list[Track], candidates: list[np.ndarray], scene: Scene) -> bool:
    """Bare table has shown at its place for two looks, or other cards have taken it."""
    corners, is_hidden = track.corners, track.state is State.HIDDEN
    if not (
        is_hidden or track.bare_looks or scene.motion.changed_since(corners, scene.time - REST)
    ):
        return False
    others = lying(tracks, but=track)
    if is_hidden and (_is_buried(track, tracks, scene) or _is_missing(track, others, scene)):
        return True
    # A card that is drawn out from under another leaves its patch much as it was.
    is_under = geometry.covered_share(corners, others) > _BESIDE
    if not (is_hidden or (track.is_outlined and is_under)):
        return False
    others += [at for at in candidates if geometry.overlap(at, corners) < 0.3]
    # In grain and blur, a card of the table's colour passes for it, but for a trace of its print.
    has_trace = track.likeness > _TRACE and not is_under
    is_bare = not has_trace and scene.foreground.is_bare(corners, others)
    track.bare_looks = track.bare_looks + 1 if is_bare else 0
    return track.bare_looks >= 2
