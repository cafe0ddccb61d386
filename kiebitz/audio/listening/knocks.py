"""Find a double knock: two like, dull, short raps, with calm before and after."""

from collections import deque

import numpy as np

from kiebitz.audio.listening.sound_files import RATE

# Everything is counted in frames of 8 ms.
_FRAME = 128
_KEPT, _CALM = 256, 60
_CLOSEST, _FURTHEST = 11, 56
_RAP = 6
_BANDS = (60, 250, 600, 1500, 3000, 8000)
# Ratios of power.
_ABOVE_ROOM, _SUDDEN, _FADED, _ALIKE, _BRIGHT = 40, 5, 0.25, 5, 0.08


def _colour(frames: list[np.ndarray]) -> np.ndarray:
    """Each band's share of the power."""
    sound = np.concatenate(frames)
    power = np.abs(np.fft.rfft(sound - sound.mean())) ** 2
    bands, _ = np.histogram(np.fft.rfftfreq(len(sound), 1 / RATE), _BANDS, weights=power)
    return np.asarray(bands / (bands.sum() + 1e-12))


class Knocks:
    def __init__(self) -> None:
        self._frames: deque[np.ndarray] = deque(maxlen=_KEPT)
        self._powers: deque[float] = deque([0.0] * 8, maxlen=_KEPT)
        self._count = 0
        self._onsets: deque[int] = deque(maxlen=4)

    def _is_onset(self, power: float) -> bool:
        if self._onsets and self._count - self._onsets[-1] < _RAP:
            return False
        if power <= _SUDDEN * max(self._powers[-back] for back in range(2, 6)):
            return False
        return power > _ABOVE_ROOM * max(float(np.percentile(self._powers, 20)), 1e-8)

    def _is_knock(self) -> bool:
        """A third rap is allowed, because many people knock three times."""
        starts, gaps = [onset - self._count for onset in self._onsets], np.diff(self._onsets)
        if len(starts) not in (2, 3) or gaps.min() < _CLOSEST or gaps.max() > _FURTHEST:
            return False
        frames, powers = list(self._frames), np.array(self._powers)
        peaks = [powers[start : start + 3].max() for start in starts]
        tails = [powers[start + 7 : start + 10].mean() for start in starts]
        colours = [_colour(frames[start : start + _RAP]) for start in starts]
        before = powers[: starts[0] - 1][-_CALM:]
        return bool(
            max(peaks) < _ALIKE * min(peaks)
            and all(tail < _FADED * peak for tail, peak in zip(tails, peaks, strict=True))
            # Glass rings and cards rustle, both far above the pitch of a table.
            and all(colour[-2:].sum() < _BRIGHT for colour in colours)
            and np.abs(colours[0] - colours[1]).sum() < 0.8
            and before.max(initial=0) < 0.1 * min(peaks)
        )

    def feed(self, step: np.ndarray) -> tuple[float, float] | None:
        """The start and end of a knock, in seconds."""
        found = None
        frames = step.reshape(-1, _FRAME)
        for frame, power in zip(frames, frames.var(axis=1).tolist(), strict=True):
            if self._is_onset(power):
                self._onsets.append(self._count)
            self._frames.append(frame)
            self._powers.append(power)
            self._count += 1
            if self._onsets and self._count - self._onsets[-1] > _CALM:
                if self._is_knock():
                    found = self._onsets[0] * _FRAME / RATE, self._onsets[-1] * _FRAME / RATE
                self._onsets.clear()
        return found
