"""Errors of reading and enrolment, in any language."""

from referee.errors import InputError
from referee.messages import say


def reading_error(key: str, **values: object) -> InputError:
    return InputError(say(f"reading.{key}", **values))
