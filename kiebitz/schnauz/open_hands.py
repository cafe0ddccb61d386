"""Gather the hands that are laid open, together or one after another, until all are seen."""

from collections.abc import Collection
from dataclasses import dataclass

from kiebitz.schnauz import layout
from kiebitz.schnauz.card_names import CardNames
from kiebitz.schnauz.layout import Trio
from kiebitz.schnauz.showdown import Hand
from kiebitz.seats import Point, bearing, turn_between
from referee.cards import UNSEEN
from referee.schnauz.hands import BLITZ, value_of
from referee.schnauz.round import Round
from vision.sighting import UNKNOWN
from vision.steady import Lying, TableView

# All in seconds.
_CALM = 0.5
_HELD_CALM = 3.0
_BEFORE_ASKING = 1.0
_GLIMPSE_FORGOTTEN = 12.0


def _names(cards: Trio) -> set[str]:
    return {card.sighting.card for card in cards} - {UNKNOWN}


@dataclass(frozen=True)
class _Open:
    cards: Trio
    bearing: float
    last_seen: float


class OpenHands:
    def __init__(self, names: CardNames) -> None:
        self._names = names
        self._open: list[_Open] = []
        self._now = 0.0

    def __len__(self) -> int:
        return len(self._open)

    @property
    def cards(self) -> Trio:
        return tuple(card for hand in self._open for card in hand.cards)

    def forget(self, cards: Collection[str] | None = None) -> None:
        """All hands, or the one that holds these cards."""
        self._open = [
            hand for hand in self._open if cards and len(_names(hand.cards) & set(cards)) < 2
        ]

    def look(
        self, view: TableView, cards: list[Lying], middle: Point, known: set[str], now: Round | None
    ) -> None:
        """`known` are the names of the cards that are accounted for already."""
        self._now = view.time
        if len(self._open) == 1 and view.time - self._open[0].last_seen > _GLIMPSE_FORGOTTEN:
            self._open = []
        for trio in layout.hands_among(cards):
            calm, names = min(view.still_for(card.sighting.corners) for card in trio), _names(trio)
            if calm < _CALM or len(names & known) >= 2:
                continue
            seen = bearing(layout.centre_of(trio), middle, view.size)
            others = [
                old
                for old in self._open
                if abs(turn_between(old.bearing, seen)) > 0.2 and len(names & _names(old.cards)) < 2
            ]
            # The camera can see into a hand. Held cards count only once the showdown has begun.
            has_begun = bool(others or (now and now.cards.shown))
            if (has_begun and calm > _HELD_CALM) or not layout.is_held(view, trio, middle):
                self._open = [*others, _Open(trio, seen, view.time)]
        if now:
            del self._open[: -len(now.yet_to_show) or None]

    def complete(self, now: Round | None, time: float, may_ask: bool) -> list[Hand]:
        """A Blitz, or all hands that were still to be shown; nothing while one is missing."""
        gone = [*now.cards.middle, *now.cards.discarded] if now else []
        named = self._names.of(self.cards, now.cards.taken if now else [], gone)
        trios = [named[at : at + 3] for at in range(0, len(named), 3)]
        hands = [
            Hand(tuple(name.card for name in trio), hand.bearing, time)
            for hand, trio in zip(self._open, trios, strict=True)
            if all(name.is_sure and name.card != UNSEEN for name in trio)
        ]
        if blitz := [hand for hand in hands if value_of(hand.cards) == BLITZ]:
            return blitz[:1]
        if not now or len(self._open) != len(now.yet_to_show):
            return []
        for hand, trio in zip(self._open, trios, strict=True):
            has_waited = self._now - max(card.since for card in hand.cards) > _BEFORE_ASKING
            if may_ask and has_waited and not all(name.is_sure for name in trio):
                self._names.ask("ask.hand-card", hand.cards, trio, time)
        return hands if len(hands) == len(self._open) else []
