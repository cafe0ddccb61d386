"""Piper's English voices, the most natural that we have. Needs `pip install piper-tts`."""

import tempfile
import wave
from functools import cache
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download

from datasets.sounds.voices import trimmed
from kiebitz.audio.listening.sound_files import read_clip

_REPOSITORY, _REVISION = "rhasspy/piper-voices", "787e2bde51f316fdd6727dbe37b765f37c766413"
_NAMES = ("john", "kristin", "bryce")


@cache
def _voice(name: str) -> Any:
    path = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    files = [hf_hub_download(_REPOSITORY, path + end, revision=_REVISION) for end in ("", ".json")]
    # The voices draw their own noise.
    onnxruntime.set_seed(0)
    return import_module("piper").PiperVoice.load(*files)


def piper(text: str, rng: Random) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        with wave.open(str(path := Path(folder, "said.wav")), "wb") as file:
            _voice(rng.choice(_NAMES)).synthesize_wav(f"{text}.", file)
        return trimmed(read_clip(path))
