"""Frames that a web page takes with its device's camera, and sends as JPEG."""

import threading
import time
from collections import deque
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from vision.sources.feed import STILL_PACE, Feed, Outage

# Every page's server imports this module, and FFmpeg and OpenCV are slow to load.
if TYPE_CHECKING:
    import av

    from vision.sources.frames import Timed

MOST_BYTES, MOST_PIXELS, MOST_FRAMES_A_SECOND = 2_000_000, 3840 * 2160, 30
# The picture stays wanted this long, so that a page's camera is on from preview to game.
_LINGER_SECONDS = 3.0
# A page repeats these while they hold. If it stops that for so long, it is out of reach.
_REPEATED, _REPEATED_WITHIN = (Outage.PHONE_INTERRUPTED, Outage.PHONE_ASKING), 5.0
_JPEG_START, _JPEG_END = b"\xff\xd8", b"\xff\xd9"


class BadFrame(ValueError):
    """No whole JPEG, or one with too many pixels."""


class TooManyFrames(Exception):
    """More than the limit within one second."""


class CameraTaken(Exception):
    """Another page is sending, and two views must not alternate."""


def _decode(jpeg: bytes) -> "av.VideoFrame":
    import av

    codec = av.CodecContext.create("mjpeg", "r")
    # FFmpeg pads the rows before it counts, and would else paint over damage.
    codec.options = {"max_pixels": str(MOST_PIXELS * 21 // 20), "err_detect": "explode"}
    try:
        [frame] = codec.decode(av.Packet(jpeg))
    except (av.FFmpegError, ValueError):
        raise BadFrame from None
    if frame.width * frame.height > MOST_PIXELS or min(frame.width, frame.height) < 16:
        raise BadFrame
    return frame


class BrowserCamera:
    """The server's threads put pictures in, and a source's thread takes the newest out."""

    def __init__(self, away: Outage) -> None:
        self._away = self._outage = away
        self._news = threading.Condition()
        self._newest: av.VideoFrame | None = None
        # How many pictures were taken, and when the last of them came.
        self._taken, self._taken_at = 0, -_LINGER_SECONDS
        # A later picture that was not due. It is the one that "unchanged" then means.
        self._passed_over: bytes | None = None
        self._feed: Feed | None = None
        self._offered_at: deque[float] = deque(maxlen=MOST_FRAMES_A_SECOND)
        self._wanted_until = self._arrived_at = self._explained_at = -_LINGER_SECONDS
        self._sender = ""
        # Rises when the page is to open its camera anew.
        self.restarts = 0

    @property
    def is_wanted(self) -> bool:
        """Whether a game or a preview is looking."""
        return time.monotonic() < self._wanted_until

    @property
    def is_sending(self) -> bool:
        return time.monotonic() - self._arrived_at < _LINGER_SECONDS

    def is_taken(self, page: str) -> bool:
        return self.is_sending and page != self._sender

    @property
    def is_still(self) -> bool:
        """Whether the game sees nothing move, so that the last picture may stand for the next."""
        return bool(self._feed and self._feed.pace == STILL_PACE and self._newest)

    @property
    def skips_frames(self) -> bool:
        """Whether the game leaves time between two looks."""
        return bool(self._feed and self._feed.least_gap)

    def _is_due(self, now: float) -> bool:
        if not (feed := self._feed):
            return True
        return feed.clock.now() >= feed.due and now - self._taken_at >= feed.least_gap

    def put(self, page: str, jpeg: bytes | None) -> None:
        """None says that the picture is unchanged. One that nobody will look at is not decoded."""
        with self._news:
            if self.is_taken(page):
                raise CameraTaken
            self._sender = page
            offered, now = self._offered_at, time.monotonic()
            if len(offered) == offered.maxlen and now - offered[0] < 1:
                raise TooManyFrames
            offered.append(now)
            frame, is_due = self._newest, self._is_due(now)
        if jpeg is not None and not (jpeg.startswith(_JPEG_START) and jpeg.endswith(_JPEG_END)):
            raise BadFrame
        if is_due and (latest := jpeg or self._passed_over):
            self._passed_over = None
            frame = _decode(latest)
        with self._news:
            self._arrived_at = time.monotonic()
            self._passed_over = None if is_due else jpeg or self._passed_over
            if is_due:
                self._newest, self._taken, self._taken_at = frame, self._taken + 1, now
            # The last picture may come in after the reason why it is the last.
            if self._arrived_at - self._explained_at > 1:
                self._outage = self._away
            self._news.notify_all()

    def explain(self, page: str, outage: Outage) -> None:
        """The page says why it is about to send nothing."""
        if not self.is_taken(page):
            self._outage, self._explained_at = outage, time.monotonic()

    @property
    def outage(self) -> Outage:
        """The reason to give if pictures stay away now."""
        is_outdated = time.monotonic() - self._explained_at > _REPEATED_WITHIN
        return self._away if self._outage in _REPEATED and is_outdated else self._outage

    def follow(self, feed: Feed) -> "Timed":
        """The frames from now on. They never end: a page that went away may come back."""
        from vision.sources.frames import Frame

        seen, self._feed = self._taken, feed
        try:
            while True:
                self._wanted_until = time.monotonic() + _LINGER_SECONDS
                if feed.reconnecting.is_set():
                    feed.reconnecting.clear()
                    self.restarts += 1
                with self._news:
                    if self._taken == seen:
                        self._news.wait(0.2)
                    frame, taken, feed.outage = self._newest, self._taken, self.outage
                    decoded_for = time.monotonic() - self._taken_at
                moment = feed.clock.now()
                if taken == seen or frame is None:
                    yield moment, lambda: None
                else:
                    # The time of its arrival: decoding would blur the gaps between frames.
                    seen, moment = taken, max(0, moment - decoded_for)
                    yield moment, partial(Frame.of_video, moment, frame)
        finally:
            if self._feed is feed:
                self._feed = None


Cameras = Mapping[str, BrowserCamera]


def new_cameras() -> Cameras:
    """Those of one table, by the names that --source takes."""
    return {
        "phone": BrowserCamera(Outage.PHONE_AWAY),
        "browser": BrowserCamera(Outage.BROWSER_AWAY),
    }


# Those of the first table, and of the preview before it.
CAMERAS = new_cameras()
