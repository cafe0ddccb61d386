"""A beam search over the histories of a game. Each explains every change exactly once."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from kiebitz.decoding import idle
from kiebitz.decoding.evidence import Evidence, Track, in_this_deck
from kiebitz.decoding.extending import extended
from kiebitz.decoding.history import History, Move
from kiebitz.decoding.observations import Blind, Came, Left, Observation, Odds, Read, Said, Waited
from kiebitz.decoding.proposals import Moment, Proposer
from kiebitz.decoding.rivals import having_beaten, sharing
from kiebitz.decoding.routes import Router
from kiebitz.decoding.scorer import Pending, Scorer
from kiebitz.decoding.seating import seats_with_spare_hands, shown_hands
from kiebitz.decoding.seats import Seats
from kiebitz.decoding.table_model import TableModel
from kiebitz.decoding.weights import Weights

# A rival that is worse by less than this, in log odds, is never forgotten.
MARGIN = 5.0
# How many histories go on, and how many close ones; how far behind the best; and how many get a
# further move at once.
_WIDTH, _WIDEST, _REACH, _FRONTIER = 7, 16, 11.0, 3
_STORIES, _OF_A_STORY = 2, 2
# How many moves back a better reading of a card still counts.
_READ_AGAIN = 4
_MOST_MOVES_AT_ONCE = 40
# A name with these odds can make a move doubtful.
_LIKELY = 0.03
# In seconds: rivals that parted this long ago are settled, and nothing goes back any further.
SETTLED_AFTER = 150.0
_CHECKPOINT_EVERY = 1.5
# In seconds: what shows after a gap, or with the rows, is reported in any order.
_UNORDERED = 3.0
# In seconds: changes are weighed once the table has been quiet this long, or have waited this long.
_QUIET, _LONGEST_WAIT = 0.45, 2.5
# In seconds: a later change may still belong to a move of the best history, and to one of a rival.
_OPEN_FOR, _RIVAL_OPEN_FOR = 9.0, 4.0
# A rival this close may fall far behind for so many seconds, while its next move is under way.
_CLOSE, _CLOSE_RIVAL_OPEN_FOR = 2.5, 6.0


class Ranked(NamedTuple):
    """`total` counts the open changes as they stand now, and `lasting` as if they stayed so."""

    history: History
    pending: dict[Hashable, Pending]
    total: float
    lasting: float

    @property
    def outlook(self) -> float:
        """A move that is under way may still explain what is open."""
        return (self.total + self.lasting) / 2

    @property
    def hope(self) -> float:
        """Its cost if further moves explain most of what came after its last."""
        last = self.history.last
        time = last.time - _UNORDERED * (last.is_unseen or len(last.laid) > 3)
        return self.lasting - 0.7 * sum(p.lasting for p in self.pending.values() if p.time > time)


class _Checkpoint(NamedTuple):
    beam: list[Ranked]
    seen: Evidence
    following: list[Observation]


def _frontier(
    hopeful: Mapping[Hashable, Ranked], origins: Mapping[Hashable, int]
) -> Iterator[Hashable]:
    """Those with the most hope, and the best that come of the stories that led before."""
    by_hope = sorted(hopeful, key=lambda key: hopeful[key].hope)
    yield from by_hope[:_FRONTIER]
    # A call that comes between two moves may be the second's.
    yield from {hopeful[key].history.calls: key for key in by_hope[::-1]}.values()
    best = sorted(hopeful, key=lambda key: hopeful[key].lasting)
    yield from best[:_OF_A_STORY]
    # A close rival that was not carried on with the best would seem to have been refuted.
    first, peers = next((hopeful[key] for key in best), None), dict[int, Hashable]()
    for key in best:
        one = hopeful[key]
        if (
            first
            and one.lasting < first.lasting + MARGIN
            and one.history.loose == first.history.loose
        ):
            peers.setdefault(one.history.last.story, key)
    yield from islice(peers.values(), _WIDEST)
    yield from {one: key for key in best[::-1] for one in hopeful[key].history.premises}.values()
    for rank in range(_STORIES):
        yield from [key for key in best if origins[key] == rank][:_OF_A_STORY]


def _behind(one: Ranked, leader: Ranked) -> float:
    """A rival gains little by explaining at once what the leader may yet explain better."""
    return max(one.lasting - leader.lasting, one.outlook - leader.outlook)


def _having_beaten_a_peer(kept: Ranked, dropped: Ranked) -> Ranked:
    """Both may be far behind only for now, with the same changes still to explain."""
    gap = _behind(dropped, kept)
    if gap >= MARGIN or not kept.pending or kept.pending.keys() != dropped.pending.keys():
        return kept
    return kept._replace(history=having_beaten(kept.history, dropped.history, gap))


def _has_new_names(track: Track, odds: Odds) -> bool:
    """Whether these odds call for histories that the earlier ones gave no room."""
    risen = (share > max(_LIKELY, 4 * track.odds.get(name, 0)) for name, share in odds.items())
    return track.read_as(odds).name != track.name or (track.is_face_up and any(risen))


class Decoder:
    """`beam` is in order, the best first."""

    def __init__(
        self, model: TableModel[Any], weights: Weights, starts: Iterable[History], seen: Evidence
    ) -> None:
        self.model, self.seen = model, seen
        self.router, self.scorer = Router(model, weights), Scorer(weights)
        # Called with the winner and the loser whenever a history leaves the search.
        self.on_defeat: Callable[[Ranked, Ranked], None] | None = None
        self._came, self._calls, self._fresh = list[int](), list[Said](), set[object]()
        self._odds: dict[int, Odds] = {}
        # When the first and the last change came that are not weighed yet.
        self._changed: tuple[float, float] | None = None
        tidy = (idle.tidied(history, seen, self.scorer) for history in starts)
        self.beam = self._pruned(self._searched([(self._ranked(h), None) for h in tidy]))
        self._checkpoints = [_Checkpoint(self.beam, seen.copy(), [])]
        self._may_reseat = self.best.seats.is_guess

    @property
    def best(self) -> History:
        return self.beam[0].history

    def _ranked(self, history: History) -> Ranked:
        pending = {one.what: one for one in self.scorer.pending(history, self.seen)}
        now = sum([one.now for one in pending.values()], history.cost)
        return Ranked(
            history, pending, now, sum([p.lasting for p in pending.values()], history.cost)
        )

    def _key(self, history: History) -> Hashable:
        """Histories with one key have the same future."""
        game, last = history.game, history.last
        table = frozenset([(card.zone, card.name, card.track) for card in history.cards])
        changes = frozenset((*history.loose, *history.calls)), history.lingering
        is_foul = bool(last.foul and not last.is_taken_back)
        scores = game.scores().values()
        return self.model.state(game), *scores, table, changes, is_foul, history.naming

    def _beaten(self, winner: Ranked, loser: Ranked, gap: float) -> Ranked:
        if self.on_defeat:
            self.on_defeat(winner, loser)
        if gap >= MARGIN:
            return winner
        return winner._replace(history=having_beaten(winner.history, loser.history, gap))

    def _add(self, found: dict[Hashable, Ranked], one: Ranked) -> Hashable | None:
        """Its key, unless a better history has that already."""
        if old := found.get(key := self._key(one.history)):
            is_better = one.lasting < old.lasting - 1e-6
            winner, loser = (one, old) if is_better else (old, one)
            found[key] = self._beaten(winner, loser, loser.lasting - winner.lasting)
            return key if is_better else None
        found[key] = one
        return key

    def _extended(
        self, moment: Moment, one: Ranked, fresh: Collection[object] | None, room: float
    ) -> Iterator[History]:
        history, seen, scorer = one.history, self.seen, self.scorer
        if one.pending and (fresh is None or fresh):
            proposals = Proposer(moment, history, one.pending, fresh, room).proposals()
            moved = extended(moment, history, one.pending, proposals)
            yield from (idle.with_cards_put_back(each, seen, scorer) for each in moved)
            yield from idle.doubtful_returns(history, seen, scorer, fresh)
        if fresh is None or fresh:
            yield from filter(None, [idle.taken_back(history, seen, scorer)])

    def _searched(self, roots: Sequence[tuple[Ranked, Collection[object] | None]]) -> list[Ranked]:
        """The histories, and those that further moves make of them."""
        found: dict[Hashable, Ranked] = {}
        moment = Moment(self.model, self.router, self.scorer, self.seen)
        frontier = {key: fresh for one, fresh in roots if (key := self._add(found, one))}
        stories = list(dict.fromkeys(one.history.last.story for one, _ in roots))
        origins = {key: stories.index(found[key].history.last.story) for key in frontier}
        best = min(one.lasting for one in found.values())
        for _ in range(_MOST_MOVES_AT_ONCE):
            added = set[Hashable]()
            for key, one in sorted(((k, found[k]) for k in frontier), key=lambda p: p[1].lasting):
                histories = self._extended(moment, one, frontier[key], best + _REACH - one.lasting)
                for longer in map(self._ranked, histories):
                    if longer.hope < best + _REACH and (new := self._add(found, longer)):
                        added.add(new)
                        origins[new], best = origins[key], min(best, longer.lasting)
            hopeful = {
                key: one
                for key, one in found.items()
                if key in added and one.pending and one.hope < best + _REACH
            }
            if not (frontier := dict.fromkeys(_frontier(hopeful, origins))):
                break
        return list(found.values())

    def _waiting(self, ranked: Sequence[Ranked]) -> set[Move]:
        """The moves before the last ones of the best histories, which later changes may redo."""
        moves = set[Move]()
        close = (one for one in reversed(ranked) if one.lasting < ranked[0].lasting + MARGIN)
        stories = sorted(
            {one.history.last.story: one for one in close}.values(), key=lambda o: o.lasting
        )
        for place, one in enumerate([*ranked[:4], *stories[:_WIDEST]]):
            oldest = self.seen.time - (_RIVAL_OPEN_FOR if place else _OPEN_FOR)
            for move in one.history.last.back_to(0):
                if max(move.time, move.end) < oldest or not move.before:
                    break
                moves.add(move.before)
        return moves

    def _pruned(self, found: list[Ranked]) -> list[Ranked]:
        """The best, with few that differ only in silent moves; and those that still wait."""
        ranked = sorted(found, key=lambda one: one.lasting)
        leader, waiting, now = ranked[0], self._waiting(ranked), self.seen.time
        old = now - SETTLED_AFTER
        settled = next((m for m in leader.history.last.back_to(0) if m.act and m.time < old), None)
        variants, most_variants = Counter[int](), max(3, len(leader.history.game.players))
        leading = {one.history.naming: one.history.last.story for one in ranked[::-1]}.values()
        # Of the histories with one last move, the one that has explained the least still waits.
        least = {one.history.last: one for one in sorted(found, key=lambda one: -one.history.cost)}
        kept, premises = list[Ranked](), set[Hashable]()
        for one in ranked:
            last = one.history.last
            variants[last.story] += 1
            has_room = variants[last.story] <= (most_variants if last.story in leading else 2)
            # Later play may still refute a close rival, but only while that is in the beam.
            width = _WIDEST if one.outlook < leader.outlook + MARGIN else _WIDTH
            has_room &= list(variants).index(last.story) < width
            has_room |= not premises.issuperset(one.history.premises)
            premises.update(one.history.premises)
            is_close = has_room and one.outlook < leader.outlook + _REACH
            is_kin = not settled or settled in last.back_to(settled.depth - 1)
            is_waiting = last in waiting or one.history.close_at > now - _CLOSE_RIVAL_OPEN_FOR
            if is_kin and (is_close or (is_waiting and least[last] is one)):
                if variants[last.story] == 1 and one.lasting < leader.lasting + _CLOSE:
                    one = one._replace(history=one.history._replace(close_at=now))
                kept.append(one)
            # Silent moves are not vouched for, so another history of its story stands in for it.
            elif all(other.history.last.story != last.story for other in kept):
                kept[0] = self._beaten(kept[0], one, gap := _behind(one, leader))
                if gap >= MARGIN:
                    kept[1:] = [_having_beaten_a_peer(other, one) for other in kept[1:]]
        # Another history may take the lead later, with the same moves in doubt.
        if new := kept[0].history.rivals[len(leader.history.rivals) :]:
            kept[1:] = [one._replace(history=sharing(one.history, new)) for one in kept[1:]]
        return sorted(kept, key=lambda one: one.total)

    def _step(self) -> None:
        roots: list[tuple[Ranked, Collection[object] | None]] = []
        for one in self.beam:
            history = idle.caught_up(one.history, self.seen, self._came, self._calls)
            tidy = idle.tidied(history, self.seen, self.scorer)
            roots.append((self._ranked(tidy), self._fresh if tidy.cards is history.cards else None))
        self.beam = self._pruned(self._searched(roots))
        self._came, self._calls, self._fresh, self._changed = [], [], set(), None

    def _read_again(self, old: Track, new: Track) -> None:
        """A history's cost follows the odds of the names that it gave."""

        def again(history: History) -> History:
            moves = history.last.back_to(history.last.depth - _READ_AGAIN)
            names = [
                c.name
                for move in moves
                for c in move.laid
                if c.track == old.serial and c.is_face_up
            ]
            change = sum(
                self.scorer.reading(new, n) - self.scorer.reading(old, n) for n in names[:1]
            )
            return history._replace(cost=history.cost + change)

        self.beam = [one._replace(history=again(one.history)) for one in self.beam]

    def _note(self, change: object) -> None:
        self._fresh.add(change)
        self._changed = (self._changed or (self.seen.time,))[0], self.seen.time

    def _is_due(self, observation: Observation) -> bool:
        if isinstance(observation, Said):
            return self.seen.is_blind or not any(map(str.isdecimal, observation.chances))
        if not (self._changed and isinstance(observation, Waited)):
            return isinstance(observation, Waited | Blind)
        (first, last), now = self._changed, self.seen.time
        return observation.is_over or now >= last + _QUIET or now >= first + _LONGEST_WAIT

    def _take(self, observation: Observation) -> None:
        self._checkpoints[-1].following.append(observation)
        if isinstance(observation, Came | Read) and observation.track in self._odds:
            observation = replace(observation, odds=self._odds[observation.track])
        old = self.seen.tracks.get(getattr(observation, "track", 0))
        self.seen.add(observation)
        match observation:
            case Came():
                self._came.append(observation.track)
                self._note(observation.track)
            case Left() if old:
                self._note(old.serial)
            case Read() if old:
                self._read_again(old, self.seen.tracks[old.serial])
            case Said():
                self._calls.append(observation)
                self._note(observation)
            case Waited(is_over=True):
                self._note(observation)
        if not self._is_due(observation):
            return
        self._step()
        if self.seen.time > self._checkpoints[-1].seen.time + _CHECKPOINT_EVERY:
            self._checkpoints.append(_Checkpoint(self.beam, self.seen.copy(), []))
            if self._checkpoints[1].seen.time < self.seen.time - SETTLED_AFTER:
                del self._checkpoints[0]

    @property
    def is_behind(self) -> bool:
        """Whether changes have come that are not weighed yet."""
        return self._changed is not None

    def catch_up(self) -> None:
        if self._changed:
            self._step()

    def observe(self, observation: Observation) -> None:
        if isinstance(observation, Came) and not (observation.is_face_up or self.model.has_backs):
            return
        if isinstance(observation, Came | Read):
            observation = replace(observation, odds=in_this_deck(observation.odds, self.best.game))
        if isinstance(observation, Read) and (old := self.seen.tracks.get(observation.track)):
            self._odds = {n: odds for n, odds in self._odds.items() if n in self.seen.tracks}
            self._odds[old.serial] = observation.odds
            if _has_new_names(old, observation.odds) and old.serial not in self._came:
                self.decode_again(old.since)
        self._take(observation)
        self._learn_seats()

    def _shown_seats(self) -> Seats | None:
        """The first showdown shows where all sit. A hand that fits no name may follow it."""
        best = self.best
        if self._may_reseat and (seats := seats_with_spare_hands(best, self.seen)):
            self._may_reseat = False
            return seats
        if not (best.seats.is_guess and best.last.outcomes):
            return None
        # The seats would stay where a showdown had put them, even once that is refuted.
        close = (one for one in self.beam if one.lasting < self.beam[0].lasting + MARGIN)
        is_firm = all(one.history.last.outcomes or one.history.last.is_private for one in close)
        hands, players = len(shown_hands(best.last)), len(best.game.players)
        if not is_firm or hands < max(2, players - 1):
            return None
        self._may_reseat &= hands < players
        return best.seats

    def _learn_seats(self) -> None:
        """Read the play before the first showdown again, with the seats that it shows."""
        if self._checkpoints[0].beam[0].history.last.act or not (seats := self._shown_seats()):
            return
        namings = list(enumerate(seats.namings()))
        least = min(cost for _, (cost, _) in namings)
        self.decode_again(
            -math.inf,
            begun_as=lambda history: [
                history._replace(cost=history.cost + cost - least, seats=seats, naming=at)
                for at, (cost, seats) in namings
                if cost < least + _REACH
            ],
        )

    def place_seats(self, bearings: Mapping[str, float]) -> None:
        """Where a user says that they are, which no showdown overrules."""
        self._may_reseat = False
        self.decode_again(
            -math.inf, begun_as=lambda h: [h._replace(seats=h.seats.placed(bearings))]
        )

    def decode_again(
        self,
        time: float,
        seen_as: Callable[[Observation], Observation] = lambda seen: seen,
        begun_as: Callable[[History], Iterable[History]] = lambda history: [history],
    ) -> None:
        """From before this time, or from as early as can be."""
        earlier = [at for at, point in enumerate(self._checkpoints) if point.seen.time < time]
        at = max(earlier, default=0)
        point = self._checkpoints[at]
        again = [seen for later in self._checkpoints[at:] for seen in later.following]
        self.beam = [one._replace(history=h) for one in point.beam for h in begun_as(one.history)]
        self._came, self._calls, self._fresh, self._changed = [], [], set(), None
        self.seen = point.seen.copy()
        self._checkpoints[at:] = [_Checkpoint(self.beam, point.seen, [])]
        for observation in again:
            self._take(seen_as(observation))
