from types import SimpleNamespace

import numpy as np

from vision.reading.alphabet import RANKS
from vision.reading.courts import Courts


def odds(rank):
    return np.eye(len(RANKS))[RANKS.index(rank)]


def after(*pairs):
    """The doubt after courts with these pictures and these clear indices."""
    courts = Courts()
    for suit, (picture, letter) in enumerate(pairs):
        index = SimpleNamespace(rank=odds(letter), suit=np.eye(4)[suit], is_ambiguous=False)
        courts.note(SimpleNamespace(odds={"rank": odds(picture)}), [index])
    return courts.doubt


def test_courts_whose_pictures_were_right_are_trusted_and_others_less():
    assert after("JJ", "QQ", "KK") < after() / 5 and after("JJ", "KQ") > after()


def test_pip_cards_tell_nothing_about_the_courts():
    assert after("88", "97") == after()
