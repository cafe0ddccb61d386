"""The words of enrolment."""

from pathlib import Path

from referee import Message

CATALOGUES = Path(__file__).with_name("catalogues")


def wording(key: str, **values: object) -> Message:
    return Message(key, values, CATALOGUES)
