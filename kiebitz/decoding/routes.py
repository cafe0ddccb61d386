"""The acts that are open in a game, each with the silent moves that lead to it."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count
from typing import Any, NamedTuple

from kiebitz.decoding.table_model import Act, TableModel
from kiebitz.decoding.weights import Weights
from referee import Foul
from referee.events import Call, Event, verb_of
from referee.game import Game
from referee.notation import noted, notes_of
from referee.outcomes import Outcome, RoundBegun

# Silent moves that cost more than this in all are not tried.
_DEAREST = 22.0
_ROUTES_TO_AN_ACT = 3


class Judged(NamedTuple):
    game: Game
    outcomes: tuple[Outcome, ...]
    fouls: tuple[Foul, ...]


class Route(NamedTuple):
    cost: float
    game: Game
    silent: tuple[Event, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    # It needs a rare move, or one that the referee objects to.
    is_odd: bool = False
    # How many of its moves have a number, which nobody was heard to call.
    uncalled: int = 0


@lru_cache(maxsize=4096)
def judged(game: Game, event: Event, is_inferred: bool) -> Judged | None:
    """The game after this event, or None where it cannot go on. Games are shared, not changed.

    An inferred event stands on line 0.
    """
    objection = game.objection(event)
    if objection and not game.can_allow(objection):
        return None
    effects = (after := game.copy()).apply(event, int(not is_inferred))
    proved = (replace(one, hindsight=True) for one in effects if isinstance(one, Foul))
    outcomes = (one for one in effects if isinstance(one, Outcome))
    results = tuple(one for one in outcomes if not isinstance(one, RoundBegun))
    return Judged(after, results, (*filter(None, [objection]), *proved))


def played(game: Game, events: Sequence[Event], is_inferred: bool) -> Judged | None:
    so_far = Judged(game, (), ())
    for event in events:
        if not (step := judged(so_far.game, event, is_inferred)):
            return None
        so_far = Judged(step.game, so_far.outcomes + step.outcomes, so_far.fouls + step.fouls)
    return so_far


def inferred(event: Event) -> Event:
    return noted(event, notes_of(event) | {"inferred": "yes"})


class Router:
    def __init__(self, model: TableModel[Any], weights: Weights) -> None:
        self._model, self._weights = model, weights
        self.reachable = lru_cache(maxsize=256)(self._reachable)
        self.options = lru_cache(maxsize=256)(self._options)
        self._acts = lru_cache(maxsize=2048)(self._acts_of)

    def _acts_of(self, game: Game) -> tuple[Act, ...]:
        moves = () if game.winners else self._model.moves(game)
        return tuple(dict.fromkeys(act for move in moves for act in self._model.acts(game, move)))

    def _reachable(self, game: Game) -> list[Route]:
        """Each state that silent moves lead to, the cheapest first."""
        w, order, found = self._weights, count(1), dict[Hashable, Route]()
        queue = [(0.0, 0, Route(0.0, game), frozenset[str]())]
        while queue:
            _, _, route, passed_up = heappop(queue)
            if (state := self._model.state(route.game)) in found:
                continue
            found[state] = route
            acts = [act for act in self._acts(route.game) if act.is_silent]
            # What anybody may have said is put down to the first who could.
            anonymous = {
                a.move.word for a in acts if isinstance(a.move, Call) and a.move.is_anonymous
            }
            for act in acts:
                event = inferred(act.move)
                if verb_of(event) in passed_up or not (step := judged(route.game, event, True)):
                    continue
                cost = route.cost + (
                    w.rare if act.is_rare else w.forced if act.is_forced else w.silent
                )
                if (cost := cost + w.contradiction * bool(step.fouls)) < _DEAREST:
                    silent, outcomes = (*route.silent, event), route.outcomes + step.outcomes
                    longer = Route(
                        cost,
                        step.game,
                        silent,
                        outcomes,
                        route.is_odd or act.is_rare or bool(step.fouls),
                        route.uncalled + bool(act.number),
                    )
                    heappush(queue, (cost, next(order), longer, passed_up | anonymous))
        return list(found.values())

    def _options(self, game: Game) -> dict[Act, list[Route]]:
        options: dict[Act, list[Route]] = {}
        for route in self.reachable(game):
            for act in self._acts(route.game):
                if len(routes := options.setdefault(act, [])) < _ROUTES_TO_AN_ACT:
                    routes.append(route)
        return options
