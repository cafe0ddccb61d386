"""A card's identity and its evidence, from when it is laid until bare table shows there."""

from collections import Counter
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import partial

import numpy as np

from vision import geometry
from vision.reading.merging import named
from vision.sighting import BACK, Sighting
from vision.tracking.patches import UNCHANGED

_SURE = 0.98
_MOST_LOOKS = 5


class State(Enum):
    LYING = "lying"
    HIDDEN = "hidden"
    HELD = "held"
    GONE = "gone"


def odds_of(seen: Sighting) -> dict[str, float]:
    """A back's name is its shape, or `back` where it has none."""
    return dict(seen.odds) if seen.is_face_up else {seen.shape or BACK: seen.confidence}


@dataclass(frozen=True, eq=False)
class Portrait:
    """A whole, uncovered card and its surroundings, at the frame's full size."""

    picture: np.ndarray
    corners: np.ndarray

    @classmethod
    def of(cls, picture: np.ndarray, seen: Sighting, is_mirrored: bool) -> "Portrait":
        left, top = np.maximum(0, seen.corners.min(axis=0) - seen.width / 4).astype(int)
        right, bottom = np.maximum(1, seen.corners.max(axis=0) + seen.width / 4).astype(int)
        cut, corners = picture[top:bottom, left:right], seen.corners - (left, top)
        if is_mirrored:
            cut, corners = cut[:, ::-1], geometry.mirrored(corners, cut.shape[1])
        return cls(cut.copy(), corners)


@dataclass(eq=False)
class Track:
    """`corners` are in the table's pixels. `first` is the reading that began it."""

    serial: int
    corners: np.ndarray
    patch: np.ndarray
    first: Sighting
    since: float
    state: State = State.LYING
    # Of its place to its patch, when they were last compared.
    likeness: float = 1
    # Whether it has been out of sight since it was last read.
    was_hidden: bool = False
    # When its place was last compared, when it was last read, and when it last slipped.
    checked: float = 0
    read: float = 0
    slipped: float = -np.inf
    looks: int = 0
    bare_looks: int = 0
    odds: dict[str, float] = field(default_factory=dict)
    # The name that a player gave it.
    pinned: str | None = None
    portrait: Portrait | None = None
    _votes: Counter[str] = field(default_factory=Counter)
    _weight: float = 0
    _was_recognised: bool = False

    @property
    def is_face_up(self) -> bool:
        return self.first.is_face_up

    @property
    def likeliest(self) -> str:
        return max(self.odds, key=lambda name: self.odds[name])

    @property
    def is_sure(self) -> bool:
        return self.odds[self.likeliest] > _SURE

    @property
    def looks_changed(self) -> bool:
        """Two cards share their rim, so they are fairly alike."""
        return self.likeness < UNCHANGED

    @property
    def is_suspect(self) -> bool:
        """Whether it must be read again. A patch cannot tell two nines apart."""
        return self.looks_changed or (self.was_hidden and self.is_face_up)

    @property
    def has_picture(self) -> bool:
        """Whether the deck's reader has learnt this card."""
        return self._was_recognised or bool(self.pinned and self.portrait)

    def wants_look(self, time: float) -> bool:
        """An unsure card is read again, ever more rarely: the light on it may have changed."""
        is_due = time - self.read > 0.15 * 2 ** min(self.looks, _MOST_LOOKS)
        return is_due and not self.is_sure and (self.is_face_up or self.looks < _MOST_LOOKS)

    def add(self, seen: Sighting, time: float) -> None:
        """Clear readings outweigh dim ones; a repeated guess grows no surer."""
        odds = odds_of(seen)
        weight = 1 / (1.02 - max(odds.values()))
        for name, share in odds.items():
            self._votes[name] += weight * share  # type: ignore[assignment]
        self._weight += weight
        self._was_recognised |= seen.is_learnt
        self.looks, self.read = self.looks + 1, time
        if self.pinned is None:
            self.odds = {name: vote / self._weight for name, vote in self._votes.most_common(8)}

    def pin(self, name: str) -> None:
        self.pinned, self.odds = name, {name: 1.0}

    def unpin(self) -> None:
        """Its name was wrong, so it is unread until it gets another."""
        self.pinned, self._was_recognised = None, False
        self.odds = dict.fromkeys(self.odds, 0.0)
        self._votes.clear()

    def could_be(self, seen: Sighting) -> bool:
        if seen.is_face_up != self.is_face_up:
            return False
        odds, votes = odds_of(seen), self._votes
        agreement = sum(share * votes[name] for name, share in odds.items()) / self._weight
        unread = 1 - sum(odds.values()) * votes.total() / self._weight
        return agreement > 0.05 or unread > 0.5 or BACK in (*odds, *votes)

    def sighting(self, corners: np.ndarray) -> Sighting:
        """As all its readings together name it, at these corners of a frame."""
        x, y = corners.mean(axis=0)
        here = partial(
            replace, self.first, corners=corners, centre=(float(x), float(y)), indices=()
        )
        if self.is_face_up:
            card, confidence = named(self.odds)
            is_learnt = self._was_recognised or bool(self.pinned)
            return here(card=card, confidence=confidence, odds=self.odds, is_learnt=is_learnt)
        shapes = Counter({name: share for name, share in self.odds.items() if name != BACK})
        return here(shape=next((name for name, _ in shapes.most_common(1)), None))


@dataclass(frozen=True, eq=False)
class Held:
    """An outline that has not come to rest. It is never read, for it may be in a player's hand."""

    corners: np.ndarray
    score: float
    since: float
