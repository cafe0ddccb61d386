"""Cheap copies of a game's state, of which a search makes thousands."""

from typing import TypeVar

T = TypeVar("T")


def copy_flat(original: T) -> T:
    """Copy an object together with its lists, sets and dicts, but not what is inside those."""
    copied = object.__new__(type(original))
    copied.__dict__ = {
        name: value.copy() if type(value) in (list, set, dict) else value
        for name, value in original.__dict__.items()
    }
    return copied
