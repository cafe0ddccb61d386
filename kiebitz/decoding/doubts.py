"""How sure Kiebitz is of each move of the best history, and what it has to ask."""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field

from kiebitz.decoding.decoder import Ranked
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import History, Move, Rival
from kiebitz.decoding.idle import WEIGHTY, is_striking
from kiebitz.decoding.matching import is_deal
from kiebitz.decoding.rivals import is_beside
from kiebitz.decoding.table_model import ROW, SPREAD, Zone
from kiebitz.storage.questions import Ask
from referee.cards import UNSEEN
from referee.events import Dealer, Lose, players_of
from referee.players import clockwise_after

# Rivals that weigh this much, against 1 for the best history, make a guess of a move.
DOUBTFUL = 0.02
# In seconds: how long the table may take to settle a move.
PATIENCE = 3.5
# In seconds: a round can pass in a gap this long, a card is lost after this long, and strays that
# come within this time may be a showdown.
_LONG_GAP, _LOST_AFTER, _TOGETHER = 30.0, 15.0, 15.0
# In seconds.
_CONFUSED_FOR, _BESIDE = 12.0, 2.0
# A name with these odds is plainly read, and one with those rivals it; in so many moves.
_PLAINLY_READ, RIVAL_NAME, _LATEST = 0.95, 0.1, 10
# In card widths: faces this far from every hand are none of its cards.
_APART = 2.5
# In card widths, from one of its cards.
_BY_THE_MIDDLE = 2.0
_STRAYS_OF_A_HAND, _TURNS_BACKWARDS = 3, 5
# So many cards within so many seconds, and so many card widths apart, were moved by no one player.
_MANY, _AT_ONCE, _OTHER_ROW = 8, 0.25, 13.0


@dataclass
class Doubt:
    """The rivals of one move: each one's weight, by what it has in the move's place."""

    others: dict[object, tuple[float, Move | None]] = field(default_factory=dict)
    ask: Ask | None = None
    # Kiebitz had lost the thread shortly before.
    is_confused: bool = False

    @property
    def weight(self) -> float:
        return sum(weight for weight, _ in self.others.values())

    @property
    def is_firm(self) -> bool:
        return self.weight < DOUBTFUL


def _instead_of(move: Move, rival: Rival) -> Move | None:
    beside = (one for one in rival.theirs if is_beside(move, one) and one.events)
    alike = (one for one in beside if move.events and type(one.events[-1]) is type(move.events[-1]))
    return min(alike, key=lambda one: abs(one.time - move.time), default=None)


def _without_settled_result(rival: Rival) -> Rival:
    """Another name for a card of a later round says nothing about an earlier result.

    The rival that differs in that result alone has been weighed for itself.
    """
    ended = rival.question[1] if rival.question and rival.question[1].outcomes else None
    later = [move for move in rival.ours if ended and move.time > ended.time + _TOGETHER]
    pairs = ((move, _instead_of(move, rival)) for move in later)
    is_renamed = later and all(o and (o.kind, o.changes) == (m.kind, m.changes) for m, o in pairs)
    return rival._replace(ours=tuple(later), question=None) if is_renamed else rival


def doubts(rivals: Iterable[Rival], now: float) -> dict[Move, Doubt]:
    found = defaultdict[Move, Doubt](Doubt)
    # One rival may have been beaten several times, with other silent moves or by other odds.
    asked = defaultdict[tuple[Move, Ask], dict[Hashable, float]](dict)
    for rival in map(_without_settled_result, rivals):
        weight = math.exp(-rival.gap)
        for move in rival.ours:
            other = _instead_of(move, rival)
            key, others = other and (other.kind, other.facts), found[move].others
            others[key] = max(weight, others.get(key, (0,))[0]), other
        if rival.question:
            ask, move = rival.question
            is_young = any(one.end > now - PATIENCE for one in rival.theirs)
            if move in rival.ours or not is_young:
                weights, story = asked[move, ask], frozenset(m.signature for m in rival.theirs)
                weights[story] = max(weight, weights.get(story, 0))
    totals = {question: sum(weights.values()) for question, weights in asked.items()}
    for (move, ask), weight in sorted(totals.items(), key=lambda pair: pair[1]):
        if weight >= DOUBTFUL:
            found[move].ask = ask
    return dict(found)


def half_read(history: History, seen: Evidence) -> Iterator[tuple[Move, float]]:
    """The latest moves, each with the odds of other names for a face that nothing bears out.

    The search may have passed over the best history with such a name.
    """
    sure = [t for t in seen.tracks.values() if t.odds.get(t.name, 0) > _PLAINLY_READ]
    moves = list(history.last.back_to(history.last.depth - 4 * _LATEST))
    ends = [move.time + PATIENCE for move in moves if move.outcomes]
    for move in moves[:_LATEST]:
        # Of the same round.
        plain = [t for t in sure if not any((t.since < at) != (move.time < at) for at in ends)]
        faces = (card for card in move.laid if card.is_face_up)
        for card, track in ((card, seen.tracks.get(card.track)) for card in faces):
            if track and card.name != UNSEEN:
                named = {card.name, *(t.name for t in plain)}
                others = (odds for name, odds in track.odds.items() if name not in named)
                same = (t for t in plain if t.name == card.name)
                is_borne_out = any(t is track or not t.showed_with(track) for t in same)
                yield move, max(others, default=0.0) * (not is_borne_out)
        # A card beside a foul that now reads otherwise may have been changed with it.
        at = [card.at for card in move.laid if card.zone.layout == SPREAD]
        for track in seen.tracks.values() if move.foul and at else ():
            has_stayed = track.since + PATIENCE < move.time < (track.left or math.inf) - PATIENCE
            if has_stayed and track.is_face_up and min(abs(track.at - one) for one in at) < _APART:
                yield move, sorted([0.0, 0.0, *track.odds.values()])[-2]


def _closed_cards_lost(history: History) -> list[float]:
    """Since when each closed card of a row is missing."""
    closed = (card for card in history.cards if card.zone.layout == ROW and not card.is_face_up)
    return [card.left for card in closed if card.left is not None]


def _upheavals(history: History, seen: Evidence) -> Iterator[float]:
    """When closed cards came anew all over the table: it was out of sight, and no gap says so."""
    deal = max((m.end for m in history.last.back_to(0) if m.act and is_deal(m.act.lays)), default=0)
    backs = [t for t in seen.tracks.values() if not t.is_face_up and t.since > deal + _BESIDE]
    for one in backs:
        others = [t for t in backs if abs(t.since - one.since) < _AT_ONCE]
        if len(others) >= _MANY and sum(abs(t.at - one.at) > _OTHER_ROW for t in others) > 1:
            yield one.since


def _uncounted_rows(history: History) -> dict[Zone, int]:
    """Rows in which a card was turned that never showed closed, with the depth of that move."""
    turns = (move for move in history.last.back_to(0) if any(c.is_face_up for c in move.laid))
    return {
        card.zone: move.depth
        for move in turns
        for card in move.taken
        if card.zone.layout == ROW and not card.track
    }


def _is_lone_hand_by_the_middle(move: Move) -> bool:
    """Cards that are laid before others are taken lie there too, and may happen to make a Blitz."""
    ends_round = move.act and move.act.is_private and move.outcomes
    if not (ends_round and move.before) or move.before.is_private:
        return False
    earlier = move.before.back_to_outcome()
    middle = [card for one in earlier for card in one.laid if card.track and not card.zone.owner]
    return any(abs(a.at - b.at) < _BY_THE_MIDDLE for a in move.laid if a.track for b in middle)


def note_confusion(found: dict[Move, Doubt], best: Ranked, seen: Evidence) -> None:
    """A move beside a lapse may be Kiebitz's own mistake, and so may a foul long after one."""
    lapses = [*best.history.lapses, *(p.time for p in best.pending.values() if p.now > WEIGHTY)]
    gone = (seen.tracks[n] for n in best.history.loose if seen.tracks[n].left is not None)
    strays = [
        *best.history.strays,
        *(t.since for t in gone if is_striking(best.history, t, seen.time)),
    ]
    gaps = [gap.end for gap in seen.gaps[1:]]
    has_rows = any(zone.layout == ROW for zone in best.history.places)
    lost = min(_closed_cards_lost(best.history), default=math.inf)
    uncounted = _uncounted_rows(best.history)
    ends = sorted(move.time + PATIENCE for move in best.history.last.back_to(0) if move.outcomes)
    for move in best.history.last.back_to(0):
        if _is_lone_hand_by_the_middle(move):
            found.setdefault(move, Doubt()).ask = Ask.LOSER
        if move.foul:
            asked = [m.time for m, doubt in found.items() if doubt.ask and m is not move]
            is_confused = any(
                -PATIENCE < move.time - at < _CONFUSED_FOR for at in (*lapses, *gaps, *asked)
            )
            # What is open about a row stays so for the whole game.
            is_confused |= lost < move.time - _LOST_AFTER
            is_confused |= has_rows and min(asked, default=math.inf) < move.time
            # Who holds which card is remembered for a whole round, and so is a mistake about it.
            is_confused |= not has_rows and any(
                bisect(ends, at) == bisect(ends, move.time) for at in best.history.lapses
            )
            if any(0 < move.time - at < _CONFUSED_FOR for at in _upheavals(best.history, seen)):
                found.setdefault(move, Doubt()).others["unseen"] = 1.0, None
            # Whose turn it was rests on the move before.
            if move.act and move.act.by and move.before and (before := found.get(move.before)):
                turns = (
                    weight
                    for key, (weight, other) in before.others.items()
                    if key != "name" and not (other and other.kind == move.before.kind)
                )
                found.setdefault(move, Doubt()).others["turn"] = sum(turns), None
        else:
            is_open = bool(move.act and move.laid and not move.act.is_private)
            start = min([move.time, *(card.left for card in move.taken if card.left)]) - _BESIDE
            is_confused = is_open and any(
                start < at < move.time + _BESIDE for at in (*lapses, *strays)
            )
        # The places in such a row rest on a guess.
        is_confused |= any(move.depth >= uncounted.get(c.zone, math.inf) for c in move.laid)
        if is_confused or move.is_against_arms:
            found.setdefault(move, Doubt()).is_confused = True


def _shown_at_other_seats(moves: list[Move]) -> Iterator[Move]:
    """The ends of showdowns in which the swaps and the seats name different players."""
    count = 0
    for move in moves:
        count += move.is_out_of_place
        if move.outcomes:
            if count > 1:
                yield move
            count = 0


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


def _hands_too_many(best: History, moves: list[Move], seen: Evidence) -> Iterator[float]:
    """The showdowns beside which further faces lay, far from all of their hands."""
    for end in (move for move in moves if move.outcomes and move.act and move.act.is_private):
        shown = [
            card for move in moves if abs(move.time - end.time) < _TOGETHER for card in move.laid
        ]
        others = [
            track
            for track in best.bystanders + tuple(map(seen.tracks.__getitem__, best.loose))
            if abs(track.since - end.time) < PATIENCE and track.is_face_up
            if all(abs(track.at - card.at) > _APART and track.name != card.name for card in shown)
        ]
        if len(others) > 1 and end.is_last_hand:
            yield end.time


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
    yield from ((move.time, Ask.ORDER) for move in _played_backwards(moves))
    late = math.inf if seen.is_over else seen.time - _LOST_AFTER
    tracks = [seen.tracks[serial] for serial in best.loose]
    first = next((move.time for move in moves if move.act), since)
    # Spare cards lie there from before the game, and stay.
    played = (t for t in tracks if t.since < late and (t.left is not None or t.since > first + 1))
    times = [*best.strays, *(t.since for t in played if is_striking(best, t, seen.time))]
    too_many = list(_hands_too_many(best, moves, seen))
    yield from ((time, Ask.PLAYERS) for time in too_many)
    times = [time for time in times if all(abs(time - at) > PATIENCE for at in too_many)]
    times, told = sorted(time for time in times if time >= since), -math.inf
    for start, end in zip(times, times[_STRAYS_OF_A_HAND - 1 :], strict=False):
        if end - start < _TOGETHER < start - told:
            yield (told := start), Ask.TABLE
    # The closed cards of a row are the score.
    lost = _closed_cards_lost(best)
    yield from [(time, Ask.TABLE) for time in lost if since <= time < late][:1]
    if seen.is_over and getattr(best.game, "round", None):
        yield seen.time, Ask.END
