"""Compare a row as it should lie with the row as it was seen."""

import math
from functools import lru_cache

from kiebitz.decoding.costs import COSTS
from kiebitz.decoding.observations import Look, Slot
from referee.number_deck import SHAPES

# A row's cards from low to high: numbers, shapes, `unseen` for a back and `?` for an unread face.
Cards = tuple[int | str, ...]
UNREAD, CLOSED = "?", "unseen"
# An open card that does not show costs little, and next to nothing where it may lie in a stack.
_COVERED, _STACKED = 0.25, 0.03
# A count explains less than an order does, however well it fits.
UNTOLD = 0.9


def is_closed(card: int | str) -> bool:
    return isinstance(card, str) and card != UNREAD


@lru_cache(maxsize=4096)
def _pair_cost(card: int | str, slot: Slot) -> float:
    if is_closed(card) == slot.is_face_up:
        return math.inf
    if card in (UNREAD, CLOSED) or (is_closed(card) and slot.name not in SHAPES):
        return 0.2
    odds = dict(slot.odds)
    chance = odds.get(str(card), 0) + 0.3 * max(0, 1 - sum(odds.values())) + 0.01
    return max(0, -math.log(chance / max(0.3, slot.confidence)))


def _stray_cost(slot: Slot) -> float:
    if slot.is_hidden:
        return 0
    if slot.is_face_up:
        return COSTS.stray_card * (2.4 if slot.confidence > 0.9 else 0.6)
    return COSTS.stray_card


@lru_cache(maxsize=4096)
def misfit(cards: Cards, look: Look) -> float:
    """The cheapest edit that turns the one into the other."""
    strays = [_stray_cost(slot) for slot in look.slots]
    costs = [sum(strays[:at]) for at in range(len(strays) + 1)]
    for place, card in enumerate(cards):
        is_in_run = sum(not is_closed(near) for near in cards[max(0, place - 1) : place + 2]) > 1
        missing = COSTS.missing_card if is_closed(card) else _STACKED if is_in_run else _COVERED
        row = [costs[0] + missing]
        for at, slot in enumerate(look.slots):
            paired = costs[at] + _pair_cost(card, slot)
            row.append(min(paired, costs[at + 1] + missing, row[at] + strays[at]))
        costs = row
    return costs[-1]


def misfit_of_count(closed: int, look: Look) -> float:
    """Where the places are not known, only the closed cards are counted."""
    backs = [slot for slot in look.slots if not slot.is_face_up]
    surplus = sum(not slot.is_hidden for slot in backs) - closed
    missing = max(0, closed - len(backs))
    return UNTOLD + COSTS.stray_card * max(0, surplus) + COSTS.missing_card * missing
