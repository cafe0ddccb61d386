"""The cards that may have gone from a row to the pile."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf

from kiebitz.decoding.costs import COSTS
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import Doubt, Move
from kiebitz.decoding.observations import Slot
from kiebitz.decoding.table_model import CAMERA_LAG, SEATS, TableModel
from kiebitz.games.niet_twijfelen import pile, rows
from kiebitz.games.niet_twijfelen.memory import (
    DEALING,
    NEWS,
    Count,
    Memory,
    Story,
    game_of,
    shape_of,
    without,
)
from kiebitz.i18n.phrases import phrase
from referee.events import Claim, Dealer, Reveal

# A hand stays at the pile about this long.
_VISIT = 0.8
# In seconds: the least that it takes to collect a pile, or to put it back in the box.
_CLEARING = 2.0


def _lost(time: float) -> Doubt:
    return Doubt(f"lost {time:.0f}", time, phrase("watch.lost-pile"), has_no_rivals=True)


def _who_opened(history: Story, move: Move) -> Doubt:
    players = tuple(history.game.players)
    question = phrase("ask.who-opened")
    seat = move.bearing or 0, False
    return Doubt(SEATS, move.time, question, seat, "player", players, has_no_rivals=True)


def _out_of_turn(history: Story, move: Move) -> Story | None:
    played = history.play(replace(move, ripens=move.time + NEWS), may_foul=True)
    return played and played.charged(COSTS.unseen_move)


def closed(history: Story, seen: Evidence, time: float) -> Iterator[Story]:
    """The pile is gone, and no card was seen turned."""
    was_blind = seen.unseen_since(history.memory.played) > CAMERA_LAG
    yield from filter(None, [pile.boxed(history, time)])
    for turned in pile.revealed(history, None, seen):
        yield turned.charged(COSTS.hidden_move if was_blind else COSTS.unlikely_move).noting(
            began=time
        )


def _played(
    model: TableModel[Memory], history: Story, move: Move, seen: Evidence
) -> Iterator[Story]:
    """On the pile as it is, or on a new one after the old had gone unseen."""
    game, claim = game_of(history), move.event
    assert isinstance(claim, Claim)
    if not game.pile and game.turn != claim.player:
        doubts = (_lost(move.time) if rows.has_begun(game) else _who_opened(history, move),)
        opener = Move(Dealer(claim.player), move.time, is_inferred=True, doubts=doubts)
        cost = COSTS.misreading if rows.has_begun(game) else COSTS.unlikely_silent_move
        history = (history.play(opener) or history).charged(cost * (not history.memory.is_late))
    if (last := history.last) and isinstance(last.event, Reveal):
        history = history.charged(COSTS.unlikely_move * (move.time < last.time + _CLEARING))
    fits = not game.pile or game.shape in (None, claim.shape) or claim.shape is None
    if fits and (played := model.after_silence(history, move)):
        yield played
    elif fits:
        yield from filter(None, [_out_of_turn(history, move)])
    else:
        if due := model.at_turn_of(history, claim.player, move.time):
            yield from filter(None, [due.play(replace(move, ripens=move.time + DEALING), True)])
            if misread := due.play(
                replace(move, event=replace(claim, shape=None), doubts=(_lost(move.time),))
            ):
                yield misread.charged(COSTS.lost_track)
    if game.pile and (not fits or seen.unseen_since(history.memory.played) > CAMERA_LAG):
        cost = (
            COSTS.hidden_move if seen.unseen_since(history.memory.played) else COSTS.unlikely_move
        )
        for ended in closed(history, seen, move.time - 0.1):
            if not game_of(ended).pile and not ended.game.winners:
                yield from (one.charged(cost) for one in _played(model, ended, move, seen))
    elif game.pile and move.time > history.memory.played + 2 * _CLEARING:
        # The next pile may be opened at the old one's place before that was seen bare.
        ended_unseen = pile.boxed(history, move.time - 0.1)
        if ended_unseen and ended_unseen.game.view().turn == claim.player:
            cost = COSTS.unlikely_move if pile.can_go_higher(history) else COSTS.hidden_move
            yield from (one.charged(cost) for one in _played(model, ended_unseen, move, seen))


def _moments(
    history: Story, player: str, shape: str | None, count: Count, seen: Evidence
) -> Iterator[tuple[float, float, Slot | None]]:
    """When this card may have been played, at what cost, and its track on the pile."""
    memory, players, look = history.memory, history.game.players, seen.rows.get(player)
    is_hidden, gone = shape in count.hidden, seen.left(look.zone) if look else []
    left = [one.time for one in gone if shape_of(one.slot) == shape]
    when = seen.time if is_hidden or not left else left[-1]
    doubt = COSTS.unlikely_silent_move * is_hidden
    tops = [s for s in pile.unplayed(history, seen) if s.since > when - 2 * CAMERA_LAG]
    tops = [s for s in tops if None in (shape, shape_of(s)) or shape_of(s) == shape]
    if top := min(tops, key=lambda slot: abs(slot.since - when), default=None):
        arm, _ = seen.movers(players, top.since, memory.played - 0.5)[player]
        yield top.since, COSTS.move + arm / 2 + doubt, top
    # A card laid squarely on its like leaves the pile as it looked.
    earliest = max(memory.played + _VISIT, memory.began + _VISIT, when - NEWS)
    visits = (reach for reach in seen.reaches if reach.time > earliest)
    visit = next((r.time for r in visits if seen.seats.cost(player, r.bearing) < 2), None)
    if visit and not (top and abs(top.since - visit) < 2 * _VISIT):
        yield visit + _VISIT / 2, COSTS.unlikely_silent_move + doubt, None
    if not (is_hidden or top):
        is_excused = seen.unseen_since(memory.played) > 1 or (memory.is_late and not shape)
        yield when, COSTS.move if is_excused else COSTS.unseen_move + COSTS.no_arm, None


def of_player(
    model: TableModel[Memory], history: Story, player: str, count: Count, seen: Evidence
) -> Iterator[Story]:
    memory, look = history.memory, seen.rows.get(player)
    row, pile_shape = (
        memory.rows[history.game.players.index(player)] or (),
        game_of(history).shape,
    )
    likely = {None, pile_shape, *map(shape_of, pile.unplayed(history, seen))}
    hidden = count.hidden & likely if pile_shape else count.hidden
    # No card is played while the pile's top lies open, however late its row shows the gap.
    turned = min((slot.since for slot in pile.turned_cards(history, seen)), default=inf)
    turned = turned if seen.time - turned < NEWS else inf
    for shape in sorted(count.missing | hidden, key=str):
        for when, cost, top in _moments(history, player, shape, count, seen):
            time = max(min(when, turned - _VISIT / 2), memory.played + 0.01)
            shown = shape or (shape_of(top) if top else None)
            claim = Claim(player, None, shape=shown)
            # A card that went long ago, and never showed on the pile, may only be overlooked.
            is_guess = not top and when < memory.played - NEWS
            doubts = (_lost(time),) * is_guess
            move = Move(claim, time, bearing=look.bearing if look else None, doubts=doubts)
            # A wrong shape is a foul only where it was seen on the pile.
            is_wrong = game_of(history).pile and pile_shape not in (None, shown) and shown
            for played in _played(model, history.charged(cost), move, seen):
                if is_wrong and not top and len(played.fouls) > len(history.fouls):
                    continue
                began = time if len(game_of(played).pile) == 1 else memory.began
                known = played.memory.known | ({top.track} if top else set())
                played = rows.with_row(played, player, without(row, shape))
                yield played.noting(known=known, began=began, played=time, collector=None)
