import socket
import threading
import time
from contextlib import closing, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice

import numpy as np
import pytest

from referee import InputError
from tests.streams import mjpeg_server
from tests.vision.sources.test_sources import all_frames, picture, write
from vision.sources import streams
from vision.sources.source import Outage, open_source


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(streams, "_BETWEEN_DIALS", 0.1)
    monkeypatch.setattr(streams, "_PATIENCE", {Outage.STREAM_AWAY: 0.5, Outage.STREAM_UNUSABLE: 30})
    monkeypatch.setattr("vision.sources.source._STALLED_AFTER", 0.3)


def burst(level):
    return lambda: [picture(level)] * 30


def endless(data, first=()):
    def send():
        yield from first
        while True:
            yield data
            time.sleep(0.03)

    return send


def is_bright(frame):
    return frame and frame.picture[-1, -1, 0] > 150


def test_a_stream_that_stalls_is_dialled_again_and_its_password_kept_secret(monkeypatch):
    monkeypatch.setattr(streams, "_STALL_SECONDS", 1)
    over = threading.Event()

    def stalling():
        yield from burst(50)()
        over.wait(30)

    with mjpeg_server(stalling, burst(200)) as host:
        frames = all_frames(source := open_source(f"http://anna:se@cret@{host}/video?key=secret"))
        over.set()
    assert is_bright(frames[-1])
    assert source.name == f"http://{host}/video"


def test_an_attended_stream_is_dialled_past_all_patience_and_the_gap_is_a_jump_in_time():
    with (
        mjpeg_server(burst(50), *[None] * 15, endless(picture(200))) as host,
        closing(open_source(f"http://{host}/")) as source,
    ):
        source.is_attended, times, outages = True, [], set()
        for frame in islice(source.frames(), 500):
            outages.add(source.outage)
            times += [frame.time] if frame else []
            if is_bright(frame):
                break
        assert is_bright(frame) and Outage.STREAM_AWAY in outages
    assert times[-1] - times[-2] > 1.5


def test_an_unattended_stream_ends_when_it_stays_away():
    with mjpeg_server(burst(50), burst(200)) as host:
        assert is_bright(all_frames(open_source(f"http://{host}/"))[-1])


def test_a_stream_that_turns_to_rubbish_is_named_and_dialled_again(monkeypatch):
    monkeypatch.setattr(streams, "_UNUSABLE_SECONDS", 2)
    with (
        mjpeg_server(endless(b"rubbish" * 500, burst(50)()), endless(picture(200))) as host,
        closing(open_source(f"http://{host}/")) as source,
    ):
        frames = islice(source.frames(), 300)
        assert any(source.outage is Outage.STREAM_UNUSABLE for _ in frames)
        assert any(map(is_bright, frames))


@pytest.mark.parametrize("data", [b"", b"rubbish" * 500], ids=["empty", "rubbish"])
def test_a_stream_that_never_sends_a_picture_is_named(monkeypatch, data):
    monkeypatch.setattr(streams, "_OPENING_SECONDS", 1)
    with mjpeg_server(endless(data)) as host:
        try:
            with closing(open_source(f"http://{host}/")) as source:
                outage = next(source.outage for _ in source.frames() if source.outage)
                assert outage is Outage.STREAM_UNUSABLE
        except InputError as error:
            assert f"{host}/ sends no usable picture" in str(error)


def test_reconnecting_drops_a_connection_that_works():
    with (
        mjpeg_server(endless(picture(50)), endless(picture(200))) as host,
        closing(open_source(f"http://{host}/")) as source,
    ):
        source.is_attended, frames = True, islice(source.frames(), 300)
        assert not is_bright(next(filter(None, frames)))
        source.reconnect()
        assert any(map(is_bright, frames))


def test_a_file_on_a_server_is_played_once_and_a_web_page_is_named(tmp_path):
    write(tmp_path / "game.mkv", np.arange(60) / 30)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        source = open_source(f"http://127.0.0.1:{server.server_port}/game.mkv")
        source.is_attended = True
        assert len(list(islice(source.frames(), 200))) < 200
        with pytest.raises(InputError, match="no usable picture"):
            open_source(f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()


def test_rtsp_asks_for_tcp_first():
    description = "v=0\r\nm=video 0 RTP/AVP 26\r\na=control:video\r\n"
    transports = []

    def answer(listener):
        with listener.accept()[0] as client, client.makefile("rw", newline="") as talk:
            while not transports:
                lines = [line.strip() for line in iter(talk.readline, "\r\n")]
                fields = dict(line.split(": ", 1) for line in lines[1:])
                transports.extend([fields["Transport"]] if "Transport" in fields else [])
                body = description if lines[0].startswith("DESCRIBE") else ""
                status = "500 No" if transports else "200 OK"
                talk.write(f"RTSP/1.0 {status}\r\nCSeq: {fields['CSeq']}\r\n")
                talk.write(f"Content-Length: {len(body)}\r\n\r\n{body}")
                talk.flush()

    with socket.create_server(("127.0.0.1", 0)) as listener, suppress(InputError):
        threading.Thread(target=answer, args=(listener,), daemon=True).start()
        open_source(f"rtsp://127.0.0.1:{listener.getsockname()[1]}/table")
    assert transports[0].startswith("RTP/AVP/TCP")


def test_a_source_that_is_slowed_down_gives_fewer_frames_until_it_is_woken():
    def gaps(source):
        times = [frame.time for frame in islice(filter(None, source.frames()), 14)]
        return np.diff(times[-6:]).mean()

    with mjpeg_server(endless(picture())) as at, closing(open_source(f"http://{at}")) as source:
        source.slow_down(True)
        slow = gaps(source)
        source.slow_down(False)
        assert slow > 0.24 > gaps(source)
