"""Watch Kraak de code: cards given appear in a row, and a hit is a closed card turned over."""

from itertools import combinations

from kiebitz.i18n.phrases import phrase
from kiebitz.number_games.code_reading import CodeReading, closed_places
from kiebitz.number_games.code_row import CodeRow
from kiebitz.number_games.rows import Line, lines_in, seated
from kiebitz.number_games.turns import Turns
from kiebitz.number_games.watcher import NumberWatcher, Said, likeliest_numbers
from kiebitz.session import questions
from kiebitz.session.announcer import Sitting
from kiebitz.session.calls import LooseCall
from referee import Message
from referee.events import Give, Guess, Redeal, Row
from referee.kraak_de_code.code import LENGTH
from referee.timeline import Entry
from vision import geometry
from vision.steady import Lying, TableView

# All in seconds. A card that was not guessed aloud must lie open for longer than a peek lasts.
_ROWS_CALM = 0.4
_LONGER_THAN_A_PEEK = 1.2
_LONGER_THAN_A_GLIMPSE = 2.5
_BEFORE_ASKING = 2.0
_SURELY_GONE = 6.0
_PATIENCE = 20.0


class KraakDeCodeWatcher(NumberWatcher):
    def __init__(self, sitting: Sitting, asking: questions.Questions) -> None:
        super().__init__(sitting, asking)
        self._turns = Turns(self)
        self._rows: dict[str, CodeRow] = {}
        # For each code, the card given last, while it may still be moved or taken out.
        self._given: dict[str, tuple[Entry, Give]] = {}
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
        is_new = not any(code.given or code.open_places for code in game.codes.values())

        def fits(player: str, line: Line) -> bool:
            closed = sum(not card.sighting.is_face_up for card in line.cards)
            expected = len(closed_places(game.codes[player]))
            if closed == expected or not is_new:
                return closed == expected
            # A game that began unseen: its hits lie open, and nothing hides the rest of the row.
            ends = line.offset(line.cards[0]) - 1, line.offset(line.cards[-1]) + 1
            has_rested = all(view.time - card.since > _LONGER_THAN_A_PEEK for card in line.cards)
            return (
                0 < closed < min(expected, len(line.cards))
                and has_rested
                and line.is_clear(view, *ends)
            )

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
                self._turns.hit(owner, None, closed_places(self._turns.game.codes[owner])[0])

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
            message, answers = phrase("ask.code-card", player=owner), likeliest_numbers(card)
            self.asking.ask(message, answers, decide, self.time, _PATIENCE, card.sighting)

    def _reading(self, owner: str) -> CodeReading:
        row, last = self._rows[owner], self._given.get(owner)
        faces = (card for card in row.cards if card.sighting.is_face_up)
        numbers = {card: number for card in faces if (number := self._number(card)) is not None}
        refused = last[1].number if last and not last[0].ruling.accepted else None
        return CodeReading(row, self._turns.game.codes[owner], numbers, refused)

    def _give(self, owner: str, give: Give) -> None:
        self._given[owner], self.played_at = (self._turns.give(give), give), self.time

    def _follow_given(self, owner: str, reading: CodeReading) -> None:
        """The card given last may have been laid elsewhere since, or taken out again."""
        entry, give = self._given[owner]
        card = next((card for card, n in reading.numbers.items() if n == give.number), None)
        if entry is not self.scribe.last or (card is None and not entry.ruling.accepted):
            del self._given[owner]
        elif card is None and give.number is not None and not reading.unread:
            if not reading.may_be_covered(give.number):
                # It was only held there.
                self.scribe.take_back(self._given.pop(owner)[0], self.time)
        elif card and (moved := reading.give(give.player, card)) != give:
            if entry.ruling.accepted:
                self._given[owner] = self.scribe.amend(entry, moved), moved
            else:
                self._give(owner, moved)

    def _play_on(self) -> None:
        for entry, _ in self._given.values():
            self.scribe.let_stand(entry, self.time)
        self._given = {}

    def _watch_hit(self, view: TableView, owner: str, reading: CodeReading) -> None:
        turns, giver = self._turns, self._turns.game.opponent(owner)
        short_for = view.time - self._short_since.setdefault(owner, view.time)
        card = reading.hit(turns.guessed) if self._has_places else None
        if card and (
            reading.new[card] == turns.guessed or view.time - card.since > _LONGER_THAN_A_PEEK
        ):
            self._play_on()
            place = reading.place_of(card)
            for other in reading.new.keys() - {card} if reading.turned == 1 else ():
                self.scribe.let_stand(turns.give(reading.give(giver, other, card)), self.time)
            turns.hit(owner, reading.new[card], place)
        elif (
            not card
            and (reading.turned == 1 or not self._has_places)
            and short_for > (_SURELY_GONE if self._has_places else _LONGER_THAN_A_PEEK)
        ):
            # Turned over and covered before the camera saw it, or unreadable.
            if self._has_places:
                self.sitting.remark(self.time, phrase("watch.hit-unseen", player=owner))
            places = reading.gone_places()
            self._has_places &= len(places) == 1
            self._play_on()
            turns.hit(owner, None, places[0])

    def _watch_give(self, view: TableView, owner: str, reading: CodeReading) -> None:
        game, card = self._turns.game, min(reading.new, key=lambda card: card.since)
        giver = game.opponent(owner)
        has_cards = game.in_hand[giver] + game.unseen[giver] > 0
        if has_cards or view.time - card.since > _LONGER_THAN_A_GLIMPSE:
            self._play_on()
            self._give(owner, reading.give(giver, card))

    def _watch_row(self, view: TableView, owner: str) -> None:
        reading = self._reading(owner)
        self._turns.unaccounted.add(owner)
        if reading.turned == 0:
            self._turns.unaccounted.remove(owner)
            self._short_since.pop(owner, None)
            reading.row.settle(view.size)
            if owner in self._given:
                self._follow_given(owner, reading)
        question, unread = self.asking.open, reading.unread if self._has_places else []
        if unread and view.time - unread[0].since > _BEFORE_ASKING:
            self._ask_number(unread[0], owner)
        elif not unread and question and question.message.values.get("player") == owner:
            self.asking.withdraw("ask.code-card")
        if reading.turned > 0:
            self._watch_hit(view, owner, reading)
        elif reading.turned == 0 and reading.new and self._has_places:
            self._watch_give(view, owner, reading)
        elif reading.turned == -1 and self._turns.take_back_hit(
            owner, set(reading.numbers.values())
        ):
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
                self._watch_row(view, owner)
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
