"""Cut a stream of sound into the stretches in which somebody speaks."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kiebitz.audio.listening.sound_files import RATE
from kiebitz.audio.listening.whisper import open_network

STEP = 512
_CONTEXT = 64
_SURELY_SPEECH, _STILL_SPEECH = 0.3, 0.2
# In steps of 32 ms.
_LEAD, _PAUSE, _TAIL, _LONGEST = 9, 12, 5, 85


class VoiceDetector:
    """Silero VAD: how likely each step of sound is to be speech."""

    def __init__(self, folder: Path) -> None:
        self._network = open_network(folder / "vad.onnx", threads=1)
        self.reset()

    def reset(self) -> None:
        self._state = np.zeros((2, 1, 128), np.float32)
        self._before = np.zeros(_CONTEXT, np.float32)

    def __call__(self, step: np.ndarray) -> float:
        sound = np.concatenate([self._before, step], dtype=np.float32)
        inputs = {"input": sound[None], "state": self._state, "sr": np.array(RATE, np.int64)}
        chance, self._state = self._network.run(None, inputs)
        self._before = sound[-_CONTEXT:]
        return float(chance.item())


@dataclass(frozen=True)
class Utterance:
    """Times are seconds into the stream. Speech too long for a call comes without its sound."""

    start: float
    end: float
    sound: np.ndarray | None


class Utterances:
    """Keeps a few seconds of sound at most, and only in memory."""

    def __init__(self, detector: VoiceDetector) -> None:
        self._detector = detector
        detector.reset()
        self._recent: deque[np.ndarray] = deque(maxlen=_LEAD + _LONGEST + _PAUSE)
        self._steps, self._last = 0, 0
        self._first: int | None = None

    def feed(self, step: np.ndarray) -> Utterance | None:
        self._recent.append(step)
        self._steps += 1
        if self._detector(step) > (_SURELY_SPEECH if self._first is None else _STILL_SPEECH):
            self._first = self._steps - 1 if self._first is None else self._first
            self._last = self._steps
        if self._first is None or self._steps - self._last < _PAUSE:
            return None
        first, self._first, sound = self._first, None, None
        if self._last - first <= _LONGEST:
            sound = np.concatenate(list(self._recent)[first - _LEAD - self._steps : _TAIL - _PAUSE])
        return Utterance(first * STEP / RATE, self._last * STEP / RATE, sound)
