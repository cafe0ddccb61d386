"""Errors of reading and enrolment, in any language."""

from pathlib import Path

from referee.errors import InputError
from referee.messages import Message

CATALOGUES = Path(__file__).with_name("catalogues")


def reading_error(key: str, **values: object) -> InputError:
    return InputError(Message(f"reading.{key}", values, CATALOGUES))
