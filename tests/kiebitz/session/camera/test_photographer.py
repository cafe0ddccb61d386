import cv2
import numpy as np

from kiebitz.session.camera.earlier_scenes import EarlierScenes
from kiebitz.session.camera.photographer import Photographer
from kiebitz.session.camera.scene import Scene
from kiebitz.storage.pictures import Album
from vision.sighting import Sighting

WHITE = np.full((360, 640, 3), 255, np.uint8)
OUTLINE = np.array([[0, 100], [60, 100], [60, 190], [0, 190]], float)


def scene(time, count):
    cards = [Sighting("Ah", 1, (0, 0), OUTLINE + (200 + 80 * at, 0)) for at in range(count)]
    return Scene(time, WHITE, cards)


def cards_in(jpeg):
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
    return cv2.connectedComponents((picture > 200).astype(np.uint8))[0] - 1


def test_a_moves_picture_is_the_clearest_of_the_next_seconds(tmp_path):
    photographer = Photographer(album := Album(tmp_path / "pictures"))
    photographer.keep([5.0], scene(5.2, 1))
    for time, count in (6, 3), (6.5, 2), (20, 4):
        photographer.keep([], scene(time, count))
    assert cards_in(album.get(5.0)) == 3


def test_a_move_that_was_taken_back_is_shown_as_it_lay_without_private_cards(tmp_path):
    earlier, cards = EarlierScenes(), scene(0, 5).cards
    for time, tracks in (9, [1]), (14, [1, 2]), (15, [1, 2, 3, 9]), (20, [1, 2, 3, 4]):
        assert earlier.lacks(set(tracks))
        earlier.add(time, WHITE, dict(zip(tracks, cards, strict=False)))
    assert not earlier.lacks({1, 4})
    photographer = Photographer(album := Album(tmp_path / "pictures"))
    laid = {14.8: {2, 3}, 20.0: set()}
    photographer.keep(laid, scene(21, 2), lambda time: earlier.showing(laid[time], {1, 2, 3, 4}))
    assert [cards_in(album.get(time)) for time in laid] == [3, 2]
