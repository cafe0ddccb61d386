"""The players' rows: as they were dealt, and as they should lie now."""

from collections.abc import Iterator

from kiebitz.decoding.costs import COSTS
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import Doubt, Move
from kiebitz.games.niet_twijfelen import pile
from kiebitz.games.niet_twijfelen.memory import (
    DEALING,
    NEWS,
    Count,
    Shapes,
    Story,
    counted,
    game_of,
    shape_of,
    without,
)
from kiebitz.i18n.phrases import phrase
from referee.events import Dealer, Row
from referee.niet_twijfelen.game import NietTwijfelen


def size(game: NietTwijfelen) -> int:
    return len(game.hands[game.players[0]].shapes)


def has_begun(game: NietTwijfelen) -> bool:
    return any(hand.plays for hand in game.hands.values())


def left_in_row(game: NietTwijfelen, player: str) -> Shapes:
    hand = game.hands[player]
    row = tuple(hand.shapes)
    for play in hand.plays:
        row = without(row, play.shape)
    return row


def with_row(history: Story, player: str, row: Shapes) -> Story:
    rows = list(history.memory.rows)
    rows[history.game.players.index(player)] = row
    return history.noting(rows=tuple(rows))


def counts(history: Story, seen: Evidence) -> dict[str, Count]:
    memory = history.memory
    return {
        player: counted(row, seen.rows.get(player), memory.heaps)
        for player, row in zip(history.game.players, memory.rows, strict=True)
        if row is not None
    }


def whole(history: Story, seen: Evidence) -> dict[str, Shapes]:
    """Before the first card: the rows that lie whole, and otherwise than remembered."""
    game, rows = game_of(history), {}
    for player, row in zip(game.players, history.memory.rows, strict=True):
        look = seen.rows.get(player)
        if look and len(look.lying) == size(game):
            rows[player] = tuple(map(shape_of, look.lying))
        if row is not None and (rows.get(player) == row or None in rows.get(player, ())):
            del rows[player]
    return rows


def is_late(history: Story, seen: Evidence) -> bool:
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
    return has_pile and bool(unlaid) and seen.time - newest > DEALING


def begun_unseen(time: float) -> Doubt:
    return Doubt("late", time, phrase("watch.began-unseen-pile"), has_no_rivals=True)


def dealt(history: Story, seen: Evidence) -> Iterator[Story]:
    if rows := whole(history, seen):
        # Once a card lies in the middle, nobody sorts a row again.
        is_in_play = None not in history.memory.rows and pile.unplayed(history, seen)
        history = history.charged(COSTS.unseen_move * bool(is_in_play))
        for player, row in rows.items():
            move = Move(Row(player, row), seen.time, bearing=seen.rows[player].bearing)
            # A row that cannot be sorted is more likely misread than a foul.
            history = with_row(history.play(move) or history, player, row)
        yield history
    elif is_late(history, seen):
        length, players = size(game_of(history)), history.game.players
        for player, remembered in zip(players, history.memory.rows, strict=True):
            if remembered is None:
                shapes = (*map(shape_of, seen.rows[player].slots), *[None] * length)
                history = with_row(history, player, shapes[:length])
        late = begun_unseen(seen.time)
        opener = Move(Dealer(players[0]), seen.time, is_inferred=True, doubts=(late,))
        if begun := history.play(opener):
            yield begun.charged(COSTS.unlikely_move).noting(is_late=True)


def heaps(history: Story, player: str, count: Count, seen: Evidence) -> Iterator[Story]:
    """A card too many in a row is the top of a collected pile."""
    game, memory = game_of(history), history.memory
    slots = [slot for slot in seen.rows[player].lying if slot.track not in memory.heaps]
    newest, extra = max(slots, key=lambda slot: slot.since), count.extra
    alike = [slot for slot in slots if shape_of(slot) in extra] or slots
    for slot in dict.fromkeys([alike[0], alike[-1], newest]):
        is_collected = 0 < slot.since - memory.began < 2 * NEWS and not game.pile
        cost = COSTS.hidden_move if is_collected or not has_begun(game) else COSTS.misreading
        yield history.noting(heaps=memory.heaps | {slot.track}).charged(cost)
