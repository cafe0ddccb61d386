"""The table model of Niet twijfelen: a row of backs for each player, and a pile between them."""

from collections.abc import Hashable, Iterator

from kiebitz.decoding.costs import COSTS
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import Move
from kiebitz.decoding.observations import HEARD, MIDDLE, Said
from kiebitz.decoding.rows import Rows
from kiebitz.decoding.table_model import CAMERA_LAG, TableModel
from kiebitz.games.niet_twijfelen import claims, numbers, pile, rows
from kiebitz.games.niet_twijfelen.memory import (
    NEWS,
    Memory,
    Story,
    game_of,
    without,
)
from kiebitz.i18n.phrases import phrase
from referee import Message
from referee.events import Call, Claim, Event, Redeal, Reveal, Row
from referee.game import Game
from referee.niet_twijfelen.game import NietTwijfelen

# In seconds: how long the last card waits for a doubt.
_LAST_DOUBT = 11.0


class NietTwijfelenTable(TableModel[Memory]):
    def layout(self, game: Game) -> Rows:
        assert isinstance(game, NietTwijfelen)
        return Rows(len(game.players), rows.size(game))

    def memory(self, game: Game, seen: Evidence) -> Memory:
        assert isinstance(game, NietTwijfelen)
        left = tuple(
            rows.left_in_row(game, name) if rows.has_begun(game) else None for name in game.players
        )
        known = frozenset(slot.track for slot in seen.middle.slots)
        began = min((slot.since for slot in seen.middle.slots), default=seen.time)
        return Memory(
            left, known, began=began if game.pile else seen.time - 1, played=seen.time - 1
        )

    def state(self, history: Story) -> Hashable:
        game, memory = game_of(history), history.memory
        top = [(play.player, play.named or round(memory.played, 1)) for play in game.pile[-2:]]
        is_foul = bool(history.fouls and history.last) and history.last and history.last.standing
        return (
            memory.rows,
            len(memory.heaps),
            game.turn,
            game.doubter,
            len(game.pile),
            *top,
            is_foul,
        )

    def turn(self, history: Story) -> str | None:
        return game_of(history).turn

    def silent_moves(self, history: Story) -> list[tuple[Event, float]]:
        """The last pass of a lap boxes the pile, and that leaves a trace."""
        game = game_of(history)
        is_silent = game.pile and len(game.passers) < len(game.players) - 1 and not game.doubter
        return [(Call(game.turn, "pass"), pile.pass_cost(history))] if is_silent else []

    def misfit(self, history: Story, seen: Evidence) -> float:
        game = game_of(history)
        if game.winners:
            # The rows may be gathered now, but a card turned over says that play went on.
            return COSTS.unseen_move * bool(pile.turned_cards(history, seen))
        cost = 0.0 if rows.has_begun(game) else COSTS.stray_card * len(rows.whole(history, seen))
        if None in history.memory.rows:
            return cost + COSTS.unseen_move * rows.is_late(history, seen)
        cost += sum(count.cost for count in rows.counts(history, seen).values())
        news = [s for s in pile.unplayed(history, seen) if seen.time - s.since < NEWS]
        cost += COSTS.missing_card * min(2, len(news))
        if game.pile:
            turned = map(pile.is_read, pile.turned_cards(history, seen))
            cost += max((COSTS.unseen_move if r else COSTS.missing_card for r in turned), default=0)
            cost += COSTS.stray_card * self._is_over(history, seen)
        return cost

    def _is_over(self, history: Story, seen: Evidence) -> bool:
        """The pile is gone, or it holds somebody's last card and nobody doubts that."""
        is_last = not all(history.memory.rows)
        has_waited = seen.is_over or seen.time - history.memory.played > _LAST_DOUBT
        return pile.is_cleared(history, seen) or (is_last and has_waited)

    def public(self, history: Story, seen: Evidence) -> set[int]:
        """A face is public only once it has settled a doubt: players peek at their own."""
        slots = (slot for look in seen.looks.values() for slot in look.slots)
        return {s.track for s in slots if not s.is_face_up or s.track in history.memory.known}

    def waiting(self, history: Story, seen: Evidence) -> Message | None:
        is_dealing = None in history.memory.rows
        return phrase("watch.rows", size=rows.size(game_of(history))) if is_dealing else None

    def made(self, history: Story, seen: Evidence) -> Story:
        game, move, memory = game_of(history), history.last, history.memory
        assert move
        match move.event:
            case Claim(player) if history.before:
                left = [
                    row if row is not None else rows.left_in_row(game_of(history.before), name)
                    for name, row in zip(game.players, memory.rows, strict=True)
                ]
                at = game.players.index(player)
                left[at] = without(left[at], game.pile[-1].shape)
                began = move.time if len(game.pile) == 1 else memory.began
                return history.noting(rows=tuple(left), played=move.time, began=began)
            case Row(player):
                return rows.with_row(history, player, rows.left_in_row(game, player))
            case Redeal():
                return history.noting(**vars(self.memory(game, seen)))
            case Reveal():
                faces = {slot.track for slot in seen.middle.slots}
                return history.noting(known=memory.known | faces, began=move.time)
        return history

    def caught_up(self, history: Story, seen: Evidence) -> Story:
        """Whose hand takes a doubted pile says who lost the doubt."""
        collector, began = history.memory.collector, history.memory.began
        if not collector or any(slot.since <= began for slot in seen.middle.slots):
            return history
        time = max((gone.time for gone in seen.left(MIDDLE)), default=seen.time)
        cost, _ = seen.movers(history.game.players, time - 0.5, began + 0.5)[collector]
        return history.charged(cost * 0.75).noting(collector=None)

    def numbers(self, history: Story, call: Said, number: int, seen: Evidence) -> Iterator[Story]:
        yield from numbers.paired(history, call, number)
        game = game_of(history)
        is_due = seen.is_blind or seen.is_over or seen.time > call.time + CAMERA_LAG
        if call.source == HEARD and not seen.is_blind or not is_due or number not in game.deck:
            return
        # Its card was not seen.
        was_blind = seen.unseen_since(call.time - CAMERA_LAG) > 0
        cost = COSTS.hidden_move if was_blind else COSTS.unlikely_move
        doubts = (rows.begun_unseen(call.time),) if None in history.memory.rows else ()
        for player in [call.player] if call.player else game.players:
            move = Move(Claim(player, number), call.time, call.source, doubts=doubts)
            if played := self.after_silence(history, move):
                yield self.made(played, seen).charged(cost)

    def moves(self, history: Story, seen: Evidence) -> Iterator[Story]:
        game = game_of(history)
        if not rows.has_begun(game):
            yield from rows.dealt(history, seen)
        if None in history.memory.rows:
            return
        for player, count in rows.counts(history, seen).items():
            yield from claims.of_player(self, history, player, count, seen)
            if count.extra:
                yield from rows.heaps(history, player, count, seen)
        if game.pile:
            for slot in sorted(pile.turned_cards(history, seen), key=pile.is_read)[-1:]:
                yield from pile.revealed(history, slot, seen)
            if self._is_over(history, seen):
                yield from claims.closed(history, seen, seen.time - 0.5)


MODEL = NietTwijfelenTable()
