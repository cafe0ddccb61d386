"""A game's observations as JSON lines. The log holds no picture, and no card that was in a hand."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, get_args

import msgspec

from kiebitz.decoding import first_logs
from kiebitz.decoding.observations import Corrected, Observation, Told
from kiebitz.i18n.phrases import phrase
from referee import InputError, Match, parse_record, text_file, words
from referee.events import Correction

VERSION = 2
_MARK = "kiebitz-observations"
_KINDS = {kind.__name__.lower(): kind for kind in get_args(Observation)}
LARGEST_LOG = 200_000_000
_DAMAGE = (msgspec.MsgspecError, RecursionError, ValueError, KeyError, TypeError)


class _Header(msgspec.Struct):
    version: int = msgspec.field(name=_MARK)
    record: list[str] = []


class _Line(msgspec.Struct):
    time: float
    line: str
    source: str


def _plain(value: object) -> object:
    return (value.real, value.imag) if isinstance(value, complex) else str(value)


def _place(_: type, pair: Any) -> complex:
    return complex(*msgspec.convert(pair, tuple[float, float]))


def _fields(seen: Observation) -> Mapping[str, Any]:
    if isinstance(seen, Told | Corrected):
        step = seen.event if isinstance(seen, Told) else seen.correction
        return {"time": seen.time, "line": str(step), "source": seen.source}
    return vars(seen)


class LogWriter:
    """On a full disk the log ends and the game goes on; the record reports its own trouble."""

    def __init__(self, path: Path, match: Match) -> None:
        try:
            self._file = path.open("xb", buffering=0)
        except OSError as error:
            raise text_file.cannot("write", path, error) from None
        # Comments may name files and cameras, which a bug report has no need of.
        record = ["#" if line.startswith("#") else line for line in match.lines]
        self._write({_MARK: VERSION, "record": record})

    def _write(self, fields: dict[str, Any]) -> None:
        try:
            if not self._file.closed:
                self._file.write(msgspec.json.encode(fields, enc_hook=_plain) + b"\n")
        except OSError:
            self.close()

    def add(self, seen: Observation) -> None:
        self._write(
            {"kind": type(seen).__name__.lower(), **_fields(seen), "time": round(seen.time, 2)}
        )

    def close(self) -> None:
        self._file.close()


def is_log(head: str) -> bool:
    return head.lstrip().startswith("{") and _MARK in head[:100]


class LogReader:
    """`match` is the game as it stood when the log began. Lines are read with its names."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            if path.stat().st_size > LARGEST_LOG:
                raise InputError(phrase("log.too-large", path=path))
            self._lines = text_file.decode(path.read_bytes()).strip().splitlines()
        except OSError as error:
            raise text_file.cannot("read", path, error) from None
        try:
            header = msgspec.json.decode(self._lines[0], type=_Header)
        except _DAMAGE:
            raise self.damaged(1) from None
        if header.version not in (first_logs.VERSION, VERSION):
            raise InputError(phrase("log.version", path=path, version=header.version))
        self._version, self.match = header.version, parse_record("\n".join(header.record))

    def damaged(self, line: int) -> InputError:
        return InputError(phrase("log.damaged", path=self.path, line=line))

    def _parsed(self, line: str) -> Any:
        fields = msgspec.json.decode(line, type=dict[str, Any])
        kind = (_KINDS | first_logs.KINDS if self._version < VERSION else _KINDS)[fields["kind"]]
        if kind not in (Told, Corrected):
            return msgspec.convert(fields, kind, dec_hook=_place)
        told = msgspec.convert(fields, _Line)
        step = self.match.parse(words.split(told.line))
        if isinstance(step, Correction):
            return Corrected(told.time, step, told.source)
        return Told(told.time, step, told.source)

    def _all_parsed(self) -> Iterator[tuple[int, Any]]:
        for number, line in enumerate(self._lines[1:], 2):
            try:
                if line.strip():
                    yield number, self._parsed(line)
            except _DAMAGE:
                if number < len(self._lines):
                    raise self.damaged(number) from None

    def observations(self) -> Iterator[tuple[int, Observation]]:
        """Each with its line. A last line that a crash cut off is left out."""
        if self._version == VERSION:
            return self._all_parsed()
        return first_logs.migrated(self._all_parsed(), first_logs.last_looks(self._lines))
