"""The table model of Kraak de code: each player's code, with the given cards laid between."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from kiebitz.decoding.costs import COSTS
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import Doubt, History, Move
from kiebitz.decoding.observations import HEARD, Look, Said, Slot
from kiebitz.decoding.rows import Rows
from kiebitz.decoding.table_model import TableModel
from kiebitz.games.kraak_de_code import alignment
from kiebitz.games.kraak_de_code.alignment import UNREAD, Cards, is_closed
from kiebitz.i18n.phrases import phrase
from referee import Message
from referee.events import Call, Event, Give, Guess, Redeal, Row
from referee.game import Game
from referee.kraak_de_code.code import LENGTH
from referee.kraak_de_code.game import KraakDeCode
from referee.number_deck import SHAPES

# In seconds: a hit is mostly turned this soon after its guess, and a call comes this late.
_ANSWERED_WITHIN, _CALLED_LATE = 4.0, 4.0
_LONGEST_ROW = 40


@dataclass(frozen=True)
class Memory:
    # The players whose code was seen, and those in whose row only the closed cards can be counted.
    laid: frozenset[str] = frozenset()
    counted: frozenset[str] = frozenset()
    # The hits whose call has come.
    called: frozenset[int] = frozenset()


Story = History[Memory]


def _game(history: Story) -> KraakDeCode:
    assert isinstance(history.game, KraakDeCode)
    return history.game


@lru_cache(maxsize=512)
def _cards(game: KraakDeCode, owner: str) -> Cards:
    return tuple(game.codes[owner].layout())


def _has_begun(game: KraakDeCode) -> bool:
    return any(code.given or code.open_places for code in game.codes.values())


def _placed(cards: Cards, code_places: list[int], place: int, card: int | str) -> Cards:
    at = code_places[place]
    return (*cards[:at], card, *cards[at + 1 :])


class KraakDeCodeTable(TableModel[Memory]):
    def layout(self, game: Game) -> Rows:
        return Rows(2, _LONGEST_ROW)

    def memory(self, game: Game, seen: Evidence) -> Memory:
        assert isinstance(game, KraakDeCode)
        return Memory(frozenset(game.players if _has_begun(game) else ()))

    def state(self, history: Story) -> Hashable:
        game, memory = _game(history), history.memory
        rows = (_cards(game, owner) for owner in game.players)
        last = history.last and (history.last.event, history.last.standing)
        return *rows, game.turn, game.has_given, memory.laid, memory.counted, last

    def silent_moves(self, history: Story) -> list[tuple[Event, float]]:
        game = _game(history)
        if game.has_given or not game.in_hand[game.turn]:
            return [(Guess(game.turn, None, None), COSTS.silent_move)]
        exchange = Call(game.turn, "exchange"), 2 * COSTS.silent_move
        return [exchange, (Give(game.turn, None), COSTS.unseen_move)]

    def _is_whole(self, look: Look) -> bool:
        return len(look.lying) == LENGTH and not any(slot.is_face_up for slot in look.slots)

    def _new_row(self, history: Story, owner: str, look: Look) -> Row | None:
        """Until the first card is given, a code may still be sorted."""
        game = _game(history)
        code = game.codes[owner]
        if not self._is_whole(look) or code.given or code.open_places:
            return None
        shapes = [slot.name if slot.name in SHAPES else None for slot in look.lying]
        is_news = owner not in history.memory.laid or (shapes != code.shapes and None not in shapes)
        return Row(owner, tuple(shapes)) if is_news else None

    def _row_misfit(self, history: Story, owner: str, look: Look) -> float:
        game, memory = _game(history), history.memory
        if owner not in memory.laid:
            is_played_on = any(slot.is_face_up for slot in look.lying) and len(look.lying) > 3
            return COSTS.unseen_move * (self._is_whole(look) or is_played_on)
        if owner in memory.counted:
            closed = LENGTH - len(game.codes[owner].open_places)
            return alignment.misfit_of_count(closed, look)
        return alignment.misfit(_cards(game, owner), look)

    def misfit(self, history: Story, seen: Evidence) -> float:
        return sum(self._row_misfit(history, owner, look) for owner, look in seen.rows.items())

    def public(self, history: Story, seen: Evidence) -> set[int]:
        """A face is public once a move has opened it: players peek at their own code."""
        game = _game(history)
        open_cards = {str(card) for owner in game.players for card in _cards(game, owner)}
        slots = (slot for look in seen.looks.values() for slot in look.slots)
        return {slot.track for slot in slots if not slot.is_face_up or slot.name in open_cards}

    def waiting(self, history: Story, seen: Evidence) -> Message | None:
        return phrase("watch.rows", size=LENGTH) if len(history.memory.laid) < 2 else None

    def made(self, history: Story, seen: Evidence) -> Story:
        event = history.last and history.last.event
        if isinstance(event, Row):
            return history.noting(laid=history.memory.laid | {event.player})
        return history.noting(**vars(Memory())) if isinstance(event, Redeal) else history

    def numbers(self, history: Story, call: Said, number: int, seen: Evidence) -> Iterator[Story]:
        """A guess is a miss until its card is turned; its call may also come after that."""
        game = _game(history)
        if number not in game.deck:
            return
        for back, (move, _) in zip(range(4), history.backwards(), strict=False):
            event = move.event
            if isinstance(event, Give) and event.number == number and call.source == HEARD:
                yield history.charged(COSTS.move)
            if not isinstance(event, Guess) or call.player not in (None, event.player):
                continue
            late = COSTS.late_call_per_second * max(0, call.time - move.time - _CALLED_LATE)
            if event.place and event.number == number and number not in history.memory.called:
                yield history.charged(late).noting(called=history.memory.called | {number})
            elif event.number is None and late < COSTS.unlikely_move:
                told = Move(replace(event, number=number), move.time, call.source)
                if named := history.retold({back: [told]}):
                    yield named.charged(late + COSTS.move * (not event.place))
        for player in [call.player] if call.player else game.players:
            ripens = call.time + _ANSWERED_WITHIN
            move = Move(Guess(player, number, None), call.time, call.source, ripens=ripens)
            if missed := self.after_silence(history, move):
                yield missed.charged(COSTS.move)

    def _new_numbers(self, history: Story, look: Look) -> list[tuple[Slot, int]]:
        game = _game(history)
        known = {card for owner in game.players for card in _cards(game, owner)}
        return [
            (slot, int(name))
            for slot in look.lying
            if slot.is_face_up
            for name, chance in slot.odds[:2]
            if chance > 0.33 and name.isdecimal() and int(name) in game.deck
            if int(name) not in known
        ]

    def _hit(
        self, history: Story, guess: Guess, time: float, track: int | None = None
    ) -> Iterator[Story]:
        """The card is turned for the guess that is waiting, or for one that was not heard."""
        last = history.last
        if last and isinstance(last.event, Guess) and last.event.player == guess.player:
            called, shape = last.event.number, self._shape_at(history, guess)
            is_that = called == guess.number or (
                guess.number is None and called and shape in (None, history.game.deck[called])
            )
            if called and is_that and not last.event.place and history.before:
                move = Move(replace(guess, number=called), time, last.source)
                if hit := history.retold({0: [move]}, may_foul=True):
                    yield hit.noting(called=history.memory.called | {called})
                return
        if hit := self.after_silence(history, Move(guess, time, track=track), may_foul=True):
            yield hit.charged(COSTS.hidden_move)

    def _shape_at(self, history: Story, guess: Guess) -> str | None:
        game = _game(history)
        return game.codes[game.opponent(guess.player)].shapes[(guess.place or 1) - 1]

    def _give(self, history: Story, give: Give, time: float, track: int) -> Iterator[Story]:
        for back, (move, _) in zip(range(6), history.backwards(), strict=False):
            if move.event == Give(give.player, None):
                if seen_late := history.retold({back: [Move(give, move.time)]}):
                    yield seen_late.charged(COSTS.move - COSTS.unseen_move * move.is_silent)
                break
        # The turn is found with a card that is not named, so that a wrong place shows as a foul.
        due = self.after_silence(history, Move(Give(give.player, None), time))
        if due and due.before:
            is_foul = bool(due.before.objection(give))
            move = Move(give, time, track=track, ripens=time + _ANSWERED_WITHIN / 2 * is_foul)
            if given := due.before.play(move, may_foul=True):
                yield given.charged(due.cost - due.before.cost + COSTS.move)

    def _read_again(self, history: Story, slot: Slot, number: int) -> Iterator[Story]:
        """A card that lies where it did has got another number, so its move has too."""
        for back, (move, _) in zip(range(20), history.backwards(), strict=False):
            if move.track == slot.track and isinstance(move.event, Give | Guess):
                again = replace(move, event=replace(move.event, number=number))
                yield from filter(None, [history.retold({back: [again]})])

    def _moves_in(self, history: Story, owner: str, look: Look) -> Iterator[Story]:
        game = _game(history)
        player, code, cards = game.opponent(owner), game.codes[owner], _cards(game, owner)
        places = [at + sum(below <= at for below in code.given.values()) for at in range(LENGTH)]
        closed = [place for place, at in enumerate(places) if is_closed(cards[at])]
        now = alignment.misfit(cards, look)

        def fits_better(changed: Cards) -> bool:
            return alignment.misfit(changed, look) < now - 1

        for slot, number in self._new_numbers(history, look):
            yield from self._read_again(history, slot, number)
            for place in closed:
                if fits_better(_placed(cards, places, place, number)):
                    yield from self._hit(
                        history, Guess(player, number, place + 1), slot.since, slot.track
                    )
            for below in range(LENGTH + 1):
                start, end = [-1, *places][below] + 1, [*places, len(cards)][below]
                between = sorted([*map(int, cards[start:end]), number])
                if fits_better((*cards[:start], *between, *cards[end:])):
                    yield from self._give(
                        history, Give(player, number, below), slot.since, slot.track
                    )
        for place in closed:
            if fits_better(_placed(cards, places, place, UNREAD)):
                unread = self._hit(history, Guess(player, None, place + 1), look.time)
                yield from (hit.charged(COSTS.unseen_move) for hit in unread)

    def _counted(self, history: Story, owner: str, look: Look) -> Iterator[Story]:
        game = _game(history)
        closed = [place for place in range(LENGTH) if place not in game.codes[owner].open_places]
        if sum(not slot.is_face_up for slot in look.slots) < len(closed):
            guess = Guess(game.opponent(owner), None, closed[0] + 1)
            if hit := self.after_silence(history, Move(guess, look.time)):
                # A row is often short for a moment, while its cards are moved.
                yield hit.charged(
                    min(COSTS.move, history.cost - hit.cost) + COSTS.unlikely_silent_move
                )

    def _start_again(self, history: Story, owner: str, seen: Evidence) -> Iterator[Story]:
        """The places are lost, or the game began unseen. The score can still be counted."""
        memory, is_late = history.memory, owner not in history.memory.laid
        message = phrase("watch.began-unseen-code" if is_late else "watch.lost-code", player=owner)
        remark = Doubt(f"code {owner}", seen.time, message, has_no_rivals=True, matters=not is_late)
        move = Move(Row(owner, (None,) * LENGTH), seen.time, is_inferred=True, doubts=(remark,))
        if again := history.play(move):
            again = again.noting(laid=memory.laid | {owner}, counted=memory.counted | {owner})
            yield again.charged(COSTS.unlikely_move if is_late else COSTS.lost_track)

    def moves(self, history: Story, seen: Evidence) -> Iterator[Story]:
        memory = history.memory
        for owner, look in seen.rows.items():
            if row := self._new_row(history, owner, look):
                move = Move(row, look.time, bearing=look.bearing)
                unsorted = replace(move, event=Row(owner, (None,) * LENGTH))
                if laid := history.play(move) or history.play(unsorted):
                    yield self.made(laid, seen)
            elif (misfit := self._row_misfit(history, owner, look)) < 1:
                continue
            elif owner in memory.counted:
                yield from self._counted(history, owner, look)
            else:
                if owner in memory.laid:
                    yield from self._moves_in(history, owner, look)
                if misfit >= COSTS.stray_card:
                    yield from self._start_again(history, owner, seen)


MODEL = KraakDeCodeTable()
