import threading
import time
from contextlib import closing
from fractions import Fraction
from itertools import islice

import av
import cv2
import numpy as np
import pytest

from referee import InputError
from tests.streams import mjpeg_server
from vision.sources import cameras, videos
from vision.sources.source import open_source, open_video


def picture(level=200, size=(96, 64)):
    """Red at the top left, so that a turn shows."""
    pixels = np.full((size[1], size[0], 3), level, np.uint8)
    pixels[: size[1] // 2, : size[0] // 2] = 0, 0, 255
    return pixels


def write(path, times, codec="libx264", size=(96, 64), rotation=0):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=30)
        stream.width, stream.height = size
        stream.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        stream.options = {"preset": "ultrafast", "x265-params": "log-level=none"}
        if rotation:
            stream.set_display_rotation(rotation)
        for at, moment in enumerate(times):
            frame = av.VideoFrame.from_ndarray(picture(100 + at % 100, size), format="bgr24")
            frame.pts, frame.time_base = round(moment * 30), Fraction(1, 30)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def all_frames(source):
    with closing(source):
        return [frame for frame in source.frames() if frame]


def is_red(pixel):
    return pixel[2] > 180 and pixel[1] < 70


@pytest.mark.parametrize(
    ("codec", "suffix"),
    [("libx264", "mp4"), ("libx265", "mov"), ("libvpx-vp9", "webm"), ("mjpeg", "avi")],
)
def test_videos_as_phones_and_webcams_save_them(tmp_path, codec, suffix):
    frames = all_frames(
        open_video(write(tmp_path / f"Spiel für Jörg.{suffix}", np.arange(60) / 30, codec))
    )
    assert 1.8 < frames[-1].time < 2
    assert is_red(frames[0].picture[5, 5]) and is_red(frames[0].thumbnail[5, 5])


@pytest.mark.parametrize(("rotation", "corner"), [(90, (-5, 5)), (180, (-5, -5)), (270, (5, -5))])
def test_rotation_tags_are_honoured(tmp_path, rotation, corner):
    frame = all_frames(open_video(write(tmp_path / "v.mp4", [0, 1], rotation=rotation)))[0]
    assert frame.size == ((96, 64) if rotation == 180 else (64, 96)) == frame.picture.shape[1::-1]
    assert is_red(frame.picture[corner]) and is_red(frame.thumbnail[corner])


def test_a_frame_rate_that_falls_keeps_its_times(tmp_path):
    times = [*np.arange(0, 2, 1 / 30), *np.arange(2, 6, 1 / 10)]
    seen = [frame.time for frame in all_frames(open_video(write(tmp_path / "v.mp4", times)))]
    assert seen[-1] == pytest.approx(5.9, abs=0.05)
    assert np.diff(seen).max() < 0.15


def test_4k_is_read_and_more_than_8k_refused(tmp_path):
    assert all_frames(open_video(write(tmp_path / "4k.mp4", [0], size=(3840, 2160))))[0].size == (
        3840,
        2160,
    )
    with pytest.raises(InputError, match="larger than 8K"):
        open_video(write(tmp_path / "9k.avi", [0], "mjpeg", size=(8400, 4400)))


def test_a_file_cut_off_gives_what_is_there_and_says_so(tmp_path):
    data = write(tmp_path / "whole.mkv", np.arange(600) / 30, "mjpeg").read_bytes()
    (tmp_path / "cut.mkv").write_bytes(data[: len(data) // 2])
    frames = all_frames(source := open_video(tmp_path / "cut.mkv"))
    assert 8 < frames[-1].time < 12
    assert "cut off" in source.trouble


class FakeCamera:
    """`working` holds the indices at which a camera is plugged in."""

    working, is_blind, delay = {2}, False, 0

    def __init__(self, index):
        time.sleep(self.delay)
        self.index, self.is_open = index, index in self.working

    def isOpened(self):
        return self.is_open

    def grab(self):
        time.sleep(0.01)
        self.is_open = self.is_open and self.index in self.working
        return self.is_open and not self.is_blind

    def retrieve(self):
        return True, picture()

    def set(self, *_):
        pass

    def release(self):
        self.is_open = False


@pytest.fixture
def camera(monkeypatch):
    fake = type("Camera", (FakeCamera,), {"working": {2}})
    monkeypatch.setattr(cv2, "VideoCapture", fake)
    monkeypatch.setattr(cameras, "_REOPEN_AFTER", 0.05)
    monkeypatch.setattr(cameras, "_FIRST_FRAME_SECONDS", 0.1)
    monkeypatch.setattr("vision.sources.source._STALLED_AFTER", 0.3)
    return fake


def test_a_slow_camera_at_index_2_is_found(camera):
    camera.delay = 0.05
    with pytest.raises(InputError, match="use --source 2"):
        open_source("0")
    with closing(open_source("auto")) as source:
        assert source.name == "camera 2"
        assert next(filter(None, source.frames())).size == (96, 64)


def test_a_camera_that_gives_no_frame_is_named(camera):
    camera.is_blind = True
    with pytest.raises(InputError, match="camera 2 gives no picture"):
        open_source("2")


def test_a_camera_that_is_unplugged_comes_back(camera):
    with closing(open_source("2")) as source:
        frames = source.frames()
        before = next(filter(None, frames))
        camera.working = set()
        assert any(frame is None and source.is_stalled for frame in islice(frames, 100))
        camera.working = {2}
        assert next(filter(None, islice(frames, 100))).time > before.time


def test_a_slow_reader_of_a_camera_skips_frames(camera):
    with closing(open_source("2")) as source:
        frames = filter(None, source.frames())
        first = next(frames)
        time.sleep(1.5)
        assert next(frames).time - first.time > 0.5


def test_a_stream_that_stalls_is_dialled_again_and_its_password_kept_secret(monkeypatch):
    monkeypatch.setattr(videos, "_STALL_SECONDS", 0.5)
    over = threading.Event()

    def stalling():
        yield from [picture(50)] * 30
        over.wait(30)

    with mjpeg_server(stalling, lambda: [picture(200)] * 30) as host:
        frames = all_frames(source := open_source(f"http://anna:se@cret@{host}/video?key=secret"))
        over.set()
    assert frames[-1].picture[-1, -1, 0] > 150
    assert source.name == f"http://{host}/video"
