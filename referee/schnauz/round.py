"""One round of Schnauz: whose turn it is, how it closes, and who loses it."""

from collections.abc import Iterator, Mapping
from enum import Enum
from itertools import islice
from typing import Self

from referee.cards import SKAT_DECK, UNSEEN
from referee.copying import copy_flat
from referee.events import Call, Middle, Show, Swap
from referee.game import Effects, Foul, foul
from referee.messages import prompt, routine, say
from referee.outcomes import (
    Ending,
)
from referee.players import clockwise_after
from referee.schnauz.hands import BEST_SUM, BLITZ, value_of
from referee.schnauz.whereabouts import Whereabouts

Move = Call | Swap | Show


class Phase(Enum):
    TURNS = "turns"
    ALL_PASSED = "all-passed"
    LAST_TURNS = "last-turns"
    SHOWDOWN = "showdown"


def is_blitz(move: object) -> bool:
    return isinstance(move, Show) and len({card for card in move.cards if card[0] == "A"}) == 3


class Round:
    def __init__(self, order: list[str], rules: Mapping[str, str]) -> None:
        """`order` holds the players in the round, the one who starts first."""
        self.rules = rules
        # Whoever is due comes first. In the last turns, players leave it one by one.
        self.due = list(order)
        self.playing = list(order)
        self.folded: list[str] = []
        self.phase = Phase.TURNS
        self.cards = Whereabouts()
        self.stock = len(SKAT_DECK) - 3 * len(order) - 3
        self.passers: set[str] = set()
        self.have_moved: set[str] = set()
        self.last_move: Move | None = None
        self.closer: str | None = None
        # Who must show 31, and the line that promised it.
        self.promise: tuple[str, int] | None = None
        self.closed_on = 0

    def copy(self) -> Self:
        copied = copy_flat(self)
        copied.cards = copy_flat(self.cards)
        return copied

    @property
    def turn(self) -> str | None:
        return self.due[0] if self.phase in (Phase.TURNS, Phase.LAST_TURNS) else None

    @property
    def yet_to_show(self) -> list[str]:
        return [player for player in self.playing if player not in self.cards.shown]

    @property
    def may_replace_789(self) -> bool:
        ranks = sorted(card[0] for card in self.cards.middle)
        is_open = self.phase is not Phase.SHOWDOWN and self.stock >= 3
        return self.rules["middle-789"] == "replace" and ranks == ["7", "8", "9"] and is_open

    def _just_swapped(self, player: str) -> bool:
        return isinstance(self.last_move, Swap) and self.last_move.player == player

    def _too_early_to_knock(self) -> bool:
        return self.rules["knock-first-lap"] == "no" and not self.have_moved >= set(self.playing)

    def _may_show(self, show: Show) -> bool:
        if self.phase is Phase.SHOWDOWN or is_blitz(show):
            return True
        just_called = self.last_move == Call(self.closer or "", "schnauz")
        has_31 = UNSEEN not in show.cards and value_of(show.cards) == BEST_SUM
        return self.rules["thirty-one"] == "at-once" and (has_31 or just_called)

    def against_middle(self, middle: Middle) -> Iterator[Foul]:
        if self.phase is not Phase.ALL_PASSED and not self.may_replace_789:
            yield foul("middle-not-due", None, "showdown" if self.phase is Phase.SHOWDOWN else "")
        yield from self.cards.against_laying(middle.cards, None)

    def _against_turn(self, move: Call | Swap) -> Iterator[Foul]:
        player, word = move.player, move.word if isinstance(move, Call) else "swap"
        is_schnauz = word == "schnauz"
        calls_31 = is_schnauz and self._just_swapped(player)
        if calls_31 and self.rules["thirty-one"] == "at-once":
            return
        if self.phase is Phase.SHOWDOWN:
            yield foul("turns-over", player)
        elif self.phase is Phase.ALL_PASSED:
            yield foul("middle-due", player)
        elif self.phase is Phase.LAST_TURNS and word in ("knock", "schnauz"):
            yield foul("already-closed", player, closer=self.closer)
        elif player != self.turn and not (calls_31 or (is_schnauz and not self.have_moved)):
            yield foul("out-of-turn", player, due=self.turn)
        elif word == "knock" and self._too_early_to_knock():
            yield foul("knock-too-early", player)

    def against(self, move: Move) -> Iterator[Foul]:
        player = move.player
        if player not in self.playing:
            yield foul("not-playing", player)
        elif isinstance(move, Show):
            if player in self.cards.shown:
                yield foul("already-shown", player)
            if UNSEEN in move.cards:
                yield foul("hand-unseen", player)
            if not self._may_show(move):
                yield foul("show-too-early", player)
            yield from self.cards.impossible(move.cards, player)
        elif isinstance(move, Swap):
            yield from self._against_turn(move)
            if len(move.given) != len(move.taken) or len(move.given) > 3:
                yield foul("swap-uneven", player)
            elif len(move.given) == 2:
                yield foul("swap-two", player)
            yield from self.cards.against_swap(move)
        elif move.word != "fold":
            yield from self._against_turn(move)
        elif player in self.cards.shown:
            yield foul("already-shown", player)

    def replace_middle(self, middle: Middle) -> None:
        self.cards.lay_middle(middle.cards)
        self.stock -= 3
        self.passers, self.last_move = set(), None
        if self.phase is Phase.ALL_PASSED:
            self.phase = Phase.TURNS

    def _settle_phase(self) -> Effects:
        if self.phase is Phase.TURNS and self.passers >= set(self.playing):
            self.phase = Phase.ALL_PASSED if self.stock >= 3 else Phase.SHOWDOWN
            return [prompt("schnauz.all-passed" if self.stock >= 3 else "schnauz.stock-empty")]
        if self.phase is Phase.LAST_TURNS and not self.due:
            self.phase = Phase.SHOWDOWN
            return [prompt("schnauz.show-now")]
        return []

    def _end_turn(self, player: str) -> None:
        """Play goes on from this player, also where a move out of turn was allowed."""
        self.have_moved.add(player)
        if self.phase in (Phase.TURNS, Phase.ALL_PASSED):
            self.phase, self.due = Phase.TURNS, clockwise_after(player, self.due)
        elif player in self.due:
            self.due.remove(player)

    def _close(self, call: Call, line: int) -> Effects:
        player = call.player
        calls_31 = call.word == "schnauz" and self._just_swapped(player)
        if call.word == "schnauz" and (calls_31 or self._too_early_to_knock()):
            self.promise = player, line
        if self.closer is None and self.phase is not Phase.SHOWDOWN:
            if call.word == "knock":
                self.due = clockwise_after(player, self.due)
            self.closer, self.closed_on, self.phase = player, line, Phase.LAST_TURNS
        self.due = [name for name in self.due if name != player]
        if self.promise == (player, line) and self.rules["thirty-one"] == "at-once":
            self.due = []
        if call.is_anonymous:
            return [prompt("schnauz.knock-someone")]
        return [prompt(f"schnauz.{call.word}", player=player)]

    def _show(self, show: Show) -> Effects:
        player, value = show.player, value_of(show.cards)
        by_call = self.last_move == Call(self.closer or "", "schnauz")
        is_cut_short = self.phase is not Phase.SHOWDOWN and self.rules["thirty-one"] == "at-once"
        if is_cut_short and by_call and (player == self.closer or value < BEST_SUM):
            self.promise = self.closer or "", self.closed_on
        # One wrong card can break both checks, and is one foul.
        effects: Effects = [*islice(self.cards.against_hand(show), 1)]
        if self.promise and self.promise[0] == player and value < BEST_SUM:
            effects.append(foul("false-schnauz", player, value=value, earlier=self.promise[1]))
        self.cards.shown[player] = show.cards
        self.phase = Phase.SHOWDOWN
        if value == BLITZ:
            return effects
        return [routine("schnauz.show", player=player, value=value), *effects]

    def withdraw(self, player: str) -> Effects:
        self.playing = [name for name in self.playing if name != player]
        self.due = [name for name in self.due if name != player]
        return self._settle_phase() if len(self.playing) > 1 else []

    def make(self, move: Move, line: int) -> Effects:
        effects: Effects
        if isinstance(move, Show):
            effects = self._show(move)
        elif isinstance(move, Swap):
            self.cards.swap(move, line)
            self.passers.clear()
            self._end_turn(move.player)
            effects = [
                routine("schnauz.swap", player=move.player, given=move.given, taken=move.taken)
            ]
        elif move.word == "pass":
            self.passers.add(move.player)
            self._end_turn(move.player)
            effects = [routine("move.pass", player=move.player)]
        elif move.word == "fold":
            self.folded.append(move.player)
            return [say("schnauz.fold", player=move.player), *self.withdraw(move.player)]
        else:
            effects = self._close(move, line)
        self.last_move = move
        return effects + self._settle_phase()

    def losers(self) -> list[str] | None:
        """Who loses a life, or None while the round goes on."""
        values = {
            name: value_of(hand) for name, hand in self.cards.shown.items() if name in self.playing
        }
        if BLITZ in values.values():
            return [name for name in self.playing + self.folded if values.get(name) != BLITZ]
        if len(self.playing) > 1 and self.yet_to_show:
            return None
        if self.folded or len(self.playing) < 2:
            return self.folded
        lowest = [name for name, value in values.items() if value == min(values.values())]
        return [self.closer] if self.rules["tie"] == "knocker" and self.closer in lowest else lowest

    def ending(self) -> Ending:
        if any(value_of(hand) == BLITZ for hand in self.cards.shown.values()):
            return Ending.BLITZ
        return Ending.FOLD if self.folded else Ending.SHOWDOWN

    def verdict(self, losers: list[str]) -> Effects:
        values = [value_of(hand) for hand in self.cards.shown.values()]
        is_by_value = losers and not self.folded and BLITZ not in values
        return [say("schnauz.lowest", value=min(values))] if is_by_value else []
