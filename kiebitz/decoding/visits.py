"""The arms that came to some cards: from many sights of them, one bearing for each."""

import cmath
import math
from collections.abc import Sequence

from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.observations import Reach
from kiebitz.decoding.seats import turn_between

# In card widths: a hand's length, and that of its fingers. Below this nearness an arm is elsewhere.
_HAND, _FINGERS, _FAINT = 1.8, 1.0, 0.05
# In radians: sights that differ by less are of one arm.
_SAME_ARM = 0.5
# Bearings, each with its share.
Arms = list[tuple[float, float]]


def _nearness(reach: Reach, at: complex) -> float:
    """From 0 to 1. An arm that points at the place may end in a hand that was not seen."""
    forward = reach.tip - reach.wrist
    offset = (at - reach.tip) * abs(forward) / forward
    ahead = max(0.0, offset.real - _FINGERS)
    return math.exp(-(abs(offset - ahead) ** 2) / (2 * _HAND**2) - ahead / _HAND)


def _joined(sights: Arms) -> Arms:
    """A sight that no other bears out is mostly an error, so the arms seen most gain from it."""
    arms: list[complex] = []
    for bearing, share in sorted(sights, key=lambda sight: -sight[1]):
        turns = [abs(turn_between(cmath.phase(arm), bearing)) for arm in arms]
        if turns and min(turns) < _SAME_ARM:
            arms[turns.index(min(turns))] += cmath.rect(share, bearing)
        else:
            arms.append(cmath.rect(share, bearing))
    most, powers = max(map(abs, arms), default=0), sum(abs(arm) ** 3 for arm in arms)
    return [(cmath.phase(arm), most * abs(arm) ** 3 / powers) for arm in arms]


def visits(
    seen: Evidence, start: float, end: float, at: Sequence[complex], centre: complex
) -> Arms:
    """Between these times. An arm counts the more, the nearer it came to one of the places."""
    sights = (
        (bearing, max([_nearness(reach, one) for one in at], default=1))
        for reach, bearing in seen.arms(start, end, centre)
    )
    return _joined([sight for sight in sights if sight[1] > _FAINT])
