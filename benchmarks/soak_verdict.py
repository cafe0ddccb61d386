"""Whether an evening of `benchmarks.soak` went well. Times are the wall clock's, in seconds."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from math import inf
from statistics import linear_regression, median
from typing import NamedTuple

MENDED_WITHIN = 10.0
# From the second quarter of the run to the last. The first is for loading.
_MOST_GROWTH = 0.15
# In seconds: how long a page takes to settle, and how long it is then watched at least.
_SETTLING, _WATCHED_FOR = 60.0, 240.0
_MOST_MB_A_MINUTE = 5.0
# No mishap excuses these.
_SLOW = {"slow", "behind"}


class Score(NamedTuple):
    scores: dict[str, int]
    certain: bool


class Game(NamedTuple):
    """`told` holds what was said about the picture and when; `pictures`, when each came."""

    score: Score
    told: list[tuple[float, str]]
    pictures: list[float]


class Mishap(NamedTuple):
    kind: str
    right_names: Collection[str]
    began: float
    ended: float

    def explains(self, moment: float) -> bool:
        return self.began <= moment <= self.ended + MENDED_WITHIN


class Memory(NamedTuple):
    """In MB."""

    kiebitz: float
    browser: float
    time: float


class Check(NamedTuple):
    is_fine: bool
    text: str


def _of_kind(kind: str, mishaps: Sequence[Mishap], games: Sequence[Game]) -> Check:
    if not mishaps:
        return Check(False, f"{kind}: too short a run to try it")
    wrong: list[str] = []
    waits = []
    for mishap in mishaps:
        names = {name for game in games for at, name in game.told if mishap.explains(at)} - _SLOW
        if not names or not names <= set(mishap.right_names):
            wrong.append(" and ".join(sorted(names)) or "nothing")
        # One picture may have been on its way, so it takes a few to show that they flow again.
        later = [at for game in games for at in game.pictures if at > mishap.ended]
        waits.append(later[2] - mishap.ended if len(later) > 2 else inf)
    slowest = max(waits)
    text = f"{kind}: {len(mishaps) - len(wrong)} of {len(mishaps)} named rightly"
    text += f" (else {', '.join(sorted(set(wrong)))})" * bool(wrong)
    text += f", mended within {slowest:.1f} s"
    return Check(not wrong and slowest <= MENDED_WITHIN, text)


def _alarms(mishaps: Sequence[Mishap], games: Sequence[Game]) -> Check:
    told = [(at, name) for game in games for at, name in game.told]
    unexplained = Counter(
        name for at, name in told if name in _SLOW or not any(one.explains(at) for one in mishaps)
    )
    return Check(not unexplained, f"other warnings: {dict(unexplained) or 'none'}")


def _scores(games: Sequence[Game], expected: Score) -> Check:
    others = [game.score for game in games if game.score.scores != expected.scores]
    wrong = sum(score.certain for score in others)
    text = (
        f"scores: {len(games) - len(others)} of {len(games)} games as from the file "
        f"{expected.scores}, {len(others) - wrong} different and not certain, "
        f"{wrong} different and certain"
    )
    # A Kiebitz that saw nothing would never be certain.
    return Check(not wrong and len(others) < len(games), text)


def _flat(name: str, megabytes: Sequence[float]) -> Check:
    quarter = len(megabytes) // 4
    if not quarter:
        return Check(False, f"memory of {name}: too short a run to tell")
    early, late = median(megabytes[quarter : 2 * quarter]), median(megabytes[-quarter:])
    text = f"memory of {name}: {early:.0f} MB in the second quarter, {late:.0f} MB in the last"
    return Check(0 < late <= early * (1 + _MOST_GROWTH), text)


def _between_reloads(mishaps: Sequence[Mishap], memory: Sequence[Memory]) -> list[Check]:
    """A reload frees all that the page has piled up, and a real evening may have none."""
    reloads = [one.began for one in mishaps if one.kind == "reload"]
    slopes = []
    for start, end in pairwise([min((one.time for one in memory), default=0), *reloads, inf]):
        life = [one for one in memory if start + _SETTLING < one.time < end]
        if life and life[-1].time - life[0].time >= _WATCHED_FOR:
            minutes, megabytes = [one.time / 60 for one in life], [one.browser for one in life]
            slopes.append(linear_regression(minutes, megabytes).slope)
    if not slopes:
        return []
    text = f"memory of the browser between reloads: {median(slopes):+.1f} MB a minute"
    return [Check(median(slopes) <= _MOST_MB_A_MINUTE, text)]


def verdict(
    kinds: Sequence[str],
    mishaps: Sequence[Mishap],
    games: Sequence[Game],
    expected: Score,
    memory: Sequence[Memory],
) -> list[Check]:
    return [
        *(_of_kind(kind, [one for one in mishaps if one.kind == kind], games) for kind in kinds),
        _alarms(mishaps, games),
        _scores(games, expected),
        _flat("Kiebitz", [one.kiebitz for one in memory]),
        _flat("the browser", [one.browser for one in memory]),
        *_between_reloads(mishaps, memory),
    ]
