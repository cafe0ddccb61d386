"""One thing learnt after the game."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from referee.messages import Message
from referee.timeline import Entry

CATALOGUES = Path(__file__).with_name("catalogues")


@dataclass(frozen=True)
class Insight:
    """`kind` is hand, better-swap, bluff or ruled-out. `facts` are plain values, fit for JSON."""

    kind: str
    line: int
    time: float | None
    player: str
    facts: Mapping[str, Any]
    message: Message


def wording(key: str, **values: object) -> Message:
    return Message(key, values, CATALOGUES)


def insight(
    kind: str, variant: str, entry: Entry, player: str, facts: Mapping[str, Any], **more: object
) -> Insight:
    """`more` fills gaps of the message that are no facts."""
    message = wording(f"{kind}.{variant}", player=player, **{**facts, **more})
    return Insight(kind, entry.line, entry.time, player, facts, message)
