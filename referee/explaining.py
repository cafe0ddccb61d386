"""Why a number has its shape: the count of its prime factors. For the house rule `explain`."""

from referee.messages import Message, prompt, say
from referee.number_deck import NumberDeck, prime_factors


def factors_by_shape(deck: NumberDeck) -> dict[str, int]:
    """How many prime factors each shape stands for; empty if the deck follows no such rule."""
    pairs = {(shape, len(prime_factors(number))) for number, shape in deck.items()}
    counts = dict(sorted(pairs, key=lambda pair: pair[1]))
    is_rule = len(pairs) == len(counts) == len(set(counts.values())) and 0 not in counts.values()
    return counts if is_rule else {}


def _counted(count: int) -> Message:
    return say(f"factors.{count}")


def explain_number(number: int, deck: NumberDeck) -> Message:
    factors = prime_factors(number)
    key = "explain.prime" if len(factors) == 1 else "explain.product"
    shape = say(f"a-shape.{deck[number]}")
    return prompt(key, number=number, product=factors, factors=_counted(len(factors)), form=shape)


def explain_shape(shape: str, deck: NumberDeck) -> Message:
    count = factors_by_shape(deck)[shape]
    return prompt("explain.shape", shape=shape, factors=_counted(count), count=count)
