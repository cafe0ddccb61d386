"""A closer look at cards that are not French-suited: their family of decks, and their names."""

from dataclasses import replace

import numpy as np

from vision.reading import crops
from vision.reading.alphabet import PATTERN_HEADS, RANKS
from vision.reading.networks import Network, softmax, split_heads
from vision.reading.patch_readers import CardReading

_KING, _ACE = RANKS.index("K"), RANKS.index("A")
_DOUBT = 4


def _wary_of_aces(rank: np.ndarray) -> np.ndarray:
    """An ace has a king's two signs and any picture at all, so new art blurs the two."""
    lesser, greater = sorted((_KING, _ACE), key=lambda at: rank[at])
    wary = rank.copy()
    wary[lesser] = min(_DOUBT * rank[lesser], rank[greater])
    return np.asarray(wary / wary.sum())


class PatternReader:
    def __init__(self) -> None:
        self._network: Network | None = None

    def reread(self, pyramid: crops.Pyramid, card: CardReading) -> CardReading:
        """The less French the card looks, the more this look counts."""
        # It is the largest model, and a French-suited deck may never need it.
        self._network = self._network or Network("pattern-reader")
        patch = crops.cut_pattern(pyramid, card.corners)
        heads = split_heads(self._network.run([patch, patch[::-1, ::-1].copy()]), PATTERN_HEADS)
        own = {head: softmax(logits).mean(axis=0) for head, logits in heads.items()}
        own["rank"] = _wary_of_aces(own["rank"])
        french, _, strange = own.pop("pattern")
        odds = {head: french * card.odds[head] + (1 - french) * own[head] for head in own}
        odds["german"] = np.array([1 - french])
        return replace(card, odds=card.odds | odds, strangeness=float(strange))
