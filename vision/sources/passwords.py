"""The former name of `open_source`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vision.sources.source import Source


def open_quietly(source: str) -> "Source":
    from vision.sources.source import open_source

    return open_source(source)
