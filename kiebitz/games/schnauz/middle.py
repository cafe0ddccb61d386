"""The three open cards: how they lie against a history, and how they are laid anew."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from kiebitz.decoding.costs import COSTS
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import Move
from kiebitz.decoding.observations import MIDDLE, Slot
from kiebitz.decoding.table_model import TableModel
from kiebitz.games.schnauz.memory import (
    BETWEEN_ROUNDS,
    TURN,
    UNFINISHED,
    Memory,
    Round,
    game_of,
)
from kiebitz.games.schnauz.readings import Comparison, compared, names
from referee.cards import UNSEEN
from referee.events import Event, Middle, Swap


def namings(slots: tuple[Slot, ...], history: Round) -> list[tuple[float, tuple[str, ...]]]:
    """The two likeliest ways to name these cards."""
    options = product(*(names(slot, history.game.deck_cards).items() for slot in slots))
    ranked = sorted((sum(c for _, c in one), tuple(n for n, _ in one)) for one in options)
    return [one for one in ranked[:2] if one[0] < COSTS.card_contradicted]


def _renamed(event: Event, old: str, new: str) -> Event:
    def cards(listed: tuple[str, ...]) -> tuple[str, ...]:
        at = listed.index(old)
        return (*listed[:at], new, *listed[at + 1 :])

    if isinstance(event, Middle) and old in event.cards:
        return Middle(cards(event.cards))
    if isinstance(event, Swap) and old in event.given:
        return replace(event, given=cards(event.given))
    return event


def comparison(history: Round, seen: Evidence) -> Comparison:
    return compared(history.memory.middle, seen.middle, history.game.deck_cards)


def new_cards(history: Round, seen: Evidence) -> tuple[Slot, ...]:
    strays = comparison(history, seen).strays
    memory = history.memory
    # A hidden card from before the last move may be long gone.
    fresh = (s for s in strays if not s.is_hidden or s.since >= memory.moved - UNFINISHED)
    return tuple(slot for slot in fresh if slot.track not in memory.known)


def is_in_plain_sight(seen: Evidence) -> bool:
    """Three well-read cards and nothing else are in the middle, and no hand is at work there."""
    slots, touched = (
        seen.middle.slots,
        max([seen.middle.time, *(r.time for r in seen.reaches[-1:])]),
    )
    is_read = all(slot.confidence > 0.9 and not slot.is_hidden for slot in slots)
    return len(slots) == 3 and is_read and seen.time > touched + TURN / 3


def dealt(history: Round, seen: Evidence) -> tuple[Slot, ...]:
    """Three cards laid since the last round, and none that its end left lying about."""
    memory = history.memory
    since = memory.began + (BETWEEN_ROUNDS / 2 if memory.began >= 0 else 0)
    slots = [s for s in seen.middle.slots if s.track not in memory.known and s.since > since]
    slots = sorted(slots, key=lambda slot: (slot.is_hidden, slot.since))[:3]
    return tuple(slots) if len(slots) == 3 else ()


def laid(
    model: TableModel[Memory], history: Round, slots: tuple[Slot, ...], seen: Evidence
) -> Iterator[Round]:
    """A new middle: of a new round, or in place of one that all have passed on."""
    time, is_new = max(slot.since for slot in slots), not game_of(history).round
    known, first = frozenset(slot.track for slot in slots), min(slot.since for slot in slots)
    old = [gone.time for gone in seen.left(MIDDLE) if gone.slot.name in history.memory.middle]
    # Mostly the old cards are put away before the new ones come.
    is_crowded = any(comparison(history, seen).slots) or max(old, default=0) > first + TURN
    history = history.charged(COSTS.hidden_move * is_crowded)
    for cost, cards in namings(slots, history):
        if laid := model.after_silence(history, Move(Middle(cards), time)):
            passes = min(laid.cost - history.cost, COSTS.unlikely_silent_move)
            laid = laid.charged(history.cost - laid.cost + passes + cost + COSTS.move)
            began = first if is_new else history.memory.began
            # Players who lay their hands down early do so before the middle, in a late start.
            if is_new and history.memory.began < 0:
                began = first - BETWEEN_ROUNDS if first > BETWEEN_ROUNDS else -1
            laid = laid.noting(middle=cards, known=known, began=began, scored=None)
            yield laid.noting(moved=time, laying=first, renewed=time)


def came_and_went(history: Round, seen: Evidence) -> frozenset[int]:
    """Cards that lay in the middle since its last change, and that no move accounts for."""
    memory, last = history.memory, history.last and history.last.event
    if game_of(history).round:
        earliest = min(memory.moved, memory.laying) - TURN
    else:
        earliest = memory.moved + 2 * BETWEEN_ROUNDS if memory.began >= 0 else -1
    explained = (
        *memory.middle,
        *((*last.given, *last.taken) if isinstance(last, Swap) else ()),
    )
    return frozenset(
        gone.slot.track
        for gone in seen.left(MIDDLE)
        if earliest < gone.slot.since < gone.time - TURN / 2
        and gone.slot.track not in memory.known
        and gone.slot.confidence > 0.9
        and gone.slot.name not in (*explained, *(slot.name for slot in seen.middle.slots))
        and seen.time > gone.time + TURN / 2
    )


def read_again(history: Round, seen: Evidence) -> Iterator[Round]:
    """A card that lies where it did has got another name, so the move that laid it has too."""
    match, memory = comparison(history, seen), history.memory
    pairs = list(zip(memory.middle, match.slots, strict=True))
    left = (gone.slot for gone in seen.left(MIDDLE) if gone.slot.since >= memory.began)
    were_there = {slot.name for slot in left if slot.confidence > 0.9}
    missing = [name for name, slot in pairs if not slot and name not in were_there]
    unread = [(name, slot) for name, slot in pairs if slot and name == UNSEEN]
    strays = [slot for slot in match.strays if slot.track in memory.known]
    for old, slot in (*unread, *product(missing, strays)):
        if slot.confidence < 0.8 or slot.name not in history.game.deck_cards:
            continue
        for back, (move, _) in zip(range(40), history.backwards(), strict=False):
            if (event := _renamed(move.event, old, slot.name)) != move.event:
                if not move.is_told and (
                    again := history.retold({back: [replace(move, event=event)]})
                ):
                    at = memory.middle.index(old)
                    middle = (*memory.middle[:at], slot.name, *memory.middle[at + 1 :])
                    yield again.noting(middle=middle).charged(COSTS.move * (old != UNSEEN))
                break
