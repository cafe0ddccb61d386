"""One player's face-down row in Niet twijfelen: which cards have left it, and from where."""

from dataclasses import dataclass
from itertools import combinations

from kiebitz.number_games.rows import Line, is_blank, lines_in, shapes_fit
from vision.steady import Lying, TableView

# In card widths: how far a tidied row may grow, and how far an unmoved card may seem off.
_SLACK = 1.3
_UNMOVED = 0.17
_MOST_MISSING = 3


@dataclass(eq=False)
class Slot:
    """`place` counts from 1 in the row as laid out; None once it has been lost track of."""

    place: int | None
    shape: str | None
    offset: float
    missing_since: float | None = None


class ClosedRow:
    def __init__(self, line: Line, has_places: bool, time: float) -> None:
        self.line, self.slots = (
            line,
            [
                Slot(place if has_places else None, card.sighting.shape, line.offset(card))
                for place, card in enumerate(line.cards, 1)
            ],
        )
        self._span = self.slots[0].offset - _SLACK, self.slots[-1].offset + _SLACK
        # When the row was last seen with no card missing.
        self.whole_at = time
        self.is_clear = True
        self.missing: list[Slot] = []
        self.cards: list[Lying] = list(line.cards)
        # The card played last, in case it comes back, and whether it has.
        self._gone: tuple[int, Slot] | None = None
        self.has_returned = False
        self._table: tuple[Lying, ...] = ()
        self._here: list[Lying] = []
        self._judged: list[Lying] | None = None

    def likeliest(self, shape: str | None) -> Slot:
        """The card that was played, of those missing; the others may only be hard to see."""
        ranked = sorted(
            self.missing, key=lambda slot: (slot.shape == shape, slot.missing_since or 0)
        )
        if len(rivals := [slot for slot in ranked if slot.shape == ranked[-1].shape]) > 1:
            for slot in rivals:
                slot.place = None
        return ranked[-1]

    def play(self, slot: Slot, time: float) -> None:
        # That visit to the pile is accounted for, whatever else is missing.
        self.whole_at = time
        self._gone = self.slots.index(slot), slot
        self.slots.remove(slot)
        self.missing.remove(slot)

    def keep_played(self) -> None:
        self._gone = None

    def _follow(self, slots: list[Slot], cards: list[Lying]) -> None:
        for slot, card in zip(slots, cards, strict=True):
            slot.offset, slot.shape = self.line.offset(card), slot.shape or card.sighting.shape

    def _find_elsewhere(self, view: TableView) -> list[Lying]:
        """The camera was bumped, or the row pushed away."""
        shapes = [slot.shape for slot in self.slots]
        for line in lines_in(view, len(shapes)) if len(shapes) > 2 else []:
            is_near = float(abs(line.origin - self.line.origin).max()) < 3 * line.width
            if is_near and shapes_fit(shapes, [card.sighting.shape for card in line.cards]):
                self.line, self._table = line, ()
                self._span = (
                    line.offset(line.cards[0]) - _SLACK,
                    line.offset(line.cards[-1]) + _SLACK,
                )
                return list(line.cards)
        return []

    def _gaps(self, cards: list[Lying]) -> list[Slot]:
        """The slots that are empty, told by the shapes that stayed and by where they lie."""
        shapes, offsets = [c.sighting.shape for c in cards], [self.line.offset(c) for c in cards]

        def drift(kept: tuple[Slot, ...]) -> float:
            return max((abs(s.offset - at) for s, at in zip(kept, offsets, strict=True)), default=0)

        fitting = combinations(self.slots, len(cards))
        options = [kept for kept in fitting if shapes_fit([slot.shape for slot in kept], shapes)]
        if not options:
            return []
        best = min(options, key=drift)
        if drift(best) > _UNMOVED:
            for slot in self.slots:
                if len({kept.index(slot) if slot in kept else -1 for kept in options}) > 1:
                    slot.place = None
        return [slot for slot in self.slots if slot not in best]

    def _judge(self, view: TableView) -> None:
        cards, slots = self.cards, self.slots
        shapes = [card.sighting.shape for card in cards]
        if self._gone and len(cards) == len(slots) + 1:
            at, slot = self._gone
            if shapes_fit([s.shape for s in (*slots[:at], slot, *slots[at:])], shapes):
                slots.insert(at, slot)
                self._gone, self.has_returned = None, True
        if len(cards) != len(slots):
            self.cards = cards = self._find_elsewhere(view) or cards
        self.missing = []
        if len(cards) == len(slots):
            self._follow(slots, cards)
        elif 0 < len(slots) - len(cards) <= _MOST_MISSING:
            self.missing = self._gaps(cards)
        for slot in slots:
            slot.missing_since = (slot.missing_since or view.time) if slot in self.missing else None

    def look(self, view: TableView) -> None:
        line, (low, high) = self.line, self._span
        if view.cards is not self._table:
            self._table = view.cards
            self._here = [c for c in view.cards if low < line.offset(c) < high and line.holds(c)]
            self._here.sort(key=line.offset)
        here = self._here
        backs = [card for card in here if not card.sighting.is_face_up]
        if len(backs) > len(self.slots) and all(slot.shape for slot in self.slots):
            here, backs = ([card for card in some if not is_blank(card)] for some in (here, backs))
        is_whole = len(backs) == len(self.slots)
        # A face in the row is being peeked at, and has not left.
        self.is_clear = is_whole or (
            len(here) == len(backs) and line.is_clear(view, low + _SLACK, high - _SLACK)
        )
        if not self.is_clear:
            self.cards, self.missing, self._judged = backs, [], None
        elif backs != self._judged:
            self.cards = self._judged = backs
            self._judge(view)
        if len(self.cards) == len(self.slots):
            self.whole_at = view.time
