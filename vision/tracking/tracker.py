"""Follow the cards on a table from frame to frame. It reports evidence, and knows no rules."""

from collections import deque
from dataclasses import dataclass
from itertools import compress, count

import cv2
import numpy as np

from vision import geometry
from vision.reading.crops import project
from vision.reading.table_reader import TableReader
from vision.sighting import Sighting
from vision.sources.frames import Frame
from vision.tracking import patches
from vision.tracking.backdrop import Backdrop
from vision.tracking.hands import Hand
from vision.tracking.looking import Looker
from vision.tracking.names import GivenNames
from vision.tracking.patches import Shot
from vision.tracking.plane import Plane
from vision.tracking.registration import Registration
from vision.tracking.tracks import Held, State, Track

SECONDS_BETWEEN_LOOKS = 0.15
_REGISTERED_WIDTH, _CELLS_ACROSS = 480, 240
# How alike two patches are: of one card, and so alike that reading it again would tell nothing.
_SAME, _UNCHANGED = 0.8, 0.95
# A card that shifts by this share of its width is not at rest.
_SLIP = 0.035
# How long a card must be still: one that was just laid, and one that is touched or was swaying.
_REST, _LONG_REST = 0.3, 1.1
_SWEEP_SECONDS = 3.0
_DARKNESS = 14


@dataclass(frozen=True, eq=False)
class TableView:
    """The table at one frame. `to_frame` maps the table's pixels to the frame's."""

    frame: Frame
    to_frame: np.ndarray
    plane: Plane
    tracks: tuple[Track, ...]
    held: tuple[Held, ...] = ()
    hands: tuple[Hand, ...] = ()
    # The picture is black, or something covers the table.
    is_blind: bool = False

    @property
    def centre(self) -> np.ndarray:
        """The middle of the picture, on the table."""
        return project(np.linalg.inv(self.to_frame), np.array(self.frame.size) / 2)

    def in_the_picture(self) -> list[Track]:
        """The tracks but those that the camera has turned away from."""
        centres = (project(self.to_frame, track.corners.mean(axis=0)) for track in self.tracks)
        inside = (((at >= 0) & (at < self.frame.size)).all() for at in centres)
        return list(compress(self.tracks, inside))

    def is_clear(self, track: Track) -> bool:
        """Whether it shows in this frame, with nothing over it."""
        over = [thing.corners for thing in (*self.held, *self.hands)]
        is_covered = _covered_share(track.corners, over) > 0.03
        return track.state is State.LYING and not (is_covered or self.is_blind)

    def sighting(self, track: Track) -> Sighting:
        return track.sighting(project(self.to_frame, track.corners))


def _resized(picture: np.ndarray, frame: tuple[int, int], scale: float) -> np.ndarray:
    size = [max(1, round(side * scale)) for side in frame]
    while picture.shape[1] >= 2 * size[0] and min(picture.shape[:2]) > 1:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_LINEAR)
    return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)


def _zoom(scale: float) -> np.ndarray:
    return np.diag([scale, scale, 1])


def _covered_share(outline: np.ndarray, others: list[np.ndarray]) -> float:
    return sum(geometry.shared_area(outline, other) for other in others) / geometry.area(outline)


class Tracker:
    """All frames must be of one size. `first_serial` keeps tracks apart from an earlier one's."""

    def __init__(self, reader: TableReader, size: tuple[int, int], first_serial: int = 1) -> None:
        self.size, self.plane, self.names = size, Plane(size), GivenNames()
        self.serials, self.is_mirrored = count(first_serial), False
        self._looker, self._registration = Looker(reader, self.plane), Registration()
        self._backdrop: Backdrop | None = None
        self._shots: deque[Shot] = deque(maxlen=round(_LONG_REST / SECONDS_BETWEEN_LOOKS) + 2)
        self._tracks: list[Track] = []
        # Outlines at which a reading found no card. They are left alone until they change.
        self._clutter: list[tuple[np.ndarray, np.ndarray, float]] = []
        self._held: list[Held] = []
        self._hands: list[Hand] = []
        self._scanned = self._swept = -np.inf

    def _shoot(self, frame: Frame) -> tuple[Shot, np.ndarray, Backdrop]:
        scale, longest = self._looker.scale(self.size), max(self.size)
        picture = _resized(frame.picture, self.size, scale)
        small = _resized(picture, self.size, _REGISTERED_WIDTH / longest)
        grey, calm = (
            cv2.cvtColor(small, cv2.COLOR_BGR2GRAY),
            self._backdrop and self._backdrop.calm(),
        )
        motion = self._registration.see(grey, frame.time, calm)
        to_small = _zoom(_REGISTERED_WIDTH / longest)
        to_frame = np.linalg.inv(to_small) @ motion @ to_small
        flags, border = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
        fixed = cv2.warpAffine(small, motion[:2], small.shape[1::-1], None, flags, border)
        cells = _resized(fixed, self.size, _CELLS_ACROSS / longest)
        self._backdrop = self._backdrop or Backdrop(cells, longest / _CELLS_ACROSS)
        self._backdrop.see(cells, frame.time)
        return Shot(frame.time, picture, _zoom(scale) @ to_frame), to_frame, self._backdrop

    def _lying(self) -> list[Track]:
        return [track for track in self._tracks if track.state is State.LYING]

    def _compare(self, track: Track, shot: Shot) -> None:
        """Whether the card still shows at its place. One that keeps slipping is in a hand."""
        match, now = patches.find(track.patch, shot, track.corners), shot.time
        track.checked = now
        was_hidden = track.state is State.HIDDEN
        # Another card of the same look may have been laid there unseen.
        if match.likeness < (_UNCHANGED if was_hidden and track.is_face_up else _SAME):
            track.state = State.HIDDEN
            return
        track.state, track.bare_looks = State.LYING, 0
        if match.distance > _SLIP:
            if now - track.slipped < _LONG_REST:
                track.state = State.HELD
                self._held.append(Held(track.corners, 1, now - _LONG_REST))
            track.corners, track.slipped = match.applied_to(track.corners), now

    def _scan(self, shot: Shot, backdrop: Backdrop) -> None:
        """Find hands, and the outlines that no lying card accounts for."""
        now = shot.time
        is_sweep = now - self._swept > _SWEEP_SECONDS
        changes = backdrop.changes_since(self._scanned)
        if changes is None and not is_sweep:
            return
        self._scanned, self._swept = now, now if is_sweep else self._swept
        outlines, hands, region = self._looker.scan(shot, None if is_sweep else changes)

        def is_elsewhere(corners: np.ndarray) -> bool:
            return geometry.depth_inside(region, corners.mean(axis=0)) < 0

        self._hands = hands + [hand for hand in self._hands if is_elsewhere(hand.corners)]
        known = [track.corners for track in self._lying()]
        held = [old for old in self._held if is_elsewhere(old.corners)]
        for corners, score in outlines:
            if all(geometry.overlap(corners, other) < 0.7 for other in known):
                earlier = (
                    o.since for o in self._held if geometry.overlap(corners, o.corners) > 0.4
                )
                held.append(Held(corners, score, min(earlier, default=now)))
        self._held = held

    def _is_at_rest(self, corners: np.ndarray, seconds: float) -> bool:
        shot = self._shots[-1]
        if shot.time - self._shots[0].time < seconds:
            return False
        patch, slip = shot.patch(corners), _SLIP / 2 if seconds >= _LONG_REST else _SLIP
        for earlier in list(self._shots)[-2::-1]:
            match = patches.find(patch, earlier, corners)
            if match.likeness < _SAME or match.distance > slip:
                return False
            if shot.time - earlier.time >= seconds:
                break
        return True

    def _rest_needed(self, corners: np.ndarray, now: float) -> float:
        near = (held for held in self._held if geometry.overlap(corners, held.corners) > 0.25)
        was_swaying = any(now - held.since > _LONG_REST - _REST for held in near)
        return _LONG_REST if was_swaying or any(h.touches(corners) for h in self._hands) else _REST

    def _due(self, shot: Shot, backdrop: Backdrop) -> list[np.ndarray]:
        """The places worth reading: what has come to rest, and tracks that are in doubt."""
        now = shot.time
        self._clutter = [
            (corners, patch, until)
            for corners, patch, until in self._clutter
            if now < until and patches.find(patch, shot, corners).likeness > _SAME
        ]
        due = [
            held.corners
            for held in self._held
            if all(geometry.overlap(held.corners, other) < 0.6 for other, _, _ in self._clutter)
            and self._is_at_rest(held.corners, self._rest_needed(held.corners, now))
        ]
        for track in self._tracks:
            if track.state is State.LYING:
                is_due = track.wants_look(now)
            else:
                has_news = backdrop.changed_since(track.corners, track.read - _REST)
                is_due = now - track.read > (_REST * 2 if has_news else _SWEEP_SECONDS)
                is_due = is_due and self._is_at_rest(track.corners, _REST)
            if is_due:
                due.append(track.corners)
                track.read = now
        return due

    def _take(
        self, seen: Sighting, corners: np.ndarray, shot: Shot, is_fanned: bool
    ) -> Track | None:
        """Add a reading to its card's track, or begin one."""
        now, width = shot.time, geometry.length(corners[1] - corners[0])
        near = sorted(self._tracks, key=lambda track: -geometry.overlap(corners, track.corners))
        for track in near:
            share, is_lying = geometry.overlap(corners, track.corners), track.state is State.LYING
            is_named = track.is_face_up and track.likeliest == seen.card
            # A second index of a card gives an outline that lies beside it.
            is_beside = geometry.depth_inside(track.corners, corners.mean(axis=0)) > -width
            is_alike = track.could_be(seen) and (share > 0.75 or (is_named and is_beside))
            if is_lying and (is_alike or share > 0.7):
                if seen.is_face_up == track.is_face_up and (seen.is_outlined or is_alike):
                    track.add(seen, now)
                return None
            if is_alike and self._is_at_rest(corners, _REST):
                if seen.confidence > 0.8 or not track.is_sure:
                    track.corners = corners if seen.is_outlined else track.corners
                    track.patch, track.state = shot.patch(track.corners), State.LYING
                    track.add(seen, now)
                return None
        rest = _LONG_REST if is_fanned else self._rest_needed(corners, now)
        # What cannot be read and lies across other cards is the gap between them.
        is_gap = _covered_share(corners, [track.corners for track in self._lying()]) > 0.5
        if (is_gap and seen.confidence < 0.8) or not self._is_at_rest(corners, rest):
            return None
        track = Track(next(self.serials), corners, shot.patch(corners), seen, now - _REST)
        track.add(seen, now)
        track.checked = now
        self.names.recognise(track)
        self._tracks.append(track)
        return track

    def _read(self, frame: Frame, to_frame: np.ndarray, due: list[np.ndarray]) -> None:
        shot, to_table = self._shots[-1], np.linalg.inv(to_frame)
        lying = [project(to_frame, track.corners) for track in self._lying()]
        new = []
        read = self._looker.read_in_a_mirror if self.is_mirrored else self._looker.read
        sightings = read(frame, [project(to_frame, at) for at in due], lying)
        known = {track.likeliest for track in self._tracks}
        faces = [seen for seen in sightings if seen.is_face_up and seen.card not in known]
        for seen in sightings:
            corners = project(to_table, seen.corners)
            others = [other.corners for other in faces if other is not seen]
            track = self._take(seen, corners, shot, _covered_share(seen.corners, others) > 0.5)
            if track and seen.is_outlined and seen.confidence > 0.9:
                new.append(corners)
        self.plane.learn(new)
        lying = [track.corners for track in self._lying()]
        for held in list(self._held):
            if any(geometry.overlap(held.corners, corners) > 0.7 for corners in lying):
                self._held.remove(held)
            elif any(held.corners is corners for corners in due):
                until = shot.time + (
                    2 * _REST if sightings and held.score > 0.5 else 2 * _SWEEP_SECONDS
                )
                self._clutter.append((held.corners, shot.patch(held.corners), until))

    def _is_gone(self, track: Track, backdrop: Backdrop) -> bool:
        """Bare table shows at its place, or other cards have taken all of it."""
        others = [other.corners for other in self._lying()]
        if _covered_share(track.corners, others) > 0.72:
            return True
        others += [
            o.corners for o in self._held if geometry.overlap(o.corners, track.corners) < 0.3
        ]
        track.bare_looks = track.bare_looks + 1 if backdrop.is_bare(track.corners, others) else 0
        return track.bare_looks >= 2

    def see(self, frame: Frame) -> TableView:
        shot, to_frame, backdrop = self._shoot(frame)
        self._shots.append(shot)
        for track in self._tracks:
            is_stale = frame.time - track.checked > _SWEEP_SECONDS
            if is_stale or backdrop.changed_since(track.corners, track.checked):
                self._compare(track, shot)
        self._tracks = [track for track in self._tracks if track.state is not State.HELD]
        is_dark = int(shot.grey[::8, ::8].max()) < 2 * _DARKNESS
        is_covered = backdrop.covered_share > 0.5 and bool(self._tracks) and not self._lying()
        if not is_dark:
            self._scan(shot, backdrop)
            if due := self._due(shot, backdrop):
                self._read(frame, to_frame, due)
        is_blind = is_dark or (is_covered and not self._lying())
        if not is_blind:
            for track in self._tracks:
                if track.state is State.HIDDEN and self._is_gone(track, backdrop):
                    track.state = State.GONE
                    self.names.remember(track)
            self._tracks = [track for track in self._tracks if track.state is not State.GONE]
            things = [thing.corners for thing in (*self._tracks, *self._held)]
            backdrop.learn([*things, *(hand.arm for hand in self._hands)])
        facts = tuple(self._tracks), tuple(self._held), tuple(self._hands), is_blind
        return TableView(frame, to_frame, self.plane, *facts)

    def read_in_a_mirror(self) -> None:
        """The camera mirrors its picture, so the faces have to be read again."""
        self.is_mirrored = True
        self._tracks = [track for track in self._tracks if not track.is_face_up]
        self._swept = -np.inf

    def rename(self, read_as: str, name: str) -> None:
        """A player says that the card last read as `read_as` is `name`."""
        self.names.give(read_as, name, self._tracks)
