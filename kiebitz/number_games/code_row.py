"""One player's row in Kraak de code: closed cards, and open ones between them."""

from kiebitz.number_games.rows import Line, is_blank
from vision import geometry
from vision.steady import Lying, TableView

# In card widths: the gap that is made for a card, and the room at the ends where one may be laid.
_WIDEST_GAP = 2.8
_ROOM = 1.2


class CodeRow:
    def __init__(self, line: Line) -> None:
        self.line = line
        self._span = line.offset(line.cards[0]), line.offset(line.cards[-1])
        self.cards = list(line.cards)
        self._has_shapes = any(card.sighting.shape for card in line.cards)
        self.is_clear = True
        self._table: tuple[Lying, ...] | None = None
        self._extent = self._span

    @property
    def backs(self) -> list[Lying]:
        return [card for card in self.cards if not card.sighting.is_face_up]

    def closed_below(self, card: Lying) -> int:
        return sum(not other.sighting.is_face_up for other in self.cards[: self.cards.index(card)])

    def is_overlapped(self, card: Lying) -> bool:
        outlines = (other.sighting.corners for other in self.cards if other is not card)
        return any(geometry.overlap(card.sighting.corners, other) > 0.15 for other in outlines)

    def _gather(self, view: TableView) -> None:
        line, (low, high) = self.line, self._span
        inline = sorted(
            ((line.offset(c), c) for c in view.cards if line.holds(c)), key=lambda pair: pair[0]
        )
        for offset, _ in inline:
            high = offset if high < offset < high + _WIDEST_GAP else high
        for offset, _ in reversed(inline):
            low = offset if low - _WIDEST_GAP < offset < low else low
        self.cards = [card for offset, card in inline if low <= offset <= high]
        if self._has_shapes and self.cards:
            ends = self.cards[0], self.cards[-1]
            strays = [
                c
                for c in ends
                if is_blank(c) and not self._span[0] - 0.5 < line.offset(c) < self._span[1] + 0.5
            ]
            self.cards = [card for card in self.cards if card not in strays]
        self._table, self._extent = view.cards, (low - _ROOM / 2, high + _ROOM / 2)

    def look(self, view: TableView) -> None:
        if view.cards is not self._table:
            self._gather(view)
        self.is_clear = self.line.is_clear(view, *self._extent)

    def settle(self, size: tuple[int, int]) -> None:
        """Every card is accounted for, so this is where the row now lies."""
        if len(self.cards) > 2 and set(self.cards) != set(self.line.cards):
            self.line = line = Line.through(self.cards, size)
            self._table = None
            self._span = line.offset(line.cards[0]), line.offset(line.cards[-1])
