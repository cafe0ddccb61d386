"""Only one running Kiebitz writes to a record."""

import hashlib
import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from kiebitz.i18n.phrases import phrase
from referee import InputError

if TYPE_CHECKING:
    from filelock import BaseFileLock


def lock_record(path: Path) -> "BaseFileLock":
    """Take the record's lock, or refuse. It ends with `release`, or with the process.

    The lock is a file apart: editors replace the record's own, and sync tools copy its folder.
    """
    from filelock import FileLock, Timeout  # Slow to load, and reading a record needs no lock.

    name = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(path)))).hexdigest()[:24]
    lock = FileLock(Path(tempfile.gettempdir(), f"kiebitz-{name}.lock"), thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(phrase("file.in-use", path=path)) from None
    except OSError:
        pass  # A record that cannot be locked is still fit to write to.
    return lock


def is_in_use(path: Path) -> bool:
    try:
        lock_record(path).release()
    except InputError:
        return True
    return False
