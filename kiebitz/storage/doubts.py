"""The unsure moments of a reviewed video, kept beside its record until they are answered."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from kiebitz.storage import stored_json
from referee import text_file

_KIND, _VERSION = "kiebitz-doubts", 1
# The same words in each language.
Texts = dict[str, str]


@dataclass(frozen=True)
class Answer:
    """`lines` settle the moment when they are added to the record."""

    label: Texts
    lines: list[str]


@dataclass(frozen=True)
class Doubt:
    key: int
    time: float
    text: Texts
    answers: list[Answer]


def _file(record: Path) -> Path:
    return record.with_name(f"{record.name}.doubts.json")


def are_open(record: Path) -> bool:
    return _file(record).exists()


def load(record: Path) -> list[Doubt]:
    with suppress(KeyError, TypeError):
        return [
            Doubt(**one | {"answers": [Answer(**answer) for answer in one["answers"]]})
            for one in (stored_json.read(_file(record), _KIND, _VERSION) or {})["doubts"]
        ]
    return []


def save(record: Path, doubts: Sequence[Doubt]) -> None:
    if doubts:
        stored_json.write(_file(record), _KIND, _VERSION, {"doubts": list(map(asdict, doubts))})
        return
    try:
        _file(record).unlink(missing_ok=True)
    except OSError as error:
        raise text_file.cannot("write", _file(record), error) from None
