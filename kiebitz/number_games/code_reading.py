"""Compare one clear view of a row in Kraak de code with the code as the referee has it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from kiebitz.number_games.code_row import CodeRow
from kiebitz.number_games.rows import shapes_fit
from referee.events import Give
from referee.kraak_de_code.code import LENGTH, Code
from vision.steady import Lying


def closed_places(code: Code) -> list[int]:
    return [place for place in range(LENGTH) if place not in code.open_places]


@dataclass(frozen=True)
class CodeReading:
    """`numbers` holds the faces that could be read; `refused` is a given card that was."""

    row: CodeRow
    code: Code
    numbers: dict[Lying, int]
    refused: int | None

    @property
    def turned(self) -> int:
        """How many closed cards fewer there are than before."""
        return len(closed_places(self.code)) - len(self.row.backs)

    @cached_property
    def _known(self) -> set[int]:
        refused = [] if self.refused is None else [self.refused]
        return {*self.code.given, *self.code.opened.values(), *refused}

    @cached_property
    def new(self) -> dict[Lying, int]:
        # A card that is half covered by a stack reads as all sorts of numbers.
        fresh = {
            card: n
            for card, n in self.numbers.items()
            if n not in self._known and not card.under_hand
        }
        return {card: n for card, n in fresh.items() if not self.row.is_overlapped(card)}

    @property
    def unread(self) -> list[Lying]:
        """Faces that cannot be read, if they are more than the known cards that are not in view."""
        faces = (card for card in self.row.cards if card.sighting.is_face_up)
        unread = [c for c in faces if c not in self.numbers and not self.row.is_overlapped(c)]
        return unread if len(unread) > len(self._known - set(self.numbers.values())) else []

    def may_be_covered(self, number: int) -> bool:
        """Stacks have the highest card on top, and never reach past a closed one."""
        below = self.code.given.get(number, 0)
        gap = sum(place < below for place in closed_places(self.code))
        return any(n > number and self.row.closed_below(c) == gap for c, n in self.numbers.items())

    def place_of(self, card: Lying) -> int:
        """Of the lowest card that was turned over."""
        return closed_places(self.code)[self.row.closed_below(card)]

    def _fit(self, shapes: list[str | None], without: int | None = None) -> bool:
        places = (place for place in closed_places(self.code) if place != without)
        return shapes_fit([self.code.shapes[place] for place in places], shapes)

    def _were_closed(self, faces: Sequence[Lying]) -> bool:
        """Whether the row's shapes are as before, had these faces been turned back."""
        cards = (card for card in self.row.cards if card in faces or not card.sighting.is_face_up)
        deck = self.code.deck
        return self._fit([deck.get(self.new[c]) if c in faces else c.sighting.shape for c in cards])

    def hit(self, guessed: int | None) -> Lying | None:
        """The lowest new face that lies where a closed card lay, and has its shape."""
        fitting = filter(self._were_closed, combinations(self.new, self.turned))
        firsts = (min(faces, key=self.row.cards.index) for faces in fitting)
        return max(firsts, key=lambda card: (self.new[card] == guessed, card.since), default=None)

    def gone_places(self) -> list[int]:
        """Where a closed card that has vanished can have lain."""
        shapes, closed = [card.sighting.shape for card in self.row.backs], closed_places(self.code)
        return [place for place in closed if self._fit(shapes, without=place)] or closed

    def give(self, giver: str, card: Lying, hit: Lying | None = None) -> Give:
        """The place counts open code cards too; covered ones are taken to lie in order."""
        code, cards, number = self.code, self.row.cards, self.numbers[card]

        def gap_of(one: Lying) -> int:
            return self.row.closed_below(one) + (hit in cards[: cards.index(one)])

        edges, gap = [-1, *closed_places(code), LENGTH], gap_of(card)
        between = [code.opened.get(place) for place in range(edges[gap] + 1, edges[gap + 1])]
        if None in between:
            return Give(giver, None)
        lies_below = {
            n: cards.index(other) < cards.index(card)
            for other, n in self.numbers.items()
            if other not in (card, hit) and gap_of(other) == gap
        }
        below = (
            edges[gap] + 1 + sum(lies_below.get(n, n < number) for n in between if n is not None)
        )
        crossed = [
            n for n, is_below in lies_below.items() if is_below != (n < number) and n in code.given
        ]
        return Give(giver, number, below, crossed[0] if crossed and code.is_trusted else None)
