"""The pictures show what the stage holds."""

from random import Random

import cv2
import numpy as np

from datasets.films.film import staged
from datasets.films.studio import Studio
from referee import parse_record

RECORD = """game kraak-de-code
players Anna Ben
Anna row 3 9 20 31 44 58
Ben row 5 14 19 28 35 46
Anna give 15 after 2
Anna guess 19 hit 3
"""


def picture(habits, at_end=True):
    play = staged(parse_record(RECORD), 0, habits)
    studio = Studio(play, Random(0), "neoclassical", "felt", None, None)
    return cv2.cvtColor(studio.planes(play.stage.now * at_end), cv2.COLOR_YUV2GRAY_I420)


def test_two_codes_a_given_card_and_the_stock_are_painted_on_a_bare_table():
    is_card = picture([]).astype(int) - picture([], at_end=False) > 25
    cards = cv2.connectedComponentsWithStats(is_card.astype(np.uint8), connectivity=4)[2][1:]
    assert sum(width > 50 and height > 70 for _, _, width, height, _ in cards) == 14


def test_a_mirror_only_flips_the_picture():
    assert np.array_equal(picture(["mirror"]), picture([])[:, ::-1])
