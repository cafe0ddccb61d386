"""Recordings of spoken numbers, named NUMBER_VOICE, or none_VOICE for an ordinary word."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kiebitz.audio.listening.sound_files import read_clip

# The listener's prompts and calibration were chosen on these voices of ../shared/real, and on the
# even numbers of the Dutch neural voice, the only one that counts past 20.
_TUNED_ON = {"de": ("real0", "real1", "real2", "neural"), "nl": ("childsplay", "real1a")}


@dataclass(frozen=True)
class Recording:
    call: str | None
    voice: str
    path: Path

    @property
    def is_real(self) -> bool:
        """Whether its source says that a person spoke it."""
        return self.voice.startswith("real")

    def sound(self) -> np.ndarray:
        return read_clip(self.path)

    def is_held_out(self, language: str) -> bool:
        if (language, self.voice) == ("nl", "neural"):
            return int(self.call or 1) % 2 == 1
        return self.voice not in _TUNED_ON.get(language, ())


def _named(path: Path) -> Recording:
    call, voice, *_ = path.stem.split("_")
    return Recording(call if call.isdecimal() else None, voice, path)


def in_folder(folder: Path) -> list[Recording]:
    return [_named(path) for path in sorted(folder.glob("*_*")) if path.suffix in (".wav", ".flac")]
