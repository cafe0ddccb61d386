"""What one unit of each feature costs, as minus the log of its odds. All games share them.

`python -m models.fit_weights` writes the values, in weights.toml.
"""

import tomllib
from pathlib import Path
from typing import NamedTuple

FITTED = Path(__file__).with_suffix(".toml")


class Weights(NamedTuple):
    # A move; one that leaves no trace; one of those that its player had no choice in; a seldom one.
    move: float
    silent: float
    forced: float
    rare: float
    # Each second by which a move comes too soon, and by which it pauses too long.
    haste: float
    pause: float
    # A card that is laid before those are gone that should make room for it, and a number that
    # is called before the last move's.
    out_of_order: float
    # The log odds against a card's name; a card that speaks against the move; one foretold.
    reading: float
    misfit: float
    foretold: float
    # The log odds against the hidden cards that a result needs, and each hand not shown.
    chance: float
    unshown: float
    # A card of the move that was not seen to come or to go.
    unseen_card: float
    unseen_on_pile: float
    unseen_in_fan: float
    # The same, where it was never seen at all, or another card now lies in its place.
    replaced: float
    # The same, although a further card lies right there.
    left_out: float
    # A card that is laid where one was taken, and one that is laid on a card that stays.
    in_its_place: float
    on_another: float
    # How far a card lies from its zone, a new middle from the last, and a zone from its seat.
    place: float
    off_centre: float
    seat: float
    # The log odds against the arms that were near, by how firmly the act needs its player's.
    arm: float
    loose_arm: float
    dealing_arm: float
    no_arm: float
    # An arm that was seen before, as another player's.
    anothers_arm: float
    # The log odds against a word, each second that it is early, late, and off the table's usual
    # delay; and a number that is not called.
    hearing: float
    early_call: float
    late_call: float
    off_lag: float
    no_call: float
    # Another first dealer or opener than the first player, and than the one whom a user named.
    other_opener: float
    contrary_opener: float
    # A known foul, playing on from it, and any other objection of the referee's.
    foul: float
    played_on: float
    contradiction: float
    # A move that earlier ones contradict: any of those may be wrong.
    hindsight: float
    # A card that is lifted and put back, and its time away.
    carried: float
    away: float
    # A card that came for no reason: one that is in play elsewhere, one unread, and by its place.
    stray_known: float
    stray_unread: float
    stray_face: float
    stray_back: float
    stray_in_spread: float
    stray_face_in_row: float
    stray_back_in_row: float
    stray_face_on_pile: float
    stray_back_on_pile: float
    # A card that left for no reason, and one that stays although a move took it.
    missing_in_spread: float
    missing_in_hand: float
    missing_face_in_row: float
    missing_back_in_row: float
    missing_on_pile: float
    lingering: float
    # Hands that are shown to no end.
    unfinished: float
    # A call that is no move.
    talk: float
    typed_in_vain: float


def fitted() -> Weights:
    return Weights(**tomllib.loads(FITTED.read_text("utf-8")))
