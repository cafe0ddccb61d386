"""How far a deck's courts can be told by their pictures, judged by those with a clear index."""

from collections.abc import Iterable

from vision.reading.alphabet import FRENCH_SUITS, RANKS
from vision.reading.patch_readers import USUAL_COURT_DOUBT, CardReading, IndexReading

COURTS = [RANKS.index(rank) for rank in "JQK"]
_CLEAR, _MOST_DOUBT = 0.95, 0.7


class Courts:
    """Every deck draws its kings, queens and jacks differently."""

    def __init__(self) -> None:
        # For each court card, whether its picture last gave the rank that its index did.
        self._agreed: dict[str, bool] = {}

    def note(self, card: CardReading, indices: Iterable[IndexReading]) -> None:
        for index in indices:
            rank = int(index.rank.argmax())
            if rank in COURTS and index.rank[rank] > _CLEAR and not index.is_ambiguous:
                name = RANKS[rank] + FRENCH_SUITS[int(index.suit.argmax())]
                self._agreed[name] = int(card.odds["rank"].argmax()) == rank

    @property
    def doubt(self) -> float:
        """The chance that a court's picture tells nothing."""
        right = sum(self._agreed.values())
        wrong = len(self._agreed) - right
        return min(_MOST_DOUBT, (USUAL_COURT_DOUBT + wrong) / (1 + 2 * right + wrong))
