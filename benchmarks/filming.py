"""Chromium as a phone that films a table. The film keeps to the wall clock, as a table does."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

from starlette.responses import FileResponse
from starlette.types import Receive, Scope, Send

from benchmarks.devtools import Tab, open_tab
from benchmarks.fake_phone import IPHONE
from kiebitz.cli.console import Console
from kiebitz.web import network
from kiebitz.web.devices import Devices, certificate
from kiebitz.web.serving import Serving
from vision.sources.source import Source, open_source

# Pictures a second.
RATE = 10


@contextmanager
def _served(film: Path) -> Iterator[str]:
    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        await FileResponse(film, headers={"access-control-allow-origin": "*"})(scope, receive, send)

    listener = network.listen(network.LOOPBACK, 0)
    address = "http://{}:{}/".format(*listener.getsockname())
    with closing(Serving(app, [listener])):
        yield address


@contextmanager
def invited() -> Iterator[tuple[str, Source]]:
    """The address for a phone, on loopback, and the source to which its pictures come."""
    devices = Devices(tables := Console().tables, advice=dict)
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(network, "home_addresses", lambda: [network.LOOPBACK]),
        patch.object(certificate, "user_config_path", lambda *_, **__: Path(folder)),
        closing(devices),
        closing(open_source("phone")) as source,
    ):
        yield devices.invitation.addresses(tables.station())[0], source


@contextmanager
def filming(address: str, upright: Path, turned: Path, script: str = "") -> Iterator[Tab]:
    """The phone's page. Its camera shows the first picture until `phone.startFilm()`."""
    with _served(upright) as first, _served(turned) as second, open_tab() as tab:
        script = f"{IPHONE} phone.film('{first}', '{second}', {RATE}); {script}"
        tab.call("Page.enable")
        tab.call("Page.setBypassCSP", enabled=True)
        tab.call("Page.addScriptToEvaluateOnNewDocument", source=script)
        tab.call("Page.navigate", url=address)
        yield tab


@contextmanager
def by_phone(film: Path) -> Iterator[tuple[Source, Callable[[], object]]]:
    """A phone's pictures, and what starts its film."""
    with invited() as (address, source), filming(address, film, film) as tab:
        yield source, lambda: tab.evaluate("phone.startFilm()")
