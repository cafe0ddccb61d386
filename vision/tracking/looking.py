"""The tracker's two uses of the models: a quick scan for outlines, and a close reading."""

import numpy as np

from vision import geometry
from vision.reading.crops import project
from vision.reading.locator import CardPlace, Places
from vision.reading.table_reader import TableReader
from vision.sighting import Sighting
from vision.sources.frames import Frame
from vision.tracking.hands import Hand
from vision.tracking.patches import Shot
from vision.tracking.plane import Plane

# A card's width in the locator's picture. Readings take turns, so that a second one is new.
_SCANNED_WIDTH, _READ_WIDTHS = 34, (52, 72)
_FIRST_LONG_SIDE = 800
_LEAST_SCORE = 0.2


def _box(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return np.array([low, (high[0], low[1]), high, (low[0], high[1])])


def _neighbourhoods(outlines: list[np.ndarray], margin: float) -> list[np.ndarray]:
    """Boxes around the outlines, merged where they meet."""
    boxes: list[np.ndarray] = []
    for outline in outlines:
        low, high = outline.min(axis=0) - margin, outline.max(axis=0) + margin
        while met := [box for box in boxes if (box[0] < high).all() and (box[2] > low).all()]:
            boxes = [box for box in boxes if all(box is not other for other in met)]
            corners = np.concatenate([*met, [low, high]])
            low, high = corners.min(axis=0), corners.max(axis=0)
        boxes.append(_box(low, high))
    return boxes


def _is_chance(seen: Sighting, unconfirmed: list[np.ndarray]) -> bool:
    """An unread face with no index, whose outline a closer look does not find again."""
    is_unread = seen.is_face_up and not seen.indices and seen.confidence < 0.5
    return is_unread and any(geometry.overlap(seen.corners, at) > 0.5 for at in unconfirmed)


class Looker:
    def __init__(self, reader: TableReader, plane: Plane) -> None:
        self._reader, self._plane = reader, plane
        self._readings = 0

    def scale(self, size: tuple[int, int]) -> float:
        """Of the frames that are scanned. It moves in steps, so that it seldom changes."""
        longest, width = max(size), self._plane.card_width
        side = longest * _SCANNED_WIDTH / width if width else _FIRST_LONG_SIDE
        return min(1, float(np.clip(round(side / 80) * 80, 480, 1280)) / longest)

    def scan(
        self, shot: Shot, changes: np.ndarray | None
    ) -> tuple[list[tuple[np.ndarray, float]], list[Hand], np.ndarray]:
        """Outlines with their scores, hands, and the region that was scanned, on the table."""
        size, to_table = np.array(shot.picture.shape[1::-1]), np.linalg.inv(shot.from_table)
        low, high = np.zeros(2), size.astype(float)
        if changes is not None:
            low, high = (
                project(shot.from_table, changes) + np.array([[-0.5], [0.5]]) * _SCANNED_WIDTH
            )
            low, high = np.clip(low, 0, size - 1), np.clip(high, 1, size)
        margin = 0.9 * _SCANNED_WIDTH
        region = (low[0] - margin, low[1] - margin, high[0] + margin, high[1] + margin)
        places = self._reader.locate(shot.picture, 1.0, region)
        if changes is None and not self._plane.card_width:
            places.cards += self._reader.locate(shot.picture, 0.4).cards
        box = _box(low, high)
        outlines = [
            (project(to_table, place.corners), place.score)
            for place in places.cards
            if place.score > _LEAST_SCORE and geometry.holds(box, place.corners)
        ]
        # A whole scan takes any size, in case the plane was fitted to something else.
        outlines = [one for one in outlines if changes is None or self._plane.fits(one[0])]
        hands = [
            Hand(project(to_table, hand)) for hand in places.hands if geometry.holds(box, hand)
        ]
        return outlines, hands, project(to_table, box)

    def read(self, frame: Frame, due: list[np.ndarray], lying: list[np.ndarray]) -> list[Sighting]:
        """Read the cards at these outlines of the frame, and those that overlap them."""
        self._readings += 1
        width = float(np.median([geometry.length(outline[1] - outline[0]) for outline in due]))
        scale = _READ_WIDTHS[self._readings % 2] / width
        places = Places(known=[o for o in lying if all(geometry.overlap(o, d) < 0.1 for d in due)])
        for box in _neighbourhoods(due, 0.8 * width):
            region = box[0, 0], box[0, 1], box[2, 0], box[2, 1]
            if min(region[2:]) < 8 or (box[0] > np.array(frame.size) - 8).any():
                continue
            found = self._reader.locate(frame.picture, scale, region)
            places.cards += [
                place
                for place in found.cards
                if any(geometry.overlap(place.corners, outline) > 0.05 for outline in due)
            ]
            places.indices += [
                index
                for index in found.indices
                if any(geometry.depth_inside(at, index.centre) > -0.5 * width for at in due)
                and all(geometry.depth_inside(at, index.centre) < 0 for at in places.known)
            ]
        unconfirmed = [
            outline
            for outline in due
            if all(geometry.overlap(outline, place.corners) < 0.5 for place in places.cards)
        ]
        places.cards += [CardPlace(at, at.mean(axis=0), 0.45) for at in unconfirmed]
        sightings = self._reader.read_at(frame.picture, places)
        return [seen for seen in sightings if not _is_chance(seen, unconfirmed)]

    def read_in_a_mirror(
        self, frame: Frame, due: list[np.ndarray], lying: list[np.ndarray]
    ) -> list[Sighting]:
        width = frame.size[0]
        due, lying = ([geometry.mirrored(at, width) for at in some] for some in (due, lying))
        return [seen.in_a_mirror(width) for seen in self.read(frame.mirrored(), due, lying)]
