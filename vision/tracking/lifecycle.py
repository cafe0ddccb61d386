"""How tracks begin, take in their readings, and end."""

from collections import deque
from dataclasses import replace
from itertools import count
from math import inf

import numpy as np

from vision import geometry
from vision.sighting import Sighting
from vision.tracking import presence, screening
from vision.tracking.association import associate
from vision.tracking.candidates import Candidates
from vision.tracking.detector import Reading
from vision.tracking.history import LONG_REST, LONGEST_REST, REST
from vision.tracking.names import GivenNames
from vision.tracking.patches import SAME, SLIP
from vision.tracking.scene import Scene
from vision.tracking.tracks import State, Track

# What is left of the odds of a face whose cut-off part could make it another, as of a 1 a 7.
_CUT_OFF = 0.7
# In card widths.
_ONE_HAND = 4.0


class Lifecycle:
    def __init__(self, scene: Scene, candidates: Candidates, names: GivenNames) -> None:
        self._scene, self._candidates, self._names = scene, candidates, names
        self.tracks: list[Track] = []
        self._serials = count(1)
        self._ended: deque[Track] = deque(maxlen=12)

    def lying(self, but: Track | None = None) -> list[np.ndarray]:
        return presence.lying(self.tracks, but)

    def end(self, track: Track) -> None:
        track.state = State.GONE
        self._names.remember(track)
        self.tracks.remove(track)
        self._ended.append(track)

    def compare(self) -> None:
        slipping = [track for track in self.tracks if not presence.compare(track, self._scene)]
        # No hand holds cards that lie far apart: there the camera has moved.
        is_wide = any(geometry.length(t.centre - slipping[0].centre) > _ONE_HAND for t in slipping)
        for track in () if is_wide and len(slipping) > 3 else slipping:
            self.end(track)
            self._candidates.hold(track.corners)
        self._candidates.tracked = [track.corners for track in self.tracks]

    def prune(self) -> None:
        for track in list(self.tracks):
            if presence.is_gone(track, self.tracks, self._candidates.outlines, self._scene):
                self.end(track)

    def _add(self, track: Track, seen: Sighting) -> None:
        scene, track.confirmed = self._scene, self._scene.time
        if not (seen.indices or scene.plane.shows(geometry.grown(seen.corners, -0.15)).all()):
            seen = replace(seen, odds={name: odds * _CUT_OFF for name, odds in seen.odds.items()})
        if seen.is_face_up == track.is_face_up:
            track.add(seen, scene.time, scene.conditions.trust(scene.plane, track.centre))

    def _confirm(self, track: Track, seen: Sighting, cards: list[np.ndarray]) -> None:
        """A card whose looks have changed must be read well, and lie as a new one must."""
        scene, track.misses = self._scene, 0
        if track.looks_changed:
            is_poor = track.is_sure and not screening.is_read(seen)
            is_touched = not track.is_face_up and self._candidates.is_touched(track.corners, cards)
            if is_poor or is_touched or not scene.history.is_at_rest(track.corners):
                return
            if seen.is_outlined and geometry.displacement(seen.corners, track.corners) > 2 * SLIP:
                if not (scene.fits(seen.corners) and scene.history.is_at_rest(seen.corners)):
                    return
                track.corners, track.is_outlined, track.placed = seen.corners, True, scene.time
            track.patch, track.state = scene.history.shot.patch(track.corners), State.LYING
            track.likeness, track.bare_looks = 1, 0
        elif seen.is_outlined and not track.is_outlined and scene.fits(seen.corners):
            track.corners, track.is_outlined = seen.corners, True
            track.patch = scene.history.shot.patch(track.corners)
        track.was_hidden = False
        self._add(track, seen)

    def _give_way(self, seen: Sighting) -> None:
        """A new card ends the one that it was, and one whose place it takes. It hides a face."""
        for track in [track for track in self.tracks if track.is_suspect]:
            covered = geometry.covered_share(track.corners, [seen.corners])
            is_same = track.is_face_up and track.likeliest == seen.card
            # Two nines have one patch, so the old one would seem to show again.
            most = presence.BURIED if track.is_face_up else screening.MOST_COVERED
            is_plain = not track.is_face_up or (seen.is_outlined and screening.is_read(seen))
            if is_same or (is_plain and covered > most):
                self.end(track)
            elif geometry.overlap(track.corners, seen.corners) > geometry.SAME_PLACE:
                track.state, track.likeness = State.HIDDEN, min(track.likeness, SAME)

    def _begin(self, seen: Sighting) -> Track:
        scene, shot, corners = self._scene, self._scene.history.shot, seen.corners
        self._give_way(seen)
        since = shot.time - max(REST, scene.history.rested(corners, LONGEST_REST))
        track = Track(next(self._serials), corners, shot.patch(corners), seen, since)
        track.is_outlined = seen.is_outlined
        track.born = track.checked = track.placed = shot.time
        self._add(track, seen)
        self._names.recognise(track)
        others = [*(other.corners for other in self.tracks), *self._candidates.outlines]
        scene.background.paint_out(scene.foreground, corners, others)
        self.tracks.append(track)
        return track

    def _is_passing_over(self, seen: Sighting) -> bool:
        """A guessed outline over cards that lie seems to rest with them, whatever moves beside."""
        scene = self._scene
        old = presence.lying(t for t in self.tracks if t.born < scene.time - LONG_REST)
        is_over = not seen.is_outlined and geometry.covered_share(seen.corners, old) > 0.4
        return is_over and scene.motion.changed_since(seen.corners, scene.time - REST)

    def _admit(
        self, strangers: list[Sighting], cards: list[np.ndarray], is_plane_proven: bool
    ) -> tuple[dict[Sighting, Track], list[np.ndarray]]:
        """The tracks that begin with these sightings, and the outlines that must rest longer."""
        scene, begun, waiting = self._scene, dict[Sighting, Track](), []
        steady = [track for track in self.tracks if not track.looks_changed]
        for seen in sorted(strangers, key=lambda seen: (not seen.is_outlined, -seen.confidence)):
            # In a blur, a card that cannot be read is no other than the one that lay there.
            is_vague = scene.conditions.is_blurred and not screening.is_read(seen)
            same = self.tracks if is_vague else [*steady, *begun.values()]
            if screening.is_part_of_another(seen, self.tracks, same):
                continue
            doubts = screening.doubts(
                seen, [s for s in strangers if s is not seen], self.tracks, scene
            )
            if doubts is None or screening.is_table(seen, self.tracks, self._ended, scene):
                continue
            rest = self._candidates.rest_needed(seen.corners, cards, doubts)
            # What lies under other cards is in no hand.
            over = presence.lying(t for t in (*steady, *begun.values()) if t.is_face_up)
            if geometry.covered_share(seen.corners, over) > screening.MOST_COVERED:
                rest = min(rest, LONG_REST)
            # A held card fits a plane that it has given itself.
            if not is_plane_proven:
                is_clear = not doubts and self._candidates.is_clear(seen.corners, cards)
                rest = max(rest, LONGEST_REST) if is_clear else inf
            if not self._is_passing_over(seen) and scene.history.is_at_rest(seen.corners, rest):
                begun[seen] = self._begin(seen)
            else:
                self._candidates.keep(seen.corners, rest=rest)
                waiting.append(seen.corners)
        return begun, waiting

    def _portray(self, track: Track, reading: Reading, readings: list[Reading]) -> None:
        """Keep a picture of a face that shows whole, in case a player names it."""
        seen = reading.seen
        if seen.is_face_up and seen.is_outlined and track.state is State.LYING:
            over = [one.seen.corners for one in readings if one is not reading]
            over += [*self.lying(but=track), *(hand.corners for hand in self._candidates.hands)]
            is_shown = self._scene.plane.shows(seen.corners).all()
            if is_shown and geometry.covered_share(seen.corners, over) < 0.03:
                track.portrait = reading.portrait()

    def update(
        self, readings: list[Reading], due: list[Track], is_plane_proven: bool
    ) -> list[Track]:
        """Take in the readings, for which these tracks were `due`. Returns the new tracks."""
        scene = self._scene
        readings = [replace(r, seen=screening.with_an_outline(r.seen, scene)) for r in readings]
        sightings = [reading.seen for reading in readings]
        cards = [*self.lying(), *(seen.corners for seen in sightings)]
        pairs = associate(
            sightings, self.tracks, [t for t in due if presence.is_untouched(t, scene)]
        )
        strangers = [seen for seen in sightings if seen not in pairs]
        begun, waiting = self._admit(strangers, cards, is_plane_proven)

        def is_overlaid(track: Track) -> bool:
            """What lies on a card must not become a part of its looks before it is a track."""
            return track.is_suspect and geometry.covered_share(track.corners, waiting) > 0.3

        for track in due:
            track.read, track.misses = scene.time, track.misses + 1
        for seen, track in pairs.items():
            if track.state is not State.GONE and not is_overlaid(track):
                self._confirm(track, seen, cards)
        for track in due:
            track.was_hidden &= track.state is State.HIDDEN or is_overlaid(track)
        for reading in readings:
            if its := pairs.get(reading.seen) or begun.get(reading.seen):
                self._portray(its, reading, readings)
        self._candidates.drop(self.lying())
        return list(begun.values())

    def rebase(self, change: np.ndarray) -> None:
        for track in (*self.tracks, *self._ended):
            track.rebase(change)
