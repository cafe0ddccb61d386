"""The advice on the camera: from made-up views of a table, and from rendered films."""

import math
from contextlib import closing
from itertools import islice

import cv2
import numpy as np
import pytest

from kiebitz import doctor
from kiebitz.session.setups import DEMO
from referee import InputError
from tests.kiebitz.views import table_view
from vision.sighting import BACK, UNKNOWN
from vision.sources.source import open_video
from vision.tracking.causes import Cause

VIDEO = DEMO / "schnauz.mp4"
SEATS = {"Anna": math.pi, "Ben": 1.5 * math.pi}
STRANGE = [UNKNOWN] * 3
GLASS = (np.array([(-5, -2), (-3, -2), (-3, 1), (-5, 1)], float),)


def advice(findings):
    return [found.message.key.split(".")[1] for found in findings if found.is_fine is False]


@pytest.mark.parametrize(
    ("names", "more", "expected"),
    [
        (["Ah", "7c"], {}, None),
        (["10", UNKNOWN, UNKNOWN], {}, None),
        (["Ah"], {"grey": 255}, None),
        ([], {}, "no-cards"),
        ([BACK], {}, "no-faces"),
        ([], {"cause": Cause.TOO_DARK}, "too-dark"),
        ([], {"grey": 255}, "glare"),
        ([], {"is_blind": True}, "covered"),
        (["Ah"], {"obstacles": GLASS}, "hidden-place"),
        (["Ah"], {"width": 300}, "place-outside"),
        # The middle can be read, but the far seat's cards cannot.
        (["Ah"], {"tilt": 72, "width": 80}, "too-low"),
        (["35", "7"], {"mirrored": 20}, "mirrored"),
        (STRANGE, {}, "unread"),
        (STRANGE, {"tilt": 65, "width": 85}, "too-low"),
        *((STRANGE, {"cause": cause}, cause.value) for cause in Cause),
    ],
)
def test_one_piece_of_advice_names_the_cause(names, more, expected):
    findings = doctor.examine(table_view(names, **more), SEATS, 10)
    assert advice(findings) == [expected] * bool(expected)
    assert "{" not in doctor.report("camera", findings, "nl")


@pytest.mark.parametrize(("tilt", "expected"), [(45, []), (67, ["too-low"])])
def test_with_no_seats_every_side_of_the_table_is_checked(tilt, expected):
    assert advice(doctor.examine(table_view(["Ah"], tilt, 100), {}, 10)) == expected


def test_the_deck_is_not_blamed_before_flicker_could_show():
    assert advice(doctor.examine(table_view(STRANGE), SEATS, 1)) == ["reading"]


def spoilt(spoil):
    """Seconds of the demo in which its first middle lies open."""

    def frames():
        with closing(open_video(VIDEO)) as video:
            later = (frame for frame in video.frames() if frame.time >= 9)
            for frame in islice(later, 70):
                yield type(frame).of_picture(frame.time - 9, spoil(frame.picture, frame.time))

    members = {"is_live": True, "is_stalled": False, "frames": staticmethod(frames)}
    return type("Spoilt", (), members | {"close": lambda _: None})()


def banded(picture, time):
    rows = np.linspace(0, 4, len(picture))[:, None, None]
    return (picture * (1 - 0.35 * np.sin(np.pi * (rows - 1.3 * time)) ** 2)).astype(np.uint8)


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (lambda picture, _: picture, []),
        (lambda picture, _: picture // 4, ["too-dark"]),
        (banded, ["flicker"]),
        (lambda picture, _: cv2.blur(picture, (17, 17)), ["out-of-focus"]),
        (lambda picture, _: cv2.resize(picture, (560, 315), interpolation=3), ["too-far"]),
    ],
    ids=["good", "dark", "flicker", "focus", "far"],
)
def test_a_rendered_table(monkeypatch, spoil, expected):
    monkeypatch.setattr(doctor, "open_source", lambda _: spoilt(spoil))
    assert advice(doctor.check_camera("auto", None)) == expected


def test_a_missing_camera_is_a_finding(monkeypatch):
    def refuse(source):
        raise InputError("cannot open camera 0")

    monkeypatch.setattr(doctor, "open_source", refuse)
    assert advice(doctor.check_camera("auto", None)) == ["no-camera"]


def test_the_command(kiebitz):
    done = kiebitz("doctor", "--source", VIDEO)
    assert done.returncode == 0
    assert [line for line in done.stdout.splitlines() if line[0] != " "] == [
        "Camera",
        "Voice",
        "Microphone",
    ]
    assert "pixels wide" in done.stdout
    assert kiebitz("doctor", "--source", "missing.mp4").returncode == 2
