"""Choose between the calls that make sense now, the others, and "none of these"."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

# These miss the accuracy that benchmarks/hearing.py looks for, so players confirm every call.
CONFIRMED_LANGUAGES = ("en", "de", "nl")
# Among the chances, that of the likeliest sentence that is no call.
OTHER_WORD = ""

# The two are matched: a call that sounds likelier than a legal one keeps that from being sure.
_SURE, _UNEXPECTED = 0.75, 1 / 3
_WORTH_ASKING = 0.4
# An illegal call is a foul, so it must be clear by itself, not just better than the rest.
_CLEARLY_SAID = 0.6
# "None of these" counts for little, because it also holds every misspelling of a call.
_LIKELIEST_OTHER, _ALL_OTHERS = 0.06, 0.003


@dataclass(frozen=True)
class Verdict:
    call: str
    is_sure: bool


def judge(chances: Mapping[str, float], expected: Collection[str]) -> Verdict | None:
    weights = {
        call: chance * (1 if call in expected else _UNEXPECTED)
        for call, chance in chances.items()
        if call != OTHER_WORD
    }
    if not weights:
        return None
    best = max(weights, key=weights.__getitem__)
    none = _LIKELIEST_OTHER * chances.get(OTHER_WORD, 0)
    none += _ALL_OTHERS * max(0, 1 - sum(chances.values()))
    share = weights[best] / (sum(weights.values()) + none)
    is_sure = share > _SURE and (best in expected or chances[best] > _CLEARLY_SAID)
    return Verdict(best, is_sure) if share > _WORTH_ASKING else None
