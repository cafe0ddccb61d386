"""How sure Kiebitz is of each move of the best history, by its rivals."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field

from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import History, Move, Rival
from kiebitz.decoding.rivals import is_beside
from kiebitz.decoding.table_model import SPREAD
from kiebitz.storage.questions import Ask
from referee.cards import UNSEEN

# Rivals that weigh this much, against 1 for the best history, make a guess of a move.
DOUBTFUL = 0.02
# In seconds: how long the table may take to settle a move.
PATIENCE = 3.5
# In seconds: what comes within this time may be of one showdown.
TOGETHER = 15.0
# A name with these odds is plainly read, and one with those rivals it; in so many moves.
_PLAINLY_READ, RIVAL_NAME, _LATEST = 0.95, 0.1, 10
# In card widths: faces this far from a hand or a middle are none of its cards.
APART = 2.5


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
    later = [move for move in rival.ours if ended and move.time > ended.time + TOGETHER]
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
            if has_stayed and track.is_face_up and min(abs(track.at - one) for one in at) < APART:
                yield move, sorted([0.0, 0.0, *track.odds.values()])[-2]
