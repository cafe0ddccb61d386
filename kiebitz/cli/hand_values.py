"""The value of a Schnauz hand, as the score command prints it."""

from collections.abc import Sequence
from typing import Any

from referee import BLITZ, hand_value


def hand_json(cards: Sequence[str]) -> dict[str, Any]:
    value = hand_value(cards)
    points = "Blitz" if value == BLITZ else value if value % 1 else int(value)
    return {"cards": list(cards), "value": points}


def hand_line(cards: Sequence[str]) -> str:
    return f"{hand_json(cards)['value']} ({' '.join(cards)})"
