"""Choose between the calls that make sense now, the others, and "none of these"."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

# These miss the accuracy that benchmarks/hearing.py asks for, so players confirm every call.
CONFIRMED_LANGUAGES = ("de", "nl")
# The two are matched: a call that sounds likelier than a legal one keeps that from being sure.
_SURE, _UNEXPECTED = 0.8, 0.25
_WORTH_ASKING = 0.4
# The chance of "none of these" is spread over every other sentence, misspelt calls included.
_OTHER_SPEECH = 0.02


@dataclass(frozen=True)
class Verdict:
    call: str
    is_sure: bool


def judge(chances: Mapping[str, float], expected: Collection[str]) -> Verdict | None:
    weights = {
        call: chance * (1 if call in expected else _UNEXPECTED) for call, chance in chances.items()
    }
    if not weights:
        return None
    best = max(weights, key=weights.__getitem__)
    other = _OTHER_SPEECH * max(0, 1 - sum(chances.values()))
    share = weights[best] / (sum(weights.values()) + other)
    return Verdict(best, share > _SURE) if share > _WORTH_ASKING else None
