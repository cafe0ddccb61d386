"""Rendered videos for the speed benchmarks, kept under build/benchmarks."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from random import Random

import av
import cv2
import numpy as np

from datasets.assets.materials import BUILD
from datasets.scenes import camera

FOLDER = BUILD / "benchmarks"
WEBCAM_RATE = 30


def encoded(name: str, pictures: Iterable[np.ndarray], size: tuple[int, int], repeats: int) -> Path:
    """As a webcam saves it: 30 frames a second, each with its own noise."""
    path, rng = FOLDER / f"{name}.mp4", Random(0)
    if path.exists():
        return path
    FOLDER.mkdir(parents=True, exist_ok=True)
    with av.open(str(unfinished := path.with_suffix(".part.mp4")), "w") as container:
        options = {"crf": "23", "preset": "veryfast", "bf": "0"}
        stream = container.add_stream("libx264", rate=WEBCAM_RATE, options=options)
        (stream.width, stream.height), stream.pix_fmt = size, "yuv420p"
        for picture in pictures:
            clean = camera.as_planes(cv2.resize(picture, size, interpolation=cv2.INTER_CUBIC))
            for _ in range(repeats):
                planes = camera.noisy_planes(clean, rng, 3)
                container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, format="yuv420p")))
        container.mux(stream.encode())
    return unfinished.rename(path)


def as_from_webcam(film: Path, size: tuple[int, int]) -> Path:
    with av.open(str(film)) as container:
        repeats = round(WEBCAM_RATE / float(container.streams.video[0].average_rate or WEBCAM_RATE))
        pictures = (frame.to_ndarray(format="bgr24") for frame in container.decode(video=0))
        return encoded(f"{film.stem}-{size[1]}p", pictures, size, repeats)


def looped(video: Path, minutes: float) -> Path:
    """The video over and over, without encoding it again."""
    path, start = FOLDER / f"{video.stem}-{minutes:g}-minutes.mp4", Fraction(0)
    if path.exists():
        return path
    with av.open(str(path), "w") as output, av.open(str(video)) as first:
        stream = output.add_stream_from_template(first.streams.video[0])
        while start < 60 * minutes:
            with av.open(str(video)) as container:
                source = container.streams.video[0]
                assert source.time_base and source.duration
                offset = round(start / source.time_base)
                for packet in container.demux(source):
                    if packet.pts is not None and packet.dts is not None:
                        packet.pts, packet.dts = packet.pts + offset, packet.dts + offset
                        packet.stream = stream
                        output.mux(packet)
                start += source.duration * source.time_base
    return path
