"""Filmed games of Niet twijfelen and Kraak de code. Their records must name every hidden card."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from datasets.films.play import Play
from datasets.films.stage import Placed, Stage
from referee.events import Call, Claim, Give, Guess, Reveal, Row
from referee.timeline import Entry

# Each row's centre, in shares of the picture, and its side in quarter turns from the bottom.
_BOTTOM, _LEFT, _TOP, _RIGHT = (0.5, 0.86, 0), (0.07, 0.6, 1), (0.5, 0.14, 2), (0.93, 0.6, 3)
_TOP_PAIR = [(0.27, 0.11, 2), (0.73, 0.11, 2)]
_SEATINGS: dict[int, Sequence[tuple[float, float, float]]] = {
    2: [_BOTTOM, _TOP],
    3: [_BOTTOM, (0.21, 0.36, 1.55), (0.79, 0.36, 2.45)],
    4: [_BOTTOM, (0.12, 0.5, 1), _TOP, (0.88, 0.5, 3)],
    5: [_BOTTOM, _LEFT, *_TOP_PAIR, _RIGHT],
    6: [_BOTTOM, _LEFT, (0.2, 0.12, 1.9), _TOP, (0.8, 0.12, 2.1), _RIGHT],
    7: [_BOTTOM, (0.18, 0.88, 0), (0.07, 0.5, 1), *_TOP_PAIR, (0.93, 0.5, 3), (0.82, 0.88, 0)],
}
_SPACING = 1.1


@dataclass(eq=False)
class _Card:
    number: int
    placed: Placed
    is_open: bool = False


class _NumberPlay(Play):
    back = "circle"

    def set_up(self) -> None:
        rng, players = self.rng, self.match.players
        size = (1280, 720) if len(players) == 2 else (1920, 1080)
        self.stage = stage = Stage(size, rng.uniform(68, 74), rng)
        self.seats: dict[str, tuple[np.ndarray, float]] = {}
        for player, (x, y, turns) in zip(players, _SEATINGS[len(players)], strict=True):
            at, angle = np.array([x, y]) * size, turns * np.pi / 2 + rng.gauss(0, 0.015)
            self.seats[player] = at, angle
            stage.shoulders[player] = stage.along(at, angle, 0, 8)
            self.kept_free += [
                stage.along(at, angle, n, up) for n in range(-8, 9) for up in (0, -1)
            ]
        self.rows: dict[str, list[_Card]] = {player: [] for player in players}
        stage.rest(0.5)
        if self.strikes("shuffle", 1):
            self.shuffle(self.anyone())
        stage.lay(self.back, stage.along(stage.centre, 0, 3.6), 0.3)

    def hidden_faces(self, player: str) -> list[str]:
        lying = {card.number for row in self.rows.values() for card in row}
        return [str(n) for n in self.rng.sample(sorted(set(self.match.deck) - lying), 2)]

    def spread(self, player: str) -> None:
        """Lay the row out evenly, low to high from its owner's left."""
        (at, angle), row = self.seats[player], self.rows[player]
        for place, card in enumerate(row):
            self.stage.take([card.placed])
            name = str(card.number) if card.is_open else self.match.deck[card.number]
            spot = self.stage.along(at, angle, (place - (len(row) - 1) / 2) * _SPACING)
            card.placed = self.stage.lay(name, spot, angle, care=0.02)

    def tidy(self, player: str) -> None:
        self.stage.visit(player, self.seats[player][0], lambda: self.spread(player))

    def nudge(self) -> None:
        self.tidy(self.anyone())

    def peek(self) -> None:
        player = self.anyone()
        if closed := [card for card in self.rows[player] if not card.is_open]:
            card = self.rng.choice(closed)
            self.peek_at(player, card.placed, str(card.number))

    def lay_row(self, row: Row) -> None:
        stage, at = self.stage, self.seats[row.player][0]

        def lay() -> None:
            self.rows[row.player] = [
                _Card(int(n or 0), stage.lay(self.back, at, 0)) for n in row.cards
            ]
            self.spread(row.player)

        stage.visit(row.player, at, lay, [self.back])
        if all(self.rows.values()):
            stage.rest(2.5)


class NietTwijfelenPlay(_NumberPlay):
    def set_up(self) -> None:
        super().set_up()
        self._pile: list[Placed] = []
        self._doubter, self._just_played = "", False

    def _claim(self, claim: Claim, is_accepted: bool) -> None:
        stage, player = self.stage, claim.player
        card = next(card for card in self.rows[player] if card.number == claim.card)
        at = stage.things.index(card.placed)
        if self._just_played and self.strikes("hurry", 5 * self.rate):
            stage.hurry()
        stage.move(player, stage.lap(player), card.placed.at)
        stage.take([card.placed])
        stage.move(player, card.placed.at, stage.centre, [card.placed.name])
        self._pile.append(stage.lay(card.placed.name, stage.centre, 0, care=0.07))
        stage.say(f"{player} claim {claim.number}", -0.4, 0.7)
        stage.move(player, stage.centre, stage.lap(player))
        if is_accepted:
            self.rows[player].remove(card)
            return
        stage.rest(3)
        stage.move(player, stage.lap(player), stage.centre)
        stage.take([self._pile.pop()])
        stage.move(player, stage.centre, card.placed.at, [card.placed.name])
        stage.things.insert(at, card.placed)
        stage.move(player, card.placed.at, stage.lap(player))

    def _take_pile(self, player: str, keeps_it: bool) -> None:
        stage, name = self.stage, self._pile[0].name
        stage.move(player, stage.lap(player), stage.centre)
        stage.take(self._pile)
        self._pile, spot = [], stage.lap(player)
        if keeps_it:
            spot = stage.along(*self.seats[player], 2.5, -1.85)
            stage.move(player, stage.centre, spot, [self.back])
            stage.lay(name if name.isalpha() else self.back, spot, self.seats[player][1] + 1.2)
        stage.move(player, spot if keeps_it else stage.centre, stage.lap(player))

    def _reveal(self, reveal: Reveal, collector: str) -> None:
        stage = self.stage

        def turn_over() -> None:
            stage.take([self._pile.pop()])
            spot = stage.along(stage.centre, 0, self.rng.choice([0, 0, -1.2]))
            self._pile.append(stage.lay(str(reveal.number), spot, 0, care=0.07))

        stage.visit(self._doubter, stage.centre, turn_over)
        stage.rest(1.8, 3)
        self._take_pile(collector, keeps_it=self.rng.random() < 0.5)

    def act(self, entry: Entry) -> None:
        event, stage = entry.event, self.stage
        said = {message.key: message.values for message in entry.ruling.said}
        if isinstance(event, Row):
            return self.lay_row(event)
        if isinstance(event, Claim):
            self._claim(event, entry.ruling.accepted)
        elif isinstance(event, Reveal):
            self._reveal(
                event, said.get("twijfelen.bluff", said.get("twijfelen.truth", {}))["collector"]
            )
        elif "twijfelen.boxed" in said:
            self._take_pile(self.anyone(), keeps_it=False)
        else:
            self._doubter = event.player if isinstance(event, Call) else ""
            self._just_played = False
            return stage.rest(0.3, 0.8)
        stage.uncovered[entry.line] = stage.time
        stage.rest(1.1, 2)
        before = stage.time
        self.between_moves()
        self._just_played = (
            isinstance(event, Claim) and entry.ruling.accepted and before == stage.time
        )
        return None


class KraakDeCodePlay(_NumberPlay):
    def set_up(self) -> None:
        super().set_up()
        self._codes: dict[str, list[int]] = {}

    def _other(self, player: str) -> str:
        return next(name for name in self.match.players if name != player)

    def _give(self, give: Give, is_accepted: bool) -> None:
        stage, owner, number = self.stage, self._other(give.player), give.number or 0
        row, code = self.rows[owner], self._codes[owner]
        stage.visit(give.player, stage.centre, lambda: None, [str(number)])
        # A card lies by its value, unless the record says that it was laid elsewhere.
        value = number + 0.0
        if give.below != sum(own < number for own in code):
            value = code[give.below - 1] + 0.5 if give.below else -1
        place = sum(card.number < value for card in row)

        def insert() -> None:
            row.insert(place, _Card(number, stage.lay(self.back, stage.centre, 0), is_open=True))
            self.spread(owner)

        def take_out() -> None:
            stage.take([row.pop(place).placed])
            self.spread(owner)

        stage.visit(owner, self.seats[owner][0], insert, [str(number)])
        if not is_accepted:
            stage.rest(3)
            stage.visit(owner, self.seats[owner][0], take_out, takes=[str(number)])

    def _stack(self, owner: str) -> None:
        def stack() -> None:
            row = self.rows[owner]
            covered = [
                low for low, high in zip(row, row[1:], strict=False) if low.is_open and high.is_open
            ]
            self.stage.take(card.placed for card in covered)
            self.rows[owner] = [card for card in row if card not in covered]
            self.spread(owner)

        self.stage.visit(owner, self.seats[owner][0], stack)
        self.stage.rest(0.5, 1.5)

    def _guess(self, guess: Guess) -> None:
        stage, owner = self.stage, self._other(guess.player)
        stage.say(f"{guess.player} guess {guess.number}")
        stage.rest(0.8, 1.5)
        if guess.place:
            card = next(card for card in self.rows[owner] if card.number == guess.number)

            def turn_over() -> None:
                card.is_open, card.placed = True, stage.shift(card.placed, name=str(card.number))

            stage.visit(owner, card.placed.at, turn_over)
            stage.rest(2.2, 3)
        if len(self.rows[owner]) > 10 or self.rng.random() < 0.15:
            self._stack(owner)

    def act(self, entry: Entry) -> None:
        event, stage = entry.event, self.stage
        if isinstance(event, Row):
            self._codes[event.player] = [int(number or 0) for number in event.cards]
            self.lay_row(event)
        elif isinstance(event, Give):
            self._give(event, entry.ruling.accepted)
            stage.rest(0 if self.strikes("hurry", 5 * self.rate) else 1, 2)
        elif isinstance(event, Guess):
            self._guess(event)
            self.between_moves()
        elif isinstance(event, Call):
            stock = stage.along(stage.centre, 0, 3.6)
            stage.visit(event.player, stock, lambda: None, [self.back], [self.back])
            stage.rest(0.5, 1)
