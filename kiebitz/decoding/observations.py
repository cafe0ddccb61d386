"""What perception and the players report, as small frozen values. Times are the game's."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from referee.cards import UNSEEN
from referee.events import Correction, Event

MIDDLE = "middle"
HEARD = "heard"


@dataclass(frozen=True)
class Slot:
    """A card at rest. `odds` holds its likeliest names, first the best; for a back, its shapes."""

    track: int
    since: float
    odds: tuple[tuple[str, float], ...]
    is_face_up: bool = True
    is_hidden: bool = False

    @property
    def name(self) -> str:
        return self.odds[0][0]

    @property
    def confidence(self) -> float:
        return self.odds[0][1]


@dataclass(frozen=True, eq=False)
class Look:
    """A zone was seen. A row's slots run from its owner's left; a place has a bearing."""

    time: float
    zone: str
    slots: tuple[Slot, ...]
    bearing: float | None = None

    @cached_property
    def lying(self) -> tuple[Slot, ...]:
        return tuple(slot for slot in self.slots if not slot.is_hidden)


@dataclass(frozen=True)
class Reach:
    """A hand was in the middle, and its arm came from this bearing."""

    time: float
    bearing: float


@dataclass(frozen=True, eq=False)
class Said:
    """A word or a number. What `chances` leaves of 1 is the chance that it was only talk."""

    time: float
    chances: Mapping[str, float]
    source: str
    player: str | None = None


@dataclass(frozen=True, eq=False)
class Told:
    """A whole move was typed or tapped."""

    time: float
    event: Event
    source: str


@dataclass(frozen=True)
class Corrected:
    time: float
    correction: Correction
    source: str


@dataclass(frozen=True)
class Answered:
    time: float
    question: str
    answer: str


@dataclass(frozen=True)
class Named:
    """A player has said which card a track is. With `?` for a name, that is taken back."""

    time: float
    track: int
    name: str

    def applied_to(self, seen: "Observation") -> "Observation":
        """An observation as if the card had been read."""
        if not isinstance(seen, Look) or all(slot.track != self.track for slot in seen.slots):
            return seen
        odds = ((self.name, float(self.name != UNSEEN)),)
        slots = (replace(s, odds=odds) if s.track == self.track else s for s in seen.slots)
        return replace(seen, slots=tuple(slots))


@dataclass(frozen=True)
class Seated:
    """A user dragged a seat."""

    time: float
    player: str
    bearing: float


@dataclass(frozen=True)
class Blind:
    """Nothing could be seen from `start` until `time`."""

    time: float
    start: float


@dataclass(frozen=True)
class Mirrored:
    """All that was seen so far was seen in a mirror."""

    time: float


@dataclass(frozen=True)
class Waited:
    """The table is still as it was. With `is_over`, nothing more will be seen."""

    time: float
    is_over: bool = False


Observation = (
    Look | Reach | Said | Told | Corrected | Answered | Named | Seated | Blind | Mirrored | Waited
)


def in_a_mirror(seen: Observation) -> Observation:
    if isinstance(seen, Look) and seen.bearing is not None:
        return replace(seen, slots=seen.slots[::-1], bearing=(math.pi - seen.bearing) % math.tau)
    return replace(seen, bearing=math.pi - seen.bearing) if isinstance(seen, Reach) else seen
