"""Where the players sit, by the hands of a showdown."""

import cmath
from itertools import takewhile

from kiebitz.decoding import places
from kiebitz.decoding.doubts import APART, PATIENCE
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import History, Move
from kiebitz.decoding.scorer import is_known
from kiebitz.decoding.seats import Seats

# With fewer hands, seats are too far apart to be mistaken, so faces that fit none are no hand.
_CROWDED = 4


def shown_hands(last: Move) -> list[Move]:
    """Those of the showdown that this move ends, or belongs to."""
    moves = takewhile(lambda move: move is last or move.is_private, last.back_to(0))
    return [move for move in moves if move.act and move.act.is_private]


def _spare_hands(history: History, seen: Evidence, hands: list[Move]) -> list[list[complex]]:
    """The groups of faces that came with these hands, and for which no player was left."""
    since = min(hand.time for hand in hands) - PATIENCE
    middle = [at for zone, points in history.places.items() if not zone.owner for at in points]
    taken = middle + [card.at for hand in hands for card in hand.laid if card.track]
    groups: list[list[complex]] = []
    for track in map(seen.tracks.__getitem__, history.loose):
        is_new = track.is_face_up and track.since > since and not is_known(history, track)
        if is_new and all(abs(track.at - at) > APART for at in taken):
            if not (group := next((g for g in groups if abs(g[0] - track.at) < APART), None)):
                groups.append(group := [])
            group.append(track.at)
    return [group for group in groups if len(group) > 1]


def seats_with_spare_hands(history: History, seen: Evidence) -> Seats | None:
    """The seats, if a hand lies there for every player but some fit no name.

    Hands are named as they come, so at a large table one wrong name can leave no room for the last.
    """
    hands, players = shown_hands(history.last), list(history.seats.bearings)
    spare = _spare_hands(history, seen, hands) if len(hands) >= _CROWDED else []
    if not spare or len(hands) + len(spare) != len(players):
        return None
    centre = places.centre_of(history.places, seen.centre)
    groups = spare + [[card.at for card in hand.laid if card.track] for hand in hands]
    bearings = sorted(cmath.phase(places.mean(group) - centre) for group in groups)
    return Seats.at(dict(zip(players, bearings, strict=True)), [0] * len(players))
