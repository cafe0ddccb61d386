"""The swaps that may have changed the middle."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice, pairwise, product
from math import inf

from kiebitz.decoding.costs import COSTS, MARGIN
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import Doubt, Move, Standing
from kiebitz.decoding.observations import MIDDLE, Slot
from kiebitz.decoding.table_model import SEATS, TableModel
from kiebitz.games.schnauz import middle
from kiebitz.games.schnauz.hands import Shown
from kiebitz.games.schnauz.memory import TURN, UNFINISHED, Memory, Round, game_of
from kiebitz.i18n.phrases import phrase
from referee.cards import UNSEEN
from referee.events import Swap

_SWAPS_BACKWARDS, _MOST_SWAPS = 5, 4
# Another player's arm fits nearly as well if it costs less than this much more.
_DISPUTED = 2.0


def _swaps_of_round(history: Round) -> Iterator[tuple[int, Move, Swap]]:
    for back, (move, before) in enumerate(history.backwards()):
        if not game_of(before).round:
            return
        if isinstance(move.event, Swap):
            yield back, move, move.event


def unread(history: Round) -> Round:
    edits = {}
    for back, move, swap in _swaps_of_round(history):
        if not move.is_told:
            unseen = (UNSEEN,) * len(swap.given)
            edits[back] = [replace(move, event=Swap(swap.player, unseen, unseen))]
    return (history.retold(edits) if edits else None) or history


def _against_the_clock(history: Round, move: Move) -> tuple[Doubt, ...]:
    """A first round that goes right, swap after swap, has its names the wrong way round."""
    players, swap = history.game.players, move.event
    assert isinstance(swap, Swap)
    if len(players) < 3 or move.bearing is None or history.length > 4 * len(players) + 1:
        return ()
    order = [swap.player, *(earlier.player for _, _, earlier in _swaps_of_round(history))]
    steps = {(players.index(a) - players.index(b)) % len(players) for a, b in pairwise(order)}
    if len(order) != _SWAPS_BACKWARDS or steps != {len(players) - 1}:
        return ()
    facts = phrase("ask.who-swapped"), (move.bearing, True), "player", tuple(players)
    return (Doubt(SEATS, move.time, *facts, has_no_rivals=True),)


def _takes_back(history: Round, swap: Swap) -> bool:
    undone = Swap(swap.player, swap.taken, swap.given)
    last = history.last
    return bool(last and last.standing is Standing.LEGAL and last.event == undone)


def _may_finish(history: Round, swap: Swap) -> bool:
    """Whether this and the last may be parts of one swap, in which no card moves twice."""
    last = history.last and history.last.event
    if not (isinstance(last, Swap) and last.player == swap.player):
        return False
    return ({*last.given, *last.taken} - {UNSEEN}).isdisjoint([*swap.given, *swap.taken])


def _haste(history: Round, swap: Swap, given: tuple[Slot, ...]) -> float:
    """Two turns take their time, and the cards of one swap are laid without much pause."""
    first, last = given[0].since, given[-1].since
    pause, dawdled = last - history.memory.moved, max(0, last - first - UNFINISHED)
    if _may_finish(history, swap):
        haste = COSTS.misreading * min(1, max(0, 1.1 - pause / UNFINISHED))
    else:
        haste = COSTS.unseen_move * (pause < TURN / 3)
    return haste + COSTS.late_call_per_second * dawdled


def _played(model: TableModel[Memory], history: Round, move: Move) -> Round | None:
    """Where a swap contradicts earlier ones, its cards go unnamed sooner than be a foul."""
    swap = move.event
    assert isinstance(swap, Swap)
    if len(swap.given) == 2:
        due = model.at_turn_of(history, swap.player, move.time)
        rules = [foul.rule for foul in due.game.objections(swap)] if due else []
        # Straight after another swap, they are more likely the rest of that one.
        is_apart = move.time - history.memory.moved > UNFINISHED or not _may_finish(history, swap)
        is_only_that = rules == ["swap-two"] and UNSEEN not in swap.given and is_apart
        ripe = replace(move, ripens=move.time + UNFINISHED)
        return due.play(ripe, may_foul=True) if due and is_only_that else None
    if not (due := model.at_turn_of(history, swap.player, move.time)):
        return None
    unseen = (UNSEEN,) * len(swap.given)
    versions = swap, replace(swap, given=unseen), Swap(swap.player, unseen, unseen)
    for at, version in enumerate(versions):
        if played := due.play(replace(move, event=version)):
            return played.charged(COSTS.card_contradicted * (at > 0))
    return None


def _first_laid(slot: Slot, memory: Memory, seen: Evidence) -> float:
    """A card that is tidied gets a new track, but it was the first hand that brought it."""
    since = slot.since
    for gone in reversed(seen.left(MIDDLE)):
        is_same = gone.slot.name == slot.name and gone.slot.track not in memory.known
        if is_same and gone.slot.since < since < gone.time + 2 * TURN and slot.confidence > 0.9:
            since = gone.slot.since
    return since


def of_cards(
    model: TableModel[Memory], history: Round, given: tuple[Slot, ...], seen: Evidence
) -> Iterator[Round]:
    memory, now, match = history.memory, game_of(history).round, middle.comparison(history, seen)
    assert now
    time = max(slot.since for slot in given)
    was_blind = seen.unseen_since(min(memory.moved, time - TURN)) > TURN / 2
    # Several turns may have passed under an arm that lay across the middle.
    start, end = seen.covered
    was_blind |= end - start > UNFINISHED and abs(end - time) < TURN
    free = [at for at, slot in enumerate(match.slots) if not slot or slot.is_hidden]
    lying = [slot for slot in match.slots if slot and not slot.is_hidden]
    is_plain = sum(map(bool, match.slots)) == len(lying) == 1 and len(match.strays) == 2
    is_plain = is_plain and all(slot.confidence > 0.9 for slot in (*lying, *given))
    if len(free) < len(given) or (len(given) == 2 and not is_plain):
        return
    times = [_first_laid(slot, memory, seen) for slot in given]
    arms = [seen.movers(now.playing, laid, min(laid, memory.moved) - TURN / 2) for laid in times]
    movers = arms[-1]
    staying = {slot.track for slot in (*match.slots, *given) if slot}
    is_second = memory.moved > time - TURN
    options = []
    for places, (misread, cards) in product(
        combinations(free, len(given)), middle.namings(given, history)
    ):
        hidden = COSTS.hidden_move * sum(bool(match.slots[at]) for at in places)
        # A swap leaves the other cards where they lie, unless a second has come since.
        others = sum(not match.slots[at] for at in free if at not in places)
        hidden += COSTS.stray_card * max(0, others - len(match.strays) + len(given))
        for passes, player in enumerate(now.due):
            arm, bearing = max(each[player][0] for each in arms), movers[player][1]
            foretold = sum(card in now.cards.held_by(player) for card in cards)
            cost = COSTS.move + misread + hidden + arm - COSTS.card_foretold * foretold / 2
            cost += COSTS.unseen_move * (len(given) == 2 and (bearing is None or was_blind))
            taken = tuple(memory.middle[at] for at in places)
            # After several swaps that nobody saw, it is open who took which card.
            is_open = was_blind and (len(match.strays) > len(given) or is_second)
            swap = Swap(player, cards, (UNSEEN,) * len(taken) if is_open else taken)
            cost += 0 if was_blind else _haste(history, swap, given)
            cost += COSTS.unlikely_silent_move * _takes_back(history, swap)
            options.append((cost + COSTS.silent_move * passes, cost, swap, places))
    options.sort(key=lambda option: option[0])
    for whole, cost, swap, places in options[:_MOST_SWAPS]:
        if whole > min(options[0][0] + MARGIN, match.cost + MARGIN):
            break
        move = Move(swap, time, bearing=movers[swap.player][1])
        if doubts := _against_the_clock(history, move):
            move = replace(move, doubts=doubts)
        rivals = (rival for rival, _, other, _ in options if other.player != swap.player)
        if len(given) == 2 and min(rivals, default=inf) < whole + _DISPUTED:
            remark = phrase("watch.somebodys-foul")
            key = f"whose {time:.0f}"
            move = replace(move, disputed=Doubt(key, time, remark, matters=False, patience=0))
        if swapped := _played(model, history, move):
            lying_now = (
                *(c for at, c in enumerate(memory.middle) if at not in places),
                *swap.given,
            )
            swapped = swapped.charged(cost).noting(middle=lying_now, known=memory.known | staying)
            yield swapped.noting(moved=time, laying=given[0].since)


def _before_silence(history: Round) -> Round:
    while history.last and history.last.is_silent and history.before:
        history = history.before
    return history


def finished(model: TableModel[Memory], history: Round, seen: Evidence) -> Iterator[Round]:
    """What was taken for a swap, or for two, was only the start of a larger one."""
    spoken = (pair for pair in history.backwards() if not pair[0].is_silent)
    for last, before in islice(spoken, 2):
        is_recent = seen.time - last.time < 2 * UNFINISHED or last.standing is Standing.ALLOWED
        if not (isinstance(last.event, Swap) and is_recent) or last.is_told:
            return
        before = _before_silence(before)
        new = tuple(sorted(middle.new_cards(before, seen), key=lambda slot: slot.since))
        is_larger = set(last.event.given) < {slot.name for slot in new} and len(new) <= 3
        if is_larger and before.calls == history.calls:
            waited = COSTS.move + min(COSTS.stray_card, max(0, history.cost - before.cost) / 2)
            yield from of_cards(model, before.charged(waited), new, seen)


def _true_players(history: Round, hands: list[Shown], seen: Evidence) -> dict[int, str]:
    """The swaps, by their place from the end, whose cards turn up at another seat."""
    now = game_of(history).round
    assert now
    holders = {
        slot.name: seen.seats.nearest(now.playing, hand.bearing)
        for hand in hands
        for slot in hand.slots
        if slot.confidence > 0.9
    }
    changes = {}
    for back, _, swap in _swaps_of_round(history):
        takers = {holders.pop(card) for card in swap.taken if card in holders}
        player = takers.pop() if len(takers) == 1 else swap.player
        holders |= dict.fromkeys(set(swap.given) - {UNSEEN}, player)
        if player != swap.player:
            changes[back] = player
    return changes


def reassigned(
    model: TableModel[Memory], history: Round, hands: list[Shown], seen: Evidence
) -> Round | None:
    """Where a hand lies says more than where an arm seemed to come from."""
    if not (changes := _true_players(history, hands, seen)):
        return None
    tail = list(islice(history.backwards(), max(changes) + 1))
    again: Round | None = _before_silence(tail[-1][1])
    cost = 0.0
    for back, (move, _) in reversed(list(enumerate(tail))):
        if not again or move.is_told or again.calls != history.calls:
            return None
        if back in changes and isinstance(move.event, Swap):
            arm = 0 if move.bearing is None else seen.seats.cost(changes[back], move.bearing)
            cost += COSTS.move + min(COSTS.card_contradicted, arm)
            move = replace(move, event=replace(move.event, player=changes[back]))
        again = again if move.is_silent else model.after_silence(again, move)
    if not again:
        return None
    cost += COSTS.silent_move * (again.length - history.length)
    return again.noting(**vars(history.memory)).charged(history.cost - again.cost + cost)
