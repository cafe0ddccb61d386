"""Weigh a slot's readings against the deck, and compare the middle with what should lie there."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations

from kiebitz.decoding.costs import COSTS
from kiebitz.decoding.observations import Look, Slot
from referee.cards import UNSEEN

Deck = tuple[object, ...]
# The readers understate how sure they are of a card that they name.
_NAMED, _UNDERSTATED = 0.8, 3.5
_MOST_SLOTS = 7


@lru_cache(maxsize=1024)
def names(slot: Slot, deck: Deck) -> dict[str, float]:
    """The cost of each likely name, and of `?` for a card that was not read."""
    odds = {name: share for name, share in slot.odds if name in deck and share > 0.02}
    odds[UNSEEN] = max(1e-3, 1 - sum(odds.values()))
    best = max(odds, key=lambda name: odds[name])
    is_named = best != UNSEEN and odds[best] >= _NAMED
    return {
        name: math.log(odds[best] / share) + _UNDERSTATED * (is_named and name != best)
        for name, share in odds.items()
    }


def name_cost(slot: Slot, name: str, deck: Deck) -> float:
    costs = names(slot, deck)
    return 0.3 if name == UNSEEN else costs.get(name, costs[UNSEEN] + 1)


@dataclass(frozen=True)
class Comparison:
    """Each expected card's slot, or None where it is missing; and the slots left over."""

    cost: float
    slots: tuple[Slot | None, ...]
    strays: tuple[Slot, ...]


@lru_cache(maxsize=1024)
def compared(middle: tuple[str, ...], look: Look, deck: Deck) -> Comparison:
    slots = sorted(look.slots, key=lambda slot: slot.is_hidden)[:_MOST_SLOTS]
    # What pairing a card with a slot saves, against one missing and the other astray.
    savings = [
        [
            COSTS.missing_card / 2
            + COSTS.stray_card * (not slot.is_hidden)
            - name_cost(slot, name, deck)
            for slot in slots
        ]
        + [0.0] * len(middle)
        for name in middle
    ]
    useful = [at for at in range(len(slots)) if any(row[at] > 0 for row in savings)]
    choices = permutations([*useful, *range(len(slots), len(slots) + len(middle))], len(middle))
    best = max(choices, key=lambda ats: sum(row[at] for row, at in zip(savings, ats, strict=True)))
    saved = sum(row[at] for row, at in zip(savings, best, strict=True))
    cost = len(middle) * COSTS.missing_card / 2 + COSTS.stray_card * len(look.lying) - saved
    strays = tuple(slot for at, slot in enumerate(slots) if at not in best)
    return Comparison(cost, tuple(slots[at] if at < len(slots) else None for at in best), strays)
