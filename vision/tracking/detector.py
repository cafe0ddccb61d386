"""The tracker's uses of the models: a quick scan for outlines, and a close reading."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision import geometry
from vision.plane.rectifying import Rectified
from vision.plane.search import Found
from vision.reading.locator import CardPlace, Places
from vision.reading.table_reader import TableReader
from vision.sighting import Sighting
from vision.tracking.camera import Camera
from vision.tracking.conditions import Conditions
from vision.tracking.hands import Hand
from vision.tracking.history import LONG_REST
from vision.tracking.scene import Scene
from vision.tracking.tracks import Portrait, mapped

# A card's width in the locator's picture. Readings take turns, so that a second one is new.
_LOCATED_WIDTHS = 52, 72
# In the picture that the readers' patches are cut from: more than the frame has, within these.
_CLOSE_UP_WIDTHS = 96, 144
_LEAST_SCORE = 0.2
# The overlap of two cards of a fan, which those of a crooked row do not reach.
_FANNED = 0.25
# In card widths: around what is located, and around what is read, with room for a neighbour.
_MARGIN, _WIDE_MARGIN = 0.8, 1.4


@dataclass(frozen=True, eq=False)
class Reading:
    """A sighting on the plane, and the same in the close-up that it was read in."""

    seen: Sighting
    close_up: np.ndarray
    corners: np.ndarray

    def portrait(self) -> Portrait:
        margin = geometry.length(self.corners[1] - self.corners[0]) / 4
        left, top = np.maximum(0, self.corners.min(axis=0) - margin).astype(int)
        right, bottom = np.maximum(1, self.corners.max(axis=0) + margin).astype(int)
        return Portrait(self.close_up[top:bottom, left:right].copy(), self.corners - (left, top))


def may_be_a_card(outline: np.ndarray) -> bool:
    """One that stands in a hand is drawn out on the plane."""
    return geometry.area(outline) > 0.4 and geometry.length(np.ptp(outline, axis=0)) < 8


def neighbourhoods(outlines: list[np.ndarray], margin: float) -> list[np.ndarray]:
    """Boxes around the outlines, merged where they meet."""
    boxes: list[np.ndarray] = []
    for outline in outlines:
        low, high = outline.min(axis=0) - margin, outline.max(axis=0) + margin
        while met := [box for box in boxes if (box[0] < high).all() and (box[2] > low).all()]:
            boxes = [box for box in boxes if all(box is not other for other in met)]
            corners = np.concatenate([*met, [low, high]])
            low, high = corners.min(axis=0), corners.max(axis=0)
        boxes.append(geometry.box(low, high))
    return boxes


def _is_chance(seen: Sighting, unconfirmed: list[np.ndarray]) -> bool:
    """An unread face with no index, whose outline a closer look does not find again."""
    is_unread = seen.is_face_up and not seen.indices and seen.confidence < 0.5
    return is_unread and geometry.overlaps_any(seen.corners, unconfirmed, 0.5)


def _is_free(card: CardPlace, places: Places) -> bool:
    """Whether it is in no fan, and no hand touches it."""
    others = [at.corners for at in places.cards if at is not card and at.score > _LEAST_SCORE]
    is_fanned = geometry.overlaps_any(card.corners, others, _FANNED)
    return not (is_fanned or any(Hand(hand).touches(card.corners) for hand in places.hands))


def _flipped(above: Rectified) -> Rectified:
    flip = np.array([[-1, 0, above.picture.shape[1]], [0, 1, 0], [0, 0, 1]])
    return Rectified(cv2.flip(above.picture, 1), flip @ above.matrix, above.plane)


class Detector:
    """Takes and gives outlines on the plane."""

    def __init__(self, reader: TableReader, conditions: Conditions) -> None:
        self._reader, self._conditions = reader, conditions
        self._readings, self.is_mirrored, reader.is_at_one_table = 0, False, True

    def _brightened(self, picture: np.ndarray) -> np.ndarray:
        light = self._conditions
        return cv2.convertScaleAbs(picture, alpha=light.gain) if light.is_dim else picture

    def find(self, picture: np.ndarray) -> Found:
        """The cards in a picture of unknown scale, in its own pixels, to find the plane by."""
        places = self._reader.locate(picture := self._brightened(picture), 1.0)
        # A fan in a hand would give a plane of its own.
        cards = [at for at in places.cards if at.score > 2 * _LEAST_SCORE and _is_free(at, places)]
        if not cards:
            return []
        sightings = self._reader.read_at(picture, Places(cards))
        return [
            (seen.corners, max(0.5, seen.confidence))
            for seen in sightings
            if seen.is_outlined and (seen.is_face_up or seen.confidence > 0.9)
        ]

    def scan(self, camera: Camera, box: np.ndarray, width: float) -> tuple[Found, list[Hand]]:
        """The outlines of the cards and the hands centred in this box, sought at a card `width`."""
        above = camera.above(geometry.grown(box, _MARGIN), width)
        places = self._reader.locate(self._brightened(above.picture), 1.0)
        cards = ((above.to_plane(at.corners), at.score) for at in places.cards)
        cards = (one for one in cards if may_be_a_card(one[0]))
        hands = map(above.to_plane, places.hands)
        return (
            [
                (at, score)
                for at, score in cards
                if score > _LEAST_SCORE and geometry.holds(box, at)
            ],
            [Hand(hand) for hand in hands if geometry.holds(box, hand)],
        )

    def _places(self, picture: np.ndarray, width: float, due: list[np.ndarray]) -> Places:
        corners = np.concatenate(due)
        (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
        margin, scale = _MARGIN * width, _LOCATED_WIDTHS[self._readings % 2] / width
        region = left - margin, top - margin, right + margin, bottom + margin
        found = self._reader.locate(picture, scale, region)
        return Places(
            [at for at in found.cards if any(geometry.overlap(at.corners, d) > 0.05 for d in due)],
            [
                index
                for index in found.indices
                if any(geometry.depth_inside(at, index.centre) > -0.5 * width for at in due)
            ],
        )

    def _read_box(
        self, scene: Scene, box: np.ndarray, due: list[np.ndarray], lying: list[np.ndarray]
    ) -> list[Reading]:
        camera, is_dim = scene.camera, self._conditions.is_dim
        still = min(scene.history.rested(at, LONG_REST) for at in due) if is_dim else 0
        finest = camera.plane.resolution(np.array([at.mean(axis=0) for at in due])).max()
        width = float(np.clip(1.3 * finest, *_CLOSE_UP_WIDTHS))
        box = geometry.grown(box, _WIDE_MARGIN - _MARGIN)
        above = camera.close_up(box, width, still)
        above = above.with_round_grain() if is_dim else above
        above = _flipped(above) if self.is_mirrored else above
        picture = self._brightened(above.picture)
        due, lying = (
            [geometry.clockwise(above.from_plane(at)) for at in some] for some in (due, lying)
        )
        places = self._places(picture, width, due)
        places.known = [at for at in lying if all(geometry.overlap(at, d) < 0.1 for d in due)]
        places.indices = [
            index
            for index in places.indices
            if all(geometry.depth_inside(at, index.centre) < 0 for at in places.known)
        ]
        unconfirmed = [
            outline
            for outline in due
            if all(geometry.overlap(outline, place.corners) < 0.5 for place in places.cards)
        ]
        places.cards += [CardPlace(at, at.mean(axis=0), 0.45) for at in unconfirmed]
        readings = [
            Reading(mapped(seen, np.linalg.inv(above.matrix)), picture, seen.corners)
            for seen in self._reader.read_at(picture, places)
            if not _is_chance(seen, unconfirmed)
        ]
        # One that the close-up cuts off may be misread.
        return [
            one
            for one in readings
            if not one.seen.is_outlined or geometry.covered_share(one.seen.corners, [box]) > 0.97
        ]

    def read(self, scene: Scene, due: list[np.ndarray], lying: list[np.ndarray]) -> list[Reading]:
        """Read the cards at these outlines, and those that overlap them."""
        self._readings += 1
        readings = []
        for box in neighbourhoods(due, _MARGIN):
            inside = [outline for outline in due if geometry.holds(box, outline)]
            readings += self._read_box(scene, box, inside, lying)
        return readings
