import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

from kiebitz.web import network

PLAY = ("play", "schnauz", "--players", "Anna,Ben", "--source", "none", "--mute")


@contextmanager
def served(kiebitz, *arguments):
    kiebitz.env["XDG_CONFIG_HOME"] = str(kiebitz.folder / "config")
    with kiebitz.start(*arguments) as process:
        try:
            address = re.search(r"http://\S+", process.stdout.readline())[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                yield process, client
        finally:
            process.kill()


def test_play_prints_an_address_and_ends_with_its_input(kiebitz):
    with served(kiebitz, *PLAY, "--record", "game.txt") as (process, client):
        while not (table := client.get("api/state").json()["table"]):
            pass
        client.post("api/call", json={"line": "Ben penalty", "version": table["version"]})
        process.stdin.close()
        assert process.wait(60) == 0
        assert "Ben loses a life" in process.stdout.read()
    assert "Ben penalty source=page" in (kiebitz.folder / "game.txt").read_text()


def test_no_page(kiebitz):
    assert "http" not in kiebitz(*PLAY, "--no-page").stdout
    assert kiebitz(*PLAY, "--no-page", "--share").returncode == 2


def test_kiebitz_alone_serves_the_start_page_until_ctrl_c(kiebitz):
    with served(kiebitz) as (process, client):
        process.stdin.close()
        while client.get("api/state").json()["screen"] != "start":
            pass
        assert client.post("api/play", json={"players": ["A", "B"], "speak": False}).is_success
        assert client.get("api/state").json()["screen"] == "table"
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0


def test_the_page_can_quit_kiebitz(kiebitz):
    with served(kiebitz) as (process, client):
        while client.get("api/state").json()["screen"] != "start":
            pass
        assert client.post("api/quit", json={}).is_success
        assert process.wait(60) == 0


@pytest.mark.parametrize("route", ["call", "photo"])
def test_quitting_during_a_request_prints_no_traceback(kiebitz, route):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*kiebitz.words, *PLAY], env=kiebitz.env, text=True, **pipes) as process:
        port = int(re.search(r"http://[\d.]+:(\d+)", process.stdout.readline())[1])
        kind = "json" if route == "call" else "octet-stream"
        with socket.create_connection(("127.0.0.1", port)) as slow:
            slow.sendall(
                f"POST /api/{route} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nExpect: 100-continue\r\n"
                f"Content-Type: application/{kind}\r\nContent-Length: 99\r\n\r\n".encode()
            )
            assert b"100 Continue" in slow.recv(99)
            errors = process.communicate("quit\n", timeout=120)[1]
    assert (process.returncode, errors) == (0, "")


def test_listening_that_is_not_ready_leaves_no_record(kiebitz):
    kiebitz.env["KIEBITZ_MODELS"] = str(kiebitz.folder / "none")
    done = kiebitz(*PLAY, "--listen", "--record", "game.txt")
    assert (done.returncode, "listening needs" in done.stderr) == (2, True)
    assert not (kiebitz.folder / "game.txt").exists()


def test_a_mistyped_address_does_not_print_its_password(kiebitz):
    done = kiebitz(*PLAY, "--source", "rtsp:/me:hunter2@camera/live")
    assert (done.returncode, "hunter2" in done.stdout + done.stderr) == (2, False)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the system opens the browser")
@pytest.mark.parametrize(
    ("is_terminal", "display", "opens"), [(True, ":0", 1), (True, "", 0), (False, ":0", 0)]
)
def test_a_browser_opens_only_at_a_terminal_with_a_screen(monkeypatch, is_terminal, display, opens):
    started = []
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setattr(network.shutil, "which", lambda name: name)
    monkeypatch.setattr(network.subprocess, "Popen", lambda words, **_: started.append(words))
    network.open_browser("address")
    assert started == [["xdg-open", "address"]] * opens
