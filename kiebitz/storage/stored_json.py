"""Small JSON files that Kiebitz keeps for itself. Each names its kind and its version."""

import json
import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def read(path: Path, kind: str, version: int) -> Json | None:
    """None for a file that is missing, damaged, or of another kind or version."""
    with suppress(OSError, ValueError, RecursionError):
        stored = json.loads(path.read_bytes())
        if isinstance(stored, dict) and stored.get(kind) == version:
            return stored
    return None


def write(path: Path, kind: str, version: int, content: Json, indent: int | None = 1) -> None:
    """Replace the file whole, or raise OSError and leave it as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with draft.open("w", encoding="ascii") as file:
            file.write(json.dumps({kind: version, **content}, indent=indent) + "\n")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
