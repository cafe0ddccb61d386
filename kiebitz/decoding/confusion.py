"""Where Kiebitz had lost the thread, so that a move nearby may be its own mistake."""

import math
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence

from kiebitz.decoding.decoder import Ranked
from kiebitz.decoding.doubts import APART, PATIENCE, Doubt
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import History, Move
from kiebitz.decoding.idle import WEIGHTY, is_striking
from kiebitz.decoding.matching import is_deal
from kiebitz.decoding.table_model import ROW, Zone
from kiebitz.storage.questions import Ask
from referee.cards import UNSEEN

# In seconds: a card that is missing for this long is lost.
LOST_AFTER = 15.0
# In seconds: how long a lapse bears on a foul, and on any other move.
_CONFUSED_FOR, _BESIDE = 12.0, 2.0
# In seconds beyond the usual pause.
_HALTING = 1.0
# In card widths, from one of its cards.
_BY_THE_MIDDLE = 2.0
# So many cards within so many seconds, and so many card widths apart, were moved by no one player.
_MANY, _AT_ONCE, _OTHER_ROW = 8, 0.25, 13.0


def closed_cards_lost(history: History) -> list[float]:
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


def is_scattered(hand: Move) -> bool:
    """Whether it is a hand with a card far from its others, and so may be made of two."""
    at = [card.at for card in hand.laid if card.track] if hand.act and hand.act.is_private else []
    return len(at) > 1 and any(sorted(abs(one - other) for other in at)[1] > APART for one in at)


def _rests_on_confusion(
    foul: Move, history: History, lapses: Sequence[float], asked: Sequence[float]
) -> bool:
    """`asked` are the times of the other moves that carry a question."""
    if any(-PATIENCE < foul.time - at < _CONFUSED_FOR for at in (*lapses, *asked)):
        return True
    if any(zone.layout == ROW for zone in history.places):
        # What is open about a row stays so for the whole game.
        lost = (at + LOST_AFTER for at in closed_cards_lost(history))
        return any(at < foul.time for at in (*lost, *asked))
    # Who holds which card is remembered for a whole round, and so is a mistake about it.
    ends = sorted(move.time + PATIENCE for move in history.last.back_to(0) if move.outcomes)
    return any(bisect(ends, at) == bisect(ends, foul.time) for at in history.lapses)


def _note_foul(
    found: dict[Move, Doubt], foul: Move, history: History, seen: Evidence, lapses: Sequence[float]
) -> None:
    asked = [move.time for move, doubt in found.items() if doubt.ask and move is not foul]
    if _rests_on_confusion(foul, history, [*lapses, *(gap.end for gap in seen.gaps[1:])], asked):
        found.setdefault(foul, Doubt()).is_confused = True
    if any(0 < foul.time - at < _CONFUSED_FOR for at in _upheavals(history, seen)):
        found.setdefault(foul, Doubt()).others["unseen"] = 1.0, None
    # Whose turn it was rests on the move before.
    if foul.act and foul.act.by and foul.before and (before := found.get(foul.before)):
        turns = (
            weight
            for key, (weight, other) in before.others.items()
            if key != "name" and not (other and other.kind == foul.before.kind)
        )
        found.setdefault(foul, Doubt()).others["turn"] = sum(turns), None


def _is_beside_any(move: Move, times: Iterable[float]) -> bool:
    is_open = bool(move.act and move.laid and not move.act.is_private)
    start = min([move.time, *(card.left for card in move.taken if card.left)]) - _BESIDE
    return is_open and any(start < at < move.time + _BESIDE for at in times)


def _contradicted(history: History) -> Iterator[Move]:
    """The moves that gave a player a face which another then laid, in the same round."""
    laid_by: dict[str, str] = {}
    for move in history.last.back_to(0):
        if move.outcomes:
            laid_by.clear()
        if not move.act or move.is_taken_back:
            continue
        player = move.act.lays[0].zone.owner if move.act.is_private else move.act.by
        if player and any(laid_by.get(card.name, player) != player for card in move.taken):
            yield move
        faces = (card.name for card in move.laid if card.is_face_up and card.name != UNSEEN)
        laid_by |= dict.fromkeys(faces if player else (), player)


def note_confusion(found: dict[Move, Doubt], best: Ranked, seen: Evidence) -> None:
    """A move beside a lapse may be Kiebitz's own mistake, and so may a foul long after one."""
    history = best.history
    lapses = [*history.lapses, *(one.time for one in best.pending.values() if one.now > WEIGHTY)]
    gone = (seen.tracks[n] for n in history.loose if seen.tracks[n].left is not None)
    strays = [*history.strays, *(t.since for t in gone if is_striking(history, t, seen.time))]
    uncounted, contradicted = _uncounted_rows(history), set(_contradicted(history))
    for move in history.last.back_to(0):
        if _is_lone_hand_by_the_middle(move):
            found.setdefault(move, Doubt()).ask = Ask.LOSER
        if is_scattered(move):
            found.setdefault(move, Doubt()).others["scattered"] = 1.0, None
        if move.foul:
            _note_foul(found, move, history, seen, lapses)
        is_confused = not move.foul and _is_beside_any(move, (*lapses, *strays))
        # The places in such a row rest on a guess.
        is_confused |= any(move.depth >= uncounted.get(c.zone, math.inf) for c in move.laid)
        # Cards that came so far apart may be of several moves.
        is_confused |= bool(move.act and move.act.by and move.laid[1:]) and move.pause > _HALTING
        if is_confused or move.is_against_arms or move in contradicted:
            found.setdefault(move, Doubt()).is_confused = True
