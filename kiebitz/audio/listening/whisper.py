"""Run Whisper: how likely is each of some sentences, given a short sound?"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from kiebitz.audio.listening.sound_files import RATE
from vision.reading.networks import open_model

_WINDOW, _HOP, _BANDS = 400, 160, 80
# The encoder has a place for every 20 ms.
_PLACE, _PLACES, _MARGIN, _SPREAD = 2 * _HOP, 1500, 20, 64
# What the decoder attends to, by the names of its inputs.
Encoded = dict[str, np.ndarray]


@cache
def _mel_filters() -> np.ndarray:
    """Triangles of equal area on Slaney's scale: linear up to 1 kHz (mel 15), then logarithmic."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / step, _BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    hertz = np.fft.rfftfreq(_WINDOW, 1 / RATE)
    corners = np.lib.stride_tricks.sliding_window_view(edges, 3)
    return np.array([np.interp(hertz, at, [0, 2 / (at[2] - at[0]), 0]) for at in corners])


def spectrogram(sound: np.ndarray) -> np.ndarray:
    padded = np.pad(sound, _WINDOW // 2, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, _WINDOW)[::_HOP][:-1]
    power = np.abs(np.fft.rfft(frames * np.hanning(_WINDOW + 1)[:-1])) ** 2
    # einsum, because a matrix product would wake a pool of threads beside the camera's.
    bands = np.log10(np.maximum(np.einsum("bf,tf->bt", _mel_filters(), power), 1e-10))
    return np.asarray((np.maximum(bands, bands.max() - 8) + 4) / 4, np.float32)


@dataclass(frozen=True)
class Branch:
    """A sentence so far: where its tokens lie in the decoder's memory, and what may follow."""

    slots: tuple[int, ...]
    following: np.ndarray


class Decoding:
    """A tree of sentences for one sound."""

    def __init__(self, decoder: Any, sound: Encoded) -> None:
        self._decoder, self._sound, self._size = decoder, sound, 0
        self._past = {
            name.replace("sound", "past"): value[:, :, :0] if "_k" in name else value[:, :0]
            for name, value in sound.items()
            if name.startswith("sound")
        }

    def of(self, sound: Encoded) -> "Decoding":
        """A copy that keeps the branches so far, and goes on with another sound."""
        other = copy(self)
        other._sound = sound
        return other

    def grow(self, shoots: Sequence[tuple[Branch | None, Sequence[int]]]) -> list[Branch]:
        """Add tokens to several branches, in one run of the network."""
        tokens = [token for _, added in shoots for token in added]
        mask = np.full((len(tokens), self._size + len(tokens)), -np.inf, np.float32)
        places: list[int] = []
        asked, paths = [], []
        for branch, added in shoots:
            slots = list(branch.slots if branch else ())
            for _ in added:
                slots.append(self._size + len(places))
                mask[len(places), slots] = 0
                places.append(len(slots) - 1)
            asked.append(len(places) - 1)
            paths.append(tuple(slots))
        indices = {"tokens": tokens, "places": places, "asked": asked}
        inputs = {name: np.array(values, np.int64) for name, values in indices.items()}
        following, *past = self._decoder.run(
            None, inputs | {"mask": mask} | self._sound | self._past
        )
        self._past, self._size = dict(zip(self._past, past, strict=True)), mask.shape[1]
        return list(map(Branch, paths, following))


class Whisper:
    def __init__(self, folder: Path, threads: int = 2) -> None:
        self._encoder = open_model(folder / "encoder.onnx", threads)
        self._decoder = open_model(folder / "decoder.onnx", threads)
        text = (folder / "tokenizer.json").read_text("utf-8")
        self._tokenizer = Tokenizer.from_str(text).compile()

    def tokens(self, text: str) -> tuple[int, ...]:
        return tuple(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def decoding(self, sound: Encoded) -> Decoding:
        return Decoding(self._decoder, sound)

    def encode(self, sound: np.ndarray) -> Encoded:
        """Whisper expects 30 seconds, and stutters when the silence after a call is left out.

        A few places spread over that silence, each counted many times, do nearly as well as all.
        """
        dense = len(sound) // _PLACE + _MARGIN
        stride = (_PLACES - dense) / _SPREAD
        places = np.r_[:dense, dense + stride * (np.arange(_SPREAD) + 0.5)].astype(np.int64)
        counts = np.log(np.r_[np.ones(dense), np.full(_SPREAD, stride)], dtype=np.float32)
        bands = spectrogram(np.pad(sound, (0, len(places) * _PLACE - len(sound))))
        inputs = {"spectrogram": bands[None], "places": places, "counts": counts}
        names = [output.name for output in self._encoder.get_outputs()]
        heard = dict(zip(names, self._encoder.run(None, inputs), strict=True))
        return heard | {"counts": counts}
