"""What a live source's thread shares with the game: a clock, orders, and why no picture comes."""

import threading
import time
from dataclasses import dataclass, field
from enum import Enum

# Cards at rest need no more looks than this, and an arm's visit lasts several.
SECONDS_BETWEEN_FRAMES = 0.09
# A review shows no picture, so it takes only what the tracker looks at. A still table needs less,
# but enough that a hiccup of the Wi-Fi does not pass for too few pictures.
REVIEW_PACE, STILL_PACE = 0.2, 0.25
# A frame on the very edge of such an interval belongs to it, however its time was rounded.
ROUNDING = 1e-6


class Outage(Enum):
    """Why a live source gives no picture."""

    CAMERA_AWAY = "camera-away"
    STREAM_AWAY = "stream-away"
    STREAM_UNUSABLE = "stream-unusable"
    PHONE_AWAY = "phone-away"
    PHONE_LOCKED = "phone-locked"
    PHONE_INTERRUPTED = "phone-interrupted"
    PHONE_CLOSED = "phone-closed"
    PHONE_ASKING = "phone-asking"
    BROWSER_AWAY = "browser-away"
    BROWSER_REFUSED = "browser-refused"


class Clock:
    """Seconds since it was first asked. It runs through an outage, so a gap is a jump in time."""

    def __init__(self) -> None:
        self._zero: float | None = None

    def now(self) -> float:
        if self._zero is None:
            self._zero = time.monotonic()
        return time.monotonic() - self._zero

    def keep_up_with(self, moment: float) -> None:
        """Move on to `moment`, if a stream's timestamps have run ahead."""
        if moment > self.now():
            self._zero = time.monotonic() - moment


@dataclass
class Feed:
    """The state of one camera, stream, browser or file."""

    clock: Clock = field(default_factory=Clock)
    # The seconds between the frames that are wanted.
    pace: float = SECONDS_BETWEEN_FRAMES
    # When the next one is.
    due: float = 0.0
    # Frames that follow the last more closely are not looked at.
    least_gap: float = 0.0
    # The reason to give if pictures stay away now.
    outage: Outage = Outage.CAMERA_AWAY
    # While someone could mend it, a stream is never given up.
    is_attended: bool = False
    closing: threading.Event = field(default_factory=threading.Event)
    reconnecting: threading.Event = field(default_factory=threading.Event)
