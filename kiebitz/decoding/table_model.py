"""What a game adds to the pipeline, and what all games share: silent moves and calls."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Generic

from kiebitz.decoding.costs import COSTS
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import TURN_ORDER, History, Memory, Move, Standing
from kiebitz.decoding.layouts import Layout
from kiebitz.decoding.observations import HEARD, Look, Said, Told
from referee import Message
from referee.events import Call, Event, players_of, verb_of
from referee.game import Game

# In seconds: how far the camera may lag behind a call, and a call behind its move.
CAMERA_LAG, _TOLD_LATE = 2.0, 20.0
_SAID_LATE = 4.0
_LIKELIEST_CALLS = 3
# The key of a doubt about who sits where. It assumes a bearing, and whether the order is reversed.
SEATS = "seats"


def silently(event: Event, time: float) -> Move:
    if isinstance(event, Call):
        event = Call(event.player, event.word, is_inferred=True)
    return Move(event, time, TURN_ORDER, is_inferred=True)


def likeliest(call: Said) -> list[tuple[str, float]]:
    """What may have been said, each with its cost."""
    ranked = sorted(call.chances.items(), key=lambda pair: -pair[1])[:_LIKELIEST_CALLS]
    return [(word, -math.log(chance)) for word, chance in ranked if chance > 1e-3]


def _gist(event: Event) -> object:
    """The same for two events that name their cards in another order."""
    return sorted(str(event).split())


class TableModel(ABC, Generic[Memory]):
    """A game's zones, its next moves, and how the table looks then. No state, and no clock."""

    @abstractmethod
    def layout(self, game: Game) -> Layout: ...

    @abstractmethod
    def memory(self, game: Game, seen: Evidence) -> Memory:
        """What to go on from, when the game is as recorded and the cards lie as they do."""

    @abstractmethod
    def moves(self, history: History[Memory], seen: Evidence) -> Iterable[History[Memory]]:
        """The history with each move that the table suggests."""

    @abstractmethod
    def misfit(self, history: History[Memory], seen: Evidence) -> float:
        """The cost of all that does not look as this history would have it."""

    @abstractmethod
    def state(self, history: History[Memory]) -> Hashable:
        """Of histories with one state and score, only the cheapest goes on."""

    def is_waiting(self, history: History[Memory], seen: Evidence) -> bool:
        """Whether the table misfits only because a slow move is under way."""
        return False

    def public(self, history: History[Memory], seen: Evidence) -> set[int]:
        """The tracks that everyone may see."""
        return {slot.track for slot in seen.middle.slots}

    def nameable(self, history: History[Memory], seen: Evidence) -> list[Look]:
        """The zones whose open cards the players may be asked to name, to learn their deck."""
        return []

    def waiting(self, history: History[Memory], seen: Evidence) -> Message | None:
        """What the camera waits for, if that is more than the next move."""
        return None

    def caught_up(self, history: History[Memory], seen: Evidence) -> History[Memory]:
        """The same history, with what the table shows beyond doubt worked in."""
        return history

    def turn(self, history: History[Memory]) -> str | None:
        return history.game.view().turn

    def silent_moves(self, history: History[Memory]) -> Iterable[tuple[Event, float]]:
        """The moves open now that leave no trace on the table, with their costs."""
        passes = (move for move in history.game.legal_moves() if verb_of(move) == "pass")
        return [(move, COSTS.silent_move) for move in passes]

    def made(self, history: History[Memory], seen: Evidence) -> History[Memory]:
        """Bring the memory up to date after a move that a player told."""
        return history

    def numbers(
        self, history: History[Memory], call: Said, number: int, seen: Evidence
    ) -> Iterable[History[Memory]]:
        """The history with each meaning of a number that was called."""
        return ()

    def after_silence(
        self, history: History[Memory], move: Move, may_foul: bool = False
    ) -> History[Memory] | None:
        """Play a move, after the fewest silent ones that make it legal."""
        frontier = [history]
        for _ in range(len(history.game.players) + 3):
            if legal := [h for h in frontier if not h.objection(move.event)]:
                return min(legal, key=lambda h: h.cost).play(move, may_foul)
            frontier = [
                after.charged(cost)
                for before in frontier
                for event, cost in self.silent_moves(before)
                if (after := before.play(silently(event, move.time)))
            ]
        return None

    def at_turn_of(
        self, history: History[Memory], player: str, time: float
    ) -> History[Memory] | None:
        """The history once this player is due, after silent moves."""
        for _ in range(2 * len(history.game.players)):
            if self.turn(history) == player:
                return history
            event, cost = next(iter(self.silent_moves(history)), (None, 0))
            if event is None or not (after := history.play(silently(event, time))):
                break
            history = after.charged(cost)
        return None

    def _told(
        self, history: History[Memory], move: Move, seen: Evidence
    ) -> Iterator[History[Memory]]:
        """A player's own word counts once, also where the camera saw or inferred the move."""
        for back, (old, _) in enumerate(history.backwards()):
            if old.time < move.time - (_SAID_LATE if isinstance(move.event, Call) else _TOLD_LATE):
                break
            stands_in = old.is_silent and players_of(old.event) == players_of(move.event)
            is_same = _gist(old.event) == _gist(move.event)
            if not old.is_told and (is_same or (stands_in and isinstance(move.event, Call))):
                told = replace(move, time=old.time, doubts=())
                if confirmed := history.retold({back: [told]}):
                    yield confirmed.charged(-COSTS.move if is_same else COSTS.move)
                    if is_same and not stands_in:
                        return
        if played := self.after_silence(history, move, may_foul=move.is_told):
            yield self.made(played, seen)
        elif move.is_told and (refused := history.play(replace(move, standing=Standing.REFUSED))):
            yield refused

    def _word(
        self, history: History[Memory], call: Said, word: str, seen: Evidence
    ) -> Iterator[History[Memory]]:
        """A nameless word is the turn's, or that of a player who has just moved or passed."""
        if word not in history.game.verbs:
            return
        turn = self.turn(history)
        for player in [call.player] if call.player else history.game.players:
            is_sure = call.source != HEARD and player == (call.player or turn or player)
            move = Move(Call(player, word), call.time, call.source, is_told=is_sure)
            for told in self._told(history, move, seen):
                yield told if call.player or player == turn else told.charged(COSTS.silent_move)

    def called(self, history: History[Memory], seen: Evidence) -> Iterator[History[Memory]]:
        """The history with each meaning of the next call that it has not dealt with."""
        if history.calls >= len(seen.calls):
            return
        call, history = seen.calls[history.calls], history.hearing()
        if isinstance(call, Told):
            move = Move(call.event, call.time, call.source, is_told=True)
            yield from self._told(history, move, seen)
            return
        for word, cost in likeliest(call):
            if word.isdecimal():
                yield from self.numbers(history.charged(cost), call, int(word), seen)
            else:
                yield from self._word(history.charged(cost), call, word, seen)
        doubt = max(1e-3, 1 - sum(call.chances.values()))
        in_vain = COSTS.talk + min(COSTS.talk, -math.log(doubt))
        yield history.charged(in_vain if call.source == HEARD else COSTS.typed_in_vain)

    def impatience(self, history: History[Memory], seen: Evidence) -> float:
        """The cost of the calls that the history has not dealt with yet."""
        lag = 0 if seen.is_blind else CAMERA_LAG
        return sum(
            COSTS.lost_track * 2
            if seen.is_over or isinstance(call, Told)
            else COSTS.unseen_move * seen.is_blind
            + COSTS.hidden_move
            + COSTS.late_call_per_second * max(0, seen.time - call.time - lag)
            for call in seen.calls[history.calls :]
        )
