"""Cheap copies of a game's state, of which a search makes thousands."""

from enum import Enum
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


def is_same(one: object, other: object) -> bool:
    """Whether two states are equal, attribute by attribute."""
    if one == other:
        return True
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(is_same(one[key], other[key]) for key in one)
    is_plain = type(one) is type(other) and hasattr(one, "__dict__") and not isinstance(one, Enum)
    return is_plain and is_same(vars(one), vars(other))
