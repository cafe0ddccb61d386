"""Extend a history by a proposed move: play it, and change the table as the move does."""

import cmath
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping

from kiebitz.decoding import places
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import History, Move
from kiebitz.decoding.matching import is_deal
from kiebitz.decoding.observations import HEARD
from kiebitz.decoding.proposals import Moment, Proposal
from kiebitz.decoding.routes import inferred, played
from kiebitz.decoding.scorer import CALLED_WITHIN, Pending, zone_at
from kiebitz.decoding.seats import Seats
from kiebitz.decoding.table_model import ROW, STACK, Act, Card, names
from referee.cards import UNSEEN
from referee.outcomes import Outcome, Verdict

_MOST_MOVES, _WAYS_OF_AN_ACT, _NAMES_KEPT = 10, 3, 40
# How far each call moves the table's usual delay.
_LEARNING = 0.35
# In seconds: a card that left this long before a move did not leave with it.
_CLEARING = 3.0
_ON_ITS_WAY = 1.5
# In log odds.
_ELSEWHERE = 2.0


def _without(history: History, cards: Iterable[Card]) -> History:
    left, released = list(history.cards), list(history.released)
    for card in cards:
        left.remove(card if card in left else card._replace(left=None))
        released.append(card.name)
    return history._replace(cards=tuple(left), released=tuple(released[-_NAMES_KEPT:]))


def _cleared(moment: Moment, history: History, outcomes: tuple[Outcome, ...]) -> History:
    if not outcomes:
        return history
    known = {*history.places, *(card.zone for card in history.cards)}
    zones = {zone for zone in known for one in outcomes if moment.model.clears(one, zone)}
    # The next middle will lie where this one did, but a hand need not.
    kept = {zone: at for zone, at in history.places.items() if not (zone.owner and zone in zones)}
    cards = [card for card in history.cards if card.zone in zones]
    spent = tuple(card.track for card in cards if not card.zone.owner)
    collector = next((one.collector for one in outcomes if isinstance(one, Verdict)), "")
    return _without(history._replace(places=kept, spent=spent, collector=collector), cards)


def _with(history: History, laid: tuple[Card, ...], is_dealt: bool) -> History:
    cards, where = list(history.cards), dict(history.places)
    for zone in dict.fromkeys(card.zone for card in laid):
        new = [card for card in laid if card.zone == zone]
        at = [card.at for card in new if card.track or is_dealt]
        if zone.layout == STACK and not at:
            continue
        # Of a pile only the top card shows, and a deal replaces the cards that were expected.
        if zone.layout == STACK or is_dealt:
            cards = [card for card in cards if card.zone != zone or (is_dealt and card.is_face_up)]
        cards += new
        if zone.layout == ROW:
            where[zone] = places.ends([*where.get(zone, ()), *at])
        elif points := tuple(card.at for card in cards if card.zone == zone and card.track):
            where[zone] = points
    used = {card.track for card in laid}
    loose = tuple(serial for serial in history.loose if serial not in used)
    return history._replace(cards=tuple(cards), places=where, loose=loose)


def _bearing_of_hand(moment: Moment, history: History, proposal: Proposal) -> float:
    hand = places.mean([card.at for card in proposal.laid if card.track])
    return cmath.phase(hand - places.centre_of(history.places, moment.seen.centre))


def _seats_after(moment: Moment, history: History, proposal: Proposal) -> Seats:
    seats, act = proposal.changes.laid.seats or history.seats, proposal.act
    if proposal.arm is not None:
        return seats.seen(act.by, proposal.arm, is_arm=True)
    if proposal.is_against_arms:
        return seats.doubted(act.by)
    # One card alone may be no hand at all.
    if not act.is_private or sum(bool(card.track) for card in proposal.laid) < 2:
        return seats
    return seats.seen(act.lays[0].zone.owner, _bearing_of_hand(moment, history, proposal))


def _is_out_of_place(moment: Moment, history: History, proposal: Proposal) -> bool:
    """Whether a hand lies much nearer to another seat than to its player's."""
    if not proposal.act.is_private:
        return False
    seats, bearing = history.seats, _bearing_of_hand(moment, history, proposal)
    nearest = seats.misfit(seats.nearest(bearing), bearing)
    return seats.misfit(proposal.act.lays[0].zone.owner, bearing) > nearest + _ELSEWHERE


def _has_lost_pile(history: History, seen: Evidence) -> bool:
    """Whether a pile's top card was last there in a gap, where it may have been turned over."""
    return any(
        bool(card.left and seen.gap_before(card.left, card.left))
        if card.track
        else history.last.is_unseen
        for card in history.cards
        if card.zone.layout == STACK and not card.is_face_up
    )


def _made(
    moment: Moment, history: History, pending: Mapping[Hashable, Pending], proposal: Proposal
) -> History | None:
    w, last, (act, route, changes) = moment.scorer.weights, history.last, proposal[2:5]
    events, call = proposal.filled.events, proposal.call
    is_guess = (changes.is_unseen and not act.is_private) or (act.is_silent and not call)
    events = tuple(map(inferred, events)) if is_guess else events
    if not (after := played(route.game, events, is_guess)):
        return None
    known = () if changes.is_unseen else moment.model.fouls
    foul = next((one for one in after.fouls if one.rule in known), None)
    cost = proposal.cost
    if after.fouls:
        cost += w.hindsight if after.fouls[0].hindsight else w.foul if foul else w.contradiction
        # A number that breaks a rule was more likely misheard.
        cost += w.hindsight * bool(call and call.source == HEARD)
    cost += w.played_on * bool(last.foul and not last.is_taken_back)
    ends_pile = route.outcomes or after.fouls or (after.outcomes and not proposal.laid)
    move = Move(
        *(after.game, changes.time, last, act, route.silent, events, after.outcomes),
        *(changes.taken, proposal.laid, call, changes.end, changes.is_unseen, foul),
        is_last_hand=proposal.filled.is_last_hand,
        is_against_arms=proposal.is_against_arms,
        pause=changes.pause,
        is_out_of_place=_is_out_of_place(moment, history, proposal),
        follows_lost_pile=bool(ends_pile) and _has_lost_pile(history, moment.seen),
    )
    table = _cleared(moment, _without(history, changes.taken), route.outcomes)
    if act.dealt_by:
        spent = (moment.seen.tracks.get(serial) for serial in table.spent)
        cost += w.lingering * any(t and t.left is None and t.hidden is None for t in spent)
    if not move.is_unseen:
        cost += moment.scorer.onto_pile(table.cards, move.laid, moment.seen)
    table = _with(table, move.laid, is_deal(act.lays))
    cleared = _cleared(moment, table, after.outcomes)
    # A card that was missing before is not explained by the table being cleared.
    early = (c for c in table.cards if c in pending and c not in cleared.cards)
    cleared_at = max(changes.start, last.latest) - _CLEARING
    cost += sum(pending[c].lasting for c in early if (c.left or 0) < cleared_at)
    # A stray may be a card on its way. One that has long left is no known card for coming later.
    strays = (moment.seen.tracks[serial] for serial in cleared.loose)
    faces = {card.name for card in move.laid if card.is_face_up} - {UNSEEN}
    past = {t.serial: t for t in strays if t.left is not None and t.name in faces}
    for track in past.values():
        is_just_gone = (track.left or 0) > changes.start - _ON_ITS_WAY
        lasting, is_carried = pending[track.serial].lasting, not zone_at(history, track.at)
        cost += min(lasting, w.stray_known) if is_just_gone and is_carried else lasting
    lag, (earliest, latest) = history.lag, CALLED_WITHIN
    if call and move.laid and not move.is_unseen:
        lag += _LEARNING * (min(latest, max(earliest, call.time - move.time)) - lag)
    stay = [card.track for card in move.taken if card.track and card.left is None]
    # Cards that were only pushed aside, which is one act, are in no player's hand yet.
    stay += [c.track for c in move.taken if act.by and c.pushed and c.left == c.pushed][:1]
    seats = _seats_after(moment, history, proposal)
    return cleared._replace(
        last=move,
        cost=history.cost + cost + w.seat * (seats.disorder - history.seats.disorder),
        seats=seats,
        loose=tuple(serial for serial in cleared.loose if serial not in past),
        lingering=(*history.lingering, *stay),
        calls=tuple(one for one in history.calls if one is not call),
        lapses=history.lapses + (move.time,) * bool(route.is_odd or (after.fouls and not foul)),
        lag=lag,
        close_at=-math.inf,
    )


def extended(
    moment: Moment,
    history: History,
    pending: Mapping[Hashable, Pending],
    proposals: Iterable[Proposal],
) -> Iterator[History]:
    """By the best proposals, and of each act only a few, so that no rival is crowded out."""
    best, tried = dict[Hashable, Proposal](), Counter[Act | int]()
    for one in sorted(proposals, key=lambda one: one.cost - one.saving):
        # The order of a hand or a middle makes no other move.
        filled = frozenset(names(one.laid)), one.filled.events if len(one.laid) < 2 else ()
        # But it does matter whose row is whose.
        first_row = one.laid[0].track if is_deal(one.act.lays) else 0
        key = one.act, one.route.silent, one.call, one.changes.taken, filled, first_row
        has_room = tried[one.act] < _WAYS_OF_AN_ACT + 2 * len(one.laid) or not one.laid
        # More cards always save more, so moves of each size have room of their own.
        size = len(one.laid)
        if key not in best and has_room and tried[size] < _MOST_MOVES:
            best[key] = one
            tried.update((one.act, size))
    return filter(None, (_made(moment, history, pending, one) for one in best.values()))
