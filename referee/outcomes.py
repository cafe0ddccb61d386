"""What an event brought about, as values. Logic reads these, and never a message."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum


class Ending(Enum):
    """How a round of Schnauz was decided. DECLARED is by the event `lose`."""

    SHOWDOWN = "showdown"
    BLITZ = "blitz"
    FOLD = "fold"
    DECLARED = "declared"


@dataclass(frozen=True)
class RoundBegun:
    dealer: str
    players: tuple[str, ...]


@dataclass(frozen=True)
class RoundEnded:
    """`losers` each lost a life. `hands` are those that were shown."""

    losers: tuple[str, ...]
    hands: Mapping[str, tuple[str, ...]]
    ending: Ending
    # Tells the round from all others, also after corrections.
    key: int = field(default=0, compare=False)


@dataclass(frozen=True)
class RoundVoided:
    """The cards are dealt again. `refunded` get back the life that the round had cost them."""

    refunded: tuple[str, ...] = ()


@dataclass(frozen=True)
class Verdict:
    """A doubt is settled: `player` named `named`, and the card is `number`."""

    player: str
    doubter: str
    named: int | None
    number: int | None
    is_bluff: bool
    collector: str
    cards: int


@dataclass(frozen=True)
class PileBoxed:
    cards: int


@dataclass(frozen=True)
class Hit:
    """`player` opened the code card at `place`, which counts from 1."""

    player: str
    number: int | None
    place: int


@dataclass(frozen=True)
class Miss:
    player: str
    number: int | None


@dataclass(frozen=True)
class GameWon:
    winners: tuple[str, ...]


Outcome = RoundBegun | RoundEnded | RoundVoided | Verdict | PileBoxed | Hit | Miss | GameWon
