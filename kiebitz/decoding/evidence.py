"""What has been observed so far. It is the same for every history."""

import cmath
import math
from bisect import bisect
from copy import copy
from typing import NamedTuple, Self

from kiebitz.decoding.observations import (
    Blind,
    Came,
    Centred,
    Covered,
    Left,
    Moved,
    Observation,
    Odds,
    Reach,
    Read,
    Said,
    Waited,
)
from referee.cards import PLAYING, RANKS, SUITS, UNSEEN
from referee.game import Game
from referee.number_deck import SHAPES

# In seconds: how long a change stays open to an explanation once it is over.
HORIZON = 25.0
# In seconds: a card that is laid this soon after it left was only carried.
_CARRIED_FOR = 6.0
# In seconds: how long the tracker takes to report what lies there when a gap ends.
CATCHING_UP = 2.5
# In card widths: from the fingertips to the shoulder.
_ARM = 6.0
# In card widths.
_SAME_PLACE, _ELSEWHERE = 0.3, 2.5
_FOREIGN = 0.03
_ALL_52 = {rank + suit for rank in RANKS for suit in SUITS}


def in_this_deck(odds: Odds, game: Game) -> Odds:
    """The odds again, given that a card from another deck is rare, and a joker no card at all."""
    deck = {*map(str, game.deck_cards), *(() if game.deck_kind == PLAYING else SHAPES)}
    if deck.issuperset(odds):
        return odds
    foreign = {name: share for name, share in odds.items() if name not in deck}
    is_card = _ALL_52.__contains__ if game.deck_kind == PLAYING else str.isdecimal
    kept = {name: share for name, share in odds.items() if name in deck}
    kept |= {name: share * _FOREIGN for name, share in foreign.items() if is_card(name)}
    # What is read as a foreign card may as well be any other.
    total = 1 - (1 - 2 * _FOREIGN) * sum(foreign.values()) + 1e-9
    return {name: share / total for name, share in kept.items()}


class Track(NamedTuple):
    """`hidden` and `left` are the times since when it is."""

    serial: int
    since: float
    at: complex
    across: complex
    is_face_up: bool
    odds: Odds = {}
    # The likeliest name, and the chance that it is none of those in the odds.
    name: str = UNSEEN
    unread: float = 1
    # A card of its name lay on the table just before.
    was_carried: bool = False
    # It is a face just where another lay in sight, and so may be a second sight of that.
    came_on_a_face: bool = False
    # The names of the faces that lay in sight elsewhere when it came, so that it is none of them.
    is_not: frozenset[str] = frozenset()
    # When it was reported: `since` is the tracker's estimate.
    noticed: float = 0
    hidden: float | None = None
    left: float | None = None

    def showed_with(self, other: "Track") -> bool:
        """Whether both lay in sight at once, and so are two cards."""
        ends = (track.hidden or track.left or math.inf for track in (self, other))
        return max(self.noticed, other.noticed) < min(ends)

    def read_as(self, odds: Odds) -> "Track":
        unread = max(0.0, 1 - sum(odds.values()))
        name = max(odds, key=odds.__getitem__, default=UNSEEN)
        name = name if odds.get(name, 0) > unread else UNSEEN
        return self._replace(odds=odds, name=name, unread=unread)


class Gap(NamedTuple):
    start: float
    end: float


class Evidence:
    def __init__(self) -> None:
        self.time, self.centre = -math.inf, 0j
        self.tracks: dict[int, Track] = {}
        self.reaches: tuple[Reach, ...] = ()
        # The first is the time before the first picture.
        self.gaps: tuple[Gap, ...] = ()
        self.is_blind = self.is_over = False
        self.number_called_at = -math.inf

    def copy(self) -> Self:
        copied = copy(self)
        copied.tracks = dict(self.tracks)
        return copied

    def _came(self, came: Came) -> None:
        track = Track(came.track, came.since, came.at, came.across, came.is_face_up)
        track = track.read_as(came.odds)
        recent = came.since - _CARRIED_FOR
        self.tracks = {
            serial: old
            for serial, old in self.tracks.items()
            if old.left is None or old.left > came.time - 2 * HORIZON
        }
        name = track.name
        was_carried = name != UNSEEN and any(
            old.name == name and (old.left is None or old.left > recent)
            for old in (self.tracks.values() if came.is_face_up else ())
        )
        shown = [t for t in self.tracks.values() if t.is_face_up and not (t.hidden or t.left)]
        is_on_one = came.is_face_up and any(abs(t.at - came.at) < _SAME_PLACE for t in shown)
        self.tracks[came.track] = track._replace(
            was_carried=was_carried,
            came_on_a_face=is_on_one,
            is_not=frozenset(t.name for t in shown if abs(t.at - came.at) > _ELSEWHERE),
            noticed=came.time,
        )

    def add(self, seen: Observation) -> None:
        if not self.gaps:
            self.gaps = (Gap(-math.inf, seen.time),)
        self.time, tracks = max(self.time, seen.time), self.tracks
        match seen:
            case Came():
                self._came(seen)
            case Read(_, serial, odds) if serial in tracks:
                tracks[serial] = tracks[serial].read_as(odds)
            case Moved(_, serial, at, across) if serial in tracks:
                tracks[serial] = tracks[serial]._replace(at=at, across=across)
            case Covered(time, serial, is_hidden) if serial in tracks:
                tracks[serial] = tracks[serial]._replace(hidden=time if is_hidden else None)
            case Left(time, serial) if serial in tracks:
                tracks[serial] = tracks[serial]._replace(left=time)
            case Reach():
                is_stale = self.reaches and self.reaches[0].time < seen.time - 2 * HORIZON
                self.reaches = (*self.reaches[bool(is_stale) * 2 :], seen)
            case Centred(_, at):
                self.centre = at
            case Said(time, chances) if any(map(str.isdecimal, chances)):
                self.number_called_at = time
            case Blind(time, start):
                self.gaps = (*(gap for gap in self.gaps if gap.start != start), Gap(start, time))
                self.is_blind = True
            case Waited(_, is_over):
                self.is_blind, self.is_over = False, is_over

    def gap_before(self, start: float, end: float) -> Gap | None:
        """The gap in which what was reported between these times may have happened."""
        gaps = reversed(self.gaps)
        return next((g for g in gaps if g.start < end and start < g.end + CATCHING_UP), None)

    def arms(self, start: float, end: float, centre: complex) -> list[tuple[Reach, float]]:
        """The hands seen between these times, each with the bearing of its shoulder."""
        first, last = (
            bisect(self.reaches, at, key=lambda reach: reach.time) for at in (start, end)
        )
        return [
            (reach, cmath.phase(reach.tip + _ARM * back / abs(back) - centre))
            for reach in self.reaches[first:last]
            if (back := reach.wrist - reach.tip)
        ]
