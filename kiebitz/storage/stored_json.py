"""Small JSON files that Kiebitz keeps for itself. Each names its kind and its version."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from kiebitz.storage.safe_writing import replace_file

Json = dict[str, Any]


def read(path: Path, kind: str, version: int) -> Json | None:
    """None for a file that is missing, damaged, or of another kind or version."""
    with suppress(OSError, ValueError, RecursionError):
        stored = json.loads(path.read_bytes())
        if isinstance(stored, dict) and stored.get(kind) == version:
            return stored
    return None


def write(path: Path, kind: str, version: int, content: Json, indent: int | None = 1) -> None:
    """Replace the file whole, or raise InputError and leave it as it was."""
    replace_file(path, json.dumps({kind: version, **content}, indent=indent).encode() + b"\n")
