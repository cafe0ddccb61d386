"""What a history of Niet twijfelen remembers, and how the rows should look by it."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from kiebitz.decoding.costs import COSTS
from kiebitz.decoding.history import History
from kiebitz.decoding.observations import Look, Slot
from referee.niet_twijfelen.game import NietTwijfelen
from referee.number_deck import SHAPES

# In seconds: a card on the pile is news this long, and rows that have not grown are whole.
NEWS, DEALING = 6.0, 3.0
# The shapes in a row; None where a back shows none, or was not seen.
Shapes = tuple[str | None, ...]


@dataclass(frozen=True)
class Memory:
    # In the order of the players. A row is None until it was seen whole.
    rows: tuple[Shapes | None, ...]
    # Tracks in the middle that a move accounts for, and heaps that lie in line with a row.
    known: frozenset[int] = frozenset()
    heaps: frozenset[int] = frozenset()
    # When the pile was opened or closed, and when the last card was played.
    began: float = -1
    played: float = -1
    # Who should take the pile that still lies there.
    collector: str | None = None
    # Cards were played before the camera saw the rows.
    is_late: bool = False


Story = History[Memory]


def game_of(history: Story) -> NietTwijfelen:
    assert isinstance(history.game, NietTwijfelen)
    return history.game


def shape_of(slot: Slot) -> str | None:
    return slot.name if slot.name in SHAPES and slot.confidence > 0.6 else None


def without(row: Shapes, shape: str | None) -> Shapes:
    """The row less one card of this shape, or less one that may have it."""
    at = row.index(shape) if shape in row else row.index(None) if None in row else 0
    return row[:at] + row[at + 1 :]


@dataclass(frozen=True)
class Count:
    """The shapes that a row lacks, those that may be hidden, and those that lie there too often."""

    cost: float
    missing: frozenset[str | None]
    hidden: frozenset[str | None]
    extra: frozenset[str | None]


@lru_cache(maxsize=1024)
def counted(row: Shapes, look: Look | None, heaps: frozenset[int]) -> Count:
    if look is None:
        return Count(0, frozenset(), frozenset(row), frozenset())
    slots = [slot for slot in look.slots if slot.track not in heaps]
    expected, lying = Counter(row), Counter(shape_of(s) for s in slots if not s.is_hidden)
    unseen, extra = expected - lying, lying - expected
    # A card whose shape is not known, on either side, stands for any other.
    wild = min(unseen[None], extra.total()) + min(extra[None], unseen.total())
    hidden = Counter(shape_of(slot) for slot in slots if slot.is_hidden)
    gone = unseen - hidden
    # Players close their gaps, so a hidden place that the row does not need may hold any card.
    spare = (hidden - unseen).total()
    lacks, surplus = max(0, gone.total() - wild - spare), extra.total() - wild
    cost = COSTS.missing_card * lacks + COSTS.stray_card * surplus
    missing = frozenset(gone if lacks else ())
    unsure = frozenset(unseen if unseen.total() > wild else ()) - missing
    return Count(cost, missing, unsure, frozenset(extra if surplus > 0 else ()))
