"""The turns of Kraak de code, with the misses and exchanges that leave no trace filled in."""

from dataclasses import dataclass

from kiebitz.number_games.watcher import NumberWatcher, Said
from kiebitz.session.announcer import Step
from kiebitz.session.calls import LooseCall
from referee.events import Call, Event, Give, Guess
from referee.kraak_de_code.game import KraakDeCode
from referee.timeline import Entry

# Seconds after which a guess that turned no card over is a miss.
_ANSWERED_WITHIN = 10.0


@dataclass(frozen=True)
class _Guessed:
    player: str
    number: int
    time: float
    source: str


class Turns:
    def __init__(self, watcher: NumberWatcher) -> None:
        self._watcher = watcher
        # A guess that was said, and whose answer the cards have yet to show.
        self._open: _Guessed | None = None
        # The owners whose row lacks a closed card, with no hit to explain it yet.
        self.unaccounted: set[str] = set()

    @property
    def game(self) -> KraakDeCode:
        game = self._watcher.sitting.match.timeline.game
        assert isinstance(game, KraakDeCode)
        return game

    @property
    def guessed(self) -> int | None:
        return self._open.number if self._open else None

    def _must_guess(self) -> bool:
        return self.game.has_given or not self.game.in_hand[self.game.turn]

    def may_guess(self, player: str | None) -> bool:
        """Whether a guess now needs no card given before it that nobody saw."""
        game = self.game
        due = game.opponent(game.turn) if self._open else game.turn
        player = player or due
        return not game.in_hand[player] or (
            player == game.turn and game.has_given and not self._open
        )

    def close_guess(self) -> None:
        if said := self._open:
            # A miss is evidence against the owner, so it needs a view of all the closed cards.
            self._open, is_proved = None, self.game.opponent(said.player) not in self.unaccounted
            number = said.number if is_proved else None
            self._watcher.scribe.write(
                Step(Guess(said.player, number, None), said.time, said.source)
            )

    def expire(self, is_calm: bool) -> None:
        if self._open and is_calm and self._watcher.time - self._open.time > _ANSWERED_WITHIN:
            self.close_guess()

    def _infer(self, event: Event) -> None:
        self._watcher.scribe.write(self._watcher.inferred(event))

    def _lead_up(self, player: str, to_guess: bool) -> None:
        self.close_guess()
        # A turn that was begun must end, and the opponent's must pass, before this one can start.
        for _ in range(2):
            game = self.game
            if not game.winners and (game.turn != player or (game.has_given and not to_guess)):
                self._infer(
                    Guess(game.turn, None, None)
                    if self._must_guess()
                    else Call(game.turn, "exchange")
                )
        if to_guess and not self._must_guess() and not self.game.winners:
            self._infer(Give(player, None))

    def give(self, give: Give) -> Entry:
        said, last = self._open, self._watcher.scribe.last
        if last and last.event == Give(give.player, None) and last.notes.get("inferred") == "yes":
            # The guess was heard before the card that goes with it was seen.
            self._watcher.sitting.record([f"@{self._watcher.time:.1f} undo source=hindsight"])
            entry = self._watcher.scribe.write(self._watcher.seen(give))
            self._open = said if entry.ruling.accepted else None
            return entry
        self._lead_up(give.player, to_guess=False)
        return self._watcher.scribe.write(self._watcher.seen(give))

    def hit(self, owner: str, number: int | None, place: int) -> None:
        watcher, player, said = self._watcher, self.game.opponent(owner), self._open
        last = watcher.scribe.last
        if said and said.player == player:
            # The card is the better witness of what was said.
            self._open = None
        elif not said and last and number is not None and last.event == Guess(player, number, None):
            watcher.scribe.amend(last, Guess(player, number, place + 1), aloud=True)
            return
        self._lead_up(player, to_guess=True)
        entry = watcher.scribe.write(watcher.seen(Guess(player, number, place + 1)))
        watcher.scribe.let_stand(entry, watcher.time)

    def take_back_hit(self, owner: str, visible: set[int]) -> bool:
        """The card turned last lies closed again, so it was only looked at."""
        entries = reversed(self._watcher.sitting.match.timeline.entries)
        for entry in entries:
            guess = entry.event
            if (
                isinstance(guess, Guess)
                and guess.player != owner
                and guess.place
                and entry.ruling.accepted
            ):
                if entry.notes.get("source") != "camera" or guess.number in visible:
                    return False
                self._watcher.scribe.amend(entry, Guess(guess.player, None, None))
                return True
        return False

    def take(self, said: Said) -> None:
        call, last = said.call, self._watcher.scribe.last
        if isinstance(call, LooseCall) and call.number is not None:
            if (
                last
                and isinstance(last.event, Guess)
                and last.event.place
                and last.event.number == call.number
            ):
                return
            self.close_guess()
            player = call.player or self.game.turn
            self._lead_up(player, to_guess=True)
            self._open = _Guessed(player, call.number, said.time, said.source)
            return
        if (
            last
            and last.event == call
            and isinstance(call, Give | Guess)
            and last.notes.get("source") == "camera"
        ):
            return
        if isinstance(call, Guess) and self.guessed == call.number:
            self._open = None
        if isinstance(call, LooseCall):
            self.close_guess()
            game = self.game
            call = Call(game.opponent(game.turn) if self._must_guess() else game.turn, call.word)
        if isinstance(call, Give | Guess) or (isinstance(call, Call) and call.word == "exchange"):
            self._lead_up(call.player, isinstance(call, Guess))
        self._watcher.scribe.write(Step(call, said.time, said.source))
