"""Superseded by safe_writing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kiebitz.storage.safe_writing import check_outputs as check_outputs
from kiebitz.storage.safe_writing import write_new
from referee import text_file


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
