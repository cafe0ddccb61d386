"""The last scenes in which new faces showed. A move may be written after its cards are gone."""

from collections import deque
from collections.abc import Callable, Mapping, Set
from typing import NamedTuple

import cv2
import numpy as np

from kiebitz.session.camera.scene import Scene, jpeg
from vision.sighting import Sighting

_KEPT, _QUALITY = 24, 90


class _Kept(NamedTuple):
    time: float
    picture: bytes
    cards: Mapping[int, Sighting]


class EarlierScenes:
    """Unmasked, so they stay in memory. Cards go by their tracks."""

    def __init__(self) -> None:
        self._kept: deque[_Kept] = deque(maxlen=_KEPT)

    def see(
        self,
        time: float,
        faces: Set[int],
        take: Callable[[], tuple[np.ndarray, Mapping[int, Sighting]]],
    ) -> None:
        """`faces` lie in plain sight. `take` gives the picture, and all cards that do."""
        if faces and not (self._kept and faces <= self._kept[-1].cards.keys()):
            picture, cards = take()
            self._kept.append(_Kept(time, jpeg(picture, _QUALITY), cards))

    def showing(self, laid: Set[int], public: Set[int]) -> Scene | None:
        """The first that shows most of the `laid` cards, with only the `public` ones unmasked."""
        best = max(self._kept, key=lambda one: len(one.cards.keys() & laid), default=None)
        if not best or laid.isdisjoint(best.cards):
            return None
        picture = cv2.imdecode(np.frombuffer(best.picture, np.uint8), cv2.IMREAD_COLOR)
        assert picture is not None
        return Scene(best.time, picture, [card for n, card in best.cards.items() if n in public])
