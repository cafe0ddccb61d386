"""The words of enrolment."""

from pathlib import Path

from referee import InputError, Message

CATALOGUES = Path(__file__).with_name("catalogues")


def wording(key: str, **values: object) -> Message:
    return Message(key, values, CATALOGUES)


def refusal(key: str, **values: object) -> InputError:
    return InputError(wording(f"enrol-refusal.{key}", **values))
