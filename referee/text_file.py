"""Read text files as people save them."""

import codecs
import errno
import os
import re
from pathlib import Path

from referee.errors import InputError
from referee.messages import Message, say

LARGEST_FILE = 5_000_000
RTF = "{\\rtf"
# Plain ASCII, a letter before a closing quote in Windows-1252 (as in „Strauß“), a letter in UTF-8,
# or any other byte.
_PIECES = re.compile(
    rb"[\x00-\x7f]+|[\xc4-\xdf](?=[\x92-\x94](?:[\s,;]|$))"
    rb"|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|.",
    re.DOTALL,
)
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)


def cause_of(error: OSError) -> Message:
    known = say(f"os.{errno.errorcode.get(error.errno or 0, '').lower()}")
    return (
        known if known.exists else say("error.plain", text=(error.strerror or str(error)).lower())
    )


def cannot(action: str, path: Path, error: OSError) -> InputError:
    """`action` is read or write."""
    is_folder = os.path.lexists(path) and path.is_dir()
    cause = say("os.eisdir") if is_folder else cause_of(error)
    return InputError(say(f"error.cannot-{action}", path=path, cause=cause))


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise cannot("read", path, error) from None
    if len(data) > LARGEST_FILE:
        raise InputError(say("error.file-large", path=path))
    if data.startswith(RTF.encode()):
        raise InputError(say("error.rtf", path=path))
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


def _letter(found: re.Match[bytes]) -> str:
    try:
        return found[0].decode("utf-8")
    except UnicodeDecodeError:
        return found[0].decode("cp1252", errors="replace")


def decode(data: bytes) -> str:
    """The text. Where it is not all UTF-8, the other bytes are taken as Windows-1252."""
    encoding = encoding_of(data)
    if encoding not in ("cp1252", "utf-8"):
        return data.decode(encoding, errors="replace").removeprefix("\ufeff")
    if encoding == "utf-8" and not data.startswith(codecs.BOM_UTF8):
        return data.decode(errors="replace")
    return "".join(map(_letter, _PIECES.finditer(data))).removeprefix("\ufeff")
