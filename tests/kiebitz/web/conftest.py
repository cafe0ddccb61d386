import os
import shutil
import threading
import time

import httpx
import pytest

from kiebitz.cli.console import Console
from kiebitz.session.setups import Options
from kiebitz.storage import archive
from kiebitz.web import network
from kiebitz.web.server import Server
from kiebitz.web.table import page as table
from referee import Match
from tests.kiebitz.web.taps import WIFI

PHONE, LAPTOP = {"width": 390, "height": 800}, {"width": 1366, "height": 768}
QUIET = ("--disable-background-networking", "--disable-component-update", "--disable-quic")


class Evening:
    """The real server and the real game loop, the loop on a thread of its own."""

    def __init__(self):
        self._console = Console()
        self.tables, self.error, self._thread = self._console.tables, None, None
        self.server = Server(self.tables, "en", first_port=0)
        self.hub = self.server.hub
        self.client = httpx.Client(trust_env=False, timeout=60)

    def until(self, condition):
        deadline = time.monotonic() + 90
        while not (result := condition()):
            assert time.monotonic() < deadline, self.error or "it never happened"
            time.sleep(0.01)
        return result

    def _run(self):
        try:
            self._console.run(self.hub)
        except Exception as error:
            self.error = error

    def open(self):
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()
        return self

    def play(self, game, players, *lines, source="none", **rules):
        options = Options(source, "en", mute=True, is_from_page=True)
        self.tables.play(Match(game, players, rules), None, options)
        self.open()
        for line in lines:
            self.running.input.enter(line)
        return self

    @property
    def running(self):
        return self.tables.first.table

    @property
    def match(self):
        return self.running.match

    @property
    def table(self):
        return self.get("state").json()["table"]

    def store(self, name, text):
        """A record from an earlier evening. Its lines are parted by semicolons."""
        archive.games_folder().mkdir(parents=True, exist_ok=True)
        (path := archive.games_folder() / f"{name}.txt").write_text(
            "".join(f"{line.strip()}\n" for line in text.split(";")), "utf-8"
        )
        return path

    def share(self):
        """Returns the address for phones."""
        self.server.share()
        return self.hub.invitations()[0]["address"]

    def get(self, path, **more):
        return self.client.get(f"{self.server.address}api/{path}", **more)

    def post(self, path, **body):
        return self.client.post(f"{self.server.address}api/{path}", json=body)

    def tap(self, path, **body):
        return self.post(path, version=self.table["version"], **body)

    def close(self):
        self.tables.end()
        if self._thread:
            self._thread.join(30)
        self.server.close()
        self.client.close()


@pytest.fixture
def evening(tmp_path, monkeypatch):
    monkeypatch.setattr("kiebitz.web.lobby.choices.cameras", dict)
    monkeypatch.setattr(network, "home_addresses", lambda: [WIFI])
    monkeypatch.setattr(table, "REST_MILLISECONDS", 0)
    monkeypatch.setattr(table, "ECHO_SECONDS", 0)
    evening = Evening()
    yield evening
    evening.close()
    assert evening.error is None


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("needs Chromium on the PATH")
    assert chromium, "CI must install Chromium"
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser, evening):
    """Opens a page. No page may throw, break its security policy, or ask another server."""
    contexts, faults = [], []

    def visit(address=None, phone=False, **settings):
        address = address or evening.server.address
        size, settings = PHONE if phone else LAPTOP, {"locale": "en-GB"} | settings
        contexts.append(browser.new_context(viewport=size, has_touch=phone, **settings))
        page, own = contexts[-1].new_page(), ("/".join(address.split("/")[:3]), "data:")
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        page.goto(address)
        page.get_by_role("heading", level=1).wait_for()
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults
