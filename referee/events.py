"""What can happen at a table, as small frozen values. `str(event)` is its line of notation."""

from dataclasses import dataclass

from referee.words import quoted


def _listed(items: tuple[object, ...]) -> str:
    return " ".join("?" if item is None else str(item) for item in items)


@dataclass(frozen=True)
class Call:
    """A move of one word: pass, knock, schnauz, fold, doubt, exchange, penalty or leave."""

    player: str
    word: str

    def __str__(self) -> str:
        return f"{quoted(self.player)} {self.word}"


@dataclass(frozen=True)
class Middle:
    cards: tuple[str, ...]

    def __str__(self) -> str:
        return f"middle {_listed(self.cards)}"


@dataclass(frozen=True)
class Swap:
    player: str
    given: tuple[str, ...]
    taken: tuple[str, ...]

    def __str__(self) -> str:
        return f"{quoted(self.player)} swap {_listed(self.given)} for {_listed(self.taken)}"


@dataclass(frozen=True)
class Show:
    player: str
    cards: tuple[str, ...]

    def __str__(self) -> str:
        return f"{quoted(self.player)} show {_listed(self.cards)}"


@dataclass(frozen=True)
class Join:
    player: str
    after: str

    def __str__(self) -> str:
        return f"{quoted(self.player)} join after {quoted(self.after)}"


@dataclass(frozen=True)
class Row:
    """Each card is a number, a shape, or None where nothing was seen."""

    player: str
    cards: tuple[int | str | None, ...]

    def __str__(self) -> str:
        return f"{quoted(self.player)} row {_listed(self.cards)}"


@dataclass(frozen=True)
class Claim:
    """`place` counts from 1 in the row as it was laid out."""

    player: str
    number: int
    card: int | None = None
    shape: str | None = None
    place: int | None = None

    def __str__(self) -> str:
        known = {"card": self.card, "shape": self.shape, "place": self.place}
        notes = "".join(f" {key}={value}" for key, value in known.items() if value is not None)
        return f"{quoted(self.player)} claim {self.number}{notes}"


@dataclass(frozen=True)
class Reveal:
    number: int

    def __str__(self) -> str:
        return f"reveal {self.number}"


@dataclass(frozen=True)
class Give:
    """`below` is the number of code cards that lie below the given card."""

    player: str
    number: int
    below: int

    def __str__(self) -> str:
        return f"{quoted(self.player)} give {self.number} after {self.below}"


@dataclass(frozen=True)
class Guess:
    """`place` counts from 1, and is None for a miss."""

    player: str
    number: int
    place: int | None

    def __str__(self) -> str:
        answer = "miss" if self.place is None else f"hit {self.place}"
        return f"{quoted(self.player)} guess {self.number} {answer}"


@dataclass(frozen=True)
class Redeal:
    def __str__(self) -> str:
        return "redeal"


@dataclass(frozen=True)
class Dealer:
    name: str

    def __str__(self) -> str:
        return f"dealer {quoted(self.name)}"


Event = Call | Middle | Swap | Show | Join | Row | Claim | Reveal | Give | Guess | Redeal | Dealer


@dataclass(frozen=True)
class Correction:
    """A line about other lines: undo, allow, fix, insert or drop."""

    word: str
    line: int | None = None
    event: Event | None = None

    def __str__(self) -> str:
        return _listed(
            tuple(part for part in (self.word, self.line, self.event) if part is not None)
        )
