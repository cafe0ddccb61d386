"""The steady table: the cards that lie still, read again only where the picture changed."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision import geometry
from vision.locating import Places
from vision.merging import named, without_repeats
from vision.motion import Motion, Point
from vision.reading import TableReader
from vision.sighting import BACK, Sighting
from vision.sources import Frame

SETTLE_SECONDS = 0.25
_LOCATOR_CARD_WIDTH = 46
_SURE = 0.995
_MOST_LOOKS = 4
_SECONDS_BETWEEN_LOOKS = 0.25
_SECONDS_BETWEEN_SEARCHES = 2.0
_LEAST_CELLS = 6


@dataclass(frozen=True, eq=False)
class Lying:
    """A card at rest, and since when."""

    sighting: Sighting
    since: float
    looks: int = 1
    under_hand: bool = False

    def is_still(self, earlier: "Lying") -> bool:
        """Whether this is that card, unmoved, though perhaps read again since."""
        return self.since == earlier.since and _is_at(self.sighting, earlier.sighting.corners)


@dataclass(frozen=True)
class TableView:
    time: float
    size: tuple[int, int]
    cards: tuple[Lying, ...]
    motion: Motion
    picture: np.ndarray

    def still_for(self, corners: np.ndarray) -> float:
        return self.motion.still_for(corners)

    def arms_over(self, corners: np.ndarray) -> list[Point]:
        cells = self.motion.cells_of(corners)
        return [arm.root for arm in self.motion.arms if arm.cells[cells].any()]


def _voted(old: Lying, new: Sighting) -> Lying:
    if BACK in (old.sighting.card, new.card):
        return replace(old, looks=old.looks + 1)
    odds = {
        name: (old.sighting.odds.get(name, 0) * old.looks + new.odds.get(name, 0)) / (old.looks + 1)
        for name in {*old.sighting.odds, *new.odds}
    }
    card, confidence = named(odds)
    return replace(
        old, sighting=replace(new, card=card, confidence=confidence, odds=odds), looks=old.looks + 1
    )


def _is_at(sighting: Sighting, corners: np.ndarray) -> bool:
    return geometry.overlap(sighting.corners, corners) > 0.6


class SteadyTable:
    def __init__(self, reader: TableReader) -> None:
        self._reader = reader
        self._motion: Motion | None = None
        self._cards: list[Lying] = []
        self._card_width = 0.0
        self._looked = self._searched = -np.inf
        self._read_at = np.zeros((1, 1))

    def _locate(self, frame: Frame) -> Places:
        """At the scale that suits this table's cards, or at several until that is known."""
        has_faces = any(lying.sighting.is_face_up for lying in self._cards)
        if (
            not has_faces
            and frame.time - self._searched > _SECONDS_BETWEEN_SEARCHES
            and not self._card_width
        ):
            self._searched = frame.time
            return self._reader.locate(frame.picture)
        longest = max(frame.picture.shape[:2])
        scale = _LOCATOR_CARD_WIDTH / self._card_width if self._card_width else 640 / longest
        return self._reader.locate(
            frame.picture, float(np.clip(scale, 256 / longest, 1280 / longest))
        )

    def _look(self, frame: Frame, motion: Motion) -> None:
        def is_settled(corners: np.ndarray) -> bool:
            return motion.still_for(corners) >= SETTLE_SECONDS

        def is_open(point: np.ndarray) -> bool:
            return all(geometry.depth_inside(card.sighting.corners, point) < 0 for card in done)

        done = [card for card in self._cards if not self._wants_look(card)]
        unsure = [card for card in self._cards if self._wants_look(card)]
        places = self._locate(frame)
        places.cards = [
            place
            for place in places.cards
            if is_settled(place.corners)
            and not any(_is_at(c.sighting, place.corners) for c in done)
        ]
        places.indices = [
            place
            for place in places.indices
            if is_open(place.centre)
            and is_settled(np.array([place.centre - 12, place.centre + 12]))
        ]
        for seen in self._reader.read_at(frame.picture, places):
            if not is_settled(seen.corners) or any(
                seen.is_outlined and _is_at(card.sighting, seen.corners) for card in done
            ):
                continue
            if old := next((card for card in unsure if _is_at(card.sighting, seen.corners)), None):
                unsure.remove(old)
                done.append(_voted(old, seen))
            else:
                touched = any(geometry.depth_inside(hand, seen.centre) > 0 for hand in places.hands)
                done.append(Lying(seen, frame.time, under_hand=touched))
        distinct = without_repeats([card.sighting for card in done])
        self._cards = [
            card for card in done if any(s.corners is card.sighting.corners for s in distinct)
        ]
        sure = [c.sighting for c in done if c.sighting.is_outlined and c.sighting.confidence > 0.9]
        if len(faces := [seen.width for seen in sure if seen.is_face_up]) >= 2:
            self._card_width = float(np.median(faces))

    @staticmethod
    def _wants_look(card: Lying) -> bool:
        return card.sighting.confidence < _SURE and card.looks < _MOST_LOOKS

    def see(self, frame: Frame) -> TableView:
        size = frame.picture.shape[1], frame.picture.shape[0]
        if self._motion is None or self._motion.size != size:
            self._motion = Motion(frame.picture, frame.time)
            self._read_at = np.full(self._motion.moved_at.shape, -np.inf)
            self._cards, self._card_width = [], 0
        motion = self._motion
        motion.see(frame.picture, frame.time)
        self._cards = [c for c in self._cards if motion.last_moved(c.sighting.corners) < c.since]
        # A place is looked at when it has settled, and again once its surroundings have too.
        around = cv2.dilate(motion.moved_at, np.ones((25, 25), np.uint8))
        due = np.zeros(around.shape, bool)
        for moved_at in (motion.moved_at, around):
            settled_at = moved_at + SETTLE_SECONDS
            due |= (settled_at <= frame.time) & (settled_at > self._read_at)
        is_due = due.sum() >= _LEAST_CELLS or any(map(self._wants_look, self._cards))
        if is_due and frame.time - self._looked >= _SECONDS_BETWEEN_LOOKS:
            self._looked = self._read_at[:] = frame.time
            self._look(frame, motion)
        return TableView(frame.time, size, tuple(self._cards), motion, frame.picture)
