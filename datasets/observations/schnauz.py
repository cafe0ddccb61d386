"""The observations of a game of Schnauz."""

from datasets.observations.table import Fact, Table
from kiebitz.decoding.observations import MIDDLE
from referee.events import Middle, Show, Swap
from referee.outcomes import RoundEnded
from referee.timeline import Entry

_THROWN_IN, _HELD_STILL = 0.03, 0.04


class SchnauzActs:
    def __init__(self, table: Table) -> None:
        self._table, self._shows = table, list[Show]()

    def _exchange(self, player: str, given: tuple[str, ...], taken: tuple[str, ...]) -> None:
        table = self._table
        leaving = [card for card in table.zones[MIDDLE] if card.name in taken]
        is_laid_first = table.rng.random() < 0.5
        table.reach(player)
        if not is_laid_first:
            table.take(MIDDLE, leaving)
        for name in given:
            if len(given) > 1:
                table.reach(player)
            table.lay(MIDDLE, name)
        if is_laid_first:
            table.reach(player)
            table.take(MIDDLE, leaving)
        table.wait(0.6, 2.5)
        table.settle(MIDDLE)

    def _glimpse(self, player: str, cards: tuple[str, ...]) -> None:
        """A fan is held so still that it passes for lying."""
        table = self._table
        held = [table.lay(player, name) for name in cards]
        table.wait(0.3, 0.8)
        table.take(player, held)

    def _show_down(self, ended: RoundEnded) -> None:
        table = self._table
        table.facts.append(Fact(table.time + 2, {"loser": " ".join(ended.losers)}))
        for show in table.rng.sample(self._shows, len(self._shows)):
            if show.player in ended.losers and len(self._shows) > 1 and table.happens(_THROWN_IN):
                continue
            for name in show.cards:
                card = table.lay(show.player, name)
                table.facts.append(Fact(table.time, {f"track {card.slot.track}": name}))
            table.wait(0.2, 1)
        for zone in table.zones:
            table.settle(zone)
        table.wait(3)
        for zone, cards in table.zones.items():
            if cards:
                table.take(zone, cards)
        table.wait(6, 12)
        self._shows = []

    def act(self, entry: Entry) -> None:
        table, event = self._table, entry.event
        table.maybe_go_blind()
        if isinstance(event, Middle):
            old = tuple(card.name for card in table.zones[MIDDLE])
            self._exchange(table.rng.choice(list(table.seats)), event.cards, old)
        elif isinstance(event, Swap):
            self._exchange(event.player, event.given, event.taken)
            if not entry.ruling.accepted:
                table.wait(3)
                self._exchange(event.player, event.taken, event.given)
            elif len(event.taken) == 3 and table.happens(5 * _HELD_STILL):
                self._glimpse(event.player, event.taken)
        elif isinstance(event, Show):
            self._shows.append(event)
        else:
            table.wait(0.5, 1.5)
        if ended := entry.ruling.outcome(RoundEnded):
            self._show_down(ended)
