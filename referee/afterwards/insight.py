"""One thing learnt after the game."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from referee.messages import Message, say
from referee.timeline import Entry


@dataclass(frozen=True)
class Insight:
    """`kind` is hand, better-swap, bluff or ruled-out. `facts` are plain values, fit for JSON."""

    kind: str
    line: int
    time: float | None
    player: str
    facts: Mapping[str, Any]
    message: Message


def insight(
    kind: str, variant: str, entry: Entry, player: str, facts: Mapping[str, Any], **more: object
) -> Insight:
    """`more` fills gaps of the message that are no facts."""
    message = say(f"{kind}.{variant}", player=player, **{**facts, **more})
    return Insight(kind, entry.line, entry.time, player, facts, message)
