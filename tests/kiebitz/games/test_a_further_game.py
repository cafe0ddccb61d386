"""A game that only the tests know is followed by the decoder, with a table model of a few lines."""

from dataclasses import dataclass
from types import ModuleType

from kiebitz.decoding.costs import COSTS
from kiebitz.decoding.groups import Groups
from kiebitz.decoding.history import Move
from kiebitz.decoding.table_model import TableModel
from kiebitz.games import registry
from referee.events import CardMove
from tests.tables import Table
from tests.tiny_game import registered


@dataclass(frozen=True)
class Nothing:
    pass


class HighestTable(TableModel):
    def layout(self, game):
        return Groups(1)

    def memory(self, game, seen):
        return Nothing()

    def state(self, history):
        return history.game.turn, history.game.top

    def _new(self, history, seen):
        return [slot for slot in seen.middle.lying if int(slot.name) > history.game.top]

    def misfit(self, history, seen):
        return COSTS.misreading * len(self._new(history, seen))

    def moves(self, history, seen):
        for slot in self._new(history, seen):
            for player, (arm, _) in seen.movers(history.game.players, slot.since).items():
                move = Move(CardMove(player, "lay", (int(slot.name),)), slot.since)
                if laid := self.after_silence(history, move):
                    yield laid.charged(arm)


def test_the_decoder_follows_it_and_infers_its_passes(monkeypatch):
    module = ModuleType("table")
    module.MODEL = HighestTable()
    monkeypatch.setattr(registry, "module", lambda *asked: {("highest", "table"): module}[asked])
    with registered():
        table = Table("highest")
        for player, number in (("Anna", 7), ("Cem", 20), ("Anna", 31)):
            table.middle(str(number), by=player)
        assert table.moves == ["Anna lay 7", "Ben pass", "Cem lay 20", "Anna lay 31"]
        assert table.match.winners == ["Anna"]
