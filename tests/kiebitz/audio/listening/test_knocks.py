from functools import partial

import numpy as np
import pytest

from datasets.sounds import rooms
from kiebitz.audio.listening.knocks import Knocks


def knocks_in(sound):
    knocks, steps = Knocks(), sound[: len(sound) // 512 * 512].reshape(-1, 512)
    return [found for step in steps if (found := knocks.feed(step))]


def heard(make):
    rng = np.random.default_rng(0)
    return [knocks_in(rooms.on_the_table(make(rng), rng)) for _ in range(30)]


@pytest.mark.parametrize("raps", [2, 3])
def test_a_knock_counts_once_from_its_first_rap(raps):
    found = [one for one in heard(partial(rooms.knocks, raps)) if one]
    assert len(found) >= 27
    assert all(len(one) == 1 and abs(one[0][0] - 1) < 0.02 for one in found)


@pytest.mark.parametrize(
    "make", [rooms.glass, rooms.shuffle, partial(rooms.knocks, 1), partial(rooms.knocks, 7)]
)
def test_a_glass_a_shuffle_a_bump_and_drumming_are_no_knock(make):
    assert not any(heard(make))


def test_a_dead_microphone_is_no_knock():
    assert knocks_in(rooms.silence(3)) == knocks_in(rooms.silence(3) + 0.5) == []
