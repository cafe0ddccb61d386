from types import SimpleNamespace

import pytest

PLAYERS = ["Anna", "Ben"], ["Cem", "Doro"], ["Emil", "Fenna"]


class Club:
    """An organiser at the computer."""

    def __init__(self, evening):
        self.evening, self.client = evening, evening.client

    def open(self, players, **more):
        usual = {"game": "schnauz", "rules": {"schnauz": {"lives": "2"}}, "speak": False}
        return self.evening.post("tables", players=players, **usual | more)

    def page(self, number):
        return f"{self.evening.server.address}tables/{number}/"

    def code(self, number):
        self.evening.server.share()
        return self.state(self.page(number))["invitations"][0]["address"]

    def state(self, page):
        return self.client.get(f"{page}api/state").json()

    def tap(self, page, path, **body):
        version = self.state(page)["table"]["version"]
        return self.client.post(f"{page}api/{path}", json=body | {"version": version})

    def lose(self, number, player):
        """Round after round, until the game is over."""
        while not self.state(self.page(number))["table"]["winners"]:
            assert self.tap(self.page(number), "call", line=f"lose {player}").is_success

    @property
    def entries(self):
        return self.evening.get("tables").json()


@pytest.fixture
def club(evening, monkeypatch):
    """Three tables of Schnauz with no camera."""
    monkeypatch.setattr("kiebitz.session.tables.gc", SimpleNamespace(collect=int))
    club = Club(evening.open())
    for players in PLAYERS:
        assert club.open(players).is_success
    return club
