"""What a history of Schnauz remembers beside the game itself."""

from dataclasses import dataclass
from math import inf

from kiebitz.decoding.history import History
from referee.schnauz.game import Schnauz

# In seconds: a turn, a hand waited for, and the least that a showdown and a deal take.
TURN, LAST_HAND, BETWEEN_ROUNDS = 1.5, 6.0, 5.0
# Two cards changed may be a swap of three, half done, for this long.
UNFINISHED = 5.0


@dataclass(frozen=True)
class Scored:
    """How the last round was scored, so that a hand shown late can score it again."""

    before: "Round"
    cost: float
    hands: list[list[tuple[str, bool]]]

    def undone(self, history: "Round") -> "Round":
        """The round open again, with what the history has paid since it was scored."""
        return self.before.charged(history.cost - self.cost - self.before.cost)


@dataclass(frozen=True)
class Memory:
    # The cards that lie in the middle, and the tracks there that need no further move.
    middle: tuple[str, ...] = ()
    known: frozenset[int] = frozenset()
    # When the round began or ended, and when its middle last changed.
    began: float = -1
    moved: float = -1
    scored: Scored | None = None
    # When the first card of that change was laid.
    laying: float = inf
    # When the middle was last laid anew. The old cards are put aside at about that time.
    renewed: float = inf
    # The tracks of hands that the players have taken out of the record.
    dismissed: frozenset[int] = frozenset()


Round = History[Memory]


def game_of(history: Round) -> Schnauz:
    assert isinstance(history.game, Schnauz)
    return history.game
