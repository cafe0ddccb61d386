"""What the closed cards of a row can be, given that it runs from low to high."""

from collections.abc import Collection, Sequence


def _reachable(
    choices: Sequence[set[int]], required: Collection[int], order: list[int]
) -> list[set[int]]:
    """For each place, the values that the places before it can lead to, skipping none required."""
    layers: list[set[int]] = []
    before: set[int] = set()
    for place, allowed in enumerate(choices):
        layer, is_open = set(), place == 0
        for value in order:
            if is_open and value in allowed:
                layer.add(value)
            is_open = value in before or (is_open and value not in required)
        layers.append(before := layer)
    return layers


def narrowed(choices: Sequence[set[int]], required: Collection[int] = ()) -> list[set[int]]:
    """Keep the values that occur in some rising row holding all of `required`.

    Every set comes back empty when there is no such row.
    """
    order = sorted(set(required).union(*choices))
    upwards = _reachable(choices, required, order)
    downwards = _reachable(choices[::-1], required, order[::-1])[::-1]
    return [up & down for up, down in zip(upwards, downwards, strict=True)]


def can_rise(choices: Sequence[set[int]]) -> bool:
    """Whether some rising row takes one value from each set."""
    last = -1
    for allowed in choices:
        if not (higher := [value for value in allowed if value > last]):
            return False
        last = min(higher)
    return True
