"""The files that a command will write: checked before the long work, and never left half done."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kiebitz.storage.new_files import refuse_taken, write_new
from referee import InputError, text_file


def _check(path: Path) -> None:
    refuse_taken(path)
    try:
        try:
            path.lstat()  # Fails in its own way for a name too long, or a file used as a folder.
        except FileNotFoundError:
            folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
            tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"cannot write {path}: {(error.strerror or '').lower()}") from None


def check_outputs(*paths: Path | None) -> None:
    seen: list[Path] = []
    for path in filter(None, paths):
        _check(path)
        real = Path(os.path.normcase(path.resolve()))
        if any(real.is_relative_to(other) or other.is_relative_to(real) for other in seen):
            raise InputError(f"{path} is named for two outputs; give each its own name")
        seen.append(real)


@contextmanager
def new_file(path: Path) -> Iterator[None]:
    """Claim the name with an empty file, and remove that again if filling it fails."""
    write_new(path, b"")
    try:
        yield
    except BaseException as error:
        path.unlink(missing_ok=True)
        if isinstance(error, OSError):
            raise text_file.cannot("write", path, error) from None
        raise
