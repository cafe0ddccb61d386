"""What the listener says."""

from pathlib import Path

from referee import Message

_CATALOGUES = Path(__file__).with_name("catalogues")


def message(key: str, **values: object) -> Message:
    return Message(key, values, _CATALOGUES)
