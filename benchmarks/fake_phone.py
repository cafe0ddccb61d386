"""Chromium as a phone, with files in the place of its camera and its microphone."""

from collections.abc import Iterable
from pathlib import Path

import av
import cv2
import numpy as np

# Chromium plays an MJPEG file at this rate, again and again.
RATE = 30
# Run before a page's own scripts, it gives Chromium the ways of an iPhone.
IPHONE = Path(__file__).with_suffix(".js").read_text("utf-8")
QUIET = "--disable-background-networking", "--disable-component-update", "--disable-quic"


def write_camera(path: Path, pictures: Iterable[tuple[float, np.ndarray]]) -> Path:
    """Write an .mjpeg file in which each picture shows until the next one's time."""
    written, jpeg = 0, b""
    with path.open("wb") as file:
        for moment, picture in pictures:
            repeats = max(0, round(moment * RATE) - written) if jpeg else 0
            file.write(jpeg * repeats)
            written, jpeg = written + repeats, cv2.imencode(".jpg", picture)[1].tobytes()
        file.write(jpeg)
    return path


def write_raw_camera(path: Path, pictures: Iterable[np.ndarray], rate: int) -> Path:
    """Write a .y4m file. It is large, but costs Chromium no decoding, just as a camera would."""
    with path.open("wb") as file:
        for number, picture in enumerate(pictures):
            if not number:
                height, width = picture.shape[:2]
                file.write(f"YUV4MPEG2 W{width} H{height} F{rate}:1 Ip A1:1 C420jpeg\n".encode())
            file.write(b"FRAME\n" + cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420).tobytes())
    return path


def write_film(path: Path, pictures: Iterable[np.ndarray], rate: int) -> Path:
    """Write an .mp4 file for `phone.film`, which is quick to decode and to seek in."""
    options = {"crf": "20", "preset": "veryfast", "tune": "fastdecode", "bf": "0", "g": str(rate)}
    with av.open(str(path), "w", options={"movflags": "faststart"}) as container:
        stream = container.add_stream("h264", rate=rate, options=options)
        for number, picture in enumerate(pictures):
            if not number:
                stream.height, stream.width = picture.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        container.mux(stream.encode())
    return path


def switches(camera: Path, microphone: Path | None = None) -> list[str]:
    """With these Chromium takes the files for its devices, and allows them without asking."""
    fakes = [f"--use-file-for-fake-video-capture={camera}"]
    fakes += [f"--use-file-for-fake-audio-capture={microphone}"] if microphone else []
    return [*QUIET, "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream", *fakes]
