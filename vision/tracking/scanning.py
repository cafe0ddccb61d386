"""Run the locator where the picture has changed, for hands and for candidates."""

import numpy as np

from vision import geometry
from vision.tracking.area import Area
from vision.tracking.candidates import Candidates
from vision.tracking.detector import Detector, neighbourhoods
from vision.tracking.scene import Scene

# In seconds, between scans: of the whole table, of the places where something always moves, and
# of what has come to rest.
_WHOLE_PACE, _RESTLESS_PACE, _SETTLED_PACE = 6.0, 1.1, 0.35
# A card's width in their pictures. What moves is scanned for hands above all, and they are large.
_WHOLE_WIDTH, _MOVING_WIDTH, _SETTLED_WIDTH = 34, 28, 48
# In card widths around the area: the hands that rest there tell where the seats are.
_MARGIN = 4


class Scans:
    def __init__(self, detector: Detector, scene: Scene, candidates: Candidates) -> None:
        self._detector, self._scene, self._candidates = detector, scene, candidates
        self._whole = self._restless = self._settled = -np.inf

    def restart(self) -> None:
        """Scan the whole table at the next look."""
        self._whole = -np.inf

    def _changed(self, area: Area) -> tuple[list[np.ndarray], float]:
        scene = self._scene
        if scene.time - self._whole > _WHOLE_PACE:
            self._whole = self._restless = scene.time
            return [geometry.box(*scene.grid.region)], _WHOLE_WIDTH
        if even_restless := scene.time - self._restless > _RESTLESS_PACE:
            self._restless = scene.time
        changes = scene.motion.changes(area.outline(_MARGIN), even_restless)
        return neighbourhoods(changes, 0.5), _MOVING_WIDTH

    def _come_to_rest(self, area: Area, lying: list[np.ndarray]) -> list[np.ndarray]:
        """Boxes around what is new and still, and is neither a known outline nor a hand."""
        scene, candidates = self._scene, self._candidates
        if scene.time - self._settled < _SETTLED_PACE:
            return []
        known = [geometry.grown(at, 0.2) for at in (*lying, *candidates.outlines)]
        known += [hand.arm for hand in candidates.hands]
        still = scene.motion.still_for(0.1) & scene.grid.mask([area.outline()])
        self._settled = scene.time
        return scene.foreground.things(still & ~scene.grid.mask(known), scene.motion.is_fresh)

    def run(self, area: Area, lying: list[np.ndarray]) -> None:
        """The outlines of the `lying` tracks are no candidates."""
        scene, candidates = self._scene, self._candidates

        def is_new(corners: np.ndarray) -> bool:
            return not geometry.overlaps_any(corners, lying, geometry.SAME_PLACE)

        boxes, width = self._changed(area)
        for box in boxes:
            found, hands = self._detector.scan(scene.camera, box, width)
            hands = [hand for hand in hands if not scene.shows_bare_cloth(hand.corners)]
            scene.motion.note_scan(box)
            candidates.renew(box, [one for one in found if is_new(one[0])], hands)
        for box in self._come_to_rest(area, lying):
            scene.motion.note_scan(box, is_close=True)
            for corners, score in self._detector.scan(scene.camera, box, _SETTLED_WIDTH)[0]:
                if is_new(corners):
                    candidates.keep(corners, score)
