"""Turn Whisper's scores under its three prompts into the probability of each call.

The numbers are rounded from a logistic regression on calls, with and without noise, and on talk.
"""

from collections.abc import Mapping, Sequence
from math import exp, log1p, log10

import numpy as np

# For each prompt: its weight, and the score below which it says next to nothing.
_PROMPTS = (1.1, 4.5e-4), (0.55, 2.8e-3), (0.6, 2.6e-4)
_TALK = 8.5
# A false word is a move, while a false number needs a card to count.
_WORD_COST = 2.0
# Whisper is as sure in noise as without, and wrong more often. From decibels to trust.
_TRUST = (20, 35), (0.8, 1)
_NEGLIGIBLE = 1e-4


def clearness(sound: np.ndarray) -> float:
    """Decibels from the quiet moments of a sound up to its peak."""
    powers = np.array([part.var() for part in np.array_split(sound, len(sound) // 512 + 1)]) + 1e-10
    return 10 * log10(powers.max() / np.percentile(powers, 10))


def combined(scores: Sequence[Mapping[str, float]], decibels: float) -> dict[str, float]:
    """The scores are in the order of `wordings.prompts`, and `decibels` is the clearness."""
    odds, trust = {}, float(np.interp(decibels, *_TRUST))
    for call in sorted({call for found in scores for call in found}):
        evidence = sum(
            weight * log1p(found.get(call, 0) / floor)
            for found, (weight, floor) in zip(scores, _PROMPTS, strict=True)
        )
        odds[call] = exp(trust * (evidence - _TALK - (0 if call.isdecimal() else _WORD_COST)))
    total = 1 + sum(odds.values())
    return {call: odd / total for call, odd in odds.items() if odd / total > _NEGLIGIBLE}
