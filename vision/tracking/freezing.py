"""Tell a picture that has frozen from a table that is still."""

from collections.abc import Iterable
from math import inf

from vision.tracking.history import LONG_REST, REST
from vision.tracking.tracks import Track

# In seconds: how long a picture must stir to show people at play, and how long it must then stop.
_LIVELY, _STOPPED = 2.0, 2.0


class Freeze:
    """A lively picture that stops, and then goes on with a move already made, was frozen.

    No hand lays or takes a card between two frames. Equal frames are no test: a codec's differ.
    """

    def __init__(self) -> None:
        # When the picture last stirred, and for how long it has since the last stop.
        self._stirred, self._lively = -inf, 0.0
        self._has_paused = True
        # When the last stop began and ended.
        self._stop = inf, inf

    def see(self, time: float, is_stirred: bool) -> None:
        if not is_stirred:
            self._has_paused = True
            return
        if not self._has_paused:
            self._lively += time - self._stirred
        elif time - self._stirred > _STOPPED:
            self._stop = (self._stirred, time) if self._lively > _LIVELY else (inf, inf)
            self._lively = 0.0
        self._stirred, self._has_paused = time, False

    def missed(self, time: float, tracks: Iterable[Track], gone: Iterable[bool]) -> float:
        """For how many seconds it turns out to have been frozen. Each freeze is told once."""
        start, end = self._stop
        if not end <= time < end + LONG_REST + 2 * REST:
            return 0.0
        has_come = any(track.born > end and abs(track.since - end) < 0.01 for track in tracks)
        if not (has_come or (time == end and any(gone))):
            return 0.0
        self._stop = inf, inf
        return time - start
