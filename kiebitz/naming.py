"""Let the rules choose between close readings, but never overrule a clear one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from referee.cards import SKAT_DECK, UNSEEN
from vision.sighting import JOKER, Sighting

# Below this the game asks.
SURE = 0.85
_IF_EXPECTED = 12.0
_IF_IMPOSSIBLE = 0.02


@dataclass(frozen=True)
class Named:
    card: str
    confidence: float

    @property
    def is_sure(self) -> bool:
        return self.confidence >= SURE


def name_card(seen: Sighting, possible: Collection[str], expected: Collection[str] = ()) -> Named:
    weighted = {
        card: share
        * (_IF_EXPECTED if card in expected else 1 if card in possible else _IF_IMPOSSIBLE)
        for card, share in seen.odds.items()
    }
    # What the reader left unassigned is spread over all names, of which about half are possible.
    total = sum(weighted.values()) + max(1e-6, 1 - sum(seen.odds.values())) * 0.5
    card = max(weighted, key=lambda card: weighted[card], default=JOKER)
    return Named(UNSEEN, 0) if card == JOKER else Named(card, weighted[card] / total)


def name_cards(
    sightings: Sequence[Sighting], expected: Collection[str] = (), elsewhere: Collection[str] = ()
) -> list[Named]:
    """The clearest is named first, and is then no longer a likely name for the others."""
    named: dict[Sighting, Named] = {}
    for seen in sorted(sightings, key=lambda seen: -seen.confidence):
        used = {name.card for name in named.values() if name.is_sure}
        named[seen] = name_card(seen, set(SKAT_DECK) - {*elsewhere, *used}, set(expected) - used)
    return [named[seen] for seen in sightings]
