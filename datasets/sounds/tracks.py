"""Give a video a sound track in which its calls are spoken, in a room with other talk and noise.

python -m datasets.sounds.tracks VIDEO CALLS OUT.mp4 [--lang L] [--seed N] [--voices FOLDER]
                                 [--decibels D]
"""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import av
import numpy as np

from datasets.sounds import recordings, rooms, talk, voices
from datasets.sounds.recordings import Recording
from kiebitz.audio.listening.sound_files import RATE
from kiebitz.storage.safe_writing import refuse_taken
from referee import words

_LOUDNESS = 0.04
# Seconds between a remark and the calls around it, and at least between two calls.
_ROOM_FOR_TALK, _BREATH = 1.2, 0.5


@dataclass(frozen=True)
class Spoken:
    """A call in a sound track. `voice` is that of a recording, "synthetic" or "knuckles"."""

    call: str
    start: float
    end: float
    voice: str


def timed_calls(lines: Iterable[str]) -> list[tuple[float, str]]:
    """`@5.9 Anna claim 35` is spoken as "35" from 5.9 s on."""
    parts = [words.split(line) for line in lines]
    return [(part.time, part.words[-1]) for part in parts if part.time is not None]


def _add(
    track: np.ndarray, time: float, sound: np.ndarray, loudness: float, rng: np.random.Generator
) -> float:
    """Mix the sound in with an echo, and give its end."""
    heard = rooms.echoed(sound, rng)
    part = track[round(time * RATE) :][: len(heard)]
    part += heard[: len(part)] * loudness / rooms.level(heard[: len(sound)])
    return time + len(sound) / RATE


def background(seconds: float, language: str, seed: int, decibels: float) -> np.ndarray:
    """Noise, and chatter that hardly pauses: equally loud, and together `decibels` below a call."""
    rng, acoustics = Random(seed), np.random.default_rng(seed)
    loudness = _LOUDNESS / 10 ** (decibels / 20) / np.sqrt(2)
    track, time = rooms.noise(round(seconds * RATE), loudness, acoustics), 0.0
    while time < seconds:
        remark = voices.speak(talk.remark(language, rng), language, rng)
        time = _add(track, time, remark, loudness, acoustics) + rng.uniform(0.05, 0.8)
    return track


def _said(
    call: str, language: str, recorded: Sequence[Recording], rng: Random
) -> tuple[np.ndarray, str]:
    """By a real person where there is such a recording."""
    if fitting := [one for one in recorded if one.call == call]:
        chosen = rng.choice([one for one in fitting if one.is_real] or fitting)
        return voices.trimmed(chosen.sound()), chosen.voice
    if call == "knock" and rng.random() < 0.5:
        return rooms.knocks(2, np.random.default_rng(rng.getrandbits(32))), "knuckles"
    return voices.speak(voices.wording(call, language, rng), language, rng), "synthetic"


def sound_track(
    calls: Sequence[tuple[float, str]],
    seconds: float,
    language: str,
    seed: int,
    recorded: Sequence[Recording] = (),
    decibels: float = 15,
) -> tuple[np.ndarray, list[Spoken]]:
    """The calls over the background, with remarks as loud as they are wherever there is time."""
    rng, acoustics = Random(f"calls {seed}"), np.random.default_rng([1, seed])
    track, spoken, free_from = background(seconds, language, seed, decibels), [], -_BREATH
    for time, call in calls:
        remark = voices.speak(talk.remark(language, rng), language, rng)
        if time - free_from > len(remark) / RATE + 2 * _ROOM_FOR_TALK:
            _add(track, free_from + _ROOM_FOR_TALK, remark, _LOUDNESS, acoustics)
        (sound, voice), start = _said(call, language, recorded, rng), max(time, free_from + _BREATH)
        free_from = _add(track, start, sound, _LOUDNESS, acoustics)
        spoken.append(Spoken(call, start, free_from, voice))
    return np.asarray(track, np.float32), spoken


def dub(video: Path, sound: np.ndarray, out: Path) -> None:
    """The pictures are copied as they are."""
    refuse_taken(out)
    with av.open(str(video)) as source, av.open(str(out), "w") as target:
        pictures = target.add_stream_from_template(source.streams.video[0])
        audio = target.add_stream("aac", rate=RATE, layout="mono")
        for packet in source.demux(source.streams.video[0]):
            if packet.dts is not None:
                packet.stream = pictures
                target.mux(packet)
        frame = av.AudioFrame.from_ndarray(sound[None], "fltp", "mono")
        frame.sample_rate, frame.pts = RATE, 0
        target.mux([*audio.encode(frame), *audio.encode(None)])


def speak_calls(
    video: Path,
    calls: Path,
    out: Path,
    language: str = "en",
    seed: int = 0,
    recorded: Sequence[Recording] = (),
    decibels: float = 15,
) -> list[Spoken]:
    with av.open(str(video)) as source:
        seconds = (source.duration or 0) / av.time_base
    timed = timed_calls(calls.read_text("utf-8").splitlines())
    sound, spoken = sound_track(timed, seconds, language, seed, recorded, decibels)
    dub(video, sound, out)
    return spoken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("video", "calls", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--lang", default="en", choices=voices.CALLS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--voices", type=Path, help="recordings, named such as 35_real.flac")
    parser.add_argument("--decibels", type=float, default=15, help="of a call over the background")
    given = parser.parse_args()
    recorded = recordings.in_folder(given.voices) if given.voices else []
    if given.voices and not recorded:
        parser.error(f"no recordings in {given.voices}")
    files = given.video, given.calls, given.out
    speak_calls(*files, given.lang, given.seed, recorded, given.decibels)


if __name__ == "__main__":
    main()
