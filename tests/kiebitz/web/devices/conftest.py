import shutil
import wave
from contextlib import closing
from itertools import islice

import numpy as np
import pytest

from benchmarks import fake_phone
from kiebitz.audio.page_microphone import PAGE_MICROPHONE
from kiebitz.audio.speaking.page_voice import PAGE_VOICE
from kiebitz.session.setups import DEMO
from referee import read_record
from tests.kiebitz.web.conftest import LAPTOP, PHONE
from vision.reading.table_reader import TableReader
from vision.sources import browser as browser_cameras
from vision.sources.source import open_video

DEMO_GAME = read_record(DEMO / "schnauz.txt")
MIDDLE = next(set(line.split()[1:4]) for line in DEMO_GAME.lines if line.startswith("middle"))


def the_first_deal():
    """Three seconds of it, so that even a busy machine gets a look."""
    with closing(open_video(DEMO / "schnauz.mp4")) as video:
        frames, reader = filter(None, video.frames()), TableReader()
        for first in islice(frames, 0, None, 20):
            if {seen.card for seen in reader.read(first.picture)} >= MIDDLE:
                return [(frame.time - first.time, frame.picture) for frame in islice(frames, 33)]
    raise AssertionError("the demo's first deal was never read")


@pytest.fixture(autouse=True)
def fresh_devices():
    yield
    PAGE_VOICE.__init__()
    PAGE_MICROPHONE.__init__()
    for camera in browser_cameras.CAMERAS.values():
        camera.__init__(camera._away)


@pytest.fixture(scope="package")
def equipped(browser, tmp_path_factory):
    """Chromium with the demo's first deal as its camera, and a tone of 440 Hz as its microphone."""
    folder = tmp_path_factory.mktemp("devices")

    with wave.open(str(folder / "tone.wav"), "wb") as clip:
        clip.setparams((1, 2, 48_000, 0, "NONE", ""))
        clip.writeframes(
            (8000 * np.sin(np.arange(96_000) * 2 * np.pi * 440 / 48_000)).astype("<i2")
        )
    camera = fake_phone.write_camera(folder / "table.mjpeg", the_first_deal())
    switches = fake_phone.switches(camera, folder / "tone.wav")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    with browser.browser_type.launch(executable_path=chromium, args=switches) as launched:
        yield launched
    camera.unlink()


@pytest.fixture
def device(equipped, evening):
    """Opens a page on a device of its own. No page may throw, or ask another server."""
    contexts, faults = [], []

    def device(address=None, script="", **settings):
        is_phone, address = bool(address), address or evening.server.address
        settings |= {"viewport": PHONE if is_phone else LAPTOP, "ignore_https_errors": is_phone}
        contexts.append(equipped.new_context(**settings))
        page, own = contexts[-1].new_page(), ("/".join(address.split("/")[:3]), "data:")
        page.add_init_script(script)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        page.goto(address)
        return page

    yield device
    for context in contexts:
        context.close()
    assert not faults
