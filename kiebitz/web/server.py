"""The web server, on threads of its own beside the game."""

import io
import secrets
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from kiebitz.web import network
from kiebitz.web.devices import Devices
from kiebitz.web.guard import Guard
from kiebitz.web.house import House
from kiebitz.web.refusals import Refusal
from kiebitz.web.routes import Routes
from kiebitz.web.serving import Serving

if TYPE_CHECKING:
    import segno

_FAREWELL_SECONDS = 1.0


def _qr_code(address: str) -> "segno.QRCode":
    import segno

    return segno.make_qr(address)


def printed_qr_code(address: str) -> str:
    _qr_code(address).terminal(text := io.StringIO(), border=2, compact=True)
    return text.getvalue().rstrip("\n")


class Server:
    """Listens on loopback alone, until `share` is called."""

    def __init__(self, language: str, first_port: int = network.FIRST_PORT) -> None:
        self.house, self._sharing = House(language), threading.Lock()
        self.devices = Devices(advice=self.house.framing_advice)
        self.house.devices_path = self.devices.path
        routes = Routes(self.house, self.share).app()
        self._app = self.devices.around(Guard(routes, lambda: self.house.token))
        self._serving: list[Serving] = []
        listener = network.listen(network.LOOPBACK, first_port)
        self.port: int = listener.getsockname()[1]
        self._serving.append(Serving(self._app, [listener]))

    @property
    def address(self) -> str:
        return f"http://{network.LOOPBACK}:{self.port}/"

    def share(self) -> None:
        """From now on phones get in, with the token."""
        house = self.house
        with self._sharing:
            if house.invitations:
                return
            listeners = []
            for address in network.home_addresses():
                with suppress(OSError):
                    listeners.append(network.listen(address, self.port))
            if not listeners:
                raise Refusal(409, "no-network")
            house.token = secrets.token_hex(16)
            for host, port in (listener.getsockname() for listener in listeners):
                address = f"http://{host}:{port}/{house.token}/"
                code = _qr_code(address).svg_data_uri(scale=8, light="white")
                house.invitations.append({"address": address, "code": code})
            self._serving.append(Serving(self._app, listeners))
        house.changed()

    def close(self) -> None:
        """Open pages are told the last state, and keep showing it."""
        self.house.end()
        deadline = time.monotonic() + _FAREWELL_SECONDS
        while self.house.listeners and time.monotonic() < deadline:
            time.sleep(0.01)
        self.devices.close()
        for serving in self._serving:
            serving.close()
