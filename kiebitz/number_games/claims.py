"""Pair each card played in Niet twijfelen with its number, whichever of the two comes first."""

from dataclasses import dataclass, replace

from kiebitz.number_games.closed_row import Slot
from kiebitz.number_games.doubts import Doubts
from kiebitz.number_games.pile import Pile
from kiebitz.number_games.table_rows import TableRows
from kiebitz.number_games.watcher import NumberWatcher, Said
from kiebitz.session.announcer import Step
from referee.events import Claim
from referee.number_deck import numbers_of
from referee.timeline import Entry

_SAME_MOVE_SECONDS = 8.0


@dataclass
class _Played:
    entry: Entry
    claim: Claim
    is_seen: bool


class Claims:
    def __init__(self, watcher: NumberWatcher, doubts: Doubts, rows: TableRows, pile: Pile) -> None:
        self._watcher, self._scribe = watcher, watcher.scribe
        self._doubts, self._rows, self._pile = doubts, rows, pile
        self._last: _Played | None = None

    def play_on(self) -> None:
        """The last card stays where it is, even if it was refused."""
        if self._last and self._last.is_seen:
            self._scribe.let_stand(self._last.entry, self._watcher.time)
        for row in self._rows.values():
            row.keep_played()
        self._last = None

    def _is_pile_dead(self, claim: Claim) -> bool:
        """Nobody can play on, so this card opens a pile, though the last never seemed gone."""
        game = self._doubts.game
        if game.pile[-1].named == max(numbers_of(game.deck, game.shape)):
            return game.rules["claims"] == "rising"
        if not all(hand.row_line and game.may_pass(name) for name, hand in game.hands.items()):
            return False
        shape = claim.shape or game.deck.get(claim.number or -1)
        return game.pile[-1].named is not None or shape not in (None, game.shape)

    def _enter(self, claim: Claim, time: float, source: str) -> None:
        self.play_on()
        self._rows.catch_up()
        doubts, pile = self._doubts, self._pile
        if doubts.continues(claim):
            self._watcher.asking.withdraw("ask.was-bluff")
        elif pile.is_gone or doubts.is_open or not doubts.game.pile or self._is_pile_dead(claim):
            doubts.before_opening(claim.player)
        pile.is_gone, pile.claimed_at = False, pile.now
        if not doubts.game.winners:
            entry = self._scribe.write(
                *doubts.passes_before(claim.player), Step(claim, time, source)
            )
            self._last = _Played(entry, claim, is_seen=source == "camera")

    def _called_earlier(self, player: str) -> tuple[Entry, Claim] | None:
        """A claim that was called, and played on from, before its card was missed in the row."""
        hand = self._doubts.game.hands[player]
        lines = {play.line for play in hand.plays}
        entries = self._watcher.sitting.match.timeline.entries
        for entry in reversed(entries) if len(self._rows[player].slots) > hand.size else ():
            claim = entry.event
            if (
                entry.line in lines
                and isinstance(claim, Claim)
                and not (claim.shape or claim.place)
            ):
                return entry, claim
        return None

    def card_seen(self, player: str, slot: Slot) -> None:
        last, self._pile.landed_at = self._last, self._pile.now
        on_top = {card.sighting.shape for card in self._pile.cards}
        shape = slot.shape or (on_top.pop() if len(on_top) == 1 else None)
        place = slot.place if self._doubts.game.hands[player].row_line else None
        if last and not last.is_seen and last.claim.player == player and not last.entry.dropped:
            last.claim, last.is_seen = replace(last.claim, shape=shape, place=place), True
            last.entry = self._scribe.amend(last.entry, last.claim)
        elif earlier := self._called_earlier(player):
            self._scribe.amend(earlier[0], replace(earlier[1], shape=shape, place=place))
        else:
            self._enter(Claim(player, None, shape=shape, place=place), self._watcher.time, "camera")
        self._rows[player].play(slot, self._pile.now)

    def card_returned(self, player: str) -> None:
        if self._last and self._last.claim.player == player:
            self._scribe.take_back(self._last.entry, self._watcher.time)
            self._last = None

    def awaits_number(self, player: str | None) -> bool:
        """Whether a number said now goes with the card that was last seen to land."""
        last, pile = self._last, self._pile
        if not last or not last.is_seen or last.entry.dropped or pile.is_gone:
            return False
        if last.claim.number is not None and last.entry.ruling.accepted:
            return False
        if pile.moved_at <= pile.landed_at:
            return player in (None, last.claim.player)
        is_recent = pile.now - pile.landed_at < _SAME_MOVE_SECONDS
        return player == last.claim.player and is_recent and not self._may_play_again(player)

    def _may_play_again(self, player: str) -> bool:
        row = self._rows.get(player)
        return (
            bool(row and (row.missing or not row.is_clear)) and player in self._doubts.may_be_due()
        )

    def number_said(self, claim: Claim, player: str | None, said: Said) -> None:
        """`player` is None where the call named nobody."""
        last, doubts = self._last, self._doubts
        if (
            self._watcher.asking.is_about("ask.number-named")
            and player == doubts.game.pile[-1].player
        ):
            doubts.number_named(claim.number)
        elif not (last and self.awaits_number(player)):
            self._enter(claim, said.time, said.source)
        elif last.claim.number is None:
            last.claim = replace(last.claim, number=claim.number, card=claim.card)
            is_news = last.entry.ruling.accepted
            last.entry = self._scribe.amend(last.entry, last.claim, is_news, said.source)
        else:
            last.claim = replace(last.claim, number=claim.number)
            last.entry = self._scribe.write(Step(last.claim, said.time, said.source))
