"""The record on disk. Lines are only ever appended, and are on the disk before they are spoken."""

import os
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from io import FileIO
from pathlib import Path
from typing import Any

from referee import InputError, Match, NotationError, parse_record, text_file

_STAMP = re.compile(r"^# started (\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d)?) lang=(en|de|nl)\s*$", re.M)


class CannotRecord(Exception):
    """The disk refused a line, so play must stop."""


@dataclass(frozen=True)
class Stored:
    match: Match
    started: str | None
    language: str | None
    # The text after the last whole line, where writing was cut off.
    torn: str


def stamp(language: str) -> str:
    return f"# started {datetime.now():%Y-%m-%d %H:%M:%S} lang={language}"


def load(path: Path, forgiving: bool = False, **header: Any) -> Stored:
    """In Kiebitz's own records, an unended timed line that stops short of its source is torn.

    People often leave the last line unended; theirs is torn only if `forgiving` and unreadable.
    """
    text = text_file.decode(text_file.read_bytes(path))
    if not text.strip():
        raise InputError(f"{path} is empty")
    if "\0" in text.rstrip("\0"):
        raise InputError(f"{path} is not a game record")
    end = max(text.rfind("\n"), text.rfind("\r")) + 1
    started = _STAMP.search(text[:end])
    when, language = started.groups() if started else (None, None)
    try:
        is_cut_short = started and text[end:].startswith("@")
        if not is_cut_short or re.search(r" source=\w", text[end:]):
            try:
                return Stored(parse_record(text, **header), when, language, "")
            except NotationError:
                if not ((forgiving or is_cut_short or "\0" in text) and 0 < end < len(text)):
                    raise
        return Stored(parse_record(text[:end], **header), when, language, text[end:])
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _lock(file: FileIO, path: Path) -> None:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{path} is in use by another running Kiebitz") from None
        except OSError:
            pass  # Some network drives cannot lock, and are still fit to write to.


def _sync_folder(folder: Path) -> None:
    """A new file survives a power cut only once its folder is on the disk too."""
    if sys.platform != "win32":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(f"{path} already exists; choose another name, or use 'kiebitz resume'")


class Journal:
    def __init__(self, path: Path, file: FileIO, encoding: str = "utf-8") -> None:
        self.path, self._file, self._encoding = path, file, encoding
        _lock(file, path)

    @classmethod
    def create(cls, path: Path, lines: Sequence[str]) -> "Journal":
        refuse_existing(path)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            journal = cls(path, FileIO(path, "x"))
            journal.append(lines)
            _sync_folder(path.parent)
        except OSError as error:
            raise text_file.cannot("write", path, error) from None
        return journal

    @classmethod
    def reopen(cls, path: Path) -> tuple["Journal", Stored]:
        encoding = text_file.encoding_of(data := text_file.read_bytes(path))
        try:
            journal = cls(path, FileIO(path, "r+"), encoding)
        except OSError as error:
            raise text_file.cannot("write", path, error) from None
        stored = load(path, forgiving=True)
        ends = [mark.encode(encoding) for mark in "\n\r"]
        journal._file.seek(0, os.SEEK_END)
        if stored.torn:
            whole = max(data.rfind(end) for end in ends) + len(ends[0])
            kept = "".join(sign for sign in stored.torn if sign.isprintable() and sign != "\ufffd")
            stored.match.play(note := f"# half-written, set aside: {kept[:200]}")
            journal._file.seek(whole)
            journal._file.truncate()
            journal.append([note])
        elif not data.endswith(tuple(ends)):
            journal.append([""])
        return journal, stored

    def append(self, lines: Sequence[str]) -> None:
        try:
            data = "".join(f"{line}\n" for line in lines).encode(self._encoding)
            while data:
                data = data[self._file.write(data) :]
            os.fsync(self._file.fileno())
        except (OSError, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or f"the file is in {self._encoding}"
            raise CannotRecord(
                f"cannot write to {self.path}: {cause.lower()}; all that was announced is saved"
            ) from None

    def close(self) -> None:
        self._file.close()
