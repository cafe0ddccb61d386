"""Who may send what, on the real servers."""

import ssl
import stat
import sys
from contextlib import closing
from itertools import islice
from types import SimpleNamespace

import cv2
import httpx
import numpy as np
import pytest

from kiebitz.web.devices import certificate
from tests.kiebitz.web.taps import WIFI
from vision.sources import browser
from vision.sources.feed import Feed, Outage
from vision.sources.source import open_source


def jpeg(level=200, size=(320, 180)):
    return cv2.imencode(".jpg", np.full((*size[::-1], 3), level, np.uint8))[1].tobytes()


def client(base, name="a", **more):
    headers = {"x-page": name * 8, "x-device": name * 8}
    return httpx.Client(base_url=base, headers=headers, trust_env=False, timeout=60, **more)


def devices_of(client_, address):
    return "/".join(address.split("/")[:3]) + client_.get(f"{address}api/state").json()["devices"]


@pytest.fixture
def host(evening):
    with client(devices_of(evening.open().client, evening.server.address)) as host:
        yield host


@pytest.fixture
def phone(host):
    """Call it for a phone that has scanned the code, and checks the computer's certificate."""
    opened = []

    def phone(name="a", anew=False):
        [code] = host.post("invite", params={"anew": anew}).json()["invitations"]
        trust = ssl.create_default_context(cafile=certificate.certificate_for([WIFI]))
        opened.append(client(code["address"], name, verify=trust))
        return opened[-1]

    yield phone
    for one in opened:
        one.close()


def refusal(answer):
    return answer.status_code, answer.json().get("error")


def test_only_the_first_phone_is_admitted_until_the_host_takes_another(phone):
    first, second = phone("a"), phone("b")
    assert str(first.base_url).startswith(f"https://{WIFI}:")
    assert first.post("frame", content=jpeg()).status_code == 200
    for path in ("frame", "sound", "status", "voice"):
        assert refusal(second.post(path, content=jpeg())) == (403, "other-phone")
    assert phone("b", anew=True).post("status").status_code == 200
    assert refusal(first.post("frame", content=jpeg())) == (403, "old-code")


def test_a_players_page_and_the_phone_get_no_more_than_their_part(evening, host, phone):
    camera = phone()
    assert refusal(camera.post("invite")) == (403, "not-allowed")
    assert camera.get(camera.base_url.join("/api/state")).status_code == 403
    with client(devices_of(evening.client, evening.share())) as guest:
        for path in ("frame", "sound", "status", "away", "invite"):
            assert refusal(guest.post(path, content=jpeg())) == (403, "not-allowed")
        assert guest.post("voice?known=0").status_code == 200
        for key in (host.base_url.path, camera.base_url.path):
            assert refusal(guest.post(guest.base_url.join(f"{key}frame"))) == (403, "old-code")


@pytest.mark.parametrize("header", [{"origin": "http://example.org"}, {"host": "example.org"}])
def test_another_site_is_refused(host, header):
    assert refusal(host.post("frame", content=jpeg(), headers=header)) == (403, "not-allowed")


def test_bad_frames_are_refused_and_the_next_good_one_counts(host):
    png = cv2.imencode(".png", np.zeros((90, 160, 3), np.uint8))[1].tobytes()
    whole, large = jpeg(50, (640, 360)), jpeg(50, (4000, 3000))
    with closing(open_source("browser")) as source:
        for bad in (
            b"",
            b"text",
            png,
            whole[:900],
            whole[:900] + whole[-2:],
            large,
            jpeg(50, (1, 1)),
        ):
            assert refusal(host.post("frame", content=bad)) == (422, "bad-frame")
        for long in (bytes(browser.MOST_BYTES + 1), iter([bytes(1_100_000)] * 2)):
            assert refusal(host.post("frame", content=long)) == (413, "too-large")
        assert host.post("frame", content=jpeg(200, (3840, 2160))).status_code == 200
        frame = next(filter(None, islice(source.frames(), 300)))
    assert frame.size == (3840, 2160) and abs(frame.picture.mean() - 200) < 2


def test_a_picture_that_is_not_due_is_decoded_only_if_it_stays_unchanged(host):
    camera, feed = browser.CAMERAS["browser"], Feed()

    def seen_after(**request):
        assert host.post("frame", **request).is_success
        frame = next(frames)[1]()
        return frame and round(frame.picture.mean() / 10)

    with closing(camera.follow(feed)) as frames:
        next(frames)
        assert seen_after(content=jpeg(50)) == 5
        feed.least_gap = 60
        assert seen_after(content=jpeg(200)) is None
        feed.least_gap = 0
        assert [seen_after(params={"unchanged": True}) for _ in range(2)] == [20, 20]


def test_a_page_sends_fewer_pictures_once_the_game_skips_some(host):
    with closing(browser.CAMERAS["browser"].follow(feed := Feed())) as frames:
        next(frames)
        for feed.least_gap in (0, 0.15):
            assert host.post("frame", content=jpeg()).json()["wantsFew"] == bool(feed.least_gap)


def test_too_many_frames_are_refused(monkeypatch):
    monkeypatch.setattr(browser, "time", type("Stopped", (), {"monotonic": lambda: 100.0}))
    for _ in range(browser.MOST_FRAMES_A_SECOND):
        browser.CAMERAS["phone"].put("a", jpeg())
    with pytest.raises(browser.TooManyFrames):
        browser.CAMERAS["phone"].put("a", jpeg())


def test_a_phone_that_falls_silent_during_a_call_has_lost_the_wifi(phone, monkeypatch):
    clock, camera, client = SimpleNamespace(now=100), browser.CAMERAS["phone"], phone()
    monkeypatch.setattr(browser, "time", SimpleNamespace(monotonic=lambda: clock.now))
    for query, at_once, later in [
        ("cause=interrupted", Outage.PHONE_INTERRUPTED, Outage.PHONE_AWAY),
        ("cause=closed", Outage.PHONE_CLOSED, Outage.PHONE_CLOSED),
        ("hidden=true", Outage.PHONE_LOCKED, Outage.PHONE_LOCKED),
        ("cause=denied", Outage.BROWSER_REFUSED, Outage.BROWSER_REFUSED),
    ]:
        client.post(f"away?{query}")
        assert camera.outage is at_once
        clock.now += 6
        assert camera.outage is later


def test_two_tabs_do_not_take_turns_as_the_camera(host, monkeypatch):
    monkeypatch.setattr(browser, "_LINGER_SECONDS", 60)
    assert host.post("frame", content=jpeg()).status_code == 200
    other = host.post("frame", content=jpeg(), headers={"x-page": "b" * 8})
    assert refusal(other) == (409, "other-tab")


def test_sound_must_be_samples_and_no_faster_than_life(host):
    for rate, samples in (("0", bytes(2)), ("16000", bytes(3)), ("fast", bytes(2))):
        assert host.post(f"sound?rate={rate}", content=samples).json()["error"] == "bad-request"
    answers = [host.post("sound?rate=8000", content=bytes(200_000)) for _ in range(2)]
    assert [answer.status_code for answer in answers] == [200, 429]


def test_the_certificate_is_kept_private_and_made_anew_when_it_no_longer_fits():
    path = certificate.certificate_for([WIFI])
    first = path.read_bytes()
    assert sys.platform == "win32" or stat.S_IMODE(path.stat().st_mode) == 0o600
    assert certificate.certificate_for([WIFI]).read_bytes() == first
    assert certificate.certificate_for(["127.0.0.3"]).read_bytes() != first
    path.write_bytes(first[:-100])
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate.certificate_for([WIFI]))


def test_no_server_runs_on_the_loop_that_windows_would_choose(evening, phone, monkeypatch):
    """Its Proactor loop closes the listener when a client drops during accept."""

    def proactor(**_):
        raise AssertionError("uvicorn was left to choose the loop")

    monkeypatch.setattr("uvicorn.loops.asyncio.asyncio_loop_factory", proactor)
    assert phone().post("status").status_code == 200
    assert evening.client.get(evening.share()).status_code == 200
