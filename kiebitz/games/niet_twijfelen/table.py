"""The table model of Niet twijfelen: a row of backs for each player, and a pile between them."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from kiebitz.decoding.costs import COSTS
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import Doubt, Move
from kiebitz.decoding.observations import HEARD, MIDDLE, Said, Slot
from kiebitz.decoding.rows import Rows
from kiebitz.decoding.table_model import CAMERA_LAG, SEATS, TableModel
from kiebitz.games.niet_twijfelen import numbers, pile
from kiebitz.games.niet_twijfelen.memory import (
    Count,
    Memory,
    Shapes,
    Story,
    counted,
    game_of,
    shape_of,
    without,
)
from kiebitz.i18n.phrases import phrase
from referee import Message
from referee.events import Call, Claim, Dealer, Event, Redeal, Reveal, Row
from referee.game import Game
from referee.niet_twijfelen.game import NietTwijfelen

# In seconds: how long a card on the pile is news, and how long the last card waits for a doubt.
_NEWS, _LAST_DOUBT = 6.0, 11.0
# Rows that have not grown for this long are as whole as they will get.
_DEALING = 3.0
# A hand stays at the pile about this long.
_VISIT = 0.8


def _size(game: NietTwijfelen) -> int:
    return len(game.hands[game.players[0]].shapes)


def _has_begun(game: NietTwijfelen) -> bool:
    return any(hand.plays for hand in game.hands.values())


def _left_in_row(game: NietTwijfelen, player: str) -> Shapes:
    hand = game.hands[player]
    row = tuple(hand.shapes)
    for play in hand.plays:
        row = without(row, play.shape)
    return row


def _with_row(history: Story, player: str, row: Shapes) -> Story:
    rows = list(history.memory.rows)
    rows[history.game.players.index(player)] = row
    return history.noting(rows=tuple(rows))


def _lost(time: float) -> Doubt:
    return Doubt(f"lost {time:.0f}", time, phrase("watch.lost-pile"), has_no_rivals=True)


class NietTwijfelenTable(TableModel[Memory]):
    def layout(self, game: Game) -> Rows:
        assert isinstance(game, NietTwijfelen)
        return Rows(len(game.players), _size(game))

    def memory(self, game: Game, seen: Evidence) -> Memory:
        assert isinstance(game, NietTwijfelen)
        rows = tuple(
            _left_in_row(game, name) if _has_begun(game) else None for name in game.players
        )
        known = frozenset(slot.track for slot in seen.middle.slots)
        began = min((slot.since for slot in seen.middle.slots), default=seen.time)
        return Memory(
            rows, known, began=began if game.pile else seen.time - 1, played=seen.time - 1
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

    def _counts(self, history: Story, seen: Evidence) -> dict[str, Count]:
        memory = history.memory
        return {
            player: counted(row, seen.rows.get(player), memory.heaps)
            for player, row in zip(history.game.players, memory.rows, strict=True)
            if row is not None
        }

    def _unplayed(self, history: Story, seen: Evidence) -> list[Slot]:
        """Backs that came to the middle, and that no move accounts for."""
        memory, slots = history.memory, (*(g.slot for g in seen.left(MIDDLE)), *seen.middle.slots)
        oldest = max(memory.played - 2 * CAMERA_LAG, memory.began)
        return [
            s
            for s in slots
            if s.since > oldest and not s.is_face_up and s.track not in memory.known
        ]

    def _whole_rows(self, history: Story, seen: Evidence) -> dict[str, Shapes]:
        """Before the first card: the rows that lie whole, and otherwise than remembered."""
        game, rows = game_of(history), {}
        for player, row in zip(game.players, history.memory.rows, strict=True):
            look = seen.rows.get(player)
            if look and len(look.lying) == _size(game):
                rows[player] = tuple(map(shape_of, look.lying))
            if row is not None and (rows.get(player) == row or None in rows.get(player, ())):
                del rows[player]
        return rows

    def _is_late(self, history: Story, seen: Evidence) -> bool:
        """Cards are played, though some row was never seen whole."""
        slots = [slot for look in seen.rows.values() for slot in look.slots]
        if len(seen.rows) < len(history.game.players) or not slots:
            return False
        has_pile = bool(seen.middle.lying) or len(seen.calls) > history.calls
        unlaid = [
            seen.rows[p]
            for p, row in zip(history.game.players, history.memory.rows, strict=True)
            if row is None
        ]
        newest = max((slot.since for look in unlaid for slot in look.slots), default=0)
        return has_pile and bool(unlaid) and seen.time - newest > _DEALING

    def misfit(self, history: Story, seen: Evidence) -> float:
        game = game_of(history)
        if game.winners:
            # The rows may be gathered now, but a card turned over says that play went on.
            return COSTS.unseen_move * bool(pile.turned_cards(history, seen))
        cost = 0.0 if _has_begun(game) else COSTS.stray_card * len(self._whole_rows(history, seen))
        if None in history.memory.rows:
            return cost + COSTS.unseen_move * self._is_late(history, seen)
        cost += sum(count.cost for count in self._counts(history, seen).values())
        news = [s for s in self._unplayed(history, seen) if seen.time - s.since < _NEWS]
        cost += COSTS.missing_card * min(2, len(news))
        if game.pile:
            cost += COSTS.unseen_move * bool(pile.turned_cards(history, seen))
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
        return phrase("watch.rows", size=_size(game_of(history))) if is_dealing else None

    def made(self, history: Story, seen: Evidence) -> Story:
        game, move, memory = game_of(history), history.last, history.memory
        assert move
        match move.event:
            case Claim(player) if history.before:
                rows = [
                    row if row is not None else _left_in_row(game_of(history.before), name)
                    for name, row in zip(game.players, memory.rows, strict=True)
                ]
                at = game.players.index(player)
                rows[at] = without(rows[at], game.pile[-1].shape)
                began = move.time if len(game.pile) == 1 else memory.began
                return history.noting(rows=tuple(rows), played=move.time, began=began)
            case Row(player):
                return _with_row(history, player, _left_in_row(game, player))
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
        for player in [call.player] if call.player else game.players:
            move = Move(Claim(player, number), call.time, call.source)
            if played := self.after_silence(history, move):
                yield self.made(played, seen).charged(cost)

    def _played(self, history: Story, move: Move, seen: Evidence) -> Iterator[Story]:
        """On the pile as it is, or on a new one after the old had gone unseen."""
        game, claim = game_of(history), move.event
        assert isinstance(claim, Claim)
        if not game.pile and game.turn != claim.player:
            doubts = (_lost(move.time) if _has_begun(game) else self._who_opened(history, move),)
            opener = Move(Dealer(claim.player), move.time, is_inferred=True, doubts=doubts)
            cost = COSTS.misreading if _has_begun(game) else COSTS.unlikely_silent_move
            history = (history.play(opener) or history).charged(cost * (not history.memory.is_late))
        fits = not game.pile or game.shape in (None, claim.shape) or claim.shape is None
        if fits and (played := self.after_silence(history, move)):
            yield played
        elif fits:
            yield from filter(None, [self._out_of_turn(history, move)])
        else:
            if due := self.at_turn_of(history, claim.player, move.time):
                yield from filter(
                    None, [due.play(replace(move, ripens=move.time + _DEALING), True)]
                )
                if misread := due.play(
                    replace(move, event=replace(claim, shape=None), doubts=(_lost(move.time),))
                ):
                    yield misread.charged(COSTS.lost_track)
        if game.pile and (not fits or seen.unseen_since(history.memory.played) > CAMERA_LAG):
            cost = (
                COSTS.hidden_move
                if seen.unseen_since(history.memory.played)
                else COSTS.unlikely_move
            )
            for closed in self._closed(history, seen, move.time - 0.1):
                if not game_of(closed).pile and not closed.game.winners:
                    yield from (one.charged(cost) for one in self._played(closed, move, seen))

    def _out_of_turn(self, history: Story, move: Move) -> Story | None:
        played = history.play(replace(move, ripens=move.time + _NEWS), may_foul=True)
        return played and played.charged(COSTS.unseen_move)

    def _who_opened(self, history: Story, move: Move) -> Doubt:
        players = tuple(history.game.players)
        question = phrase("ask.who-opened")
        seat = move.bearing or 0, False
        return Doubt(SEATS, move.time, question, seat, "player", players, has_no_rivals=True)

    def _moments(
        self, history: Story, player: str, shape: str | None, count: Count, seen: Evidence
    ) -> Iterator[tuple[float, float, Slot | None]]:
        """When this card may have been played, at what cost, and its track on the pile."""
        memory, players, look = history.memory, history.game.players, seen.rows.get(player)
        is_hidden, gone = shape in count.hidden, seen.left(look.zone) if look else []
        left = [one.time for one in gone if shape_of(one.slot) == shape]
        when = seen.time if is_hidden or not left else left[-1]
        doubt = COSTS.unlikely_silent_move * is_hidden
        tops = [s for s in self._unplayed(history, seen) if s.since > when - 2 * CAMERA_LAG]
        tops = [s for s in tops if None in (shape, shape_of(s)) or shape_of(s) == shape]
        if top := min(tops, key=lambda slot: abs(slot.since - when), default=None):
            arm, _ = seen.movers(players, top.since, memory.played - 0.5)[player]
            yield top.since, COSTS.move + arm / 2 + doubt, top
        # A card laid squarely on its like leaves the pile as it looked.
        earliest = max(memory.played + _VISIT, memory.began + _VISIT, when - _NEWS)
        visits = (reach for reach in seen.reaches if reach.time > earliest)
        visit = next((r.time for r in visits if seen.seats.cost(player, r.bearing) < 2), None)
        if visit and not (top and abs(top.since - visit) < 2 * _VISIT):
            yield visit + _VISIT / 2, COSTS.unlikely_silent_move + doubt, None
        if not (is_hidden or top):
            is_excused = seen.unseen_since(memory.played) > 1 or (memory.is_late and not shape)
            yield when, COSTS.move if is_excused else COSTS.unseen_move + COSTS.no_arm, None

    def _claims(self, history: Story, player: str, count: Count, seen: Evidence) -> Iterator[Story]:
        memory, look = history.memory, seen.rows.get(player)
        row, pile_shape = (
            memory.rows[history.game.players.index(player)] or (),
            game_of(history).shape,
        )
        likely = {None, pile_shape, *map(shape_of, self._unplayed(history, seen))}
        hidden = count.hidden & likely if pile_shape else count.hidden
        for shape in sorted(count.missing | hidden, key=str):
            for when, cost, top in self._moments(history, player, shape, count, seen):
                time = max(when, memory.played + 0.01)
                shown = shape or (shape_of(top) if top else None)
                claim = Claim(player, None, shape=shown)
                move = Move(claim, time, bearing=look.bearing if look else None)
                # A wrong shape is a foul only where it was seen on the pile.
                is_wrong = game_of(history).pile and pile_shape not in (None, shown) and shown
                for played in self._played(history.charged(cost), move, seen):
                    if is_wrong and not top and len(played.fouls) > len(history.fouls):
                        continue
                    began = time if len(game_of(played).pile) == 1 else memory.began
                    known = played.memory.known | ({top.track} if top else set())
                    played = _with_row(played, player, without(row, shape))
                    yield played.noting(known=known, began=began, played=time, collector=None)

    def _closed(self, history: Story, seen: Evidence, time: float) -> Iterator[Story]:
        """The pile is gone, and no card was seen turned."""
        was_blind = seen.unseen_since(history.memory.played) > CAMERA_LAG
        yield from filter(None, [pile.boxed(history, time)])
        for turned in pile.revealed(history, None, seen):
            yield turned.charged(COSTS.hidden_move if was_blind else COSTS.unlikely_move).noting(
                began=time
            )

    def _rows(self, history: Story, seen: Evidence) -> Iterator[Story]:
        if rows := self._whole_rows(history, seen):
            # Once a card lies in the middle, nobody sorts a row again.
            is_late = None not in history.memory.rows and self._unplayed(history, seen)
            history = history.charged(COSTS.unseen_move * bool(is_late))
            for player, row in rows.items():
                move = Move(Row(player, row), seen.time, bearing=seen.rows[player].bearing)
                # A row that cannot be sorted is more likely misread than a foul.
                history = _with_row(history.play(move) or history, player, row)
            yield history
        elif self._is_late(history, seen):
            size, players = _size(game_of(history)), history.game.players
            for player, remembered in zip(players, history.memory.rows, strict=True):
                if remembered is None:
                    shapes = (*map(shape_of, seen.rows[player].slots), *[None] * size)
                    history = _with_row(history, player, shapes[:size])
            late = Doubt("late", seen.time, phrase("watch.began-unseen-pile"), has_no_rivals=True)
            opener = Move(Dealer(players[0]), seen.time, is_inferred=True, doubts=(late,))
            if begun := history.play(opener):
                yield begun.charged(COSTS.unlikely_move).noting(is_late=True)

    def _heaps(self, history: Story, player: str, count: Count, seen: Evidence) -> Iterator[Story]:
        """A card too many in a row is the top of a collected pile."""
        game, memory = game_of(history), history.memory
        slots = [slot for slot in seen.rows[player].lying if slot.track not in memory.heaps]
        newest, extra = max(slots, key=lambda slot: slot.since), count.extra
        alike = [slot for slot in slots if shape_of(slot) in extra] or slots
        for slot in dict.fromkeys([alike[0], alike[-1], newest]):
            is_collected = 0 < slot.since - memory.began < 2 * _NEWS and not game.pile
            cost = COSTS.hidden_move if is_collected or not _has_begun(game) else COSTS.misreading
            yield history.noting(heaps=memory.heaps | {slot.track}).charged(cost)

    def moves(self, history: Story, seen: Evidence) -> Iterator[Story]:
        game = game_of(history)
        if not _has_begun(game):
            yield from self._rows(history, seen)
        if None in history.memory.rows:
            return
        for player, count in self._counts(history, seen).items():
            yield from self._claims(history, player, count, seen)
            if count.extra:
                yield from self._heaps(history, player, count, seen)
        if game.pile:
            for slot in pile.turned_cards(history, seen)[:1]:
                yield from pile.revealed(history, slot, seen)
            if self._is_over(history, seen):
                yield from self._closed(history, seen, seen.time - 0.5)


MODEL = NietTwijfelenTable()
