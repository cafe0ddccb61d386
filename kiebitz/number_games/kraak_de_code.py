"""Watch Kraak de code: cards given appear in a row, and a hit is a closed card turned over."""

from itertools import combinations

from kiebitz import questions
from kiebitz.calls import LooseCall
from kiebitz.number_games.code_row import CodeRow
from kiebitz.number_games.rows import Line, lines_in, seated, shapes_fit
from kiebitz.number_games.turns import Turns
from kiebitz.number_games.watcher import NumberWatcher, Said
from kiebitz.phrases import phrase
from kiebitz.sitting import Sitting
from referee import Message
from referee.events import Give, Guess, Redeal, Row
from referee.kraak_de_code.code import LENGTH, Code
from referee.timeline import Entry
from vision import geometry
from vision.steady import Lying, TableView

# All in seconds. A card that was not guessed aloud must lie open for longer than a peek lasts.
_ROWS_CALM = 0.4
_LONGER_THAN_A_PEEK = 1.2
_BEFORE_ASKING = 2.0
_SURELY_GONE = 6.0
_PATIENCE = 20.0


class KraakDeCodeWatcher(NumberWatcher):
    def __init__(self, sitting: Sitting, asking: questions.Questions) -> None:
        super().__init__(sitting, asking)
        self._turns = Turns(self)
        self._rows: dict[str, CodeRow] = {}
        # For each code, the card given last, while it may still be moved or taken out.
        self._given: dict[str, Entry] = {}
        # Cards that the players named for us; None where they did not.
        self._told: dict[Lying, int | None] = {}
        self._short_since: dict[str, float] = {}
        # False where the game began unseen, so that nobody knows which open cards are code cards.
        self._has_places = True

    def look_afresh(self) -> None:
        self._rows = {}

    def _find_rows(self, view: TableView) -> None:
        game = self._turns.game
        lines = [
            line
            for line in lines_in(view)
            if len(line.cards) >= 3 and all(view.time - c.since > _ROWS_CALM for c in line.cards)
        ]
        # The hands may lie face down too, nearer to their owners.
        lines.sort(
            key=lambda line: geometry.length(line.origin - (view.size[0] / 2, view.size[1] / 2))
        )
        facing = (
            pair for pair in combinations(lines, 2) if pair[0].direction @ pair[1].direction < 0.5
        )
        has_begun = any(card.sighting.is_face_up for line in lines for card in line.cards)
        is_new = not any(code.given or code.open_places for code in game.codes.values())

        def fits(player: str, line: Line) -> bool:
            closed = sum(not card.sighting.is_face_up for card in line.cards)
            expected = len(_closed_places(game.codes[player]))
            return closed == expected or (is_new and has_begun and 0 < closed < expected)

        found = next(
            filter(None, (seated(list(pair), game.players, view.size, fits) for pair in facing)), {}
        )
        self._rows = {player: CodeRow(line) for player, line in found.items()}
        for player, row in self._rows.items():
            self.seats.move(player, row.line.bearing(view.size))
            if is_new and len(row.backs) == LENGTH:
                self.scribe.write(
                    self.seen(Row(player, tuple(c.sighting.shape for c in row.backs)))
                )
        if is_new and any(
            len(row.backs) < LENGTH or len(row.cards) > LENGTH + 1 for row in self._rows.values()
        ):
            self._catch_up()

    def _catch_up(self) -> None:
        self._has_places = False
        self.sitting.remark(self.time, phrase("watch.began-unseen-code"))
        for owner, row in self._rows.items():
            for _ in range(LENGTH - len(row.backs)):
                self._turns.hit(owner, None, _closed_places(self._turns.game.codes[owner])[0])

    def _number(self, card: Lying) -> int | None:
        for old, told in self._told.items():
            if card.is_still(old):
                return told
        named = self.name(card, self._turns.game.deck)
        return int(named.card) if named.is_sure else None

    def _ask_number(self, card: Lying, owner: str) -> None:
        def decide(number: int | None) -> None:
            self._told[card] = number

        if not self.asking.open and not any(card.is_still(old) for old in self._told):
            likeliest = sorted(card.sighting.odds, key=lambda name: -card.sighting.odds[name])
            answers = questions.a_number([int(name) for name in likeliest[:4]])
            message = phrase("ask.code-card", player=owner)
            self.asking.ask(message, answers, decide, self.time, _PATIENCE, card.sighting)

    def _give_of(self, owner: str, row: CodeRow, card: Lying, numbers: dict[Lying, int]) -> Give:
        """The place counts code cards, open ones included; those that are covered lie in order."""
        game, number, gap = self._turns.game, numbers[card], row.closed_below(card)
        code, at = game.codes[owner], row.cards.index(card)
        edges = [-1, *_closed_places(code), LENGTH]
        between = [code.opened.get(place) for place in range(edges[gap] + 1, edges[gap + 1])]
        sides = {
            numbers[c]: row.cards.index(c) < at
            for c in numbers
            if c is not card and row.closed_below(c) == gap
        }
        below = edges[gap] + 1 + sum(sides.get(n, n < number) for n in between if n is not None)
        crossed = [
            n for n, is_below in sides.items() if is_below != (n < number) and n in code.given
        ]
        past = crossed[0] if crossed and code.is_trusted else None
        if None in between:
            return Give(game.opponent(owner), None)
        return Give(game.opponent(owner), number, below, past)

    def _follow_given(self, owner: str, row: CodeRow, numbers: dict[Lying, int]) -> None:
        """The card given last may have been laid elsewhere since, or taken out again."""
        entry = self._given[owner]
        assert isinstance(give := entry.event, Give)
        card = next((card for card in numbers if numbers[card] == give.number), None)
        if entry is not self.scribe.last or (card is None and not entry.ruling.accepted):
            del self._given[owner]
        elif card and (moved := self._give_of(owner, row, card, numbers)) != give:
            if entry.ruling.accepted:
                self._given[owner] = self.scribe.amend(entry, moved)
            else:
                self._given[owner] = self._turns.give(moved)

    def _play_on(self) -> None:
        for entry in self._given.values():
            self.scribe.let_stand(entry, self.time)
        self._given = {}

    def _turned_card(self, row: CodeRow, code: Code, new: dict[Lying, int]) -> Lying | None:
        """Which of the new faces lies where a closed card lay, and has its shape."""
        closed, shapes = _closed_places(code), [card.sighting.shape for card in row.backs]
        fitting = []
        for card, number in new.items():
            at = row.closed_below(card)
            before = [*shapes[:at], self._turns.game.deck.get(number), *shapes[at:]]
            if len(new) == 1 or shapes_fit([code.shapes[place] for place in closed], before):
                fitting.append(card)
        guessed = self._turns.guessed
        return max(fitting, key=lambda card: (new[card] == guessed, card.since), default=None)

    def _watch_hit(
        self,
        view: TableView,
        owner: str,
        row: CodeRow,
        new: dict[Lying, int],
        numbers: dict[Lying, int],
    ) -> None:
        code = self._turns.game.codes[owner]
        closed, card = _closed_places(code), self._turned_card(row, code, new)
        if card is None:
            # Turned over and covered before the camera saw it, or unreadable.
            if view.time - self._short_since.setdefault(owner, view.time) > _SURELY_GONE:
                shapes = [back.sighting.shape for back in row.backs]
                gone = [
                    p
                    for p in closed
                    if shapes_fit([code.shapes[o] for o in closed if o != p], shapes)
                ]
                if len(gone) > 1:
                    self._has_places = False
                self._play_on()
                self.sitting.remark(self.time, phrase("watch.hit-unseen", player=owner))
                self._turns.hit(owner, None, (gone or closed)[0])
            return
        if new[card] != self._turns.guessed and view.time - card.since < _LONGER_THAN_A_PEEK:
            return
        self._play_on()
        place = closed[row.closed_below(card)]
        for other in new if self._has_places else ():
            if other is not card:
                below = [0, *(p + 1 for p in closed)][
                    row.closed_below(other) + (row.cards.index(other) > row.cards.index(card))
                ]
                below += sum(
                    p >= below
                    and n < new[other]
                    and p < min([c for c in closed if c >= below], default=LENGTH)
                    for p, n in code.opened.items()
                )
                self._turns.give(Give(self._turns.game.opponent(owner), new[other], below))
        self._turns.hit(owner, new[card] if self._has_places else None, place)

    def _watch_row(self, view: TableView, owner: str, row: CodeRow) -> None:
        game = self._turns.game
        code, faces = game.codes[owner], [card for card in row.cards if card.sighting.is_face_up]
        numbers = {card: number for card in faces if (number := self._number(card)) is not None}
        known = {*code.given, *code.opened.values()}
        turned = len(_closed_places(code)) - len(row.backs)
        if turned == 0:
            self._short_since.pop(owner, None)
            row.settle(view.size)
            if owner in self._given:
                self._follow_given(owner, row, numbers)
        if entry := self._given.get(owner):
            known.add(getattr(entry.event, "number", -1))
        # A card that is half covered by a stack reads as all sorts of numbers.
        new = {c: n for c, n in numbers.items() if n not in known and not row.is_overlapped(c)}
        unread = [card for card in faces if card not in numbers and not row.is_overlapped(card)]
        if not self._has_places:
            new = {
                card: n
                for card, n in new.items()
                if turned and card.since == max(c.since for c in new)
            }
        elif unread and len(unread) > len(known - set(numbers.values())):
            if view.time - unread[0].since > _BEFORE_ASKING:
                self._ask_number(unread[0], owner)
        else:
            self.asking.withdraw(
                "ask.code-card"
            ) if self.asking.open and self.asking.open.message.values.get(
                "player"
            ) == owner else None
        if turned == 1:
            self._watch_hit(view, owner, row, new, numbers)
        elif turned > 1 and len(new) >= turned:
            first = min(new, key=row.cards.index)
            self._play_on()
            self._turns.hit(owner, new[first], _closed_places(code)[row.closed_below(first)])
        elif turned == 0 and new:
            card = min(new, key=lambda card: card.since)
            self._play_on()
            self._given[owner] = self._turns.give(self._give_of(owner, row, card, numbers))
            self.played_at = self.time
        elif turned == -1 and self._turns.take_back_hit(owner, set(numbers.values())):
            self.sitting.remark(self.time, phrase("watch.turned-back", player=owner))

    def look(self, view: TableView) -> None:
        if not self._rows:
            self._find_rows(view)
        for row in self._rows.values():
            row.look(view)
        game = self._turns.game
        for owner in sorted(self._rows, key=lambda owner: owner == game.turn):
            if not self._rows[owner].is_clear:
                self._short_since.pop(owner, None)
            elif not self.sitting.match.finished:
                self._watch_row(view, owner, self._rows[owner])
        self._turns.expire(
            all(row.is_clear for row in self._rows.values()) and not self._short_since
        )
        is_open = {
            str(n)
            for code in self._turns.game.codes.values()
            for n in (*code.given, *code.opened.values())
        }
        self.public = [
            c.sighting
            for c in view.cards
            if not c.sighting.is_face_up or c.sighting.card in is_open
        ]

    def is_early(self, said: Said) -> bool:
        call = said.call
        if not self._rows or not isinstance(call, LooseCall | Guess):
            return False
        is_guess = isinstance(call, Guess) or call.word == "guess"
        is_busy = not all(row.is_clear for row in self._rows.values())
        return is_guess and (
            not self._turns.may_guess(call.player) or (is_busy and self._turns.guessed is not None)
        )

    def take(self, said: Said) -> None:
        self._play_on()
        self._turns.take(said)
        if isinstance(said.call, Redeal):
            self._rows, self._has_places = {}, True

    def finish(self) -> None:
        super().finish()
        self._turns.close_guess()

    def waiting(self) -> Message | None:
        if not self._rows:
            return phrase("watch.rows", size=LENGTH)
        guessed = self._turns.guessed
        return None if guessed is None else phrase("watch.guessed", number=guessed)


def _closed_places(code: Code) -> list[int]:
    return [place for place in range(LENGTH) if place not in code.open_places]
