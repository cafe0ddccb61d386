"""What Kiebitz itself said lately, so that none of it is taken for a player's call."""

import re
from collections import deque
from collections.abc import Sequence

from kiebitz.audio.listening import wordings

# Seconds. A Bluetooth speaker plays half a second late, and a last word begins before its end.
_LATEST = 0.6
_REMEMBERED = 20.0


class OwnWords:
    """Times are seconds of the sound that is being listened to."""

    def __init__(self) -> None:
        self._blocks: deque[tuple[float, float, Sequence[str]]] = deque()
        self._is_speaking = False

    def note(self, start: float, end: float, texts: Sequence[str]) -> None:
        """The texts that were sent to the loudspeaker during a block of sound."""
        self._is_speaking = bool(texts)
        if texts:
            self._blocks.append((start, end, texts))
        while self._blocks and self._blocks[0][1] < start - _REMEMBERED:
            self._blocks.popleft()

    def during(self, start: float, end: float) -> list[str]:
        """The texts that may have sounded in an utterance."""
        near = (
            texts for first, last, texts in self._blocks if start - _LATEST < last and first < end
        )
        return list(dict.fromkeys(text for texts in near for text in texts))

    def overlaps(self, start: float, end: float) -> bool:
        """Whether Kiebitz spoke in an utterance even if its loudspeaker has no delay."""
        return any(start < first < end for first, _, _ in self._blocks)

    def has_just_ended(self, time: float) -> bool:
        return not self._is_speaking and bool(self.during(time, time))


def is_among(call: str, texts: Sequence[str], language: str) -> bool:
    """Whether the call can be heard in the texts, if only as a piece: 30 in "fünfunddreißig"."""
    spoken = wordings.spelled_out(" ".join(texts), language).casefold()
    if call.isdecimal():
        return wordings.number_word(int(call), language).casefold() in spoken
    said = (wordings.moves(language) | wordings.answers(language))[call]
    return any(re.search(rf"\b{re.escape(text.casefold())}", spoken) for text in said)
