"""The moves that would explain some of a history's open changes, each with its cost."""

import math
from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from statistics import median
from typing import Any, NamedTuple

from kiebitz.decoding import places
from kiebitz.decoding.evidence import CATCHING_UP, Evidence
from kiebitz.decoding.history import History
from kiebitz.decoding.matching import Match, Matcher, is_deal
from kiebitz.decoding.observations import Said
from kiebitz.decoding.routes import Route, Router, inferred, judged
from kiebitz.decoding.scorer import PAUSE, UNFINISHED, Pending, Scorer
from kiebitz.decoding.table_model import Act, Card, Filled, Sight, TableModel
from kiebitz.decoding.visits import Arms, visits
from referee.events import Call, players_of

# A move may cost this much more than leaving its changes open, and still be tried.
_SLACK = 6.0
# Further moves are hoped to save this share of what the later changes cost.
_HOPE = 0.8
_LIKELIEST_WORDS = 3
# Arms that cost a move this much speak against it.
_AGAINST = 4.0
# In seconds: under a cover that lasts this long, other moves may have passed unseen.
_LONG_HIDDEN = 6.0
_LOST = 8.0
# A card is pushed into its place from so many card widths away, and within so many seconds.
_BESIDE, _ON_ITS_WAY = 2.6, 1.5
# In seconds: how long before a card its arm is seen, and how long after it.
_REACHING, _LETTING_GO = 1.2, 0.4
# In seconds: how long cards are gathered, and dealt; and how long a called number makes others due.
_GATHERING, _DEALING, _CALLING = 6.0, 12.0, 60.0


class Changes(NamedTuple):
    """Those that one act would explain. Without any, the times are NaN."""

    cost: float = 0
    # What they cost while they stay open.
    saving: float = 0
    taken: tuple[Card, ...] = ()
    laid: Match = Match(0, ())
    start: float = math.nan
    time: float = math.nan
    end: float = math.nan
    is_fresh: bool = False
    is_unseen: bool = False
    # By how much the times between them exceed a usual pause, in all.
    pause: float = 0

    def at(self, time: float, is_unseen: bool) -> "Changes":
        return self._replace(start=time, time=time, end=time, is_unseen=is_unseen)


def _pauses(spans: list[tuple[float, float]]) -> float:
    pause, until = 0.0, math.nan
    for start, end in sorted(spans):
        pause, until = pause + max(0.0, start - until - PAUSE), max(end, until)
    return pause


class Proposal(NamedTuple):
    cost: float
    saving: float
    act: Act
    route: Route
    changes: Changes
    laid: tuple[Card, ...]
    filled: Filled
    call: Said | None
    # The bearing of its player's arm, if that was seen.
    arm: float | None
    # The arms that were seen speak against its player, or against one player alone.
    is_against_arms: bool


@dataclass
class Moment:
    """What all histories share in one step of the search."""

    model: TableModel[Any]
    router: Router
    scorer: Scorer
    seen: Evidence
    changes: dict[Hashable, dict[Hashable, list[Changes]]] = field(default_factory=dict)
    arms: dict[Hashable, Arms] = field(default_factory=dict)


class Proposer:
    """Unless `fresh` is None, a move must use one of those changes: the rest were tried before.

    It may cost `room` more than the changes that it explains, less the hope for later ones.
    """

    def __init__(
        self,
        moment: Moment,
        history: History,
        pending: Mapping[Hashable, Pending],
        fresh: Collection[object] | None,
        room: float,
    ) -> None:
        self._moment, self._seen, self._scorer = moment, moment.seen, moment.scorer
        self._history, self._pending, self._fresh, self._room = history, pending, fresh, room
        self._matcher = Matcher(history, moment.seen, moment.scorer)
        # Histories that differ in their silent moves alone see the same table.
        table = history.cards, history.loose, bool(history.calls), fresh is None
        self._changes = moment.changes.setdefault(table, {})
        self._costs = [(one.time, one.lasting) for one in pending.values()]

    def _saving(self, what: Hashable) -> float:
        return pending.lasting if (pending := self._pending.get(what)) else 0.0

    def _is_fresh(self, what: object) -> bool:
        return self._fresh is None or what in self._fresh

    def _has_room(self, excess: float, time: float) -> bool:
        if excess > _SLACK:
            return False
        return excess - _HOPE * sum([cost for at, cost in self._costs if at > time]) < self._room

    def _first_seen(self, card: Card) -> float:
        """A card may have been laid beside its place first."""
        track, loose = self._seen.tracks[card.track], self._history.loose
        others = map(self._seen.tracks.__getitem__, loose if track.was_carried else ())
        twins = (t for t in others if t.name == track.name and abs(t.at - track.at) < _BESIDE)
        recent = (t.since for t in twins if t.left is None or t.left > track.since - _ON_ITS_WAY)
        return min([track.since, *recent])

    def _taken_at(self, card: Card, is_alone: bool) -> float:
        """With no other change to tell the time, a face was taken as it went out of sight."""
        track, left = self._seen.tracks.get(card.track), card.left or 0.0
        hidden = track.hidden if track and is_alone and card.is_face_up else None
        return min(left, hidden + _REACHING) if hidden and hidden > left - _LONG_HIDDEN else left

    def _joined(self, taken: Match, laid: Match) -> Changes:
        seen = self._seen
        came = [seen.tracks[card.track].since for card in laid.cards if card.track]
        # A back that was lost from sight long ago may have lain there all the time.
        long_ago = min(came, default=-math.inf) - _LOST
        timed = [c for c in taken.cards if c.is_face_up or c.left is None or c.left > long_ago]
        lost = self._scorer.weights.unseen_card * (len(taken.cards) - len(timed))
        if taken.cards and not self._matcher.is_blind:
            lost += self._scorer.exchange(self._history, taken.cards, laid.cards)
        gone_at = (
            self._taken_at(card, is_alone=not came) for card in timed if card.left is not None
        )
        times = [*came, *gone_at] or [math.nan]
        gone = (seen.tracks.get(card.track) for card in taken.cards if card.is_face_up)
        is_covered = any(t and t.hidden and (t.left or 0) > t.hidden + _LONG_HIDDEN for t in gone)
        left = (seen.tracks.get(card.track) for card in timed if card.left is not None)
        spans = [
            (self._first_seen(card), seen.tracks[card.track].since)
            for card in laid.cards
            if card.track
        ]
        spans += [(t.hidden or t.left, t.left) for t in left if t and t.left is not None]
        # Rows tell the same whenever they are first seen.
        gap = seen.gap_before(min(times), max(times)) if laid.seats is None else None
        return Changes(
            taken.cost + laid.cost + lost,
            sum(map(self._saving, [*taken.cards, *(card.track for card in laid.cards)])),
            taken.cards,
            laid,
            min(times + [start for start, _ in spans[: len(came)]]),
            max(came or times),
            max(times),
            any(self._is_fresh(card.track) for card in (*taken.cards, *laid.cards) if card.track),
            is_covered or bool(gap),
            _pauses(spans + [(gap.start, gap.end + CATCHING_UP)] if gap else spans),
        )

    def _changes_of(self, act: Act) -> list[Changes]:
        """The acts of different players mostly share them."""
        seats = self._history.seats if act.is_private else None
        if (key := (act.takes, act.lays, act.number, seats)) not in self._changes:
            is_called = bool(act.number and self._history.calls)
            takings = self._matcher.taken(act.takes, is_called)
            layings = self._matcher.laid(act.lays) if takings else []
            found = (self._joined(taken, laid) for taken in takings for laid in layings)
            self._changes[key] = [
                c for c in found if is_called or (c.is_fresh and c.cost < c.saving + _SLACK)
            ]
        return self._changes[key]

    def _cleared_by(self, act: Act, route: Route) -> Changes | None:
        """A move that moves no card and was not called shows only by what it clears away."""
        last = self._history.last
        missing = [card for card in self._history.cards if card in self._pending]
        is_fresh = self._fresh is None or any(isinstance(what, int) for what in self._fresh)
        if not ((is_fresh or self._seen.is_over) and (missing or last.is_private)):
            return None
        step = judged(route.game, inferred(act.move), True) if act.is_silent else None
        if act.is_silent and not (step and step.outcomes):
            return None
        times = [] if last.is_private else [card.left or 0.0 for card in missing]
        time = max(last.latest, median(times or [0.0]))
        changes = Changes(saving=sum(map(self._saving, [*missing, UNFINISHED])), is_fresh=True)
        return changes.at(time, bool(times and self._seen.gap_before(time, time)))

    def _arms(self, start: float, end: float, at: tuple[complex, ...]) -> Arms:
        if (key := (start, end, at)) not in self._moment.arms:
            self._moment.arms[key] = visits(self._seen, start, end, at, self._matcher.centre)
        return self._moment.arms[key]

    def _arm(self, act: Act, changes: Changes) -> tuple[float, float | None]:
        start, last, history = changes.start, self._history.last, self._history
        if changes.is_unseen or math.isnan(start) or not (act.by or act.mostly_by or act.dealt_by):
            return 0.0, None
        if act.dealt_by:
            arms = self._arms(max(last.end + _GATHERING, start - _DEALING), start - _REACHING, ())
            return self._scorer.arm(history, act, arms)
        at = tuple([card.at for card in (*changes.taken, *changes.laid.cards) if card.track])
        # An arm that has made the last move does not count for a later one too.
        free = last.time + _LETTING_GO
        since = max(start - _REACHING, free if start > free else -math.inf)
        cost, own = self._scorer.arm(
            history, act, self._arms(since, changes.time + _LETTING_GO, at)
        )
        # One arm lays all the cards of a move, and takes its faces.
        tracks = self._seen.tracks
        laid = [tracks[card.track] for card in changes.laid.cards if card.track]
        each = [
            self._arms(t.since - _REACHING, t.since + _LETTING_GO, (t.at,))
            for t in laid[: 3 * (len(laid) > 1)]
        ]
        for track in (tracks.get(card.track) for card in changes.taken if card.is_face_up):
            if track and track.hidden and max(free, start - _LONG_HIDDEN) < track.hidden < since:
                each.append(self._arms(track.hidden, track.hidden + _REACHING, (track.at,)))
        worst = max([self._scorer.arm(history, act, arms)[0] for arms in each], default=cost)
        return (cost + max(cost, worst)) / 2, own

    def _no_call(self, changes: Changes) -> float:
        """The cost of each number that is missing, at a table that calls them."""
        is_due = self._seen.number_called_at > self._seen.time - _CALLING
        return self._scorer.weights.no_call * (is_due and not changes.is_unseen)

    def _calls(self, act: Act, changes: Changes) -> Iterator[tuple[float, Said | None, int | None]]:
        """No call, and each that may be this act's, with its cost and its number."""
        word = act.move.word if isinstance(act.move, Call) else None
        yield self._no_call(changes) * bool(act.number), None, None
        for call in self._history.calls if act.number or (word and not act.lays) else ():
            if call.player and call.player not in players_of(act.move):
                continue
            before = self._history.last.call
            is_crossed = bool(act.number and before and call.time < before.time)
            is_timed = not (math.isnan(changes.time) or changes.is_unseen)
            delay = call.time - changes.time if is_timed else None
            likeliest = sorted(call.chances.items(), key=lambda pair: -pair[1])[:_LIKELIEST_WORDS]
            for said, chance in likeliest:
                if chance > 1e-3 and (said.isdecimal() if act.number else said == word):
                    cost = self._scorer.call(self._history, act, chance, delay)
                    cost += self._scorer.weights.out_of_order * is_crossed
                    yield cost, call, int(said) if act.number else None

    def _position(self, card: Card) -> float:
        right = places.rightwards(self._history.places[card.zone], self._matcher.centre)
        return (card.at / right).real

    def _fillings(
        self, act: Act, route: Route, changes: Changes, number: int | None
    ) -> Iterator[tuple[float, tuple[Card, ...], Filled]]:
        if isinstance(act.move, Call) and not act.lays:
            yield 0.0, (), Filled((Call(act.move.player, act.move.word),))
            return
        for reading in self._matcher.readings(changes.laid.cards):
            table, is_last = self._history.cards, self._seen.is_over
            sight = Sight(changes.taken, reading.cards, number, table, self._position, is_last)
            for filled in self._moment.model.filled(route.game, act, sight):
                cost = reading.cost + self._scorer.filled(filled, changes.is_unseen)
                yield cost, reading.cards, filled

    def _timing(self, act: Act, route: Route, changes: Changes) -> float:
        history = self._history
        if is_deal(act.lays):
            return 0.0
        if changes.is_unseen and history.last.time < changes.end + 1:
            return self._scorer.timing(history, act, route, math.inf, changes.pause)
        cost = self._scorer.timing(history, act, route, changes.start, changes.pause)
        if act.takes_first:
            tracks = self._seen.tracks
            gone = (tracks.get(card.track) for card in changes.taken if card.pushed is None)
            came = [tracks[card.track].noticed for card in changes.laid.cards if card.track]
            last = max([t.hidden or t.left or 0.0 for t in gone if t], default=0.0)
            cost += self._scorer.weights.out_of_order * (last > min(came, default=math.inf))
        return cost

    def _of_act(self, act: Act, routes: list[Route], changes: Changes) -> Iterator[Proposal]:
        w, called = self._scorer.weights, max(map(self._saving, self._history.calls), default=0)
        least = changes.cost + routes[0].cost - changes.saving - called
        if not self._has_room(least, -math.inf if called else changes.time):
            return
        arm, bearing = self._arm(act, changes)
        is_against = bool(act.by) and arm > _AGAINST
        rarity = w.rare if act.is_rare else w.forced if act.is_forced else w.move
        for of_call, call, number in self._calls(act, changes):
            timed = changes
            if call and math.isnan(changes.time):
                # Only a look can tell that a number was called with no card.
                is_unseen = self._seen.is_blind and bool(act.lays or act.number)
                timed = changes.at(call.time, is_unseen)
            if math.isnan(timed.time) or not (changes.is_fresh or (call and self._is_fresh(call))):
                continue
            saving = changes.saving + self._saving(call)
            for route in routes:
                cost = changes.cost + arm + rarity + of_call + route.cost
                cost += route.uncalled * self._no_call(timed)
                if self._has_room(
                    (cost := cost + self._timing(act, route, timed)) - saving, timed.time
                ):
                    for more, laid, filled in self._fillings(act, route, timed, number):
                        if self._has_room(cost + more - saving, timed.time):
                            yield Proposal(
                                *(cost + more, saving, act, route, timed),
                                *(laid, filled, call, bearing, is_against),
                            )

    def proposals(self) -> Iterator[Proposal]:
        for act, routes in self._moment.router.options(self._history.game).items():
            if act.takes or act.lays:
                for changes in self._changes_of(act):
                    yield from self._of_act(act, routes, changes)
                continue
            if self._history.calls:
                yield from self._of_act(act, routes, Changes())
            is_spoken = act.number or (isinstance(act.move, Call) and not act.is_silent)
            if not is_spoken and (cleared := self._cleared_by(act, routes[0])):
                yield from self._of_act(act, routes[:1], cleared)
