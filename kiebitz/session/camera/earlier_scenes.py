"""The last scenes in which new cards showed. A move may be written after its cards are gone."""

from collections import deque
from collections.abc import Mapping, Set
from typing import NamedTuple

import cv2
import numpy as np

from kiebitz.session.camera.scene import Scene, jpeg
from vision.sighting import Sighting

_KEPT, _QUALITY = 40, 90
# An arm still covers some cards for this long.
_SECONDS_TO_CLEAR = 2.0


class _Kept(NamedTuple):
    time: float
    picture: bytes
    cards: Mapping[int, Sighting]


class EarlierScenes:
    """Unmasked, so they stay in memory. Cards go by their tracks."""

    def __init__(self) -> None:
        self._kept: deque[_Kept] = deque(maxlen=_KEPT)

    def lacks(self, tracks: Set[int]) -> bool:
        """Whether the last scene does not show all of these."""
        return bool(tracks - self._kept[-1].cards.keys() if self._kept else tracks)

    def add(self, time: float, picture: np.ndarray, cards: Mapping[int, Sighting]) -> None:
        self._kept.append(_Kept(time, jpeg(picture, _QUALITY), cards))

    def showing(self, laid: Set[int], public: Set[int]) -> Scene | None:
        """The clearest soon after the `laid` cards first showed, with the `public` ones alone."""
        counts = [len(one.cards.keys() & laid) for one in self._kept]
        if not (most := max(counts, default=0)):
            return None
        whole = [one for one, count in zip(self._kept, counts, strict=True) if count == most]
        soon = (one for one in whole if one.time < whole[0].time + _SECONDS_TO_CLEAR)
        best = max(soon, key=lambda one: len(one.cards.keys() & public))
        picture = cv2.imdecode(np.frombuffer(best.picture, np.uint8), cv2.IMREAD_COLOR)
        assert picture is not None
        return Scene(best.time, picture, [card for n, card in best.cards.items() if n in public])
