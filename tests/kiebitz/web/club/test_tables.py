import ssl
import stat
import sys
import threading
from contextlib import closing
from datetime import datetime
from types import SimpleNamespace

import httpx
import pytest

from kiebitz.audio.speaking import speech
from kiebitz.storage import archive
from kiebitz.web.club import overview
from kiebitz.web.devices import certificate
from tests.kiebitz.web.club.conftest import Club
from tests.kiebitz.web.conftest import Evening
from tests.kiebitz.web.devices.test_routes import client, devices_of, jpeg, refusal
from tests.kiebitz.web.taps import WIFI


def camera_phone(club, code, name="a"):
    with client(devices_of(club.client, code), name) as page:
        address = page.post("lend").json()["address"]
    trust = ssl.create_default_context(cafile=certificate.certificate_for([WIFI]))
    return client(address, name, verify=trust)


def test_each_table_has_its_own_game_and_no_prefix_means_the_first(club):
    club.lose(2, "Cem")
    first, second, _ = club.entries
    assert (first["name"], first["url"], first["winners"]) == ("Table 1", "/tables/1/", [])
    assert (second["scores"], second["winners"]) == ({"Cem": 2, "Doro": 0}, ["Doro"])
    assert club.evening.table["players"][0]["name"] == "Anna"
    assert club.evening.post("play", players=["A", "B"]).json()["error"] == "game-running"
    club.evening.post("leave")
    assert club.evening.table["players"][0]["name"] == "Cem"
    assert [club.client.get(club.page(number)).status_code for number in (1, 2, 13)] == [
        404,
        200,
        404,
    ]
    assert club.open(["Gus", "Hanna"]).json()["url"] == "/tables/1/"
    assert [entry["number"] for entry in club.entries] == [2, 3, 1]


def test_a_thirteenth_table_is_refused(club):
    assert club.open(["Gus"]).status_code == 422
    answers = [club.open(["Gus", "Hanna"]) for _ in range(10)]
    assert [answer.status_code for answer in answers] == [200] * 9 + [409]
    assert "12 tables" in answers[-1].json()["message"]


def test_a_phone_reaches_only_its_own_table(club):
    first, second = club.code(1), club.code(2)
    told = club.client.get(f"{second}api/state").text
    assert "Cem" in told and "Anna" not in told and first.split("/")[-2] not in told
    for path in ("club", "api/club", "api/tables", "tables/1/", "tables/1/api/state"):
        assert club.client.get(second + path).status_code == 403, path
    for path in ("tables", "tables/resume", "tables/codes", "tables/seating", "reseat", "leave"):
        assert club.tap(second, path).status_code == 403, path
    assert club.tap(second, "call", line="lose Cem").is_success
    assert [sum(entry["scores"].values()) for entry in club.entries] == [0, 1, 0]


def test_a_code_outlives_the_next_game_and_other_players_and_ends_with_its_table(club):
    codes = [club.code(number) for number in (1, 2)]
    club.lose(2, "Cem")
    assert club.tap(codes[1], "again").is_success
    assert club.entries[1]["last_winners"] == ["Doro"]
    others = {"players": ["Gus", "Hanna"], "speak": False}
    assert club.tap(club.page(2), "reseat", **others).json()["error"] == "table-playing"
    club.lose(2, "Doro")
    assert club.tap(club.page(2), "reseat", **others).is_success
    assert club.state(codes[1])["table"]["players"][0]["name"] == "Gus"
    club.tap(club.page(2), "leave")
    club.open(["Ida", "Jan"])
    assert [club.client.get(f"{code}api/state").status_code for code in codes] == [200, 403]


def test_the_overview_says_who_needs_help_and_holds_no_card_and_no_code(club):
    club.open(["Gus", "Hanna"], game="niet-twijfelen")
    code = club.code(4).split("/")[-2]
    table = club.evening.tables.at(club.evening.tables.station(4)).table
    for line in ("Gus row 4 14 20 29 33 40 42 49 53 59", "Gus claim 4"):
        table.input.enter(line)
    for line in ("middle 7h 8s Kd", "Ben pass"):
        club.evening.running.input.enter(line)
    assert [entry["needs_attention"] for entry in club.entries] == [True, False, False, False]
    assert club.entries[0]["help"] == [{"cause": "foul", "text": "A foul"}]
    told = club.evening.get("club").text
    assert [secret for secret in ("53", "59", "7h", code) if secret in told] == []


def test_a_table_that_hangs_holds_up_no_other(club, monkeypatch):
    monkeypatch.setattr(overview, "_PATIENCE_SECONDS", 0.2)
    with club.evening.running.lock:
        waiting = threading.Thread(target=club.tap, args=(club.page(1), "again"))
        waiting.start()
        club.lose(2, "Cem")
        assert club.tap(club.page(2), "again").is_success
        assert [one["cause"] for one in club.entries[0]["help"]] == ["stuck"]
    waiting.join()


def test_a_fault_stops_its_table_only_and_one_tap_resumes_it(club, capsys):
    code = club.code(1)
    club.tap(code, "call", line="lose Ben")
    club.evening.running.input.type = lambda *_, **__: 1 / 0
    club.evening.until(lambda: club.entries[0]["needs_attention"])
    assert "has stopped" in club.state(code)["table"]["notice"]
    club.lose(2, "Cem")
    assert club.evening.post("tables/resume").json()["problems"] == []
    assert club.tap(code, "call", line="lose Ben").is_success
    assert {entry["number"]: entry["winners"] for entry in club.entries} == {
        1: ["Anna"],
        2: ["Doro"],
        3: [],
    }
    assert "Table 1: a fault has stopped this table (ZeroDivisionError" in capsys.readouterr().err


def test_all_tables_resume_with_their_numbers_codes_and_scores(club):
    club.tap(club.page(1), "leave")
    club.lose(2, "Cem")
    before, token = club.entries, club.code(3).split("/")[-2]
    stored = archive.data_folder() / "open-tables.json"
    assert sys.platform == "win32" or stat.S_IMODE(stored.stat().st_mode) == 0o600
    club.evening.tables.end()
    with closing(Evening().open()) as later:
        # A single game in between does not make Kiebitz forget them.
        later.post("play", players=["Gus", "Hanna"], speak=False)
        later.post("leave")
        assert later.get("start").json()["leftOpen"] == 2
        for _ in range(2):
            assert later.post("tables/resume").json() == {"tables": before, "problems": []}
        state = Club(later).state(f"http://{WIFI}:{later.server.port}/{token}/")
        assert state["table"]["players"][0]["name"] == "Emil"


def test_a_table_that_is_resumed_alone_keeps_its_number_and_code(club):
    club.tap(club.page(3), "call", line="lose Emil")
    tokens = {number: club.code(number).split("/")[-2] for number in (1, 2, 3)}
    club.evening.tables.end()
    with closing(Evening().open()) as later:

        def first_player(number):
            state = Club(later).state(f"http://{WIFI}:{later.server.port}/{tokens[number]}/")
            return state["table"]["players"][0]["name"]

        assert later.post("resume", key=later.get("start").json()["last"], speak=False).is_success
        assert first_player(3) == "Emil"
        assert Club(later).open(["Gus", "Hanna"]).json()["number"] == 4
        tables = later.post("tables/resume").json()["tables"]
        firsts = {one["number"]: next(iter(one["scores"])) for one in tables}
        assert firsts == {1: "Anna", 2: "Cem", 3: "Emil", 4: "Gus"}
        assert list(map(first_player, tokens)) == ["Anna", "Cem", "Emil"]


def test_a_new_game_does_not_take_the_record_of_a_table_that_is_left_open(evening, monkeypatch):
    monkeypatch.setattr(archive, "datetime", SimpleNamespace(now=lambda: datetime(2026, 5, 1)))
    club = Club(evening.open())
    for players in (["Anna", "Ben"], ["Cem", "Doro"]):
        club.open(players)
    evening.tables.end()
    with closing(Evening().open()) as later:
        later.post("play", players=["Gus", "Hanna"], speak=False)
        tables = later.post("tables/resume").json()["tables"]
        assert sorted(next(iter(one["scores"])) for one in tables) == ["Anna", "Cem", "Gus"]


def test_resuming_all_tables_leads_to_the_overview(club, visit):
    club.evening.tables.end()
    with closing(Evening().open()) as later:
        page = visit(later.server.address)
        page.get_by_role("button", name="Resume all tables").click()
        page.wait_for_url("**/club")
        page.get_by_text("Fenna").first.wait_for()
        page.goto("about:blank")


def test_a_table_that_cannot_resume_is_named_and_the_others_open(club):
    club.lose(1, "Ben")
    record = club.evening.running.journal.path
    club.evening.tables.end()
    whole = record.read_bytes()
    record.write_text("no record\n")
    with closing(Evening().open()) as later:
        answer = later.post("tables/resume").json()
        assert [one["number"] for one in answer["tables"]] == [2, 3]
        assert [problem[:8] for problem in answer["problems"]] == ["Table 1:"]
        record.write_bytes(whole)
        assert later.post("tables/resume").json()["tables"][-1]["winners"] == ["Anna"]


def test_the_first_phone_is_its_tables_camera_until_the_table_closes(club):
    for players in (["Gus", "Hanna"], ["Ida", "Jan"]):
        club.open(players, source="phone")
    fourth, fifth = (club.evening.tables.station(number) for number in (4, 5))
    with client(devices_of(club.client, club.code(1))) as without_camera:
        assert without_camera.post("offer").json() == {"mayLend": False}
    with closing(camera_phone(club, club.code(4))) as phone:
        with client(devices_of(club.client, club.code(4)), "b") as later:
            assert later.post("offer").json() == {"mayLend": False}
            assert refusal(later.post("lend")) == (403, "other-phone")
        assert phone.post("frame", content=jpeg()).is_success
        assert [one.cameras["phone"].is_sending for one in (fourth, fifth)] == [True, False]
        assert refusal(phone.post("again")) == (409, "stale")
        club.tap(club.page(4), "camera", source="none")
        club.lose(4, "Gus")
        assert phone.post("again").is_success
        assert phone.post("status").json()["table"]["isOver"] is False
        club.tap(club.page(4), "leave")
        assert refusal(phone.post("frame", content=jpeg())) == (403, "old-code")


def test_the_camera_phone_is_let_in_again_after_a_resume(club):
    club.open(["Gus", "Hanna"], source="phone")
    with closing(camera_phone(club, club.code(4))) as phone:
        phone.post("status")
        club.evening.tables.end()
        club.evening.server.devices.close()
        with closing(Evening().open()) as later:
            later.post("tables/resume")
            url = httpx.URL(later.server.devices.invitation.listen()[0] + phone.base_url.path)
            assert phone.post(url.join("status")).json()["table"]["name"] == "Table 4"
            other = phone.post(url.join("status"), headers={"x-device": "b" * 8})
            assert refusal(other) == (403, "other-phone")


@pytest.fixture
def loudspeaker(monkeypatch):
    """What the computer itself says."""
    said = []
    monkeypatch.setattr(
        speech.Speech, "_speak_at_computer", lambda _, one, __: said.append(one.text)
    )
    return said


def test_a_table_speaks_on_its_own_phone_and_else_by_name_on_the_computer(loudspeaker, club):
    for number in (2, 3):
        club.tap(club.page(number), "mute", on=False)
    with client(devices_of(club.client, club.code(2))) as phone:
        order = phone.post("voice?known=0&languages=en").json()["order"]
        club.tap(club.page(3), "call", line="lose Emil")
        club.tap(club.page(2), "call", line="lose Cem")
        asking = f"voice?known={order['serial']}&languages=en"
        text = club.evening.until(lambda: phone.post(asking).json()["order"]["text"])
        club.evening.until(lambda: loudspeaker)
        assert "Cem" in text and loudspeaker[0].startswith("Table 3: Emil")
