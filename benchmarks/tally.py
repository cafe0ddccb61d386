"""Compare a game as Kiebitz followed it with the truth."""

from collections import Counter
from collections.abc import Collection

from referee import Match
from referee.events import Swap
from referee.outcomes import Verdict


def _swaps(match: Match, unseen: Collection[int] = ()) -> Counter[object]:
    events = (e.event for e in match.timeline.entries if e.ruling.accepted and e.line not in unseen)
    swaps = (event for event in events if isinstance(event, Swap))
    return Counter((swap.player, frozenset(swap.given), frozenset(swap.taken)) for swap in swaps)


def _verdicts(match: Match) -> Counter[object]:
    verdicts = filter(None, (entry.ruling.outcome(Verdict) for entry in match.timeline.entries))
    return Counter((verdict.player, verdict.is_bluff) for verdict in verdicts)


def tally(
    truth: Match, seen: Match, is_certain: bool, unseen: Collection[int] = ()
) -> Counter[str]:
    """`unseen` are the lines of the truth that no picture showed."""
    true_fouls, found = (Counter((f.player, f.rule) for f in m.fouls) for m in (truth, seen))
    is_right, swaps = (
        (seen.scores, seen.winners) == (truth.scores, truth.winners),
        _swaps(truth, unseen),
    )
    return Counter(
        {
            "games": 1,
            "right": int(is_right),
            "certain": int(is_certain),
            "wrong and certain": int(is_certain and not is_right),
            "false fouls": (found - true_fouls).total(),
            "fouls": true_fouls.total(),
            "fouls found": (found & true_fouls).total(),
            "swaps": swaps.total(),
            "swaps right": (swaps & _swaps(seen)).total(),
            "verdicts": _verdicts(truth).total(),
            "wrong verdicts": (_verdicts(seen) - _verdicts(truth)).total(),
        }
    )


def line(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.items())
