"""Synthetic speakers, from the programs espeak-ng and flite."""

import subprocess
import tempfile
from pathlib import Path
from random import Random

import numpy as np

from kiebitz.audio.listening.sound_files import read_clip

_ESPEAK_VOICES = {"en": ("en-us", "en-gb"), "de": ("de",), "nl": ("nl",)}
_ESPEAK_VARIANTS = ("m1", "m2", "m3", "m4", "m7", "f1", "f2", "f3", "f4")
_FLITE_VOICES = ("slt", "rms", "awb", "kal16")

# Written apart from the listener's own wordings, and numbers are left to the speaker to spell.
CALLS = {
    "en": {
        "pass": ("pass", "I pass"),
        "knock": ("knock", "I knock"),
        "schnauz": ("Schnauz",),
        "doubt": ("I doubt it", "doubt"),
        "exchange": ("exchange", "I exchange"),
    },
    "de": {
        "pass": ("ich schiebe", "ich passe", "schiebe"),
        "knock": ("ich klopfe",),
        "schnauz": ("Schnauz",),
        "doubt": ("ich zweifle", "gelogen"),
        "exchange": ("ich tausche",),
    },
    "nl": {
        "pass": ("pas", "ik pas"),
        "knock": ("ik klop",),
        "schnauz": ("Schnauz",),
        "doubt": ("ik twijfel",),
        "exchange": ("ik ruil", "ik wissel"),
    },
}


def trimmed(sound: np.ndarray) -> np.ndarray:
    audible = np.flatnonzero(np.abs(sound) > 0.01 * np.abs(sound).max())
    return sound[audible[0] : audible[-1] + 1]


def _recorded(*command: str) -> np.ndarray:
    """The command's last word is the option that takes the file to write."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "said.wav")
        subprocess.run([*command, str(path)], check=True, capture_output=True)
        return trimmed(read_clip(path))


def espeak(text: str, language: str, rng: Random) -> np.ndarray:
    voice = f"{rng.choice(_ESPEAK_VOICES[language])}+{rng.choice(_ESPEAK_VARIANTS)}"
    manner = "-s", str(rng.randint(130, 175)), "-p", str(rng.randint(35, 65))
    return _recorded("espeak-ng", "-v", voice, *manner, text, "-w")


def flite(text: str, rng: Random) -> np.ndarray:
    stretch = f"duration_stretch={rng.uniform(0.9, 1.2):.2f}"
    voice = rng.choice(_FLITE_VOICES)
    return _recorded("flite", "-voice", voice, "--setf", stretch, "-t", text, "-o")


def speak(text: str, language: str, rng: Random) -> np.ndarray:
    """flite's voices are made from recordings of people, but there are only English ones."""
    return flite(text, rng) if language == "en" else espeak(text, language, rng)


def wording(call: str, language: str, rng: Random) -> str:
    return call if call.isdecimal() else rng.choice(CALLS[language][call])
