"""The steady table: the cards that lie still, read again only where the picture changed."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision import geometry
from vision.motion import Motion, Point
from vision.reading.locator import CardPlace, Places
from vision.reading.merging import named, without_repeats
from vision.reading.table_reader import TableReader
from vision.sighting import BACK, Sighting
from vision.sources.frames import Frame

SETTLE_SECONDS = 0.25
_LOCATOR_CARD_WIDTH = 46
_SURE = 0.99
_MOST_LOOKS = 3
_SECONDS_BETWEEN_LOOKS = 0.25
_SECONDS_BETWEEN_SEARCHES = 2.0
# A card that one look missed is found by a later look at the whole table.
_SECONDS_BETWEEN_SWEEPS = 5.0
_LEAST_CELLS = 12
_AROUND = np.ones((21, 21), np.uint8)


@dataclass(frozen=True, eq=False)
class Lying:
    """A card at rest, and since when."""

    sighting: Sighting
    since: float
    looks: int = 1
    under_hand: bool = False

    def is_still(self, earlier: "Lying") -> bool:
        """Whether this is that card, unmoved, though perhaps read again since."""
        if self is earlier:
            return True
        return self.since == earlier.since and _is_at(self.sighting, earlier.sighting.corners)


@dataclass(frozen=True)
class TableView:
    frame: Frame
    cards: tuple[Lying, ...]
    motion: Motion
    hands: tuple[np.ndarray, ...] = ()

    @property
    def time(self) -> float:
        return self.frame.time

    @property
    def size(self) -> tuple[int, int]:
        return self.frame.size

    def still_for(self, corners: np.ndarray) -> float:
        return self.motion.still_for(corners)

    @property
    def is_anything_covered(self) -> bool:
        return bool(self.hands) or self.motion.is_any_covered

    def is_covered(self, corners: np.ndarray) -> bool:
        """Whether a hand or an arm is there, so that a card could lie unseen."""
        under_hand = any(geometry.depth_inside(h, corners.mean(axis=0)) > 0 for h in self.hands)
        return under_hand or self.motion.covered_share(corners) > 0.2

    def in_plain_sight(self, sightings: list[Sighting]) -> list[Sighting]:
        """Those that still lie there in this frame, with nothing over them."""
        lying = {card.sighting for card in self.cards}
        return [seen for seen in sightings if seen in lying and not self.is_covered(seen.corners)]

    def arms_over(self, corners: np.ndarray) -> list[Point]:
        cells = self.motion.cells_of(corners)
        return [arm.root for arm in self.motion.arms if arm.cells[cells].any()]


def _voted(old: Lying, new: Sighting) -> Lying:
    if BACK in (old.sighting.card, new.card):
        better = max(old.sighting, new, key=lambda seen: seen.confidence)
        return replace(old, sighting=better, looks=old.looks + 1)
    odds = {
        name: (old.sighting.odds.get(name, 0) * old.looks + new.odds.get(name, 0)) / (old.looks + 1)
        for name in {*old.sighting.odds, *new.odds}
    }
    card, confidence = named(odds)
    voted = replace(new, card=card, confidence=confidence, odds=odds)
    return replace(old, sighting=voted, looks=old.looks + 1)


def _is_at(sighting: Sighting, corners: np.ndarray) -> bool:
    return geometry.overlap(sighting.corners, corners) > 0.6


def _is_among(corners: np.ndarray, sightings: list[Sighting]) -> bool:
    return any(seen.is_outlined and _is_at(seen, corners) for seen in sightings)


def _touches(seen: Sighting, outlines: list[np.ndarray]) -> bool:
    return seen.is_face_up and any(
        geometry.overlap(seen.corners, other) > 0.1 for other in outlines
    )


def _lies_alone_under(point: np.ndarray, seen: Sighting, others: list[Sighting]) -> bool:
    if not seen.is_outlined or geometry.depth_inside(seen.corners, point) < 0:
        return False
    return not _touches(seen, [other.corners for other in others if other is not seen])


def _wants_look(card: Lying) -> bool:
    return card.sighting.confidence < _SURE and card.looks < _MOST_LOOKS


class SteadyTable:
    def __init__(self, reader: TableReader) -> None:
        self._reader = reader
        self._motion: Motion | None = None
        self._cards: list[Lying] = []
        self._shown: tuple[Lying, ...] = ()
        self._hands: list[tuple[np.ndarray, float]] = []
        self._card_width = 0.0
        self._has_lost = False
        self._looked = self._searched = self._swept = -np.inf

    def _locate(self, frame: Frame, motion: Motion, due: np.ndarray) -> Places:
        """Around the cells that are due, at the scale that suits this table's cards."""
        longest = max(frame.size)
        if not self._card_width:
            if frame.time - self._searched < _SECONDS_BETWEEN_SEARCHES:
                return self._reader.locate(frame.picture, 640 / longest)
            self._searched = frame.time
            return self._reader.locate(frame.picture)
        # Another scale makes a second look worth having.
        width = _LOCATOR_CARD_WIDTH * (
            1.4 if any(c.looks == 1 and _wants_look(c) for c in self._cards) else 1
        )
        scale = np.clip(width / self._card_width, 256 / longest, 1600 / longest)
        x, y, width, height = np.array(cv2.boundingRect(due.view(np.uint8))) * motion.cell
        margin = 1.7 * self._card_width
        region = x - margin, y - margin, x + width + margin, y + height + margin
        return self._reader.locate(frame.picture, float(scale), region)

    def _look(self, frame: Frame, motion: Motion, due: np.ndarray) -> None:
        def is_news(corners: np.ndarray) -> bool:
            is_settled = motion.still_for(corners) >= SETTLE_SECONDS
            return is_settled and bool(due[motion.cells_of(corners)].any())

        places = self._locate(frame, motion, due)
        self._hands += [(hand, frame.time) for hand in places.hands if is_news(hand)]
        del self._hands[:-20]
        known = [card.sighting for card in self._cards if not _wants_look(card)]
        places.cards = [
            p for p in places.cards if is_news(p.corners) and not _is_among(p.corners, known)
        ]
        # Cards that overlap are read together, since an index may belong to either.
        clear = [place.corners for place in places.cards if place.score > 0.4]
        done = [c for c in self._cards if not (_wants_look(c) or _touches(c.sighting, clear))]
        unsure = [card for card in self._cards if card not in done]
        places.cards += [
            CardPlace.of(card.sighting) for card in unsure if card.sighting.is_outlined
        ]
        known, reach = [card.sighting for card in done], 1.5 * self._card_width
        places.known = [seen.corners for seen in known]
        read = np.array([index for seen in known for index in seen.indices] or [np.full(2, -1e6)])
        places.indices = [
            place
            for place in places.indices
            if np.abs(read - place.centre).max(axis=1).min() > geometry.length(place.up)
            and motion.still_for(np.array([place.centre - 12, place.centre + 12])) >= SETTLE_SECONDS
            and due[motion.cells_of(np.array([place.centre - reach, place.centre + reach]))].any()
            and not any(_lies_alone_under(place.centre, seen, known) for seen in known)
        ]
        for seen in self._reader.read_at(frame.picture, places):
            is_moving = motion.still_for(seen.corners) < SETTLE_SECONDS
            if is_moving or (seen.is_outlined and _is_among(seen.corners, known)):
                continue
            if old := next((card for card in unsure if _is_at(card.sighting, seen.corners)), None):
                unsure.remove(old)
                done.append(_voted(old, seen))
            else:
                touched = any(geometry.overlap(hand, seen.corners) > 0.08 for hand in places.hands)
                done.append(Lying(seen, frame.time, under_hand=touched))
        # One look that misses a card does not outweigh one that named it.
        done += [
            replace(card, looks=card.looks + 1)
            for card in unsure
            if card.sighting.confidence > 0.9
            and not any(
                geometry.depth_inside(new.sighting.corners, card.sighting.centre) > 0
                for new in done
            )
        ]
        distinct = without_repeats([card.sighting for card in done])
        self._cards = [c for c in done if any(s.corners is c.sighting.corners for s in distinct)]
        sure = [c.sighting for c in done if c.sighting.is_outlined and c.sighting.confidence > 0.9]
        if len(widths := [seen.width for seen in sure if seen.is_face_up or seen.shape]) >= 2:
            self._card_width = float(np.median(widths))

    def _due(self, motion: Motion) -> np.ndarray | None:
        """A place is looked at when it has settled, and again once its surroundings have too."""
        now, unsure = motion.time, [card for card in self._cards if _wants_look(card)]
        if now - self._swept > _SECONDS_BETWEEN_SWEEPS and now - motion.last_motion > 1:
            self._swept = now
            return np.ones(motion.moved_at.shape, bool)
        if motion.last_motion + SETTLE_SECONDS <= self._looked and not unsure:
            return None
        moving = motion.moved_at > now - SETTLE_SECONDS
        fresh = ~moving & (motion.moved_at > self._looked - SETTLE_SECONDS)
        due = cv2.dilate(fresh.view(np.uint8), _AROUND).view(bool) & ~moving
        for card in unsure:
            due[motion.cells_of(card.sighting.corners)] = True
        # However slight the change that made a card count as moved, it must be found again.
        least = 1 if self._has_lost else _LEAST_CELLS
        self._has_lost &= bool(moving.any())
        return due if unsure or np.count_nonzero(fresh) >= least else None

    def see(self, frame: Frame) -> TableView:
        if self._motion is None or self._motion.size != frame.size:
            self._motion, self._cards, self._card_width = Motion(frame), [], 0
        motion = self._motion
        motion.see(frame)
        if motion.last_motion == frame.time:
            still = [c for c in self._cards if motion.last_moved(c.sighting.corners) < c.since]
            self._has_lost |= len(still) < len(self._cards)
            self._cards = still
            self._hands = [(hand, at) for hand, at in self._hands if motion.last_moved(hand) < at]
        may_look = frame.time - self._looked >= _SECONDS_BETWEEN_LOOKS
        if may_look and (due := self._due(motion)) is not None:
            self._looked = frame.time
            self._look(frame, motion, due)
        # While nothing changes it stays the same object, so that watchers can skip their work.
        if (cards := tuple(self._cards)) != self._shown:
            self._shown = cards
        return TableView(frame, self._shown, motion, tuple(hand for hand, _ in self._hands))
