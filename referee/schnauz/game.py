"""A match of Schnauz: the deal, the lives, and who sits at the table."""

from collections.abc import Iterator
from typing import Self

from referee.cards import PLAYING, UNSEEN
from referee.copying import copy_flat
from referee.events import Call, Dealer, Event, Join, Lose, Middle, Redeal, Show, Swap
from referee.game import Effects, Foul, Game, View, foul
from referee.messages import Message, routine, say
from referee.outcomes import (
    Ending,
    GameWon,
    RoundBegun,
    RoundEnded,
    RoundVoided,
)
from referee.players import clockwise_after
from referee.schnauz.round import Phase, Round, is_blitz
from referee.schnauz.whereabouts import Whereabouts

_STAGES = ("dry", "ship", "lifeboat", "swimmer")


class Schnauz(Game):
    name = "schnauz"
    other_names = ("schwimmen", "31", "einunddreissig", "eenendertigen")
    deck_kind = PLAYING
    fewest_players, most_players = 2, 9
    verbs = (
        *("middle", "swap", "pass", "knock", "schnauz", "show"),
        *("fold", "lose", "penalty", "leave", "join", "redeal", "dealer"),
    )
    house_rules = {
        "lives": ("4", *(str(lives) for lives in range(1, 100) if lives != 4)),
        "thirty-one": ("last-turn", "at-once"),
        "chooser": ("left-of-dealer", "dealer"),
        "knock-first-lap": ("yes", "no"),
        "tie": ("all-lose", "knocker"),
        "middle-789": ("no", "replace"),
    }
    never_allowed = ("not-playing", "hand-unseen", "swap-uneven", "no-seat", "already-shown")

    def set_up(self) -> None:
        self.lost = dict.fromkeys(self.players, 0)
        self.left: set[str] = set()
        self.dealer = self.players[0]
        self.next_dealer: str | None = None
        self.round: Round | None = None
        # After a Blitz the others often lay their cards down too, which is no foul.
        self.may_lay_down: set[str] = set()

    def copy(self) -> Self:
        copied = copy_flat(self)
        copied.round = self.round and self.round.copy()
        return copied

    def moves(self) -> Iterator[Event]:
        now, unseen = self.round, (UNSEEN,) * 3
        if not now or now.phase is Phase.ALL_PASSED or now.may_replace_789:
            yield Middle(unseen)
        if not now:
            return
        if now.turn:
            middle = tuple(now.cards.middle)
            yield from (Swap(now.turn, (UNSEEN,), (card,)) for card in dict.fromkeys(middle))
            yield Swap(now.turn, unseen, middle)
        for player in now.playing:
            calls = (Call(player, word) for word in ("pass", "knock", "schnauz"))
            yield from (call for call in calls if not any(now.against(call)))
        if now.phase is Phase.SHOWDOWN:
            yield from (Show(player, unseen) for player in now.yet_to_show)

    @property
    def still_in(self) -> list[str]:
        lives = int(self.rules["lives"])
        return [name for name in self.players if self.lost[name] < lives and name not in self.left]

    def _from_left_of(self, player: str) -> list[str]:
        still_in = self.still_in
        return [name for name in clockwise_after(player, self.players) if name in still_in]

    def _new_round(self) -> Round:
        order = self._from_left_of(self.dealer)
        if self.rules["chooser"] == "left-of-dealer":
            order = order[1:] + order[:1]
        return Round(order, self.rules)

    def _against_join(self, join: Join) -> Iterator[Foul]:
        if self.round:
            yield foul("not-between-rounds", join.player)
        if join.player in self.still_in or join.player == join.after:
            yield foul("no-seat", join.player, "seated")
        elif len(self.still_in) >= self.most_players:
            yield foul("no-seat", join.player)

    def objections(self, event: Event) -> Iterator[Foul]:
        match event:
            case Join():
                yield from self._against_join(event)
            case Lose(losers):
                yield from (
                    foul("not-playing", name) for name in losers if name not in self.still_in
                )
            case Middle(cards) if not self.round:
                yield from Whereabouts().impossible(cards, None)
            case Middle() if self.round:
                yield from self.round.against_middle(event)
            case Dealer(player) | Call(player) | Swap(player) | Show(player) if (
                player not in self.still_in
            ):
                yield foul("not-playing", player)
            case Call(player, "leave") if self.round:
                yield foul("not-between-rounds", player)
            case Call(_, "leave" | "penalty"):
                pass
            case Call() | Swap() | Show() if self.round:
                yield from self.round.against(event)
            case Show(player) if is_blitz(event) or player in self.may_lay_down:
                pass
            case Call(player) | Swap(player) | Show(player):
                yield foul("no-round", player)
                yield from self._new_round().against(event)

    def lives_of(self, player: str) -> int:
        return int(self.rules["lives"]) - self.lost[player]

    def stage_of(self, player: str) -> str:
        """One of dry, ship, lifeboat, swimmer, drowned and left."""
        if self.lives_of(player) <= 0:
            return "drowned"
        return "left" if player in self.left else _STAGES[min(self.lost[player], 3)]

    def _stage(self, player: str) -> Message:
        return say(f"stage.{self.stage_of(player)}", count=self.lives_of(player))

    def _take_lives(self, losers: list[str]) -> Effects:
        for player in losers:
            self.lost[player] += 1
        return [say("schnauz.loses", player=name, stage=self._stage(name)) for name in losers]

    def _end_round(self, losers: list[str], ending: Ending) -> Effects:
        hands = dict(self.round.cards.shown) if self.round else {}
        losers = [name for name in self.still_in if name in losers]
        last_life = int(self.rules["lives"]) - 1
        self.round = None
        if losers == self.still_in and all(self.lost[name] == last_life for name in losers):
            effects: Effects = [say("schnauz.nobody-loses")]
            losers = []
        else:
            effects = self._take_lives(losers)
        self.dealer, self.next_dealer = self.next_dealer or self._from_left_of(self.dealer)[0], None
        return [*effects, RoundEnded(tuple(losers), hands, ending)]

    def _play(self, move: Call | Swap | Show, line: int) -> Effects:
        begun: Effects = []
        if not self.round:
            if isinstance(move, Show) and move.player in self.may_lay_down and not is_blitz(move):
                self.may_lay_down.remove(move.player)
                return []
            self.round = self._new_round()
            self.round.cards.lay_middle([UNSEEN] * 3)
            begun.append(RoundBegun(self.dealer, tuple(self.round.playing)))
        effects = self.round.make(move, line)
        self.may_lay_down = set()
        if is_blitz(move):
            self.may_lay_down = set(self.round.yet_to_show)
            effects.insert(0, say("schnauz.blitz", player=move.player))
        return begun + effects

    def _lay_middle(self, middle: Middle) -> Effects:
        self.may_lay_down = set()
        if self.round and self.round.phase is not Phase.SHOWDOWN:
            self.round.replace_middle(middle)
            return [routine("schnauz.new-middle", cards=middle.cards, player=self.round.turn)]
        self.round = self._new_round()
        self.round.cards.lay_middle(middle.cards)
        said = routine("schnauz.new-round", cards=middle.cards, player=self.round.turn)
        return [said, RoundBegun(self.dealer, tuple(self.round.playing))]

    def _join(self, join: Join) -> Effects:
        self.lost[join.player] = max(self.lost[name] for name in self.still_in)
        self.left.discard(join.player)
        self.players = [name for name in self.players if name != join.player]
        self.players.insert(self.players.index(join.after) + 1, join.player)
        return [say("schnauz.join", player=join.player, stage=self._stage(join.player))]

    def _make(self, event: Event, line: int) -> Effects:
        match event:
            case Middle():
                return self._lay_middle(event)
            case Join():
                return self._join(event)
            case Lose(losers):
                self.may_lay_down = set()
                return self._end_round(list(losers), Ending.DECLARED)
            case Redeal():
                self.round = None
                self.dealer, self.next_dealer = self.next_dealer or self.dealer, None
                return [say("move.redeal"), RoundVoided()]
            case Dealer(player):
                if self.round:
                    self.next_dealer = player
                else:
                    self.dealer = player
                return [say("schnauz.dealer", player=player)]
            case Call(player, "leave"):
                self.left.add(player)
                return [say("schnauz.leave", player=player)]
            case Call(player, "penalty"):
                return self._take_lives([player])
            case Call() | Swap() | Show():
                return self._play(event, line)
        raise TypeError(f"{event} is no event of Schnauz")

    def apply(self, event: Event, line: int) -> Effects:
        effects = self._make(event, line)
        still_in = self.still_in
        if self.round and len(still_in) > 1:
            for player in [name for name in self.round.playing if name not in still_in]:
                effects += self.round.withdraw(player)
            if (losers := self.round.losers()) is not None:
                effects += self.round.verdict(losers) + self._end_round(losers, self.round.ending())
                still_in = self.still_in
        if len(still_in) == 1:
            self.round, self.winners = None, still_in
            effects += [say("move.wins", players=still_in, count=1), GameWon(tuple(still_in))]
        elif not self.round and self.dealer not in still_in:
            self.dealer = self._from_left_of(self.dealer)[0]
        return effects

    def scores(self) -> dict[str, int]:
        return {name: self.lost[name] for name in self.players}

    def view(self) -> View:
        standings = {name: self._stage(name) for name in self.players}
        if self.winners:
            return View(None, say("waiting.nothing"), standings)
        if not self.round:
            return View(None, say("waiting.deal", player=self.dealer), standings)
        turn, to_show = self.round.turn, self.round.yet_to_show
        waiting = say(f"waiting.{self.round.phase.value}", player=turn, players=to_show)
        table = (say("table.middle", cards=tuple(self.round.cards.middle)),)
        words = ("pass", "knock", "schnauz")
        calls = tuple(word for word in words if turn and not self.objection(Call(turn, word)))
        return View(turn, waiting, standings, table, calls)
