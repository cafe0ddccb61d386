"""The lag of a phone's pictures at 1080p, with Chromium as the phone, over HTTPS on loopback.

python -m benchmarks.phone [VIDEO]
"""

import argparse
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice, takewhile
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks import fake_phone
from benchmarks.filming import invited
from kiebitz.session.setups import DEMO
from vision.sources.source import Source, open_video

_FULL_HD = 1920, 1080
_BITS, _BIT_SIDE = 10, 40
_WARM_UP, _SECONDS = 5, 20
# Notes when the camera took each numbered picture, by the wall clock.
_WATCH_THE_CAMERA = f"""() => {{
  const video = document.querySelector("video");
  const strip = new OffscreenCanvas({_BITS}, 1).getContext("2d", {{ willReadFrequently: true }});
  window.taken = {{}};
  const note = (now, {{ captureTime }}) => {{
    strip.drawImage(video, 0, 0, {_BITS * _BIT_SIDE}, {_BIT_SIDE}, 0, 0, {_BITS}, 1);
    const pixels = strip.getImageData(0, 0, {_BITS}, 1).data;
    let number = 0;
    for (let bit = 0; bit < {_BITS}; bit++) number |= (pixels[4 * bit] > 127) << bit;
    taken[number] ??= (performance.timeOrigin + (captureTime ?? now)) / 1000;
    video.requestVideoFrameCallback(note);
  }};
  video.requestVideoFrameCallback(note);
}}"""


@contextmanager
def _phone(camera: Path) -> Iterator[tuple[Page, Source]]:
    with (
        invited() as (address, source),
        sync_playwright() as playwright,
        playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=fake_phone.switches(camera)
        ) as browser,
    ):
        page = browser.new_page(ignore_https_errors=True, viewport={"width": 390, "height": 800})
        page.goto(address)
        yield page, source


def _pictures(video: Path) -> Iterator[tuple[float, np.ndarray]]:
    with closing(open_video(video)) as source:
        yield from ((frame.time, frame.picture) for frame in source.frames() if frame)


def _numbered(video: Path) -> Iterator[np.ndarray]:
    """Ten pictures a second at 1080p, with a sensor's noise, and their number in the corner."""
    noise = np.random.default_rng(0).normal(0, 3, (_FULL_HD[1] + 7, _FULL_HD[0], 1))
    for number, (_, picture) in enumerate(islice(_pictures(video), 10 * (_WARM_UP + _SECONDS + 8))):
        noisy = cv2.resize(picture, _FULL_HD) + noise[number % 8 :][: _FULL_HD[1]]
        picture = noisy.clip(0, 255).astype(np.uint8)
        for bit in range(_BITS):
            picture[:_BIT_SIDE, bit * _BIT_SIDE :][:, :_BIT_SIDE] = 255 * (number >> bit & 1)
        yield picture


def _number_in(picture: np.ndarray) -> int:
    centres = picture[_BIT_SIDE // 2, _BIT_SIDE // 2 :: _BIT_SIDE, 0][:_BITS]
    return sum(int(level > 127) << bit for bit, level in enumerate(centres))


def _lag(camera: Path, megabits: int | None) -> str:
    """From the camera's capture until the game holds the decoded picture."""
    with _phone(camera) as (page, source):
        page.locator("video").wait_for()
        page.evaluate(_WATCH_THE_CAMERA)
        if megabits:
            speed, link = megabits * 125_000, page.context.new_cdp_session(page)
            limits = {"latency": 10, "downloadThroughput": speed, "uploadThroughput": speed}
            link.send("Network.enable")
            link.send("Network.emulateNetworkConditions", {"offline": False, **limits})
        start = time.time() + _WARM_UP
        frames = takewhile(lambda _: time.time() < start + _SECONDS, source.frames())
        arrived = [(_number_in(frame.picture), time.time()) for frame in frames if frame]
        taken, size = page.evaluate("taken"), source.size
    counted = [(str(number), moment) for number, moment in arrived if moment > start]
    lags = [moment - taken[number] for number, moment in counted if number in taken]
    median, high, worst = np.percentile(lags, [50, 95, 100])
    return (
        f"{size}, {len(counted) / _SECONDS:.1f} frames a second, lag of {len(lags)} frames: "
        f"median {median:.2f} s, 95% {high:.2f} s, worst {worst:.2f} s"
    )


def lag(video: Path, folder: Path) -> None:
    camera = fake_phone.write_raw_camera(folder / "camera.y4m", _numbered(video), 10)
    print("loopback: ", _lag(camera, None))
    print("10 Mbit/s:", _lag(camera, 10))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", nargs="?", type=Path, default=DEMO / "schnauz.mp4")
    with tempfile.TemporaryDirectory() as folder:
        lag(parser.parse_args().video, Path(folder))


if __name__ == "__main__":
    main()
