"""Work a page of Chromium over its DevTools protocol.

Playwright has the browser keep every request's body, which would pass for a leak of the page's.
"""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import httpx
from websockets.sync.client import ClientConnection, connect

from benchmarks.fake_phone import QUIET

_SWITCHES = (
    *QUIET,
    *("--headless", "--no-sandbox", "--no-first-run", "--disable-dev-shm-usage"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--ignore-certificate-errors",
    "--remote-debugging-port=0",
    "--window-size=500,800",
)
_PATIENCE_SECONDS = 60


class Tab:
    def __init__(self, connection: ClientConnection) -> None:
        self._connection, self._serials = connection, count()
        # The requests that `Fetch.enable` has held up, as far as they have been reported.
        self.held: list[str] = []

    def call(self, method: str, **values: object) -> Any:
        serial = next(self._serials)
        self._connection.send(json.dumps({"id": serial, "method": method, "params": values}))
        while (news := json.loads(self._connection.recv(_PATIENCE_SECONDS))).get("id") != serial:
            if news.get("method") == "Fetch.requestPaused":
                self.held.append(news["params"]["requestId"])
        return news.get("result")

    def evaluate(self, script: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=script)
        if not answer or "exceptionDetails" in answer:
            raise RuntimeError(f"{script} failed: {answer}")
        return answer["result"].get("value")

    def wait_for_text(self, text: str) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while text not in self.evaluate("document.body?.innerText ?? ''"):
            if time.monotonic() > deadline:
                raise TimeoutError(f"the page never said {text!r}")
            time.sleep(0.2)


@contextmanager
def open_tab() -> Iterator[Tab]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        words = "chromium", *_SWITCHES, f"--user-data-dir={profile}", "about:blank"
        with subprocess.Popen(words, stderr=subprocess.DEVNULL) as chromium:
            try:
                with connect(_first_tab(chromium, Path(profile)), proxy=None) as connection:
                    yield Tab(connection)
            finally:
                chromium.terminate()


def _first_tab(chromium: subprocess.Popen[bytes], profile: Path) -> str:
    while chromium.poll() is None:
        time.sleep(0.5)
        if (file := profile / "DevToolsActivePort").exists() and (port := file.read_text().split()):
            for target in httpx.get(f"http://127.0.0.1:{port[0]}/json", trust_env=False).json():
                if target["type"] == "page":
                    return str(target["webSocketDebuggerUrl"])
    raise RuntimeError("Chromium has ended")
