"""Open a source without repeating a camera's password in the error."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from referee import InputError

if TYPE_CHECKING:
    from vision.sources.source import Source


def open_quietly(source: str) -> "Source":
    """A mistyped address is taken for a file's name, and errors quote those in full."""
    from vision.sources.source import open_source

    try:
        return open_source(source)
    except InputError as error:
        if re.search(r":.*[@=]", source) and str(Path(source)) in str(error):
            raise InputError("the source is no video, and no address such as rtsp://...") from None
        raise
