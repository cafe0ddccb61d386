"""Follow the cards on a table from frame to frame. It reports evidence, and knows no rules."""

from itertools import count

import numpy as np

from vision import geometry
from vision.reading.crops import project
from vision.reading.merging import NO_LIKENESS
from vision.reading.table_reader import TableReader
from vision.sighting import BACK, Sighting
from vision.sources.frames import Frame
from vision.tracking import patches
from vision.tracking.dozing import Doze
from vision.tracking.looking import Looker
from vision.tracking.names import GivenNames
from vision.tracking.patches import SAME, SLIP, UNLIKE
from vision.tracking.plane import Plane
from vision.tracking.scanning import SWEEP, Scanner
from vision.tracking.steadying import LONG_REST, LONGEST_REST, REST, SECONDS_BETWEEN_LOOKS, Steadier
from vision.tracking.tracks import Held, Portrait, State, Track, odds_of
from vision.tracking.view import TableView, outlines_of

__all__ = ["SECONDS_BETWEEN_LOOKS", "TableView", "Tracker"]

_READ = 0.8


class Tracker:
    """All frames must be of one size. `first_serial` keeps tracks apart from an earlier one's."""

    def __init__(self, reader: TableReader, size: tuple[int, int], first_serial: int = 1) -> None:
        self.size, self.plane, self.names = size, Plane(size), GivenNames()
        self.serials, self.is_mirrored = count(first_serial), False
        self._looker, self._steadier = Looker(reader, self.plane), Steadier(size)
        self._scanner = Scanner(self._looker, self._steadier)
        self._tracks: list[Track] = []
        self._doze, self._is_blind = Doze(), False

    def _lying(self, but: Track | None = None) -> list[np.ndarray]:
        return [t.corners for t in self._tracks if t.state is State.LYING and t is not but]

    def _compare(self, track: Track) -> None:
        """Whether the card still shows at its place. One that keeps slipping is in a hand."""
        shot = self._steadier.shot
        match, track.checked = patches.find(track.patch, shot, track.corners), shot.time
        track.likeness = match.likeness
        if match.likeness < SAME or (track.looks_changed and track.state is State.HIDDEN):
            track.state, track.was_hidden = State.HIDDEN, True
            return
        track.state = State.LYING
        if match.distance > SLIP:
            if shot.time - track.slipped < LONG_REST:
                track.state = State.HELD
                self._scanner.held.append(Held(track.corners, 1, shot.time - LONG_REST))
            track.corners, track.slipped = match.applied_to(track.corners), shot.time

    def _is_due(self, track: Track) -> bool:
        """Whether reading it again may tell something new."""
        now = self._steadier.shot.time
        if not track.is_suspect:
            return track.wants_look(now)
        has_news = self._steadier.backdrop.changed_since(track.corners, track.read - REST)
        pause = SWEEP if not has_news else REST if track.state is State.HIDDEN else LONG_REST
        return now - track.read > pause and self._steadier.is_at_rest(track.corners)

    def _is_replaced(self, track: Track, seen: Sighting, corners: np.ndarray) -> bool:
        """A face that cannot be read is still another card, if it looks nothing like this one."""
        is_face = seen.is_face_up and seen.is_outlined and track.is_face_up
        if not (is_face and track.is_suspect) or any(
            h.touches(corners) for h in self._scanner.hands
        ):
            return False
        # Patches are coarse, and alike for many cards. A learnt card's picture tells more.
        is_stranger = track.has_picture and track.likeliest not in seen.resembles
        return track.likeness < UNLIKE or (
            is_stranger and self._steadier.is_at_rest(corners, LONG_REST)
        )

    def _track_of(self, seen: Sighting, corners: np.ndarray) -> Track | None:
        width = geometry.length(corners[1] - corners[0])
        for track in sorted(self._tracks, key=lambda t: -geometry.overlap(corners, t.corners)):
            is_named = track.is_face_up and track.likeliest == seen.card
            # A second index of a card gives an outline that lies beside it.
            reach = width * (0.7 if seen.is_outlined and track.first.is_outlined else 2)
            is_beside = geometry.depth_inside(track.corners, corners.mean(axis=0)) > -reach
            overlap = geometry.overlap(corners, track.corners)
            # A hidden card that shows elsewhere was picked up and laid again.
            is_beside &= not (track.state is State.HIDDEN and seen.is_outlined and overlap < 0.55)
            is_there = overlap > 0.72
            is_kept = not track.is_suspect or seen.confidence < _READ and track.is_sure
            is_same = (is_named and is_beside) or (is_there and track.could_be(seen))
            is_there |= track.could_be(seen) and overlap > 0.55
            is_same |= is_there and track.state is State.LYING and is_kept
            if is_same and (is_named or not self._is_replaced(track, seen, corners)):
                return track
        return None

    def _confirm(self, track: Track, seen: Sighting, corners: np.ndarray) -> None:
        shot = self._steadier.shot
        if track.is_suspect:
            if (seen.confidence < _READ and track.is_sure) or not self._steadier.is_at_rest(
                corners
            ):
                return
            track.corners = corners if seen.is_outlined else track.corners
            track.patch, track.state = shot.patch(track.corners), State.LYING
            track.likeness, track.bare_looks, track.was_hidden = 1, 0, False
        if seen.is_face_up == track.is_face_up:
            track.add(seen, shot.time)

    def _remove(self, track: Track) -> None:
        track.state = State.GONE
        self.names.remember(track)
        self._tracks.remove(track)

    def _begin(self, seen: Sighting, corners: np.ndarray, is_fanned: bool) -> None:
        shot, rest = self._steadier.shot, self._scanner.rest_needed(corners)
        # What cannot be read and lies across other cards is the gap between them.
        if seen.confidence < _READ and geometry.covered_share(corners, self._lying()) > 0.5:
            return
        # So is what cannot be read at a place that a card has left bare.
        is_unread = max(odds_of(seen).values(), default=0) < _READ or BACK in odds_of(seen)
        is_gap = is_unread and self._scanner.has_lain_at(corners)
        # A doubtful back where the table looks as it always did is print on the cloth.
        is_print = odds_of(seen).get(BACK, 1) < _READ
        if (is_gap or is_print) and self._steadier.backdrop.is_bare(corners, self._lying()):
            return
        if not self._steadier.is_at_rest(corners, rest := max(rest, LONG_REST * is_fanned)):
            if seen.is_face_up and seen.confidence > _READ:
                self._scanner.read_again(corners, rest)
            return
        for track in list(self._tracks):
            # A card that is pushed straight just after it was laid may leave its track behind.
            is_left = shot.time - track.since < SWEEP and track.read < shot.time
            is_same = track.is_face_up and track.likeliest == seen.card
            if is_same and (track.state is State.HIDDEN or is_left):
                self._remove(track)
        for track in self._tracks:
            if track.is_suspect and geometry.overlap(corners, track.corners) > 0.72:
                track.state, track.likeness = State.HIDDEN, min(track.likeness, SAME)
        since = shot.time - max(REST, self._steadier.rested(corners, LONGEST_REST))
        track = Track(next(self.serials), corners, shot.patch(corners), seen, since)
        track.add(seen, shot.time)
        self.names.recognise(track)
        self._steadier.backdrop.paint_out(corners, outlines_of(self._tracks, self._scanner.held))
        self._tracks.append(track)

    def _read(self, frame: Frame) -> None:
        loose, again = self._scanner.at_rest(), list(filter(self._is_due, self._tracks))
        if not (loose or again):
            return
        for track in again:
            track.read = frame.time
        to_frame, known = self._steadier.to_frame, {track.likeliest for track in self._tracks}
        read = self._looker.read_in_a_mirror if self.is_mirrored else self._looker.read
        due = [project(to_frame, corners) for corners in outlines_of(loose, again)]
        sightings = read(frame, due, [project(to_frame, corners) for corners in self._lying()])
        faces = [seen for seen in sightings if seen.is_face_up and seen.card not in known]
        before = list(self._tracks)
        for seen in sightings:
            corners = project(np.linalg.inv(to_frame), seen.corners)
            if same := self._track_of(seen, corners):
                self._confirm(same, seen, corners)
            else:
                others = [other.corners for other in faces if other is not seen]
                self._begin(seen, corners, geometry.covered_share(seen.corners, others) > 0.5)
        for track in again:
            track.was_hidden = track.state is State.HIDDEN
        self._portray(frame, sightings)
        new = (
            track for track in self._tracks if track not in before and track.first.confidence > 0.9
        )
        self.plane.learn([track.corners for track in new if track.first.is_outlined])
        # Print on the cloth can pass for a card only until the size of the cards is known.
        for track in [t for t in self._tracks if not self.plane.fits(t.corners)]:
            if track.likeliest == BACK or track.odds[track.likeliest] < NO_LIKENESS:
                self._remove(track)
        self._scanner.settle(loose, self._lying(), bool(sightings))

    def _portray(self, frame: Frame, sightings: list[Sighting]) -> None:
        """Keep a picture of each face that shows whole, in case a player names it."""
        to_table = np.linalg.inv(self._steadier.to_frame)
        for seen in (seen for seen in sightings if seen.is_face_up and seen.is_outlined):
            corners = project(to_table, seen.corners)
            if (track := self._track_of(seen, corners)) and track.state is State.LYING:
                others = (project(to_table, one.corners) for one in sightings if one is not seen)
                over = [*self._lying(but=track), *outlines_of(self._scanner.hands), *others]
                if geometry.covered_share(corners, over) < 0.03:
                    track.portrait = Portrait.of(frame.picture, seen, self.is_mirrored)

    def _is_gone(self, track: Track) -> bool:
        """Bare table shows at its place, or other cards have taken all of it."""
        now, backdrop = self._steadier.shot.time, self._steadier.backdrop
        is_hidden, is_checked = track.state is State.HIDDEN, track.checked == now
        has_changed = backdrop.changed_since(
            track.corners, now - (LONG_REST if is_hidden else REST)
        )
        has_neighbour = is_hidden and self._tracks[-1].since > now - LONG_REST
        if not (has_changed or has_neighbour or track.bare_looks or (is_hidden and is_checked)):
            return False
        corners, others = track.corners, self._lying(but=track)
        covered = geometry.covered_share(corners, others)
        if is_hidden and (covered > 0.72 or covered > 0.5 and backdrop.is_taken(corners, others)):
            return True
        # A card that is drawn out from under another leaves its patch much as it was.
        if not is_hidden and not (covered > 0.15 and track.first.is_outlined):
            return False
        held = (held.corners for held in self._scanner.held)
        others += [corners for corners in held if geometry.overlap(corners, track.corners) < 0.3]
        track.bare_looks = track.bare_looks + 1 if backdrop.is_bare(track.corners, others) else 0
        return track.bare_looks >= 2

    def see(self, frame: Frame) -> TableView:
        steadier, scanner, backdrop = self._steadier, self._scanner, self._steadier.backdrop
        if self._doze.skips(frame, may_doze=not (scanner.hands or self._is_blind)):
            return self._view(frame)
        picture = frame.reduced(self._looker.scale(self.size))
        # A table may be that still, but no hand is.
        if steadier.is_frozen(picture) and scanner.hands:
            return TableView(
                frame, steadier.to_frame, self.plane, tuple(self._tracks), is_blind=True
            )
        steadier.see(frame, picture)
        for track in self._tracks:
            is_stale = frame.time - track.checked > SWEEP
            if is_stale or backdrop.changed_since(track.corners, track.checked):
                self._compare(track)
        self._tracks = [track for track in self._tracks if track.state is not State.HELD]
        scanner.note_places(self._tracks)
        if not steadier.is_dark:
            scanner.scan(self._lying())
            self._read(frame)
        is_covered = backdrop.covered_share > 0.5 and bool(self._tracks) and not self._lying()
        if not (is_blind := steadier.is_dark or is_covered):
            for track in list(filter(self._is_gone, self._tracks)):
                self._remove(track)
            things = outlines_of(self._tracks, scanner.held)
            backdrop.learn([*things, *(hand.arm for hand in scanner.hands)])
        self._is_blind = is_blind
        return self._view(frame)

    def _view(self, frame: Frame) -> TableView:
        things = tuple(self._tracks), tuple(self._scanner.held), tuple(self._scanner.hands)
        state = self._is_blind, self._doze.is_still
        return TableView(frame, self._steadier.to_frame, self.plane, *things, *state)

    def read_in_a_mirror(self) -> None:
        """The camera mirrors its picture, so the faces have to be read again."""
        self.is_mirrored = True
        self._scanner.held += [Held(t.corners, 1, t.read) for t in self._tracks if t.is_face_up]
        self._tracks = [track for track in self._tracks if not track.is_face_up]

    def rename(self, card: str | int, name: str) -> Track | None:
        """A player names a card, given by its track or by what it was last read as."""
        return self.names.give(card, name, self._tracks)

    def unname(self, serial: str | int) -> str | None:
        """Take a track's name back, and return it."""
        for track in (track for track in self._tracks if track.serial == serial):
            name = track.likeliest
            track.unpin()
            return name
        return None
