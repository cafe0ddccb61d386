from types import SimpleNamespace

import numpy as np

from vision.reading.alphabet import RANKS
from vision.reading.courts import Courts
from vision.reading.merging import Evidence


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


def test_a_blurred_letter_does_not_make_an_eight_of_a_plain_court():
    clubs = np.eye(4)[0]
    picture = {"rank": 0.8 * odds("Q") + 0.2 * odds("J"), "suit": clubs}
    card = SimpleNamespace(odds=picture, is_german=False, is_a=lambda _: 1, court_doubt=0.05)

    def eights(share):
        rank = share * odds("8") + (1 - share) * odds("J")
        index = SimpleNamespace(rank=rank, suit=clubs, is_index=1, is_ambiguous=False)
        return Evidence(card, [index]).odds().reshape(-1, 4)[RANKS.index("8")].sum()

    assert eights(0.85) < 0.02 and eights(0.999) > 0.9
