"""How a pile ends in Niet twijfelen: a doubt and its verdict, or the box."""

from collections.abc import Callable
from dataclasses import replace

from kiebitz.i18n.phrases import phrase
from kiebitz.number_games.watcher import NumberWatcher
from kiebitz.session import questions
from kiebitz.session.announcer import Step
from referee.events import Call, Claim, Dealer, Reveal
from referee.niet_twijfelen.game import NietTwijfelen
from referee.players import clockwise_after
from referee.timeline import Entry

_PATIENCE = 120.0
QUESTIONS = ("ask.who-doubted", "ask.number-named", "ask.was-bluff")


def from_turn(game: NietTwijfelen) -> list[str]:
    return [game.turn, *clockwise_after(game.turn, game.players)[:-1]]


class Doubts:
    def __init__(self, watcher: NumberWatcher, collector: Callable[[], str | None]) -> None:
        """`collector` tells whose arm was at the pile last."""
        self._watcher, self._collector = watcher, collector
        # Who was seen to open the next pile. That answers what nobody else did.
        self._opener: str | None = None
        self._card: int | None = None
        self._doubters: list[str] = []

    @property
    def game(self) -> NietTwijfelen:
        game = self._watcher.sitting.match.timeline.game
        assert isinstance(game, NietTwijfelen)
        return game

    @property
    def is_open(self) -> bool:
        return self._watcher.asking.is_about(*QUESTIONS)

    @property
    def saw_no_card(self) -> bool:
        """The pile seemed to go, and the question about its end is still open."""
        return self._card is None and self._watcher.asking.is_about("ask.was-bluff")

    @property
    def top(self) -> Entry | None:
        entries = reversed(self._watcher.sitting.match.timeline.entries)
        claims = (e for e in entries if isinstance(e.event, Claim) and e.ruling.accepted)
        return next(claims, None) if self.game.pile else None

    def may_be_due(self) -> list[str]:
        """The player in turn, and those after them for as long as each may have passed."""
        game = self.game
        order = from_turn(game)
        for count, player in enumerate(order, 1):
            if not game.may_pass(player) or game.passers | set(order[:count]) == set(order):
                return order[:count]
        return order

    def passes_before(self, player: str | None) -> list[Step]:
        """The silent passes that bring the turn to a player, if all are legal; for None, all."""
        due = self.may_be_due()
        passing = due if player is None else due[: due.index(player)] if player in due else []
        return [self._watcher.inferred(Call(name, "pass")) for name in passing]

    def put_away(self) -> bool:
        """Box the pile, if nobody can play on it."""
        due = self.may_be_due()
        if self.game.doubter or not self.game.may_pass(due[-1]):
            return False
        self._watcher.scribe.write(*self.passes_before(None))
        return True

    def possible_doubters(self) -> list[str]:
        game = self.game
        return (
            [game.doubter]
            if game.doubter
            else [n for n in self.may_be_due() if n != game.pile[-1].player]
        )

    def _write(self, is_bluff: bool | None) -> None:
        watcher, game, doubter = self._watcher, self.game, self._doubters[0]
        doubt = [
            *self.passes_before(doubter),
            replace(watcher.seen(Call(doubter, "doubt")), is_inferred=True),
        ]
        if not game.doubter:
            watcher.scribe.let_stand(watcher.scribe.write(*doubt), watcher.time)
        verdict = None if is_bluff is None else "bluff" if is_bluff else "truth"
        watcher.scribe.let_stand(
            watcher.scribe.write(watcher.seen(Reveal(self._card, verdict))), watcher.time
        )

    def _infer_verdict(self) -> bool:
        if self._opener:
            return self._opener in self._doubters
        return self._collector() == self.game.pile[-1].player

    def _find_doubter(self, is_bluff: bool | None) -> None:
        if not self.game.pile:
            return None
        named = self.game.pile[-1].named
        was_bluff = self._card != named if is_bluff is None else is_bluff

        def decide(player: str | None) -> None:
            if self.game.pile:
                players = self.game.players
                fitting = [
                    n
                    for n in self._doubters
                    if self._opener == (n if was_bluff else clockwise_after(n, players)[0])
                ]
                self._doubters = [player] if player else fitting or self._doubters
                self._write(is_bluff)

        if len(self._doubters) == 1 or self._opener:
            return decide(None)
        answers, watcher = questions.one_of(self._doubters), self._watcher
        return watcher.asking.ask(
            phrase("ask.who-doubted"), answers, decide, watcher.time, _PATIENCE
        )

    def ask_verdict(self) -> None:
        """The pile is gone, so a number said now belongs to the next one."""
        watcher = self._watcher

        def decide(is_bluff: bool | None) -> None:
            if self.game.pile:
                self._find_doubter(self._infer_verdict() if is_bluff is None else is_bluff)

        watcher.asking.withdraw("ask.number-named")
        message = phrase("ask.was-bluff", player=self.game.pile[-1].player)
        watcher.asking.ask(message, questions.YES_OR_NO, decide, watcher.time, _PATIENCE)

    def number_named(self, number: int | None) -> None:
        self._watcher.asking.withdraw("ask.number-named")
        if not (top := self.top):
            return
        assert isinstance(top.event, Claim)
        if number is not None:
            trial = self._watcher.scribe.amend(top, replace(top.event, number=number))
            self._watcher.scribe.let_stand(trial, self._watcher.time)
        self._find_doubter(self._infer_verdict() if number is None else None)

    def turned_over(self, card: int | None, visitors: list[str]) -> None:
        """`card` is None where it was not seen. `visitors` had their arms at the pile."""
        watcher, game = self._watcher, self.game
        possible = self.possible_doubters() or [
            clockwise_after(game.pile[-1].player, game.players)[0]
        ]
        self._doubters = [name for name in visitors if name in possible][:1] or possible
        self._card, self._opener, play = card, None, game.pile[-1]
        if card is None:
            self.ask_verdict()
        elif play.named is None:
            message = phrase("ask.number-named", player=play.player)
            higher = [
                n for n in sorted(game.deck) if n >= card and game.deck[n] == game.deck.get(card)
            ]
            watcher.asking.ask(
                message, questions.a_number(higher), self.number_named, watcher.time, _PATIENCE
            )
        else:
            self._find_doubter(None)

    def continues(self, claim: Claim) -> bool:
        """Whether this card goes on a pile that only seemed to vanish, as under an arm."""
        game = self.game
        if not self.saw_no_card:
            return False
        shape, standing = claim.shape or game.deck.get(claim.number or -1), game.pile[-1].named
        is_higher = claim.number is None or standing is None or claim.number > standing
        return claim.player in self.may_be_due() and shape == game.shape and is_higher

    def before_opening(self, player: str) -> None:
        """Someone opens a pile, so the last one is over, whatever was seen of its end."""
        watcher = self._watcher
        if self.game.pile and not self.is_open and not self.put_away():
            self.turned_over(None, [])
        self._opener = player
        watcher.asking.settle()
        self._opener, last = None, watcher.scribe.last
        entries = watcher.sitting.match.timeline.entries
        is_first = not any(isinstance(entry.event, Claim) for entry in entries)
        was_inferred = last and (
            last.notes.get("inferred") == "yes" or getattr(last.event, "verdict", None)
        )
        if player != self.game.turn and not self.game.winners and (is_first or was_inferred):
            watcher.scribe.write(watcher.inferred(Dealer(player)))
