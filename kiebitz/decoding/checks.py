"""Questions that no rival raises: about gaps, strays, seats, and how a game began and ended."""

import math
from collections.abc import Iterator
from itertools import pairwise

from kiebitz.decoding.confusion import LOST_AFTER, closed_cards_lost, is_scattered
from kiebitz.decoding.doubts import APART, PATIENCE, TOGETHER
from kiebitz.decoding.evidence import Evidence, Track
from kiebitz.decoding.history import History, Move
from kiebitz.decoding.idle import is_striking
from kiebitz.decoding.seating import shown_hands
from kiebitz.storage.questions import Ask
from referee.events import Dealer, Lose, Middle, players_of
from referee.players import clockwise_after

# In seconds: a round can pass in a gap this long.
_LONG_GAP = 30.0
_STRAYS_OF_A_HAND, _TURNS_BACKWARDS = 3, 5


def _shown_at_other_seats(moves: list[Move]) -> Iterator[Move]:
    """The ends of showdowns whose hands do not lie where their players sit."""
    count = 0
    for move in moves:
        count += move.is_out_of_place + 2 * is_scattered(move)
        if move.outcomes:
            if count > 1:
                yield move
            count = 0


def _dealt_unseen(moves: list[Move], seen: Evidence) -> Iterator[Move]:
    """The first moves of rounds whose middle never showed, although the table did."""
    for before, move in pairwise(moves):
        is_dealt = before.outcomes and any(isinstance(event, Middle) for event in move.silent)
        if is_dealt and not seen.gap_before(before.time, move.time):
            yield move


def _played_backwards(moves: list[Move]) -> Iterator[Move]:
    """The move at which turns have gone anticlockwise for a while."""
    streak, last = 0, ""
    for move in moves:
        if player := move.act and move.act.by:
            ring = clockwise_after(player, move.game.players)
            streak, last = (streak + 1) * (len(ring) > 2 and ring[0] == last), player
            if streak == _TURNS_BACKWARDS - 1:
                yield move
                return


def _beside_spare_hands(moves: list[Move], strays: list[Track]) -> Iterator[Move]:
    """The ends of showdowns beside which further faces lay, far from all of their hands."""
    for end in (move for move in moves if move.outcomes):
        hands = shown_hands(end)
        is_short = len(hands) > 1 and end not in hands
        if not (is_short or end.is_last_hand):
            continue
        played = [end, *(end.before.back_to_outcome() if end.before else ())]
        names = {card.name for move in played for card in move.laid}
        places = [card.at for hand in hands if not is_scattered(hand) for card in hand.laid]
        start = min(hand.time for hand in hands) if is_short else end.time
        others = [
            track
            for track in strays
            if start - PATIENCE < track.since < end.time + PATIENCE and track.is_face_up
            if track.name not in names and all(abs(track.at - at) > APART for at in places)
        ]
        if len(others) > 1 + is_short:
            yield end


def checks(
    best: History, moves: list[Move], seen: Evidence, since: float, is_dealer_named: bool
) -> Iterator[tuple[float, Ask]]:
    """What no rival shows, and still may have changed the score: each with its time."""
    yield from (
        (gap.start, Ask.GAP) for gap in seen.gaps[1:] if gap.end - max(since, gap.start) > _LONG_GAP
    )
    yield from ((move.time, Ask.GAP) for move in moves if move.follows_lost_pile)
    opening = next((move for move in moves if move.act and move.act.by), None)
    if moves and not moves[0].act and isinstance(moves[0].events[0], Dealer):
        if is_dealer_named:
            yield moves[0].time, Ask.DEALER
        elif (
            opening
            and opening.act
            and players_of(moves[0].events[0]) == (opening.act.by,)
            and opening.act.number
        ):
            yield opening.time, Ask.OPENER
    for at, move in enumerate(moves):
        # However well it fits, nobody saw a round end in which one hand at most was shown.
        is_shown = at > 1 and moves[at - 1].is_private and moves[at - 2].is_private
        if at and move.act and isinstance(move.act.move, Lose) and not is_shown:
            yield move.time, Ask.LOSER
    yield from ((move.time, Ask.LOSER) for move in _shown_at_other_seats(moves))
    yield from ((move.time, Ask.TABLE) for move in _dealt_unseen(moves, seen))
    yield from ((move.time, Ask.ORDER) for move in _played_backwards(moves))
    late = math.inf if seen.is_over else seen.time - LOST_AFTER
    tracks = [seen.tracks[serial] for serial in best.loose]
    first = next((move.time for move in moves if move.act), since)
    # Spare cards lie there from before the game, and stay.
    played = (t for t in tracks if t.since < late and (t.left is not None or t.since > first + 1))
    times = [*best.strays, *(t.since for t in played if is_striking(best, t, seen.time))]
    spare = list(_beside_spare_hands(moves, [*best.bystanders, *tracks]))
    yield from ((end.time, Ask.PLAYERS if end.is_last_hand else Ask.LOSER) for end in spare)
    times = [time for time in times if all(abs(time - end.time) > PATIENCE for end in spare)]
    times, told = sorted(time for time in times if time >= since), -math.inf
    for start, end in zip(times, times[_STRAYS_OF_A_HAND - 1 :], strict=False):
        if end - start < TOGETHER < start - told:
            yield (told := start), Ask.TABLE
    # The closed cards of a row are the score.
    lost = closed_cards_lost(best)
    yield from [(time, Ask.TABLE) for time in lost if since <= time < late][:1]
    if seen.is_over and getattr(best.game, "round", None):
        yield seen.time, Ask.END
