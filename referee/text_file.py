"""Read text files as people save them."""

import codecs
from pathlib import Path

from referee.errors import InputError

LARGEST_FILE = 5_000_000
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)


def cannot(action: str, path: Path, error: OSError) -> InputError:
    cause = "it is a folder" if path.is_dir() else (error.strerror or str(error)).lower()
    return InputError(f"cannot {action} {path}: {cause}")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise cannot("read", path, error) from None
    if len(data) > LARGEST_FILE:
        raise InputError(f"{path} is larger than {LARGEST_FILE // 1_000_000} MB")
    return data


def encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data.rstrip(b"\0")[:200]
    for zeros, encoding in ((head[1::2], "utf-16-le"), (head[::2], "utf-16-be")):
        if zeros.count(0) > len(zeros) / 2:
            return encoding
    # A record's last line may end in half a letter, and that must not change how the rest reads.
    try:
        codecs.getincrementaldecoder("utf-8")().decode(data.rstrip(b"\0"))
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data), errors="replace").removeprefix("\ufeff")
