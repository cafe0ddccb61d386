"""Highest, a game that exists only in the tests, to show what adding a game takes.

In turn, each player lays a number card face up that is higher than the last, or passes.
A card laid is a point, and the first to have two wins.
"""

from contextlib import contextmanager
from pathlib import Path

from referee.events import Call, CardMove
from referee.game import Game, View, foul
from referee.games import register, unregister
from referee.messages import routine, say
from referee.outcomes import GameWon
from referee.players import clockwise_after


class Highest(Game):
    name = "highest"
    fewest_players, most_players = 2, 4
    verbs, card_verbs = ("lay", "pass"), ("lay",)
    catalogues = Path(__file__).with_name("catalogues")
    is_lowest_best = False

    def set_up(self):
        self.turn, self.top = self.players[0], 0
        self.laid = dict.fromkeys(self.players, 0)

    def moves(self):
        yield from (CardMove(self.turn, "lay", (n,)) for n in self.deck_cards if n > self.top)
        yield Call(self.turn, "pass")

    def objections(self, event):
        if event.player != self.turn:
            yield foul("out-of-turn", event.player, due=self.turn)
        if isinstance(event, CardMove) and (event.cards[0] or 0) <= self.top:
            yield foul("too-low", event.player, top=self.top)

    def apply(self, event, line):
        player, self.turn = event.player, clockwise_after(event.player, self.players)[0]
        if isinstance(event, Call):
            return [routine("move.pass", player=player)]
        self.top = event.cards[0] or self.top
        self.laid[player] += 1
        effects = [say("highest.lay", player=player, number=self.top)]
        if self.laid[player] == 2:
            self.winners = [player]
            effects += [say("move.wins", players=[player], count=1), GameWon((player,))]
        return effects

    def scores(self):
        return dict(self.laid)

    def view(self):
        standings = {name: say("highest.points", count=n) for name, n in self.laid.items()}
        if self.winners:
            return View(None, say("waiting.nothing"), standings)
        return View(self.turn, say("highest.waiting", player=self.turn), standings, (), ("pass",))


@contextmanager
def registered():
    register(Highest)
    try:
        yield Highest
    finally:
        unregister(Highest)
