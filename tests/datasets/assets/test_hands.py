from random import Random

import cv2
import numpy as np
import pytest

from datasets.assets import hands
from datasets.assets.surfaces import ARM_SIZE

GREEN, SKIN = (40, 160, 30), (130, 160, 215)


def photo(finger_length):
    """One finger pointing left, and an arm that leaves at the right, a little askew."""
    picture = np.full((200, 300, 3), GREEN, np.uint8)
    cv2.line(picture, (190, 100), (320, 125), SKIN, 56)
    cv2.circle(picture, (190, 100), 44, SKIN, -1)
    return cv2.line(picture, (190, 100), (190 - finger_length, 80), SKIN, 18)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "flat").mkdir()
    for number in range(5):
        cv2.imwrite(str(tmp_path / f"flat/{number}.jpg"), photo(140 if number else 90))
    return tmp_path


def test_a_hand_points_up_and_its_arm_reaches_the_bottom(folder):
    arm = hands.arm(Random(0), folder, "flat")
    widths = (arm.mask > 128).sum(axis=1)
    assert arm.mask.shape[::-1] == arm.picture.shape[1::-1] == ARM_SIZE
    assert 0 < widths[20] < 40 and 105 < widths[: arm.hand_length].max() < 125
    assert widths[arm.hand_length :].min() > 50


def test_training_never_gets_a_held_out_photo(folder):
    def lengths(held_out):
        return {hands.arm(Random(n), folder, "flat", held_out).hand_length for n in range(8)}

    assert max(lengths(True)) < min(lengths(False))


def test_a_folder_without_hands_is_named(folder):
    with pytest.raises(FileNotFoundError, match="fist"):
        hands.arm(Random(0), folder, "fist")
