"""Write results to files that do not exist yet, so that nothing is ever overwritten."""

import os
from pathlib import Path

from referee import InputError, text_file


def refuse_taken(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(f"{path} already exists; choose another name")


def write_new(path: Path, data: bytes) -> None:
    refuse_taken(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(data)
    except OSError as error:
        raise text_file.cannot("write", path, error) from None
