"""What a room does to a sound, and the noises of a card table."""

import numpy as np
from numpy.random import Generator

from kiebitz.audio.listening.sound_files import RATE

# Seconds before a sound in a room begins.
LEAD = 0.7


def _times(seconds: float) -> np.ndarray:
    return np.arange(round(seconds * RATE)) / RATE


def silence(seconds: float) -> np.ndarray:
    return np.zeros(round(seconds * RATE), np.float32)


def level(sound: np.ndarray) -> float:
    return float(np.sqrt(np.mean(sound**2)))


def echoed(sound: np.ndarray, rng: Generator) -> np.ndarray:
    """A living room, heard from about a metre: echo of 0.25 to 0.5 s, 3 to 10 dB below the rest."""
    seconds = rng.uniform(0.25, 0.5)
    times = _times(seconds)
    response = rng.normal(size=len(times)) * 10 ** (-3 * times / seconds) * (times > 0.004)
    response *= 10 ** (-rng.uniform(3, 10) / 20) / np.linalg.norm(response)
    response[0] = 1
    size = len(sound) + len(response)
    fast = 1 << size.bit_length()
    return np.fft.irfft(np.fft.rfft(sound, fast) * np.fft.rfft(response, fast))[:size]


def noise(samples: int, loudness: float, rng: Generator) -> np.ndarray:
    """Pink from 100 Hz up, so that its power is not spent below the range of speech."""
    fast = 1 << samples.bit_length()
    hertz = np.fft.rfftfreq(fast, 1 / RATE)
    slope = (hertz > 100) / np.sqrt(hertz + 1)
    pink = np.fft.irfft(np.fft.rfft(rng.normal(size=fast)) * slope)[:samples]
    return pink * loudness / level(pink)


def in_a_room(sound: np.ndarray, rng: Generator, decibels: float = 15) -> np.ndarray:
    """With echo, a pause on each side, and noise `decibels` below the sound itself."""
    loudness, heard = 10 ** (rng.uniform(-36, -22) / 20), echoed(sound, rng)
    heard *= loudness / level(heard[: len(sound)])
    heard = np.concatenate([silence(LEAD), heard, silence(0.5)])
    noisy = heard + noise(len(heard), loudness * 10 ** (-decibels / 20), rng)
    return np.asarray(noisy, np.float32)


def _ringing(pitches: np.ndarray, fading: float, seconds: float, rng: Generator) -> np.ndarray:
    times = _times(seconds)
    modes = [
        rng.uniform(0.4, 1) * np.sin(2 * np.pi * pitch * times) * np.exp(-times / fading)
        for pitch in pitches
    ]
    click = rng.normal(size=len(times)) * np.exp(-times / 0.002) * 0.4
    return np.asarray(np.sum(modes, axis=0) + click)


def _in_turn(sounds: list[np.ndarray], gaps: list[float]) -> np.ndarray:
    starts = [round(start * RATE) for start in np.cumsum([0, *gaps])]
    mixed = np.zeros(starts[-1] + max(map(len, sounds)))
    for start, sound in zip(starts, sounds, strict=True):
        mixed[start : start + len(sound)] += sound
    return mixed


def knocks(count: int, rng: Generator) -> np.ndarray:
    """Knuckles on wood: a few low tones that die at once."""
    pitches, fading = rng.uniform([90, 200, 350, 600], [200, 350, 600, 1300]), rng.uniform(8, 25)
    raps = [rng.uniform(0.65, 1) * _ringing(pitches, fading / 1000, 0.2, rng) for _ in range(count)]
    return _in_turn(raps, [rng.uniform(0.13, 0.35)] * (count - 1))


def glass(rng: Generator) -> np.ndarray:
    """It thuds and rings, and often lands twice: on its edge, then on its foot."""
    thud = _ringing(rng.uniform([100, 300], [300, 700]), rng.uniform(0.006, 0.02), 0.5, rng)
    ring = _ringing(rng.uniform([1500, 3000], [3000, 6500]), rng.uniform(0.02, 0.15), 0.5, rng)
    landing = thud + rng.uniform(0.4, 1.2) * ring
    second = rng.uniform(0.3, 1) * (rng.random() < 0.6)
    return _in_turn([landing, second * landing], [rng.uniform(0.03, 0.25)])


def shuffle(rng: Generator) -> np.ndarray:
    """A riffle, and then the pack is squared with two taps."""
    times, count = _times(0.03), int(rng.integers(20, 45))
    flicks = [rng.normal(size=len(times)) * np.exp(-times / 0.004) for _ in range(count)]
    tap = _ringing(rng.uniform([200, 700, 1500], [500, 1500, 3000]), 0.007, 0.1, rng)
    gaps = [*rng.uniform(0.012, 0.04, count - 1), rng.uniform(0.2, 0.9), rng.uniform(0.15, 0.3)]
    return _in_turn([*flicks, tap, tap], gaps)


def on_the_table(sound: np.ndarray, rng: Generator) -> np.ndarray:
    """The sound in a room whose noise is as loud as it is beside the calls."""
    heard = np.concatenate([silence(1), echoed(sound, rng), silence(1)])
    heard *= rng.uniform(0.3, 0.9) / np.abs(heard).max()
    return np.asarray(
        heard + noise(len(heard), 10 ** (rng.uniform(-51, -39) / 20), rng), np.float32
    )
