"""What a game adds to the pipeline: what each of its moves does to the table."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from enum import Enum, auto
from typing import ClassVar, Generic, NamedTuple, TypeVar

from referee.events import Event
from referee.game import Game
from referee.outcomes import Outcome, RoundVoided

Rules = TypeVar("Rules", bound=Game)
# Cards lie in a few side by side, in a line that grows and shrinks, or on top of each other.
SPREAD, ROW, STACK = "spread", "row", "stack"


class Zone(NamedTuple):
    """It lies in front of its owner, or else in the middle."""

    layout: str
    owner: str = ""


class Cards(NamedTuple):
    zone: Zone
    size: int = 1
    is_face_up: bool = True


class Card(NamedTuple):
    """A card that a history has on the table. A back's name is its shape, and `?` is unread."""

    zone: Zone
    name: str
    is_face_up: bool = True
    # 0 for a card that was not seen.
    track: int = 0
    at: complex = 0j
    # Since when it is missing.
    left: float | None = None
    # When it was pushed from its place to where it now lies, perhaps on its way out.
    pushed: float | None = None


class Number(Enum):
    """When a move's number is called."""

    WITH_IT = auto()
    BEFORE_IT = auto()


class Act(NamedTuple):
    """What a move does to the table. The move's own cards are still open."""

    move: Event
    takes: Cards | None = None
    lays: tuple[Cards, ...] = ()
    # Whose arm makes it; whose arm probably does; and who has dealt before it.
    by: str = ""
    mostly_by: str = ""
    dealt_by: str = ""
    number: Number | None = None
    # It may happen with no trace and no call; its player has no choice; players seldom make it.
    is_silent: bool = False
    is_forced: bool = False
    is_rare: bool = False
    # The cards that it takes are gone before it lays any.
    takes_first: bool = False
    # Its cards are public only once a move with an outcome follows.
    is_private: bool = False


class Sight(NamedTuple):
    """The cards and the number that may go with an act. `table` is as it was before."""

    taken: tuple[Card, ...]
    laid: tuple[Card, ...]
    number: int | None
    table: tuple[Card, ...]
    # How far a card lies from the left of its row, as the row's owner sees it.
    position: Callable[[Card], float]
    # The recording has ended, so nobody will be seen to clear the table.
    is_last: bool = False


class Filled(NamedTuple):
    """An act with its cards filled in, as lines of the record."""

    events: tuple[Event, ...]
    # How many of the cards seen speak against it, and how many the game had foretold.
    misfits: int = 0
    foretold: int = 0
    # How many hands it needs that nobody saw, and its chance by the cards that are still hidden.
    unshown: int = 0
    chance: float = 1
    # With it, all the hands that an outcome waits for lie on the table.
    is_last_hand: bool = False


def names(cards: Iterable[Card]) -> tuple[str, ...]:
    return tuple(card.name for card in cards)


def number_of(card: Card) -> int | None:
    return int(card.name) if card.name.isdecimal() else None


class TableModel(ABC, Generic[Rules]):
    """It has no state, no clock and no thresholds."""

    # The rules that Kiebitz may see broken. Any other objection is its own confusion.
    fouls: ClassVar[tuple[str, ...]] = ()
    # Whether the game has face-down cards that count.
    has_backs: ClassVar[bool] = False

    def moves(self, game: Rules) -> Iterable[Event]:
        """The legal moves; a game adds those that are allowed at any time."""
        return game.legal_moves()

    @abstractmethod
    def acts(self, game: Rules, move: Event) -> Iterable[Act]:
        """The ways in which the move is made, known fouls included."""

    @abstractmethod
    def filled(self, game: Rules, act: Act, sight: Sight) -> Iterable[Filled]:
        """What an act that is not silent may have been, given these cards."""

    @abstractmethod
    def lying(self, game: Rules) -> Iterable[Card]:
        """The cards that lie on the table by the record alone."""

    def clears(self, outcome: Outcome, zone: Zone) -> bool:
        """Whether this outcome puts the zone's cards out of play."""
        return isinstance(outcome, RoundVoided)

    def state(self, game: Rules) -> Hashable:
        """With the score and the table, all that decides which moves can follow."""
        view = game.view()
        return view.turn, view.waiting.key
