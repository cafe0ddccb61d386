"""Names that players gave to cards. They stick to the physical card, wherever it turns up."""

from collections.abc import Iterable

import numpy as np

from vision.tracking import patches
from vision.tracking.tracks import Track

_SAME_CARD = 0.7


class GivenNames:
    def __init__(self) -> None:
        # The last card of each name that has left the table.
        self._gone: dict[str, Track] = {}
        # Each given name, with what the camera makes of that card, and its picture.
        self._given: dict[str, tuple[str, np.ndarray]] = {}

    def remember(self, track: Track) -> None:
        self._gone[track.likeliest] = track

    def pin(self, track: Track, name: str) -> None:
        read_as, _ = self._given.pop(track.pinned or "", (track.likeliest, None))
        self._given[name] = read_as, track.patch
        track.pin(name)

    def give(self, card: str | int, name: str, tracks: Iterable[Track]) -> None:
        found = (t for t in (*tracks, *self._gone.values()) if card in (t.likeliest, t.serial))
        if track := next(found, None):
            self.pin(track, name)

    def recognise(self, track: Track) -> None:
        """Name a new track that is read as such a card was, and looks like it."""
        for name, (read_as, patch) in self._given.items():
            is_read_alike = track.likeliest == read_as or not track.is_sure
            least = _SAME_CARD if track.likeliest == read_as else 0.9
            if is_read_alike and patches.likeness(track.patch, patch) > least:
                track.pin(name)
