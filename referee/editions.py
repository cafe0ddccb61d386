"""Lines whose meaning has changed since the first release, whose records must replay as they did.

Kiebitz has always noted `source=` on the lines that it writes. Where such a line now means
something else, it also notes `edition=2`. docs/notation.md lists the differences.
"""

from collections.abc import Mapping

MARK = {"edition": "2"}
_OWN_SOURCES = ("camera", "hindsight", "turn-order", "heard")


def is_marked(notes: Mapping[str, str]) -> bool:
    return MARK.items() <= notes.items()


def is_first(notes: Mapping[str, str]) -> bool:
    return "source" in notes and not is_marked(notes)


def is_by_kiebitz(notes: Mapping[str, str]) -> bool:
    """Whether the line is Kiebitz's own reading of the table, and not a person's word."""
    return notes.get("source") in _OWN_SOURCES
