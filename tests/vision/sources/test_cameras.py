"""Cameras, against stand-ins for OpenCV's back ends."""

import sys
import time
from contextlib import closing
from itertools import islice
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from referee import InputError
from vision.sources import cameras
from vision.sources.source import Outage, open_source

MJPG = cv2.VideoWriter.fourcc(*"MJPG")


class DirectShow:
    """As in OpenCV's cap_dshow.cpp. `working` holds the indices at which a camera is plugged in."""

    working, is_blind, delay, grabs = {2}, False, 0, 0

    def __init__(self, index):
        time.sleep(self.delay)
        self.index, self.is_open = index, index in self.working
        self.mode, self.asked = (640, 480, None), {}
        self.opened.append(self)

    def isOpened(self):
        return self.is_open

    def grab(self):
        type(self).grabs += 1
        self.is_open = self.is_open and self.index in self.working
        return self.is_open

    def retrieve(self):
        return not self.is_blind, np.full((64, 96, 3), self.index, np.uint8)

    def set(self, what, value):
        """The device restarts once width and height are known, and all that was asked is reset."""
        size, asked = (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT), self.asked
        asked[what] = value
        if what == cv2.CAP_PROP_FOURCC:
            asked.update(zip(size, self.mode, strict=False))
        if all(side in asked for side in size):
            self.mode = *(asked[side] for side in size), asked.get(cv2.CAP_PROP_FOURCC)
            self.asked = {}

    def release(self):
        self.is_open = False


@pytest.fixture
def camera(monkeypatch):
    fake = type("Camera", (DirectShow,), {"working": {2}, "opened": []})
    monkeypatch.setattr(cv2, "VideoCapture", fake)
    monkeypatch.setattr(cameras, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(cameras, "_REOPEN_AFTER", 0.3)
    monkeypatch.setattr(cameras, "_FIRST_FRAME_SECONDS", 0.1)
    monkeypatch.setattr("vision.sources.source._STALLED_AFTER", 0.5)
    return fake


def next_frame(frames, is_wanted=lambda _: True):
    return next(frame for frame in islice(frames, 300) if frame and is_wanted(frame))


def test_a_slow_camera_at_index_2_is_found(camera):
    camera.delay = 0.05
    with pytest.raises(InputError, match="use --source 2"):
        open_source("0")
    with closing(open_source("auto")) as source:
        assert source.name == "camera 2"
        assert next_frame(source.frames()).size == (96, 64)


def test_the_camera_compresses_at_1080p(camera):
    with closing(open_source("2")):
        assert camera.opened[0].mode == (1920, 1080, MJPG)


def test_a_grab_that_never_waits_spins_no_core(camera):
    with closing(open_source("2")) as source:
        next_frame(source.frames(), lambda frame: frame.time > 0.5)
    assert camera.grabs < 100 * source._feed.clock.now()


def test_a_camera_that_opens_and_sends_nothing_is_named(camera):
    camera.is_blind = True
    with pytest.raises(InputError, match="camera 2 gives no picture"):
        open_source("2")


@pytest.mark.parametrize("fault", [{"working": set()}, {"is_blind": True}])
def test_a_camera_that_fails_is_opened_again_and_the_gap_shows(camera, fault):
    with closing(open_source("2")) as source:
        frames = source.frames()
        before = next_frame(frames)
        for name, value in fault.items():
            setattr(camera, name, value)
        assert any(
            not frame and source.outage and camera.opened[1:] for frame in islice(frames, 300)
        )
        assert source.outage is Outage.CAMERA_AWAY
        camera.working, camera.is_blind = {2}, False
        assert next_frame(frames).time > before.time + 0.5


def test_a_slow_reader_of_a_camera_skips_frames(camera):
    with closing(open_source("2")) as source:
        frames = source.frames()
        first = next_frame(frames)
        while source._feed.clock.now() < 2:
            time.sleep(0.1)
        assert next_frame(frames).time - first.time > 0.5


def test_reconnecting_opens_the_camera_anew(camera, monkeypatch):
    monkeypatch.setattr(cameras, "_REOPEN_AFTER", 600)
    with closing(open_source("2")) as source:
        source.reconnect()
        next_frame(source.frames(), lambda _: len(camera.opened) == 2)
        assert [one.is_open for one in camera.opened] == [False, True]


@pytest.mark.parametrize("is_allowed", [True, False])
def test_macos_fails_the_first_open_while_it_asks_for_permission(camera, monkeypatch, is_allowed):
    def status(_):
        """The user answers after the second attempt."""
        if len(camera.opened) < 2:
            return 0
        camera.working = {0} if is_allowed else set()
        return 3 if is_allowed else 2

    device = SimpleNamespace(authorizationStatusForMediaType_=status)
    system = SimpleNamespace(AVCaptureDevice=device, AVMediaTypeVideo="vide")
    monkeypatch.setitem(sys.modules, "AVFoundation", system)
    cameras.sys.platform, camera.working = "darwin", set()
    if is_allowed:
        with closing(open_source("0")) as source:
            assert next_frame(source.frames())
    else:
        with pytest.raises(InputError, match="Privacy & Security"):
            open_source("0")
    assert len(camera.opened) >= 3
