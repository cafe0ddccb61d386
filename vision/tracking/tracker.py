"""Follow the cards on a table from frame to frame. It reports evidence, and knows no rules."""

from dataclasses import replace

import numpy as np

from referee.deck_file import NUMBERS
from vision import geometry
from vision.plane.plane import Plane
from vision.reading.merging import NAMING_THRESHOLD
from vision.reading.table_reader import TableReader
from vision.sighting import Sighting
from vision.sources.frames import Frame
from vision.tracking.area import Area, AreaFinder
from vision.tracking.arms import ArmFinder
from vision.tracking.calibration import Calibration, weight_of
from vision.tracking.candidates import Candidates
from vision.tracking.conditions import Conditions, is_black
from vision.tracking.detector import Detector, Reading
from vision.tracking.dozing import Doze
from vision.tracking.freezing import Freeze
from vision.tracking.history import RECHECK, SECONDS_BETWEEN_LOOKS
from vision.tracking.lifecycle import Lifecycle
from vision.tracking.names import GivenNames
from vision.tracking.obstacles import find_obstacles
from vision.tracking.presence import is_due
from vision.tracking.scanning import Scans
from vision.tracking.scene import Scene
from vision.tracking.surface import Surface
from vision.tracking.tracks import Track, mapped
from vision.tracking.view import TableView

__all__ = ["SECONDS_BETWEEN_LOOKS", "TableView", "Tracker"]


class Tracker:
    """Frames may change their size, and the picture may turn: the tracks stay."""

    def __init__(self, reader: TableReader) -> None:
        self._has_shapes = reader.deck.kind == NUMBERS
        self._detector = Detector(reader, conditions := Conditions())
        self._scene = Scene(conditions)
        self._calibration, self._area = Calibration(self._detector.find), AreaFinder()
        self._candidates, self._names = Candidates(self._scene), GivenNames()
        self._scans = Scans(self._detector, self._scene, self._candidates)
        self._cards = Lifecycle(self._scene, self._candidates, self._names)
        self._arms = ArmFinder(self._scene)
        self._doze, self._freeze, self._is_blind = Doze(), Freeze(), False
        self._obstacles: tuple[np.ndarray, ...] = ()
        self._surveyed = -np.inf

    def _rebase(self, plane: Plane, is_another: bool = False) -> np.ndarray:
        """Move all that is known to a new plane, and return the map from the old one."""
        scene = self._scene
        change = np.asarray(plane.matrix @ scene.plane.inverse)
        zoom = plane.resolution(plane.centre) / scene.plane.resolution(scene.plane.centre)
        for part in (scene.history, self._area, self._cards):
            part.rebase(change)
        if is_another:
            self._area.aim(plane, self._calibration.first_cards)
            self._scans.restart()
        else:
            self._calibration.rebase(change)
        scene.camera.calibrate(plane, self._area.area.centre)
        # What was learnt of the table on much coarser cells is of no use.
        is_lost = is_another or zoom.min() < 0.8
        scene.regrid(self._area.area, None if is_lost else change)
        cards = [track.corners for track in self._cards.tracks if scene.fits(track.corners)]
        for corners in cards if is_lost else ():
            scene.background.paint_out(scene.foreground, corners, cards)
        self._candidates.rebase(change)
        self._surveyed = -np.inf
        return change

    def _search(self) -> None:
        scene, cards, area = self._scene, self._cards, self._area.area
        if plane := self._calibration.search(scene.camera, len(cards.lying()), scene.history, area):
            self._rebase(plane, is_another=True)
            for track in [track for track in cards.tracks if not scene.fits(track.corners)]:
                cards.end(track)

    def _is_a_sample(self, seen: Sighting, cards: list[np.ndarray]) -> bool:
        """Whether it lies whole and alone at a new place, where the plane may be only a guess."""
        scene, candidates, corners = self._scene, self._candidates, seen.corners
        if not (seen.is_outlined and self._calibration.wants(seen)):
            return False
        is_whole = geometry.covered_share(corners, cards) < 1.3 and scene.plane.shows(corners).all()
        if not is_whole or candidates.is_touched(corners, cards):
            return False
        doubts = scene.doubts(corners) * self._calibration.knows(corners)
        rest = candidates.rest_needed(corners, cards, doubts)
        return scene.history.is_at_rest(corners, rest)

    def _calibrate(self, readings: list[Reading]) -> list[Reading]:
        """Fit the plane to the cards that were read, before they are judged by it."""
        cards = [one.seen.corners for one in readings]
        samples = [one.seen for one in readings if self._is_a_sample(one.seen, cards)]
        outlines = [(seen.corners, weight_of(seen)) for seen in samples]
        if not (plane := self._calibration.learn(outlines, self._scene.plane, self._cards.lying())):
            return readings
        change = self._rebase(plane)
        return [replace(one, seen=mapped(one.seen, change)) for one in readings]

    def _read(self) -> None:
        scene, cards, admits = self._scene, self._cards, self._area.admits
        loose = self._candidates.due()
        for one in loose:
            self._candidates.ignore(one)
        due = [t for t in cards.tracks if is_due(t, cards.tracks, scene, self._has_shapes)]
        outlines = [one.corners for one in loose if admits(one.corners.mean(axis=0))]
        if outlines := [*outlines, *(track.corners for track in due)]:
            readings = self._detector.read(scene, outlines, cards.lying())
            readings = [one for one in readings if admits(one.seen.middle, one.seen.is_outlined)]
            readings = self._calibrate(readings)
            for track in cards.update(readings, due, is_plane_proven=self._calibration.proof > 0):
                self._area.note_card(track.centre)

    def _follow(self) -> None:
        scene, cards, candidates = self._scene, self._cards, self._candidates
        cards.compare()
        self._scans.run(self._area.area, cards.lying())
        candidates.follow()
        self._area.note_hands(candidates.hands, scene.seconds)
        self._read()
        is_covered = scene.foreground.covered_share > 0.6 and not cards.lying()
        self._is_blind = is_covered and bool(cards.tracks)
        if not self._is_blind:
            cards.prune()
        if scene.is_learning_due:
            taken = [*(track.corners for track in cards.tracks), *candidates.outlines]
            taken += [hand.arm for hand in candidates.hands]
            scene.learn([*taken, *(geometry.grown(corners, 1) for corners in candidates.held)])
            self._survey()

    def _survey(self) -> None:
        """Find the table's top and what stands on it, often at first."""
        scene, area = self._scene, self._area.area
        if scene.time - self._surveyed > min(RECHECK, scene.background.support.max() / 2):
            self._surveyed = scene.time
            surface = Surface(scene.background, scene.foreground.shown, area.centre)
            self._area.surface, scene.background.colour = surface, surface.colour
            self._obstacles = find_obstacles(scene.background, surface, scene.plane, area)

    def see(self, frame: Frame) -> TableView:
        scene, has_hands = self._scene, bool(self._candidates.hands)
        is_skipped = self._doze.skips(frame, may_doze=not (has_hands or self._is_blind))
        self._freeze.see(frame.time, self._doze.is_stirred)
        if is_skipped:
            return self._view(frame)
        picture = scene.camera.reduced(frame)
        # A table may be that still, but no hand is.
        is_repeated, lying = scene.camera.is_frozen(picture), self._cards.lying()
        self._is_blind = is_black(picture) or (is_repeated and has_hands)
        if self._is_blind:
            return self._view(frame)
        scene.see(frame, self._area.area)
        if not scene.conditions.is_unsettled:
            self._search()
            if self._calibration.is_found:
                self._follow()
        # Hands show through a blur too.
        elif self._calibration.is_found:
            self._scans.run(self._area.area, [track.corners for track in self._cards.tracks])
        if self._is_blind or not self._calibration.is_found:
            return self._view(frame)
        area, hands = self._area.area, self._candidates.hands
        arms = self._arms.find(area, still := self._cards.lying(), hands)
        gone = (scene.foreground.is_bare(corners, still) for corners in lying)
        missed = self._freeze.missed(frame.time, self._cards.tracks, gone)
        return replace(self._view(frame), arms=arms, missed=missed)

    def _view(self, frame: Frame) -> TableView:
        scene, tracks, is_found = self._scene, self._cards.tracks, self._calibration.is_found
        unread = (
            t.centre for t in tracks if t.looks > 2 and t.odds[t.likeliest] < NAMING_THRESHOLD
        )
        places = np.array([self._area.area.centre, *unread])
        return TableView(
            frame,
            scene.plane,
            self._area.area,
            tuple(tracks),
            tuple(self._candidates.outlines),
            () if self._is_blind else tuple(self._candidates.hands),
            is_calibrated=is_found,
            is_blind=self._is_blind,
            is_still=self._doze.is_still,
            cause=scene.conditions.cause(scene.plane if is_found else None, places),
            obstacles=self._obstacles,
        )

    def set_area(self, centre: np.ndarray, radius: float) -> None:
        """Only cards in this circle on the plane count from now on."""
        self._area.area = Area(np.array(centre, float), float(radius), is_set=True)
        for track in list(self._cards.tracks):
            if geometry.length(track.centre - centre) > radius:
                self._cards.end(track)
        self._look_again()

    def read_in_a_mirror(self) -> None:
        """The camera mirrors its picture, so the faces have to be read again."""
        self._detector.is_mirrored = True
        for track in [track for track in self._cards.tracks if track.is_face_up]:
            self._cards.tracks.remove(track)
        self._look_again()

    def _look_again(self) -> None:
        self._scans.restart()
        self._doze = Doze()

    def rename(self, card: str | int, name: str) -> Track | None:
        """A player names a card, given by its track or by what it was last read as."""
        return self._names.give(card, name, self._cards.tracks)

    def unname(self, serial: str | int) -> str | None:
        """Take a track's name back, and return it."""
        for track in (track for track in self._cards.tracks if track.serial == serial):
            name = track.likeliest
            track.unpin()
            return name
        return None
