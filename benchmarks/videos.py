"""Videos for the speed benchmarks, kept under build/benchmarks."""

import json
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice
from pathlib import Path
from random import Random
from typing import Literal

import av
import cv2
import numpy as np

from datasets.assets.materials import BUILD
from datasets.scenes import camera

FOLDER = BUILD / "benchmarks"
WEBCAM_RATE = 30


def encoded(
    name: str,
    pictures: Iterable[np.ndarray],
    size: tuple[int, int],
    repeats: int,
    codec: Literal["h264", "mjpeg"] = "h264",
) -> Path:
    """As a webcam saves it: 30 frames a second, each with its own noise."""
    path, rng = FOLDER / f"{name}.mp4", Random(0)
    if path.exists():
        return path
    FOLDER.mkdir(parents=True, exist_ok=True)
    with av.open(str(unfinished := path.with_suffix(".part.mp4")), "w") as container:
        options = {"crf": "23", "preset": "veryfast", "bf": "0"}
        if codec == "mjpeg":
            options = {"qmin": "4", "qmax": "4", "strict": "unofficial"}
        stream = container.add_stream(codec, rate=WEBCAM_RATE, options=options)
        (stream.width, stream.height), stream.pix_fmt = size, "yuv420p"
        for picture in pictures:
            clean = camera.as_planes(cv2.resize(picture, size, interpolation=cv2.INTER_CUBIC))
            for _ in range(repeats):
                planes = camera.noisy_planes(clean, rng, 3)
                container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, format="yuv420p")))
        container.mux(stream.encode())
    return unfinished.rename(path)


def pictures(video: Path, every: int = 1) -> Iterator[np.ndarray]:
    with av.open(str(video)) as container:
        for frame in islice(container.decode(video=0), 0, None, every):
            yield frame.to_ndarray(format="bgr24")


def count_frames(video: Path) -> int:
    """Decode every frame on all cores, and do nothing with it."""
    with av.open(str(video)) as container:
        container.streams.video[0].codec_context.thread_type = "AUTO"
        return sum(1 for _ in container.decode(video=0))


def uncovered(film: Path) -> dict[int, float]:
    """For the lines of a rendered film's record: when the hand had left their cards."""
    notes = json.loads(film.with_suffix(".json").read_text(encoding="utf-8"))
    return {int(line): time for line, time in notes["uncovered"].items()}


def as_from_webcam(film: Path, size: tuple[int, int]) -> Path:
    with av.open(str(film)) as container:
        repeats = round(WEBCAM_RATE / float(container.streams.video[0].average_rate or WEBCAM_RATE))
    return encoded(f"{film.stem}-webcam-{size[1]}", pictures(film), size, repeats)


def of_length(video: Path, seconds: float | None) -> Path:
    """The video cut short, or over and over, without encoding it again."""
    if seconds is None:
        return video
    path, start = FOLDER / f"{video.stem}-{seconds:g}-seconds.mp4", Fraction(0)
    if path.exists():
        return path
    FOLDER.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".part.mp4")
    with av.open(str(unfinished), "w") as output, av.open(str(video)) as first:
        stream = output.add_stream_from_template(first.streams.video[0])
        while start < seconds:
            with av.open(str(video)) as container:
                source = container.streams.video[0]
                assert source.time_base and source.duration
                offset = round(start / source.time_base)
                for packet in container.demux(source):
                    if packet.pts is None or packet.dts is None:
                        continue
                    if (packet.dts + offset) * source.time_base >= seconds:
                        break
                    packet.pts, packet.dts = packet.pts + offset, packet.dts + offset
                    packet.stream = stream
                    output.mux(packet)
                start += source.duration * source.time_base
    return unfinished.rename(path)
