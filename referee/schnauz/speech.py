"""The end of a round in few words: a ruling must not hold up the table."""

from collections.abc import Sequence

from referee.messages import Message, summary

_MOST_NAMED = 2


def _naming(key: str, players: Sequence[str]) -> Message:
    variant = "" if len(players) <= _MOST_NAMED else "-counted"
    return summary(key + variant, players=list(players), count=len(players))


def losses(losers: Sequence[str], out: Sequence[str], is_blitz: bool) -> list[Message]:
    """For several losers, or a Blitz. `out` are those whom it puts out while the game goes on."""
    said = summary("summary.others-lose") if is_blitz else _naming("summary.lose", losers)
    return [said, *([_naming("summary.out", out)] if out else [])]
