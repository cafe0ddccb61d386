"""A beam search over the histories of a game."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from kiebitz.decoding.costs import COSTS
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import History, foul_key
from kiebitz.decoding.observations import Blind, Look, Observation, Reach, Waited
from kiebitz.decoding.table_model import TableModel
from referee.game import Game

_WIDTH, _RIVALS, _WAITING = 10, 10, 2
# How far behind the best a history may fall, and one that has another result.
_CLOSE, _REACH = 9.0, 14.0
# Without news, only this many histories are extended, for the moves that time brings.
_WIDTH_AT_REST = 2
_SLIGHT = 0.5
_MOST_MOVES_AT_ONCE = 40
# A table that no history explains must not stall the game: the search ends at this many.
_MOST_EXTENSIONS, _MOST_HISTORIES = 40, 400
# Only histories this close to the best are given a second move on one observation.
_PROMISING = 5.0
_LONGEST_STEP, _AFTER_A_GAP = 1.5, 12.0
# An answer can go back this many observations.
_CHECKPOINT_EVERY, _CHECKPOINTS = 40, 60


@dataclass(frozen=True)
class Ranked:
    """`misfit` is how the history disagrees with the table right now, and `past` all but that."""

    history: History[Any]
    misfit: float
    past: float
    total: float


@dataclass(frozen=True)
class _Checkpoint:
    beam: list[Ranked]
    seen: Evidence
    following: list[Observation]


def _is_news(observation: Observation, before: Evidence) -> bool:
    """Not so when cards were only hidden or uncovered, or when nothing happened."""
    if isinstance(observation, Look) and (old := before.looks.get(observation.zone)):
        cards, were = ([(s.track, s.name) for s in look.slots] for look in (observation, old))
        return cards != were
    return not isinstance(observation, Waited) or observation.is_over


def _promising(found: list[Ranked], width: int) -> list[Ranked]:
    """The best, and the best of each other score: one move often makes sense only with the next."""
    ranked = sorted(found, key=lambda one: one.total)
    by_score = {tuple(one.history.game.scores().values()): one for one in reversed(ranked)}
    rivals = [one for one in ranked[width:] if any(one is other for other in by_score.values())]
    return ranked[:width] + sorted(rivals, key=lambda one: one.past)[:width]


class Decoder:
    def __init__(self, model: TableModel[Any], game: Game, seen: Evidence) -> None:
        """It goes on from this game; the calls in `seen` are dealt with."""
        self.model, self.seen = model, seen
        start = History(game.copy(), model.memory(game, seen), calls=len(seen.calls))
        self.beam = [Ranked(start, 0, 0, 0)]
        self._checkpoints = [_Checkpoint(self.beam, seen, [])]

    def _ranked(self, history: History[Any]) -> Ranked:
        seen = self.seen
        misfit = 0 if seen.is_blind else self.model.misfit(history, seen)
        past = history.cost
        for foul, time in history.fouls:
            answer = seen.answers.get(foul_key(foul, time))
            # Just after a gap, the story is a guess.
            guessed = COSTS.foul * any(0 < time - gap.time < _AFTER_A_GAP for gap in seen.gaps)
            past += {None: guessed, "yes": -_REACH, "no": _REACH}[answer]
        now = misfit * (3 if seen.is_over else 1) + self.model.impatience(history, seen)
        return Ranked(history, misfit, past, past + now)

    def _key(self, history: History[Any]) -> Hashable:
        scores = tuple(history.game.scores().values())
        return self.model.state(history), scores, history.calls, len(history.fouls)

    def _extended(self, history: History[Any]) -> Iterator[History[Any]]:
        yield from self.model.called(history, self.seen)
        if not self.seen.is_blind and not history.game.winners:
            yield from self.model.moves(history, self.seen)
            yield from self._taken_back(history)

    def _taken_back(self, history: History[Any]) -> Iterator[History[Any]]:
        """A foul is taken back only where the table looks more as it did before."""
        if back := history.taken_back(self.seen.time):
            now, then = (self.model.misfit(one, self.seen) for one in (history, back))
            if then < now:
                yield back.charged(COSTS.foul_taken_back)

    def _pruned(self, found: list[Ranked]) -> list[Ranked]:
        """The best; the best for each other score and foul count; those that wait; a clean one."""
        ranked = sorted(found, key=lambda one: one.total)
        ranked = [one for one in ranked if one.past < ranked[0].total + _REACH]
        waiting = sorted(ranked, key=lambda one: one.past)[:_WAITING]
        fouls = len(ranked[0].history.fouls)
        waiting += [one for one in ranked if len(one.history.fouls) < fouls][:1]
        kept, outcomes = list[Ranked](), set()
        for one in ranked:
            history = one.history
            outcome = *history.game.scores().values(), len(history.fouls), len(history.story)
            is_rival = outcome not in outcomes and len(kept) < _WIDTH + _RIVALS
            is_close = one.total < ranked[0].total + (_REACH if is_rival else _CLOSE)
            if (
                any(one is other for other in waiting)
                or is_close
                and (len(kept) < _WIDTH or is_rival)
            ):
                kept.append(one)
                outcomes.add(outcome)
        return kept

    def _aged(self, one: Ranked, share: float, seconds: float, before: Evidence) -> Ranked:
        cost, history = one.misfit * share, one.history
        if cost and self.model.is_waiting(history, before):
            history, cost = history.charged(cost), 0
        return Ranked(
            history.puzzled(cost, self.seen.time, seconds), one.misfit, one.past, one.total
        )

    def _step(self, observation: Observation) -> None:
        before, self.seen = self.seen, self.seen.after(observation)
        seconds = min(_LONGEST_STEP, self.seen.time - before.time)
        # While a hand is at work, the table is between two states.
        is_excused = isinstance(observation, Blind) or before.is_busy
        share = 0 if is_excused else COSTS.per_second * seconds
        beam = [self._aged(one, share, seconds, before) for one in self.beam]
        if isinstance(observation, Reach):
            self.beam = beam
            return
        self.beam = self._pruned(self._searched(beam, _is_news(observation, before)))

    def _searched(self, beam: list[Ranked], is_news: bool) -> list[Ranked]:
        """The beam's histories, and those that further moves make of them."""
        found: dict[Hashable, Ranked] = {}
        fresh = [self.model.caught_up(one.history, self.seen) for one in beam]
        width, reach = (_WIDTH + _RIVALS, _REACH) if is_news else (_WIDTH_AT_REST, _PROMISING)
        for _ in range(_MOST_MOVES_AT_ONCE):
            added: dict[Hashable, Ranked] = {}
            for history in fresh:
                one, key = self._ranked(history), self._key(history)
                if key not in found or one.total < found[key].total - 1e-9:
                    found[key] = added[key] = one
            best = min(one.total for one in found.values())
            # A move can save no more than what the history leaves unexplained.
            open_ones = [o for o in added.values() if o.past + _SLIGHT < min(o.total, best + reach)]
            chosen = _promising(open_ones, width)
            longer = (
                h for o in chosen for h in islice(self._extended(o.history), _MOST_EXTENSIONS)
            )
            if not (fresh := list(islice(longer, max(0, _MOST_HISTORIES - len(found))))):
                break
            width, reach = min(width, _WIDTH_AT_REST + 2), min(reach, _PROMISING)
        return list(found.values())

    def observe(self, observation: Observation) -> None:
        self._step(observation)
        following = self._checkpoints[-1].following
        following.append(observation)
        if len(following) >= _CHECKPOINT_EVERY:
            self._checkpoints.append(_Checkpoint(self.beam, self.seen, []))
            del self._checkpoints[:-_CHECKPOINTS]

    def rewind(self, time: float) -> list[Observation]:
        """Go back to before this time, and return what has to be observed again."""
        earlier = [at for at, point in enumerate(self._checkpoints) if point.seen.time < time]
        at = max(earlier, default=0)
        point = self._checkpoints[at]
        again = [seen for later in self._checkpoints[at:] for seen in later.following]
        self.beam, self.seen = point.beam, point.seen
        self._checkpoints[at:] = [_Checkpoint(point.beam, point.seen, [])]
        return again
