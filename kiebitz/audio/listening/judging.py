"""Choose between the calls that make sense now, the others, and "just talk"."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

# The two are matched: a call that sounds likelier than a legal one keeps that from being sure.
_SURE, _UNEXPECTED = 0.7, 0.45
_WORTH_ASKING = 0.4
# A wrong call costs several times as much as a missed one, so no rival may come nearer than this.
_LEAD = 7


@dataclass(frozen=True)
class Judgement:
    call: str
    is_sure: bool


def judge(chances: Mapping[str, float], expected: Collection[str]) -> Judgement | None:
    """The likeliest call, or None for what is probably talk."""
    weights = {
        call: chance * (1 if call in expected else _UNEXPECTED) for call, chance in chances.items()
    }
    if not any(weights.values()):
        return None
    best = max(weights, key=weights.__getitem__)
    share = weights[best] / (sum(weights.values()) + max(0, 1 - sum(chances.values())))
    rival = max((weights[call] for call in weights if call != best and call in expected), default=0)
    is_sure = share > _SURE and weights[best] > _LEAD * rival
    return Judgement(best, is_sure) if share > _WORTH_ASKING else None
