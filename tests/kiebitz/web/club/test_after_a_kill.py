"""Kiebitz as a process of its own, which gets no chance to close anything."""

import socket
import ssl
import sys
from contextlib import contextmanager
from types import SimpleNamespace

from tests.kiebitz.web.club.conftest import Club
from tests.kiebitz.web.devices.test_routes import client, devices_of, jpeg
from tests.kiebitz.web.taps import WIFI
from tests.kiebitz.web.test_commands import served

# Other tests take and free the usual ports meanwhile.
ON_LOOPBACK = """
from kiebitz.web import network
network.home_addresses, network.FIRST_PORT = lambda: ["{wifi}"], {port}
from kiebitz.web.devices import invitation
invitation._FIRST_PORT = {port} + 1
from kiebitz.__main__ import main
main()
"""


@contextmanager
def until_killed(kiebitz):
    with served(kiebitz) as (_, computer):
        yield Club(
            SimpleNamespace(
                client=computer,
                server=SimpleNamespace(address=str(computer.base_url)),
                get=lambda path: computer.get(f"api/{path}"),
                post=lambda path, **body: computer.post(f"api/{path}", json=body),
            )
        )


def test_one_tap_brings_back_the_scores_the_printed_codes_and_the_camera(kiebitz):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    kiebitz.words = [sys.executable, "-c", ON_LOOPBACK.format(wifi=WIFI, port=port)]
    with until_killed(kiebitz) as club:
        club.open(["Anna", "Ben"])
        club.open(["Cem", "Doro"], source="phone")
        club.open(["Emil", "Fenna"], game="kraak-de-code")
        sheet = club.evening.post("tables/codes").json()
        codes = [table["invitations"][0]["address"] for table in sheet]
        club.lose(1, "Anna")
        assert club.tap(codes[1], "call", line="lose Doro").is_success
        with client(devices_of(club.client, codes[1])) as page:
            camera = page.post("lend").json()["address"]
        [certificate] = kiebitz.folder.rglob("certificate-1.pem")
        trust = ssl.create_default_context(cafile=certificate)
        with client(camera, verify=trust) as phone:
            assert phone.post("frame", content=jpeg()).is_success
        before = [(one["number"], one["scores"], one["winners"]) for one in club.entries]
    assert before[:2] == [(1, {"Anna": 2, "Ben": 0}, ["Ben"]), (2, {"Cem": 0, "Doro": 1}, [])]

    with until_killed(kiebitz) as club, client(camera, verify=trust) as phone:
        answer = club.evening.post("tables/resume").json()
        assert answer["problems"] == []
        assert [(t["number"], t["scores"], t["winners"]) for t in answer["tables"]] == before
        assert club.state(codes[2])["table"]["players"][0]["name"] == "Emil"
        assert phone.post("frame", content=jpeg()).is_success
        assert phone.post("status").json()["isWanted"]
        assert club.tap(codes[1], "call", line="lose Doro").is_success
        assert club.entries[1]["winners"] == ["Cem"]
