"""What can be wrong with a camera, stream, video or photo, in each language."""

from pathlib import Path

from referee.errors import InputError
from referee.messages import Message

CATALOGUES = Path(__file__).with_name("catalogues")


def fault(key: str, **values: object) -> Message:
    return Message(f"source.{key}", values, CATALOGUES)


def refusal(key: str, **values: object) -> InputError:
    return InputError(fault(key, **values))
