"""Give a video a sound track in which its calls are spoken, with table talk between them.

python -m datasets.sounds.tracks VIDEO CALLS OUT.mp4 [--lang L] [--seed N]
"""

import argparse
from collections.abc import Iterable
from pathlib import Path
from random import Random

import av
import numpy as np

from datasets.sounds import rooms, talk, voices
from kiebitz.audio.listening.sound_files import RATE
from kiebitz.storage.new_files import refuse_taken
from referee import words

_LOUDNESS, _NOISE_DECIBELS = 0.04, 15
# Seconds between a remark and the calls around it.
_ROOM_FOR_TALK = 1.2


def timed_calls(lines: Iterable[str]) -> list[tuple[float, str]]:
    """`@5.9 Anna claim 35` is spoken as "35" from 5.9 s on."""
    parts = [words.split(line) for line in lines]
    return [(part.time, part.words[-1]) for part in parts if part.time is not None]


def sound_track(
    calls: list[tuple[float, str]], seconds: float, language: str, seed: int
) -> np.ndarray:
    rng, acoustics = Random(seed), np.random.default_rng(seed)
    track = rooms.noise(round(seconds * RATE), _LOUDNESS / 10 ** (_NOISE_DECIBELS / 20), acoustics)

    def add(time: float, sound: np.ndarray) -> float:
        heard = rooms.echoed(sound, acoustics)
        part = track[round(time * RATE) :][: len(heard)]
        part += heard[: len(part)] * _LOUDNESS / rooms.level(heard[: len(sound)])
        return time + len(sound) / RATE

    free_from = 0.0
    for time, call in calls:
        remark = voices.speak(talk.remark(language, rng), language, rng)
        if time - free_from > len(remark) / RATE + 2 * _ROOM_FOR_TALK:
            add(free_from + _ROOM_FOR_TALK, remark)
        if call == "knock" and rng.random() < 0.5:
            free_from = add(time, rooms.knocks(2, acoustics))
        else:
            free_from = add(time, voices.speak(voices.wording(call, language, rng), language, rng))
    return np.asarray(track, np.float32)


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


def speak_calls(video: Path, calls: Path, out: Path, language: str = "en", seed: int = 0) -> None:
    with av.open(str(video)) as source:
        seconds = (source.duration or 0) / av.time_base
    timed = timed_calls(calls.read_text("utf-8").splitlines())
    dub(video, sound_track(timed, seconds, language, seed), out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("video", "calls", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--lang", default="en", choices=voices.CALLS)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    speak_calls(given.video, given.calls, given.out, given.lang, given.seed)


if __name__ == "__main__":
    main()
