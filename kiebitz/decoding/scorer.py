"""The one scorer of all games: every cost is a sum of features, each times its weight."""

import cmath
import math
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from kiebitz.decoding import places
from kiebitz.decoding.evidence import Evidence, Track
from kiebitz.decoding.history import History, Move
from kiebitz.decoding.observations import HEARD, Said
from kiebitz.decoding.routes import Route
from kiebitz.decoding.table_model import ROW, SPREAD, STACK, Act, Card, Filled, Number, Zone
from kiebitz.decoding.visits import Arms
from kiebitz.decoding.weights import Weights
from referee.cards import UNSEEN
from referee.players import clockwise_after

# In card widths: how far from a zone's cards a further one usually comes to lie.
NEAR = {SPREAD: 1.3, ROW: 0.5, STACK: 1.5}
_IN_ITS_PLACE = 0.62
# In card widths: a card this far from a row's line stands between none of its cards.
_OFF_A_ROW = 2.2
# In card widths: cards that come this far from a middle that lies there are in front of a player.
_IN_FRONT = 4.0
# In card widths: the top card of a pile is often turned over beside it.
_TURNED_BESIDE = 3.2
# In seconds: by then a change is known to last.
_LASTING = 3.0
PAUSE, _NOTICING = 1.2, 0.8
# In seconds from its card: when a number is called.
CALLED_WITHIN = -1.0, 2.6
UNFINISHED = "unfinished"
# The chance that the arm of a whole visit is not the player's, and how many sights make one.
_STRAY_ARM, _WHOLE_VISIT = 5e-4, 4.0
# An arm that fits a player this well tells where that player sits.
_OWN_ARM = 0.015
_MISREAD, _WELL_READ = 2e-4, 0.8


class Pending(NamedTuple):
    """A change that a history has not explained: its cost so far, and its cost if it lasts."""

    what: Hashable
    time: float
    now: float
    lasting: float


def _lasted(seconds: float) -> float:
    return min(1.0, 0.25 + 0.75 * max(0.0, seconds) / _LASTING)


def _beyond(distance: float, usual: float) -> float:
    """Grows slowly, since cards do come to lie at odd places."""
    return math.log1p(((distance - usual) / 0.6) ** 2) if distance > usual else 0.0


def _is_covered(card: Card, seen: Evidence) -> bool:
    """A pile's top card that is gone lies under the next, as long as the pile is there."""
    tracks = seen.tracks.values() if card.zone.layout == STACK else ()
    return any(t.left is None and abs(t.at - card.at) < NEAR[STACK] for t in tracks)


def _is_out_of_order(history: History, owner: str, at: complex, centre: complex) -> bool:
    """Whether a hand here would break the clockwise order of those that lie there already."""
    hands = {zone.owner: places.mean(points) for zone, points in history.places.items() if points}
    ring = [name for name in clockwise_after(owner, history.game.players)[:-1] if name in hands]
    turns = [
        (cmath.phase(hands[name] - centre) - cmath.phase(at - centre)) % math.tau for name in ring
    ]
    return turns != sorted(turns)


def _lay_before_play(last: Move, since: float) -> bool:
    """Whether cards lay open as this round began, and moves were made beside them."""
    moves = [move for move in last.back_to_outcome() if move.act]
    return len(moves) > 1 and since < moves[-1].time + PAUSE < last.time


def zone_at(history: History, at: complex) -> Zone | None:
    for zone, points in history.places.items():
        if places.distance(zone, points, at) < NEAR[zone.layout] + 0.4:
            return zone
    return None


def is_known(history: History, track: Track) -> bool:
    """Whether this is a card of the game that was only carried to another place."""
    if not track.is_face_up or (name := track.name) == UNSEEN or name in track.is_not:
        return False
    if any(card.name == name for card in history.cards):
        return True
    if not (track.was_carried and name in history.released):
        return False
    zone = zone_at(history, track.at)
    return all(card.zone != zone for card in history.cards)


class Scorer:
    def __init__(self, weights: Weights) -> None:
        self.weights = w = weights
        self._strays = {
            (SPREAD, True): w.stray_in_spread,
            (ROW, True): w.stray_face_in_row,
            (ROW, False): w.stray_back_in_row,
            (STACK, True): w.stray_face_on_pile,
            (STACK, False): w.stray_back_on_pile,
        }
        self._missing = {
            (ROW, True): w.missing_face_in_row,
            (ROW, False): w.missing_back_in_row,
            (STACK, True): w.missing_on_pile,
            (STACK, False): w.missing_on_pile,
        }

    def stray(self, history: History, track: Track) -> float:
        w = self.weights
        zone = zone_at(history, track.at)
        if is_known(history, track):
            # Nobody parks a card in a row.
            own_zones = (card.zone for card in history.cards if card.name == track.name)
            is_parked = zone and zone.layout == ROW and zone not in own_zones
            return w.stray_face if is_parked else w.stray_known
        is_unsure = track.odds.get(track.name, 0) < _WELL_READ
        if zone and zone.layout == ROW and track.came_on_a_face and is_unsure:
            return w.stray_unread
        elsewhere = w.stray_face if track.is_face_up else w.stray_back
        if track.is_face_up and not zone:
            piles = (card for card in history.cards if card.zone.layout == STACK)
            zone = next((c.zone for c in piles if abs(c.at - track.at) < _TURNED_BESIDE), None)
        cost = self._strays.get((zone.layout if zone else "", track.is_face_up), elsewhere)
        unread = track.unread * track.is_face_up
        return cost * (1 - unread) + w.stray_unread * unread

    def missing(self, card: Card) -> float:
        if (layout := card.zone.layout) == SPREAD and card.zone.owner:
            return self.weights.missing_in_hand
        return self._missing.get((layout, card.is_face_up), self.weights.missing_in_spread)

    def in_vain(self, call: Said) -> float:
        if call.source != HEARD:
            return self.weights.typed_in_vain
        talk = max(0.05, 1 - sum(call.chances.values()))
        return self.weights.talk + self.weights.hearing * -math.log(talk)

    def pending(self, history: History, seen: Evidence) -> Iterator[Pending]:
        """What it costs to take each open change for idle, or for an error of perception."""
        now = seen.time + _LASTING * seen.is_over
        for track in map(seen.tracks.__getitem__, history.loose):
            cost, start = self.stray(history, track), max(track.since, track.noticed - _NOTICING)
            so_far = cost * _lasted(
                (now if track.left is None else track.hidden or track.left) - start
            )
            yield Pending(track.serial, track.since, so_far, cost if track.left is None else so_far)
        for card in history.cards:
            if card.left is not None and not _is_covered(card, seen):
                cost = self.missing(card)
                # Once hands are shown, the middle may be gathered: that is one act.
                if history.last.is_private and not card.zone.owner:
                    cost /= sum(c.zone == card.zone and c.left is not None for c in history.cards)
                yield Pending(card, card.left, cost * _lasted(now - card.left), cost)
        for serial in () if seen.is_blind else history.lingering:
            if seen.tracks[serial].hidden is None:
                yield Pending(serial, 0, self.weights.lingering, self.weights.lingering)
        for call in history.calls:
            # A number may come before its card. A word has no card to wait for.
            waits = not seen.is_blind and any(map(str.isdecimal, call.chances))
            cost = self.in_vain(call)
            yield Pending(call, call.time, cost * (_lasted(now - call.time) if waits else 1), cost)
        if history.last.is_private:
            cost, time = self.weights.unfinished, history.last.time
            time -= 3 * _LASTING * history.last.is_last_hand
            yield Pending(UNFINISHED, math.inf, cost * min(1, (now - time) / 3 / _LASTING), cost)

    def reading(self, track: Track, name: str, is_expected: bool = False) -> float:
        """An unread card may be any; less so where one has just left that could be read."""
        unread, odds = track.unread, track.odds
        share = (
            unread if name == UNSEEN else odds.get(name, 0) + unread / (5 if is_expected else 30)
        )
        best = max([unread, share, *odds.values()])
        return self.weights.reading * math.log((best + _MISREAD) / (share + _MISREAD))

    def put_back(self, card: Card, track: Track) -> float:
        away = 0 if card.left is None else min(1.5, max(0, track.since - card.left) / 4)
        return self.weights.carried + self.weights.away * away

    def unseen(self, zone: Zone, is_face_up: bool, is_blind: bool) -> float:
        w, on_pile = self.weights, zone.layout == STACK and not is_face_up
        in_fan = zone.layout == SPREAD and zone.owner
        cost = w.unseen_on_pile if on_pile else w.unseen_in_fan if in_fan else w.unseen_card
        return cost * (0.2 if is_blind else 1)

    def place(self, history: History, zone: Zone, at: Sequence[complex], centre: complex) -> float:
        """Of cards that come to lie in a zone together."""
        w, points = self.weights, history.places.get(zone)
        is_standing = zone.layout == ROW or any(card.zone == zone for card in history.cards)
        if points and is_standing and len(at) == 1:
            distance = places.distance(zone, points, at[0])
            is_off = zone.layout == ROW and distance > _OFF_A_ROW
            return w.place * _beyond(distance, NEAR[zone.layout]) + w.misfit / 2 * is_off
        middle = places.mean(at)
        reach = NEAR[SPREAD] * len(at) / (2.7 if zone.owner else 2)
        apart = sum(_beyond(abs(one - middle), reach) for one in at)
        if not zone.owner:
            last = places.mean(points) if points else centre
            off = w.off_centre * math.log1p((abs(middle - last) / 2) ** 2)
            is_in_front = is_standing and abs(middle - last) > _IN_FRONT
            return w.place * apart + off + w.misfit / 2 * is_in_front
        gaps = (sorted(abs(one - other) for other in at)[1] for one in at)
        apart += sum(_beyond(gap, NEAR[SPREAD]) for gap in gaps) if len(at) > 1 else 0
        seat = history.seats.misfit(zone.owner, cmath.phase(middle - centre))
        inwards = max(_beyond(-abs(one - centre), -2) for one in at)
        is_crossed = _is_out_of_order(history, zone.owner, middle, centre)
        of_middle = history.places.get(Zone(zone.layout), ())
        on_middle = sum(any(abs(one - its) < _IN_ITS_PLACE for its in of_middle) for one in at)
        cost = w.place * (apart + inwards) + w.on_another * on_middle
        return cost + w.seat * seat + w.misfit * is_crossed

    def exchange(self, history: History, taken: Sequence[Card], laid: Sequence[Card]) -> float:
        """A card is mostly laid where another was taken, and seldom on one that stays."""
        w, cost = self.weights, 0.0
        for new in (card for card in laid if card.track and card.zone.layout == SPREAD):
            near = (c for c in history.cards if c.track and abs(c.at - new.at) < _IN_ITS_PLACE)
            for old in (card for card in near if card.zone == new.zone):
                if old not in taken:
                    cost += w.on_another
                else:
                    cost -= w.in_its_place
                    # No table shows there, so the card is never seen to leave.
                    cost += (w.replaced - w.unseen_card) * (old.left is None)
        return cost

    def onto_pile(self, table: Sequence[Card], laid: Sequence[Card], seen: Evidence) -> float:
        """Of a card that joins a pile whose place has been bare meanwhile."""
        new = next((c for c in laid if c.track and c.zone.layout == STACK), None)
        top = next((c for c in table if new and c.zone == new.zone and c.left is not None), None)
        if not (new and top and top.left) or new.is_face_up:
            return 0.0
        since = seen.tracks[new.track].since
        under = (t for t in seen.tracks.values() if abs(t.at - top.at) < NEAR[STACK])
        last = max([top.left, *(t.left or since for t in under if t.since < since)])
        return self.weights.missing_on_pile * min(1, max(0, since - last - PAUSE) / _LASTING)

    def misfit_of_arms(
        self, history: History, player: str, arms: Arms
    ) -> tuple[float, float | None]:
        """Minus the log odds that one of these is the player's, and then its bearing."""
        if not arms:
            return 0.0, None
        fit, own, total = 0.0, 0j, sum(share for _, share in arms)
        for bearing, share in arms:
            likelihood = share * math.exp(-history.seats.misfit(player, bearing, is_arm=True))
            fit, own = fit + likelihood, own + cmath.rect(likelihood, bearing)
        # A glimpse of an arm proves less than a whole visit.
        stray = _STRAY_ARM ** min(1, total / _WHOLE_VISIT) ** 0.75
        misfit = -math.log(stray + (1 - stray) * fit / total)
        return misfit, cmath.phase(own) if fit > _OWN_ARM * total else None

    def arm(self, history: History, act: Act, arms: Arms) -> tuple[float, float | None]:
        """The cost of these arms, and the bearing of the one that must have made the move."""
        w = self.weights
        misfit, own = self.misfit_of_arms(history, act.by or act.mostly_by or act.dealt_by, arms)
        if not act.by:
            return (w.loose_arm if act.mostly_by else w.dealing_arm) * misfit, None
        is_anothers = 0 if own is None else history.seats.is_anothers(act.by, own)
        return w.arm * misfit + w.no_arm * (not arms) + w.anothers_arm * is_anothers, own

    def call(self, history: History, act: Act, chance: float, delay: float | None) -> float:
        """Of a call that came this long after its move."""
        w, cost = self.weights, self.weights.hearing * -math.log(chance)
        if delay is None:
            return cost
        if act.number is Number.WITH_IT:
            cost += w.early_call * max(0, CALLED_WITHIN[0] - delay) + w.off_lag * abs(
                delay - history.lag
            )
        return cost + w.late_call * max(0, delay - CALLED_WITHIN[1])

    def timing(self, history: History, act: Act, route: Route, start: float, pause: float) -> float:
        """Turns take time, more so after an outcome, and a move has no long pause in it."""
        last, w = history.last, self.weights
        # A silent move that its player had no choice in takes no time.
        silent = min(len(route.silent), route.cost / w.silent)
        if act.is_private:
            # Hands are shown in any order, but after the last move of the round.
            usual, last = 0.0, next((m for m in last.back_to(0) if not m.is_private), last)
            if _lay_before_play(last, start):
                return 3 * w.misfit
        elif act.by or act.dealt_by:
            is_again = bool(act.by and last.act and last.act.by == act.by)
            usual = 1.5 + 0.55 * silent + is_again + 2 * bool(last.outcomes or route.outcomes)
        elif act.mostly_by and (last.laid or not last.call):
            usual = 1.0
        else:
            usual = -1.5 + silent
        return w.haste * min(6, max(0, last.time + usual - start)) + w.pause * min(6, pause)

    def filled(self, filled: Filled, is_blind: bool) -> float:
        w = self.weights
        cost = w.misfit * filled.misfits - w.foretold * filled.foretold
        cost += w.unshown * filled.unshown * (0.2 if is_blind else 1)
        return cost + w.chance * -math.log(filled.chance)
