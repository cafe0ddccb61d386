"""Why cards cannot be read, for set-up and during play."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from kiebitz.i18n.phrases import phrase
from referee import Message
from vision import geometry
from vision.sighting import UNKNOWN
from vision.tracking.causes import Cause
from vision.tracking.conditions import READABLE
from vision.tracking.tracks import State, Track
from vision.tracking.view import TableView

# Fewer unread cards than this may be a hand over the table, and prove nothing about the deck.
A_FEW = 3
# In card widths: a player's cards lie at least this far from the middle.
_NEAREST_PLACE = 4.0
# In card widths inside a thing's outline. Most glasses stand beside a place, and do no harm.
_BEHIND = 0.25
# Degrees from the vertical.
_LOW = 50
# In seconds: a card takes this long to be read, and a cause is told once it has lasted this long.
_SETTLING, _LASTING = 4.0, 3.0


def because(cause: Cause) -> Message:
    return phrase(f"cause.{cause.value}")


def places_of(view: TableView, bearing: float) -> np.ndarray:
    """Where a seat's cards may lie, the nearest to the middle first."""
    way = np.array([math.cos(bearing), math.sin(bearing)])
    return np.linspace(
        view.centre + _NEAREST_PLACE * way, view.centre + 0.75 * view.area.radius * way, 4
    )


def is_hidden(view: TableView, places: np.ndarray) -> bool:
    return any(geometry.depth_inside(one, at) > _BEHIND for one in view.obstacles for at in places)


def why_unread(view: TableView, unread: Sequence[Track]) -> Cause | None:
    """None only where the view is good by a wide margin, so that the deck is to blame."""
    places = np.array([track.centre for track in unread])
    if view.cause or np.median(view.plane.resolution(places)[:, 1]) > 2 * READABLE:
        return view.cause
    return Cause.TOO_LOW if np.median(view.plane.slant(places)) > _LOW else Cause.TOO_FAR


def _causes(view: TableView, seats: Mapping[str, float], is_taught: bool) -> Iterator[Message]:
    settled = (track for track in view.tracks if view.frame.time - track.since > _SETTLING)
    faces = [track for track in settled if track.is_face_up and track.state is State.LYING]
    unread = [track for track in faces if view.sighting(track).card == UNKNOWN]
    if view.cause:
        yield because(view.cause)
    elif len(unread) >= A_FEW and 2 * len(unread) > len(faces):
        if cause := why_unread(view, unread):
            yield because(cause)
        elif not is_taught:
            yield phrase("watch.unknown-deck")
    hidden = (name for name, at in seats.items() if is_hidden(view, places_of(view, at)))
    yield from (phrase("cause.hidden-place", player=name) for name in hidden)


class Adviser:
    """One piece of advice at a time, and each only once."""

    def __init__(self) -> None:
        self._given, self._due = list[Message](), 0.0
        self._suspected: Message | None = None

    def advice(
        self, view: TableView, seats: Mapping[str, float], is_taught: bool
    ) -> Message | None:
        """`is_taught` says that unread cards are asked for as they come."""
        if view.frame.time < self._due or view.is_blind or not view.is_calibrated:
            return None
        self._due, before = view.frame.time + _LASTING, self._suspected
        new = (cause for cause in _causes(view, seats, is_taught) if cause not in self._given)
        self._suspected = next(new, None)
        if not before or before != self._suspected:
            return None
        self._given.append(before)
        return before
