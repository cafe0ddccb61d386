import json
import socket
from itertools import product

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from kiebitz.web import network
from kiebitz.web.server import Server
from tests.kiebitz.web.taps import WIFI

JSON = {"content-type": "application/json"}
READ = ("", "static/app.js", "api/state", "api/words", "api/picture", "api/moves", "api/start")


@pytest.fixture
def game(evening):
    return evening.play("schnauz", ["Anna", "Ben", "Cem"], "middle 7h 8s Kd")


def live(address, **more):
    return connect(f"ws{address.removeprefix('http')}api/live", proxy=None, **more)


def test_only_loopback_listens_until_sharing(game):
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection((WIFI, game.server.port))
    assert game.client.get(f"{game.share()}api/state").json()["isAtHome"] is False


def test_without_the_token_a_phone_reads_and_sends_nothing(game):
    game.share()
    record, tap = game.match.record, {"line": "pass", "version": game.table["version"]}
    for token in ("", "0" * 32 + "/", game.tables.station().code[:-1] + "/", "ü/"):
        base = f"http://{WIFI}:{game.server.port}/{token}"
        for path in (*READ, "api/moves/5.jpg"):
            assert game.client.get(base + path).status_code == 403
        assert game.client.post(f"{base}api/call", json=tap).status_code == 403
        with pytest.raises(InvalidStatus):
            live(base)
    assert game.match.record == record
    assert all(game.client.get(game.server.address + path).is_success for path in READ)
    assert game.client.get(game.share()[:-1], follow_redirects=True).url == game.share()


def test_the_token_outlives_a_game_and_ends_with_its_table(game):
    old = game.share()
    origin = old.rsplit("/", 2)[0]
    voice = origin + game.client.get(f"{old}api/state").json()["devices"] + "words"
    assert game.tap("again").is_success
    assert game.share() == old and game.client.get(voice).is_success
    with live(old) as socket_:
        game.post("leave")
        game.post("play", game="schnauz", players=["Doro", "Emil"], source="none", speak=False)
        told = []
        with pytest.raises(ConnectionClosed):
            while True:
                told.append(socket_.recv(timeout=30))
    assert "Doro" not in str(told) and game.tables.station().code not in str(told)
    assert [game.client.get(one).status_code for one in (f"{old}api/state", voice)] == [403, 403]
    assert "Doro" in game.client.get(f"{game.share()}api/state").text


def test_a_tap_that_is_still_on_its_way_does_not_reach_the_next_table(game):
    def slowly():
        yield b'{"line": "lose Ben", '
        game.client.get(game.share())
        game.post("leave")
        game.post("play", game="schnauz", players=["Anna", "Ben"], source="none", speak=False)
        yield b'"version": %s}' % json.dumps(game.table["version"]).encode()

    sent = httpx.post(f"{game.share()}api/call", content=slowly(), headers=JSON, trust_env=False)
    assert (sent.status_code, "lose" in game.match.record) == (403, False)


@pytest.mark.parametrize(
    "headers", [{"host": "cards.example"}, {"origin": "http://cards.example"}, {"origin": "null"}]
)
def test_host_and_origin_are_checked(game, headers):
    tap = {"line": "pass", "version": game.table["version"]}
    assert game.get("state", headers=headers).status_code == 403
    sent = game.client.post(f"{game.server.address}api/call", json=tap, headers=headers)
    assert (sent.status_code, game.match.view.turn) == (403, "Cem")


def test_another_sites_page_cannot_follow_the_game(game):
    with pytest.raises(InvalidStatus):
        live(game.server.address, origin="http://cards.example")
    with live(game.server.address) as own:
        assert json.loads(own.recv())["table"]["moveCount"] == 1


def test_a_phone_cannot_reach_the_computers_side(game):
    phone, version = game.share(), game.table["version"]
    key = game.get("start").json()["past"][0]["key"]
    own = "", "/report.html", "/moves/5.jpg", "/videos/0.mp4", "/replays/0.webp"
    lists = "start season season.html season.csv disk camera listening review review/frame.jpg"
    for path in (*lists.split(), "decks", *(f"games/{key}{part}" for part in own)):
        assert game.client.get(f"{phone}api/{path}").status_code == 403, path
    changes = "play resume demo preview leave quit share again camera listening rename restore disk"
    files = "review/file review/start review/cancel review/discard deck/photo deck/save"
    files += " deck/name deck/sorted decks/rename decks/forget"
    own = "correct", "answer", "delete", "pictures"
    for path in (*changes.split(), *files.split(), *(f"games/{key}/{part}" for part in own)):
        assert game.client.post(f"{phone}api/{path}", json={"version": version}).status_code == 403


def test_the_unmasked_preview_is_closed_during_a_game(game):
    assert game.post("preview", source="none").json()["error"] == "game-running"


def test_bad_requests_change_nothing(game):
    record, version = game.match.record, game.table["version"]

    def tap(line, version=version):
        return json.dumps({"line": line, "version": version}).encode()

    for status, body in [
        *((400, body) for body in (b"", b"{", b"[]", b"\xff", b"[" * 60_000, b'{"line": NaN}')),
        *((400, tap(line)) for line in (None, 7, "", "#", "pass\npass", "\ud800", "@9 Cem pass")),
        (400, tap("Cem pass inferred=yes")),
        (400, tap("pass", version=None)),
        (409, tap("pass", version="old")),
        *((422, tap(line)) for line in ("Dora pass", "drop 99", "x" * 3000, '"Cem')),
        (413, tap("x" * 70_000)),
        (413, iter([b" " * 40_000] * 2)),
    ]:
        sent = game.client.post(f"{game.server.address}api/call", content=body, headers=JSON)
        assert (sent.status_code, sent.json().keys()) == (status, {"error", "message"})
    assert (
        game.client.post(f"{game.server.address}api/call", content=tap("pass")).status_code == 415
    )
    assert game.tap("answer", answer="yes").status_code == 409
    assert game.tap("foul", line="allow").status_code == 409
    assert game.post("seat", player="Anna", degrees=0).status_code == 400
    assert game.post("pause", on="yes").status_code == 400
    assert game.post("play", players=["A", "B"]).status_code == 409
    assert game.get("call").status_code == 405
    for path in ("moves/5.jpg", "moves/x.jpg", "nothing", "../static/%2e%2e%2fserver.py"):
        assert game.get(path).status_code == 404
    assert (game.match.record, game.table["version"]) == (record, version)


def test_the_same_call_twice_counts_once(game):
    tap = {"line": "pass", "version": game.table["version"]}
    assert [game.post("call", **tap).status_code for _ in range(2)] == [200, 409]
    assert game.match.view.turn == "Anna"


def test_a_port_in_use_moves_to_a_free_one(evening):
    second = Server(evening.tables, "en", first_port=evening.server.port)
    try:
        assert second.port > evening.server.port
        assert evening.client.get(second.address).is_success
    finally:
        second.close()


def test_sharing_with_no_network_says_so(game, monkeypatch):
    monkeypatch.setattr(network, "home_addresses", list)
    assert game.post("share").json()["error"] == "no-network"


ODD = (
    -1,
    10**30,
    1.5,
    None,
    "",
    "\u202e{x}%s",
    "9" * 5000,
    [[]],
    {"Anna": -1},
    {"schnauz": {"": ""}},
)


def test_no_odd_field_gives_a_server_error(evening):
    def sent_oddly(path, **body):
        for name, value in product(body, ODD):
            version = {"version": evening.table["version"]} if evening.table else {}
            sent = evening.post(path, **body | version | {name: value})
            assert sent.status_code < 500, (path, name, value)
            yield sent

    chosen = {
        "game": "schnauz",
        "players": ["Anna", "Ben"],
        "rules": {},
        "decks": {},
        "lives": {},
        "speak": False,
    }
    for _ in sent_oddly("play", **chosen, language="en", mirror="no"):
        evening.post("leave")
    evening.play("schnauz", ["Anna", "Ben"], "middle 7h 8s Kd")
    list(sent_oddly("correct", move=5, place=0, card="9h", ask="always"))
    list(sent_oddly("showdown", hands=[["7h", "8h", "9h"]], first="Anna"))
    list(sent_oddly("seat", player="Anna", degrees=0))
    list(sent_oddly("rename", old="Anna", new="Anne"))
    list(sent_oddly("call", line="pass", page="a"))
