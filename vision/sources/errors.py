"""What can be wrong with a camera, stream, video or photo, in each language."""

from referee.errors import InputError
from referee.messages import Message, say


def fault(key: str, **values: object) -> Message:
    return say(f"source.{key}", **values)


def refusal(key: str, **values: object) -> InputError:
    return InputError(fault(key, **values))
