"""The number deck: each number has a shape, which shows on its back."""

from collections.abc import Mapping
from functools import cache

from referee.errors import InputError, unknown
from referee.messages import say

SHAPES = ("circle", "square", "triangle", "star", "cross")
HIGHEST_NUMBER = 120
NumberDeck = Mapping[int, str]

_SHAPE_WORDS = {
    word: shape
    for shape, words in zip(
        SHAPES,
        (
            "circle kreis cirkel rondje",
            "square quadrat viereck vierkant",
            "triangle dreieck driehoek",
            "star stern ster",
            "cross kreuz kruis",
        ),
        strict=True,
    )
    for word in words.split()
}


@cache
def prime_factors(number: int) -> tuple[int, ...]:
    if number < 2:
        return ()
    smallest = next(factor for factor in range(2, number + 1) if number % factor == 0)
    return smallest, *prime_factors(number // smallest)


class _IndexedDeck(dict[int, str]):
    """A deck that has its numbers ready by shape."""

    def __init__(self, deck: NumberDeck) -> None:
        super().__init__(deck)
        self.by_shape = {shape: numbers_of(dict(deck), shape) for shape in (None, *SHAPES)}


def parse_shape(word: str) -> str:
    if shape := _SHAPE_WORDS.get(word.casefold()):
        return shape
    raise unknown("shape", word, _SHAPE_WORDS)


def numbers_of(deck: NumberDeck, shape: str | None) -> set[int]:
    """The numbers that a back of this shape may hide; all of them for a shape not seen."""
    if isinstance(deck, _IndexedDeck) and shape in deck.by_shape:
        return deck.by_shape[shape].copy()
    return {number for number, its_shape in deck.items() if shape in (None, its_shape)}


def add_number(deck: dict[int, str], number: int, shape: str) -> None:
    if number in deck:
        raise InputError(say("error.number-repeated", number=number, shape=deck[number]))
    if not 0 <= number <= HIGHEST_NUMBER:
        raise InputError(say("error.number-range", high=HIGHEST_NUMBER, number=number))
    deck[number] = shape


def checked(deck: NumberDeck) -> NumberDeck:
    clean: dict[int, str] = {}
    for number, shape in sorted(deck.items()):
        add_number(clean, number, parse_shape(shape))
    return _IndexedDeck(clean)


DEFAULT_DECK = checked({number: SHAPES[len(prime_factors(number)) - 1] for number in range(2, 61)})
