"""The value of a hand."""

from collections.abc import Sequence

from referee.cards import RANKS, SKAT_DECK, parse_card
from referee.errors import InputError
from referee.messages import say

THREE_OF_A_RANK = 30.5
BEST_SUM = 31
BLITZ = 33.0
_POINTS = {"A": 11, "K": 10, "Q": 10, "J": 10, "T": 10}


def value_of(cards: Sequence[str]) -> float:
    if len({rank for rank, _ in map(tuple, cards)}) == 1:
        return BLITZ if cards[0][0] == "A" else THREE_OF_A_RANK
    sums = dict.fromkeys("cdhs", 0)
    for card in cards:
        sums[card[1]] += _POINTS.get(card[0]) or int(card[0])
    return float(max(sums.values()))


def strength(cards: Sequence[str], ranks_triples: bool) -> tuple[float, int]:
    """What hands are compared by: their value, and among triples perhaps their rank."""
    value = value_of(cards)
    return value, RANKS.index(cards[0][0]) if ranks_triples and value == THREE_OF_A_RANK else 0


def hand_value(cards: Sequence[str], deck: Sequence[str] = SKAT_DECK) -> float:
    """The value of three Skat cards: up to 31, 30.5 for three of a rank, BLITZ for three aces."""
    hand = [parse_card(card) for card in cards]
    if len(hand) != 3:
        raise InputError(say("error.hand-size", count=len(hand)))
    for card in hand:
        if card not in deck:
            raise InputError(say("error.not-skat", name=card, lowest=deck[0][0]))
        if hand.count(card) > 1:
            raise InputError(say("error.named-twice", name=card))
    return value_of(hand)
