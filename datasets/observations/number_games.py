"""The observations of Niet twijfelen and Kraak de code."""

from datasets.observations.table import Card, Fact, Table
from kiebitz.decoding.observations import MIDDLE
from referee.events import Call, Claim, Give, Guess, Reveal, Row
from referee.outcomes import PileBoxed, Verdict
from referee.timeline import Entry

_PEEK, _TIDY, _TOP_UNSEEN = 0.1, 0.08, 0.1


class _Acts:
    def __init__(self, table: Table) -> None:
        self.table, self.number_of = table, dict[Card, int]()

    def lay_back(self, player: str, number: int, at: int | None = None) -> None:
        self.number_of[self.table.lay(player, self.table.match.deck[number], False, at)] = number

    def lay_row(self, row: Row) -> None:
        for number in row.cards:
            self.lay_back(row.player, int(number or 0))
            self.table.wait(0.2, 0.5)
        self.table.wait(1)
        self.table.settle(row.player)

    def lift(self, player: str, cards: list[Card], seconds: float) -> None:
        """They leave the table and come back, as new tracks."""
        table, before = self.table, list(self.table.zones[player])
        table.take(player, cards)
        table.wait(seconds)
        for card in cards:
            card.slot = table.new(card.name, card.slot.is_face_up).slot
        table.zones[player] = before
        table.look(player)

    def fidget(self) -> None:
        table, player = self.table, self.table.rng.choice(list(self.table.seats))
        row = table.zones[player]
        if row and table.happens(_PEEK):
            self.lift(player, [table.rng.choice(row)], table.rng.uniform(0.8, 2))
        elif row and table.happens(_TIDY):
            self.lift(player, row[table.rng.randrange(len(row)) :], 0.3)
        table.settle(player)
        table.maybe_go_blind()

    def card(self, player: str, number: int | None) -> Card:
        return next(card for card in self.table.zones[player] if self.number_of.get(card) == number)


class NietTwijfelenActs(_Acts):
    def _claim(self, claim: Claim, is_accepted: bool) -> None:
        table, card = self.table, self.card(claim.player, claim.card)
        at = table.zones[claim.player].index(card)
        table.take(claim.player, [card])
        table.reach(claim.player, over=claim.player)
        pile = table.zones[MIDDLE]
        if not (pile and is_accepted and pile[-1].name == card.name and table.happens(_TOP_UNSEEN)):
            table.zones[MIDDLE] = pile[-2:]
            table.lay(MIDDLE, card.name, is_face_up=False)
        table.call(claim.number)
        table.wait(0.8, 2.5)
        if not is_accepted:
            table.wait(3)
            table.reach(claim.player)
            table.take(MIDDLE, table.zones[MIDDLE][-1:])
            self.lay_back(claim.player, claim.card or 0, at)
            table.wait(1, 2)

    def _clear(self, player: str) -> None:
        self.table.reach(player)
        self.table.take(MIDDLE, self.table.zones[MIDDLE])
        self.table.wait(1.5, 4)

    def _reveal(self, verdict: Verdict) -> None:
        table = self.table
        table.reach(verdict.doubter if table.rng.random() < 0.7 else verdict.player)
        table.lay(MIDDLE, str(verdict.number))
        said = {"doubter": verdict.doubter, "number": str(verdict.named)}
        table.facts.append(Fact(table.time, said | {"bluff": "yes" if verdict.is_bluff else "no"}))
        table.wait(1)
        table.settle(MIDDLE)
        table.wait(1, 2)
        self._clear(verdict.collector)

    def act(self, entry: Entry) -> None:
        event, table = entry.event, self.table
        if isinstance(event, Row):
            self.lay_row(event)
        elif isinstance(event, Claim):
            self._claim(event, entry.ruling.accepted)
            self.fidget()
        elif isinstance(event, Reveal) and (verdict := entry.ruling.outcome(Verdict)):
            self._reveal(verdict)
        elif entry.ruling.outcome(PileBoxed):
            self._clear(table.rng.choice(list(table.seats)))
        else:
            table.wait(0.3, 1)


class KraakDeCodeActs(_Acts):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._codes: dict[str, list[int]] = {}

    def _owner(self, player: str) -> str:
        return next(name for name in self.table.seats if name != player)

    def _give(self, give: Give, is_accepted: bool) -> None:
        table, owner, number = self.table, self._owner(give.player), give.number or 0
        row, code, value = table.zones[owner], self._codes[owner], float(number)
        if give.below != sum(own < number for own in code):
            value = code[give.below - 1] + 0.5 if give.below else -1
        at = sum(self.number_of[card] < value for card in row)
        table.reach(give.player)
        if row[at:]:
            self.lift(owner, row[at:], 0.2)
        self.number_of[card := table.lay(owner, str(number), at=at)] = number
        table.wait(0.8, 2)
        table.settle(owner)
        if not is_accepted:
            table.wait(3)
            table.take(owner, [card])

    def _guess(self, guess: Guess) -> None:
        table, owner = self.table, self._owner(guess.player)
        table.call(guess.number)
        table.wait(1, 3)
        if guess.place:
            at = table.zones[owner].index(closed := self.card(owner, guess.number))
            table.take(owner, [closed])
            self.number_of[table.lay(owner, str(guess.number), at=at)] = guess.number or 0
            table.wait(1, 2)
            table.settle(owner)
        row = table.zones[owner]
        stacked = [
            a for a, b in zip(row, row[1:], strict=False) if a.slot.is_face_up and b.slot.is_face_up
        ]
        if stacked and table.happens(0.2):
            table.take(owner, stacked)

    def act(self, entry: Entry) -> None:
        event = entry.event
        if isinstance(event, Row):
            self._codes[event.player] = [int(number or 0) for number in event.cards]
            self.lay_row(event)
        elif isinstance(event, Give):
            self._give(event, entry.ruling.accepted)
        elif isinstance(event, Guess):
            self._guess(event)
            self.fidget()
        elif isinstance(event, Call):
            self.table.reach(event.player)
            self.table.wait(1, 3)
