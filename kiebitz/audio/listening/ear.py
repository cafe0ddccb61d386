"""From a stream of sound to what may have been called in it. It knows nothing of the game."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from kiebitz.audio.listening import installation
from kiebitz.audio.listening.knocks import Knocks
from kiebitz.audio.listening.scoring import Scorer
from kiebitz.audio.listening.sound_files import RATE
from kiebitz.audio.listening.utterances import STEP, Utterances, VoiceDetector
from kiebitz.audio.listening.whisper import Whisper
from referee import InputError

# Speech this close to a gap may be the rest of something longer: the detector starts late.
_EDGE = 0.3


@dataclass(frozen=True)
class Heard:
    """`is_rap` tells a knock on the table from the word."""

    start: float
    end: float
    chances: Mapping[str, float]
    is_rap: bool = False

    def later(self, seconds: float) -> "Heard":
        return replace(self, start=self.start + seconds, end=self.end + seconds)


class Ear:
    """Times are seconds of the sound that it was fed."""

    def __init__(self, scorer: Scorer, detector: VoiceDetector) -> None:
        self._scorer, self._detector = scorer, detector
        self.reset()

    def reset(self) -> None:
        self._utterances, self._knocks = Utterances(self._detector), Knocks()
        self._rest = np.zeros(0, np.float32)
        self._gap = -np.inf, -np.inf
        self.time = 0.0

    def feed(self, sound: np.ndarray, is_gap: bool = False) -> Iterator[Heard]:
        """A gap is sound that must not count, such as Kiebitz's own voice."""
        start, self.time = self.time, self.time + len(sound) / RATE
        if is_gap:
            self._gap = self._gap[0] if start - self._gap[1] < 1 else start, self.time
        sound = np.concatenate([self._rest, sound * (not is_gap)], dtype=np.float32)
        whole = len(sound) - len(sound) % STEP
        self._rest = sound[whole:]
        for step in sound[:whole].reshape(-1, STEP):
            said = self._utterances.feed(step)
            if said and said.sound is not None and self._is_whole(said.start, said.end):
                yield Heard(said.start, said.end, self._scorer.chances(said.sound))
            knock = self._knocks.feed(step)
            if knock and self._is_whole(*knock):
                yield Heard(*knock, {"knock": 1.0}, is_rap=True)

    def _is_whole(self, start: float, end: float) -> bool:
        return end < self._gap[0] - _EDGE or start > self._gap[1] + _EDGE

    def clip(self, sound: np.ndarray) -> list[Heard]:
        self.reset()
        return list(self.feed(np.pad(sound, (RATE // 2, RATE))))


def open_ear(language: str, threads: int = 2) -> Ear:
    installation.check_ready()
    folder = installation.model_folder()
    try:
        return Ear(Scorer(Whisper(folder, threads), language), VoiceDetector(folder))
    except Exception:
        # Neither ONNX Runtime nor the tokenizer has a narrower class for a bad file.
        raise InputError(
            f"the speech model in {folder} cannot be loaded; get it again with: "
            f"{installation.DOWNLOAD}"
        ) from None
