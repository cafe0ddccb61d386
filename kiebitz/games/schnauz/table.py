"""The table model of Schnauz: three open cards in the middle, and the hands shown at the end."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import combinations

from kiebitz.decoding.costs import COSTS
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.groups import Groups
from kiebitz.decoding.history import Move
from kiebitz.decoding.observations import Look
from kiebitz.decoding.table_model import TableModel
from kiebitz.games.schnauz import endings, middle, showdown, swaps
from kiebitz.games.schnauz.closing import closings
from kiebitz.games.schnauz.hands import shown_in
from kiebitz.games.schnauz.memory import (
    BETWEEN_ROUNDS,
    LAST_HAND,
    Memory,
    Round,
    game_of,
)
from kiebitz.i18n.phrases import phrase
from referee import Message
from referee.events import Call, Event, Middle, Show, Swap
from referee.game import Game
from referee.schnauz.game import Schnauz
from referee.schnauz.round import Phase


class SchnauzTable(TableModel[Memory]):
    def layout(self, game: Game) -> Groups:
        return Groups(3)

    def memory(self, game: Game, seen: Evidence) -> Memory:
        assert isinstance(game, Schnauz)
        middle = tuple(game.round.cards.middle) if game.round else ()
        known = frozenset(slot.track for slot in seen.middle.slots)
        oldest = min((slot.since for slot in seen.middle.slots), default=-1)
        memory = Memory(middle, known, oldest if game.round or not known else seen.time, oldest)
        if game.round and game.round.phase is Phase.SHOWDOWN:
            return replace(
                memory, dismissed=frozenset(s.track for p in seen.places for s in p.slots)
            )
        return memory

    def state(self, history: Round) -> Hashable:
        game, memory = game_of(history), history.memory
        if not (now := game.round):
            return game.dealer
        holders = frozenset((card, by[0]) for card, by in now.cards.taken.items())
        return frozenset(memory.middle), now.phase, *now.due, holders, now.stock

    def turn(self, history: Round) -> str | None:
        now = game_of(history).round
        return now.turn if now else None

    def silent_moves(self, history: Round) -> list[tuple[Event, float]]:
        now = game_of(history).round
        return [(Call(now.turn, "pass"), COSTS.silent_move)] if now and now.turn else []

    def after_silence(self, history: Round, move: Move, may_foul: bool = False) -> Round | None:
        """A hand that is typed ends the turns, and outweighs the swaps that the camera read."""
        if not isinstance(move.event, Show) or not game_of(history).round:
            return super().after_silence(history, move, may_foul)
        if history.objection(move.event):
            history = next(iter(closings(history, (), move.time)), history)
        if history.objection(move.event):
            return None
        return history.play(move) or swaps.unread(history).play(move, may_foul)

    def misfit(self, history: Round, seen: Evidence) -> float:
        now = game_of(history).round
        if not now:
            fresh = len(middle.dealt(history, seen))
            hands = endings.dealt_hands(history, seen)
            aces, is_showdown = any(map(endings.is_blitz, hands)), len(hands) > 1
            is_played_on = endings.is_played_on(history, seen)
            return COSTS.stray_card * (fresh + 3 * aces + is_showdown + 6 * is_played_on)
        hands = shown_in(history, seen)
        is_showdown = len(hands) >= len(now.yet_to_show) or any(map(endings.is_blitz, hands))
        shown = COSTS.misreading if is_showdown else COSTS.missing_card * len(hands)
        if hands and endings.is_given_up(history, hands, seen):
            shown = COSTS.misreading
        match = middle.comparison(history, seen)
        # A middle that was cleared is laid anew card by card.
        is_being_laid = not any(match.slots) and len(match.strays) < 3
        weight = COSTS.plain_sight if middle.is_in_plain_sight(seen) else 1
        return shown + (COSTS.stray_card if is_being_laid else match.cost * weight)

    def is_waiting(self, history: Round, seen: Evidence) -> bool:
        return bool(game_of(history).round and shown_in(history, seen))

    def public(self, history: Round, seen: Evidence) -> set[int]:
        """A hand is public once its round is scored: until then it may only be held still."""
        tracks = {slot.track for slot in seen.middle.slots}
        return tracks | history.memory.known if history.memory.scored else tracks

    def nameable(self, history: Round, seen: Evidence) -> list[Look]:
        public = self.public(history, seen)
        looks = seen.middle, *seen.places
        return [look for look in looks if all(slot.track in public for slot in look.slots)]

    def waiting(self, history: Round, seen: Evidence) -> Message | None:
        now = game_of(history).round
        if now and len(hands := shown_in(history, seen)) >= 2:
            return phrase("watch.hands", seen=len(hands), count=len(now.yet_to_show))
        return None

    def made(self, history: Round, seen: Evidence) -> Round:
        now, move = game_of(history).round, history.last
        assert move
        if not now and history.before and game_of(history.before).round:
            known = frozenset(slot.track for look in seen.looks.values() for slot in look.slots)
            return history.noting(**vars(Memory((), known, move.time, move.time)))
        if now and isinstance(move.event, Middle | Swap):
            is_new = not (history.before and game_of(history.before).round)
            began = move.time - BETWEEN_ROUNDS if is_new else history.memory.began
            return history.noting(middle=tuple(now.cards.middle), began=began, scored=None)
        return history

    def caught_up(self, history: Round, seen: Evidence) -> Round:
        """Until the next deal, a round is scored again whenever more of its hands is seen."""
        if unexplained := middle.came_and_went(history, seen):
            cost, known = COSTS.card_contradicted * len(unexplained), history.memory.known
            return history.puzzled(cost, seen.time).noting(known=known | unexplained)
        if was := history.memory.scored:
            hands = shown_in(was.before, seen)
            is_more = sum(len(hand.slots) for hand in hands) > sum(map(len, was.hands))
            ended = history.memory.began
            is_lying = any(hand.is_lying and hand.since <= ended for hand in hands)
            is_soon = seen.time < ended + LAST_HAND * (4 if is_lying else 1)
            is_fresh = all(hand.since <= ended for hand in hands)
            if is_soon and (is_more or is_fresh and showdown.signature(hands) != was.hands):
                before = was.undone(history)
                if before.calls == history.calls and len(hands) >= len(was.hands):
                    return before.charged(-COSTS.move)
        return history

    def moves(self, history: Round, seen: Evidence) -> Iterator[Round]:
        if not game_of(history).round:
            if slots := middle.dealt(history, seen):
                yield from middle.laid(self, history, slots, seen)
            yield from endings.dealt_blitz(history, seen)
            for reopened in endings.reopened(history, seen):
                yield from self.moves(reopened, seen)
            return
        new = tuple(sorted(middle.new_cards(history, seen), key=lambda slot: slot.since))
        for size in (1, 2, 3):
            for given in combinations(new[:4], size):
                yield from swaps.of_cards(self, history, given, seen)
        if len(new) >= 3:
            yield from middle.laid(self, history, new[-3:], seen)
        if new:
            yield from swaps.finished(self, history, seen)
        yield from middle.read_again(history, seen)
        yield from endings.of_round(history, seen)
        if retold := swaps.reassigned(self, history, shown_in(history, seen), seen):
            yield from endings.of_round(retold, seen)


MODEL = SchnauzTable()
