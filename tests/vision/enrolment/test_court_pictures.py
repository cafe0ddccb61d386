import pytest

from tests.own_decks import face, table
from vision.enrolment.court_pictures import CourtPictures
from vision.sighting import UNKNOWN, Sighting

BLURRED = {"Js": 0.6, "Qs": 0.3, "Ks": 0.1}


def weighed(courts, shown, odds, width=50, faces=face):
    picture, (corners,) = table([(shown, 300, 270, width / 20)], width=width, faces=faces)
    name = max(odds, key=odds.get)
    seen = Sighting(name if odds[name] > 0.8 else UNKNOWN, odds[name], (300, 270), corners, odds)
    return courts.weigh(picture, [seen], [])[0]


def having_read(*names, sureness=0.999, faces=face):
    courts = CourtPictures()
    for name in names:
        weighed(courts, name, {name: sureness}, 100, faces)
    return courts


def test_a_far_queen_is_known_by_her_picture():
    seen = weighed(having_read("Qs", "Kh"), "Qs", BLURRED)
    assert seen.card == "Qs" and seen.confidence > 0.95 and not seen.is_learnt


@pytest.mark.parametrize(
    ("read", "sureness"), [(["Qs"], 0.999), (["Js", "Kh"], 0.999), (["Qs", "Kh"], 0.9)]
)
def test_nothing_is_told_without_her_picture_and_another_to_differ_from_it(read, sureness):
    seen = weighed(having_read(*read, sureness=sureness), "Qs", BLURRED)
    assert seen.odds == pytest.approx(BLURRED)


def test_courts_that_share_one_picture_stay_in_doubt():
    def same(_):
        return face("Qs")

    courts = having_read("Qs", "Kh", faces=same)
    assert weighed(courts, "Js", BLURRED, faces=same).odds == pytest.approx(BLURRED)
