"""What the terminal, the record and the printed deck say."""

from pathlib import Path

from referee.messages import Message

CATALOGUES = Path(__file__).parent.with_name("cli") / "catalogues"


def notice(key: str, **values: object) -> Message:
    return Message(key, values, CATALOGUES)
