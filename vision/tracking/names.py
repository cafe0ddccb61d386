"""Names that players gave to cards. They stick to the physical card, wherever it turns up."""

from collections import deque
from collections.abc import Iterable

import numpy as np

from vision.reading.merging import NAMING_THRESHOLD
from vision.tracking import patches
from vision.tracking.tracks import Track

_SAME_CARD = 0.7
_GONE_KEPT = 120


class GivenNames:
    def __init__(self) -> None:
        # The faces that have left the table, the last first.
        self._gone: deque[Track] = deque(maxlen=_GONE_KEPT)
        # Each given name, with what the camera misreads that card as, and its picture.
        self._given: dict[str, tuple[str, np.ndarray]] = {}

    def remember(self, track: Track) -> None:
        if track.is_face_up:
            self._gone.appendleft(track)

    def _pin(self, track: Track, name: str, is_correction: bool) -> None:
        """A strange deck's cards are misread alike, so only the deck's reader knows those again."""
        read_as, _ = self._given.pop(track.pinned or "", (track.first.card, None))
        if is_correction and track.first.confidence >= NAMING_THRESHOLD:
            self._given[name] = read_as, track.patch
        track.pin(name)

    def give(self, card: str | int, name: str, tracks: Iterable[Track]) -> Track | None:
        found = (t for t in (*tracks, *self._gone) if card in (t.likeliest, t.serial))
        if track := next(found, None):
            self._pin(track, name, is_correction=isinstance(card, str))
        return track

    def recognise(self, track: Track) -> None:
        """Name a new track that is read as such a card was, and looks like it."""
        for name, (read_as, patch) in self._given.items():
            if track.likeliest == read_as and patches.likeness(track.patch, patch) > _SAME_CARD:
                track.pin(name)
