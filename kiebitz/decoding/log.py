"""The observations of a game as JSON lines. The log holds cards at rest, and no picture."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

from kiebitz.decoding.observations import Corrected, Look, Observation, Slot, Told
from kiebitz.i18n.phrases import phrase
from referee import InputError, Match, parse_record, text_file, words

VERSION = 1
_MARK = "kiebitz-observations"
_KINDS = {kind.__name__.lower(): kind for kind in get_args(Observation)}
LARGEST_LOG = 200_000_000


def _fields(seen: Observation) -> dict[str, Any]:
    if isinstance(seen, Told):
        return {"time": seen.time, "line": str(seen.event), "source": seen.source}
    if isinstance(seen, Corrected):
        return {"time": seen.time, "line": str(seen.correction), "source": seen.source}
    return asdict(seen)


class LogWriter:
    """On a full disk the log ends and the game goes on; the record reports its own trouble."""

    def __init__(self, path: Path, match: Match) -> None:
        try:
            self._file = path.open("x", encoding="utf-8", buffering=1)
        except OSError as error:
            raise text_file.cannot("write", path, error) from None
        # Comments may name files and cameras, which a bug report has no need of.
        record = ["#" if line.startswith("#") else line for line in match.lines]
        self._write({_MARK: VERSION, "record": record})

    def _write(self, fields: dict[str, Any]) -> None:
        try:
            if not self._file.closed:
                self._file.write(json.dumps(fields, ensure_ascii=False) + "\n")
        except OSError:
            self.close()

    def add(self, seen: Observation) -> None:
        self._write({"kind": type(seen).__name__.lower(), **_fields(seen)})

    def close(self) -> None:
        try:
            self._file.close()
        except OSError:
            return


def is_log(head: str) -> bool:
    return head.lstrip().startswith("{") and _MARK in head[:100]


def _slot(fields: dict[str, Any]) -> Slot:
    odds = tuple((str(name), float(share)) for name, share in fields["odds"])
    if not odds or not all(name for name, _ in odds):
        raise ValueError("a slot needs a name")
    facts = bool(fields["is_face_up"]), bool(fields["is_hidden"])
    return Slot(int(fields["track"]), float(fields["since"]), odds, *facts)


def _observation(fields: dict[str, Any], match: Match) -> Observation:
    kind, fields["time"] = _KINDS[fields.pop("kind")], float(fields["time"])
    if kind is Look:
        fields["slots"] = tuple(map(_slot, fields["slots"]))
    if kind in (Told, Corrected):
        step = match.parse(words.split(fields["line"]))
        fields = {"time": fields["time"], "source": fields["source"]}
        fields["event" if kind is Told else "correction"] = step
    seen: Observation = kind(**fields)
    return seen


class LogReader:
    """`match` is the game as it stood when the log began."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            if path.stat().st_size > LARGEST_LOG:
                raise InputError(phrase("log.too-large", path=path))
            self._lines = text_file.decode(path.read_bytes()).strip().splitlines()
        except OSError as error:
            raise text_file.cannot("read", path, error) from None
        try:
            header = json.loads(self._lines[0])
            if header[_MARK] != VERSION:
                raise InputError(phrase("log.version", path=path, version=header[_MARK]))
            self.match = parse_record("\n".join(header["record"]))
        except (ValueError, KeyError, TypeError) as error:
            raise error if isinstance(error, InputError) else self.damaged(1) from None

    def damaged(self, line: int) -> InputError:
        return InputError(phrase("log.damaged", path=self.path, line=line))

    def observations(self) -> Iterator[tuple[int, Observation]]:
        """Each with its line. A last line that a crash cut off is left out."""
        for number, line in enumerate(self._lines[1:], 2):
            try:
                if line.strip():
                    yield number, _observation(json.loads(line), self.match)
            except (ValueError, KeyError, TypeError, AttributeError):
                if number < len(self._lines):
                    raise self.damaged(number) from None
