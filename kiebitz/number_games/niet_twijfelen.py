"""Watch Niet twijfelen: cards go from the rows to the pile, and the numbers named come as calls."""

from dataclasses import dataclass, replace

from kiebitz import questions
from kiebitz.calls import LooseCall
from kiebitz.number_games.closed_row import ClosedRow, Slot
from kiebitz.number_games.doubts import Doubts, from_turn
from kiebitz.number_games.pile import Pile
from kiebitz.number_games.rows import Line, lines_in, seated
from kiebitz.number_games.watcher import NumberWatcher, Said
from kiebitz.phrases import phrase
from kiebitz.sitting import Sitting, Step
from referee import Message
from referee.events import Call, Claim, Dealer, Redeal, Reveal, Row
from referee.number_deck import numbers_of
from referee.timeline import Entry
from vision.steady import Lying, TableView

# All in seconds.
_ROWS_CALM = 0.3
_SHORT_ROWS_CALM = 0.9
_WITHOUT_ARM = 4.0
_SAME_MOVE = 8.0
_BEFORE_ASKING = 1.5
_PILE_GONE = 0.7


@dataclass
class _Played:
    """The last card played, whose call and whose sighting arrive one after the other."""

    entry: Entry
    claim: Claim
    is_seen: bool
    at: float


class NietTwijfelenWatcher(NumberWatcher):
    def __init__(self, sitting: Sitting, asking: questions.Questions) -> None:
        super().__init__(sitting, asking)
        self._doubts = Doubts(self, lambda: next(iter(self._pile.visitors(0)), None))
        self._played: _Played | None = None
        # The camera's own clock, and its reading when a card last landed.
        self._now = self._landed = self._claimed_at = self._searched = 0.0
        self._is_pile_gone = False
        self.look_afresh()

    def look_afresh(self) -> None:
        self._rows: dict[str, ClosedRow] = {}
        self._are_rows_full = False
        self._pile = Pile()

    def _find_rows(self, view: TableView) -> None:
        game = self._doubts.game
        sizes = {hand.size for hand in game.hands.values()}
        lines = [
            line
            for line in lines_in(view, max(sizes) if len(sizes) == 1 else None)
            if len(line.cards) >= min(3, *sizes)
            and not any(c.sighting.is_face_up for c in line.cards)
        ]
        calm = min((view.time - card.since for line in lines for card in line.cards), default=0)

        def is_full(player: str, line: Line) -> bool:
            return len(line.cards) == game.hands[player].size

        def is_short(player: str, line: Line) -> bool:
            return len(line.cards) <= game.hands[player].size

        if calm > _ROWS_CALM and (found := seated(lines, game.players, view.size, is_full)):
            self._adopt(found, view, are_full=True)
        elif calm > _SHORT_ROWS_CALM and (
            found := seated(lines, game.players, view.size, is_short)
        ):
            held = [len(row.slots) for row in self._rows.values()]
            if not held or sum(len(line.cards) for line in lines) > sum(held):
                self._adopt(found, view, are_full=False)

    def _adopt(self, found: dict[str, Line], view: TableView, are_full: bool) -> None:
        game, self._are_rows_full = self._doubts.game, are_full
        is_new = are_full and not any(hand.plays for hand in game.hands.values())
        for player, line in found.items():
            self._rows[player] = ClosedRow(line, is_new, view.time)
            self.seats.move(player, line.bearing(view.size))
            if is_new and not any(game.hands[player].numbers):
                self._lay_row(Row(player, tuple(card.sighting.shape for card in line.cards)))
        self._pile.look(view, self._rows)
        if is_new:
            self._pile.note_others()
        elif top := self._pile.newcomer(-1):
            self._pile.lies_at(top)

    def _catch_up(self) -> None:
        """Play goes on from short rows, so their missing cards were played before we watched."""
        self._are_rows_full, game = True, self._doubts.game
        owed = {name: game.hands[name].size - len(row.slots) for name, row in self._rows.items()}
        if max(owed.values()) > 0:
            self.sitting.remark(self.time, phrase("watch.began-unseen-pile"))
        while max(owed.values()) > 0:
            game = self._doubts.game
            player = next(name for name in from_turn(game) if owed[name] > 0)
            lead_up = (
                self._doubts.passes_before(player) if game.pile else [self.inferred(Dealer(player))]
            )
            self.scribe.write(*lead_up, self.inferred(Claim(player, None)))
            owed[player] -= 1

    def _lay_row(self, row: Row) -> None:
        game, backwards = self._doubts.game, replace(row, cards=row.cards[::-1])
        if game.objection(row) and not game.objection(backwards):
            # The sheet does not say which end of a row is the low one.
            row = backwards
            for slot in self._rows[row.player].slots:
                slot.place = len(row.cards) + 1 - (slot.place or 0)
        self.scribe.let_stand(self.scribe.write(self.seen(row)), self.time)

    def _play_on(self) -> None:
        if self._played and self._played.is_seen:
            self.scribe.let_stand(self._played.entry, self.time)
        for row in self._rows.values():
            row.keep_played()
        self._played = None

    def _is_pile_dead(self, claim: Claim) -> bool:
        """Nobody can play on, so this card opens a pile, though the last never seemed gone."""
        game = self._doubts.game
        if not all(hand.row_line and game.may_pass(name) for name, hand in game.hands.items()):
            return False
        shape = claim.shape or game.deck.get(claim.number or -1)
        return game.pile[-1].named is not None or shape not in (None, game.shape)

    def _enter(self, claim: Claim, time: float, source: str, is_seen: bool) -> None:
        self._play_on()
        if self._rows and not self._are_rows_full:
            self._catch_up()
        self._claimed_at = self._now
        is_over = self._is_pile_gone or self._doubts.is_open or not self._doubts.game.pile
        if is_over or self._is_pile_dead(claim):
            self._doubts.before_opening(claim.player)
        self._is_pile_gone = False
        if not self.sitting.match.finished:
            passes = self._doubts.passes_before(claim.player)
            entry = self.scribe.write(*passes, Step(claim, time, source))
            self._played = _Played(entry, claim, is_seen, self._now)

    def _card_played(self, player: str, slot: Slot) -> None:
        played, self._landed = self._played, self._now
        shapes = {card.sighting.shape for card in self._pile.cards}
        shape = slot.shape or (shapes.pop() if len(shapes) == 1 else None)
        has_row = self._doubts.game.hands[player].row_line
        place = slot.place if has_row else None
        if (
            played
            and not played.is_seen
            and played.claim.player == player
            and not played.entry.dropped
        ):
            played.claim, played.is_seen = replace(played.claim, shape=shape, place=place), True
            played.entry = self.scribe.amend(played.entry, played.claim)
        elif (owed := self._unseen_claim(player)) is not None:
            assert isinstance(owed.event, Claim)
            self.scribe.amend(owed, replace(owed.event, shape=shape, place=place))
        else:
            self._enter(Claim(player, None, shape=shape, place=place), self.time, "camera", True)
        self._rows[player].play(slot)

    def _unseen_claim(self, player: str) -> Entry | None:
        """A claim that was called, and played on from, before its card was missed in the row."""
        hand = self._doubts.game.hands[player]
        if len(self._rows[player].slots) <= hand.size:
            return None
        lines = {play.line for play in hand.plays}
        entries = (
            entry for entry in reversed(self.sitting.match.timeline.entries) if entry.line in lines
        )
        return next(
            (
                e
                for e in entries
                if not (getattr(e.event, "shape", None) or getattr(e.event, "place", None))
            ),
            None,
        )

    def _watch_rows(self) -> None:
        game, pile = self._doubts.game, self._pile
        for player in from_turn(game):
            row, played = self._rows[player], self._played
            if row.has_returned and played and played.claim.player == player:
                self.scribe.take_back(played.entry, self.time)
                self._played = None
            row.has_returned = False
            if not (row.missing and pile.is_clear):
                continue
            if not pile.cards or self._is_pile_gone or (not game.pile and self._are_rows_full):
                if not (first := pile.newcomer(row.whole_at)):
                    continue
                pile.lies_at(first)
            elif pile.moved_at <= row.whole_at:
                continue
            # A player may pick a card up while another one plays.
            visitors = pile.visitors(row.whole_at)
            is_called = len(row.slots) > game.hands[player].size
            is_sole = sum(bool(other.missing) for other in self._rows.values()) == 1
            is_due = (
                is_sole and player in self._doubts.may_be_due() and pile.moved_at > self._landed
            )
            if (
                is_called
                or player in visitors
                or (is_due and self._now - pile.moved_at > _WITHOUT_ARM * bool(visitors))
            ):
                slot = max(row.missing, key=lambda slot: slot.shape == game.shape)
                self._card_played(player, slot)
                return

    def _watch_top(self, view: TableView, face: Lying) -> None:
        game = self._doubts.game
        top = game.pile[-1]
        is_open = set().union(*(hand.known(public=True) for hand in game.hands.values()))
        named = self.name(face, numbers_of(game.deck, top.shape) - is_open)
        if named.is_sure and int(named.card) in is_open:
            return
        visitors = self._pile.visitors(self._landed)

        def decide(card: int | None) -> None:
            self._play_on()
            if self._doubts.game.pile:
                self._doubts.turned_over(card, visitors)

        self.public.append(face.sighting)
        if named.is_sure:
            self.asking.withdraw("ask.turned-card")
            decide(int(named.card))
        elif view.time - face.since > _BEFORE_ASKING and not self.asking.open:
            likeliest = sorted(face.sighting.odds, key=lambda name: -face.sighting.odds[name])
            answers = questions.a_number([int(name) for name in likeliest[:4]])
            self.asking.ask(
                phrase("ask.turned-card"), answers, decide, self.time, 20, face.sighting
            )

    def _pile_taken(self) -> None:
        self._is_pile_gone = True
        self._play_on()
        if self.asking.is_about("ask.turned-card"):
            self.asking.settle()
        elif self.asking.is_about("ask.number-named"):
            self._doubts.ask_verdict()
        elif not self._doubts.is_open and not self._doubts.put_away():
            self._doubts.turned_over(None, [])

    def look(self, view: TableView) -> None:
        self._now, pile = view.time, self._pile
        if not self._are_rows_full and view.time - self._searched > _ROWS_CALM:
            self._searched = view.time
            self._find_rows(view)
        for row in self._rows.values():
            row.look(view)
        pile.look(view, self._rows)
        if pile.moved_at == view.time:
            self.played_at = self.time
        self.public = [card.sighting for card in view.cards if not card.sighting.is_face_up]
        if self._rows:
            self._watch_rows()
        game = self._doubts.game
        is_quiet = pile.is_clear and all(
            row.is_clear and not row.missing for row in self._rows.values()
        )
        faces = [card for card in pile.faces() if card.since > self._landed and not card.under_hand]
        if not game.pile or self._is_pile_gone or self._doubts.is_open:
            self.public += [card.sighting for card in faces if card.sighting.card in self._opened()]
        if not game.pile:
            self._is_pile_gone = False
            if is_quiet and not pile.faces():
                pile.note_others()
        elif self._is_pile_gone or not pile.is_clear:
            return
        elif faces and not self._doubts.is_open and not view.is_covered(faces[0].sighting.corners):
            self._watch_top(view, faces[0])
        elif (
            not (pile.cards or faces)
            and max(self._landed, self._claimed_at) <= pile.present_at < pile.moved_at
        ):
            # With no arm seen, the top card may only have been missed at the first look.
            patience = _PILE_GONE * (1 if pile.visitors(pile.present_at - 1) else 3)
            if view.time - pile.moved_at > patience:
                self._pile_taken()

    def _opened(self) -> set[str]:
        return {
            str(n) for hand in self._doubts.game.hands.values() for n in hand.known(public=True)
        }

    def _is_for_last_card(self, player: str | None) -> bool:
        """Whether a number said now goes with the card that was last seen to land."""
        played = self._played
        if not played or not played.is_seen or played.entry.dropped or self._is_pile_gone:
            return False
        is_wanted = played.claim.number is None or not played.entry.ruling.accepted
        is_undisturbed = self._pile.moved_at <= self._landed
        if player is None:
            return is_wanted and is_undisturbed
        is_recent = self._now - played.at < _SAME_MOVE and len(self._doubts.may_be_due()) < len(
            self._doubts.game.players
        )
        return is_wanted and player == played.claim.player and (is_undisturbed or is_recent)

    def is_early(self, said: Said) -> bool:
        call, due = said.call, self._doubts.may_be_due()
        player = getattr(call, "player", None)
        is_claim = isinstance(call, Claim) or (isinstance(call, LooseCall) and call.word == "claim")
        if not self._rows or not isinstance(call, LooseCall | Claim | Call):
            return False
        if is_claim and (
            self._is_for_last_card(player) or self.asking.is_about("ask.number-named")
        ):
            return False
        # While hands move, the pile may be ending, or a card landing whose number was not heard.
        is_unsettled = any(
            not row.is_clear or row.missing
            for name, row in self._rows.items()
            if name != (player or due[0])
        )
        is_opening = (
            bool(self._doubts.game.pile) and not self._pile.cards and not self._is_pile_gone
        )
        if player is None:
            return len(due) > 1 or is_unsettled
        return (player not in due or player != due[0] and is_unsettled) or (
            is_claim and is_opening and len(due) > 1
        )

    def _take_number(self, claim: Claim, player: str | None, said: Said) -> None:
        played = self._played
        if self.asking.is_about("ask.number-named") and player == self._doubts.game.pile[-1].player:
            self._doubts.number_named(claim.number)
        elif not (played and self._is_for_last_card(player)):
            self._enter(claim, said.time, said.source, is_seen=False)
        elif played.claim.number is None:
            played.claim = replace(played.claim, number=claim.number, card=claim.card)
            played.entry = self.scribe.amend(
                played.entry, played.claim, aloud=played.entry.ruling.accepted
            )
        else:
            played.claim = replace(played.claim, number=claim.number)
            played.entry = self.scribe.write(Step(played.claim, said.time, said.source))

    def take(self, said: Said) -> None:
        call, game = said.call, self._doubts.game
        if isinstance(call, LooseCall) and call.word == "claim":
            return self._take_number(
                Claim(call.player or game.turn, call.number), call.player, said
            )
        if isinstance(call, Claim):
            return self._take_number(call, call.player, said)
        self._play_on()
        game = self._doubts.game
        if isinstance(call, LooseCall):
            # A call with no name is left to the cards, unless only one player can have made it.
            callers = (
                self._doubts.possible_doubters()
                if game.pile and call.word == "doubt"
                else [game.turn]
            )
            if (
                len(callers) != 1
                or game.doubter
                or game.objection(Call(game.turn, call.word))
                and callers == [game.turn]
            ):
                return None
            call = Call(callers[0], call.word)
        if isinstance(call, Reveal) and game.pile and not call.verdict:
            self.asking.withdraw("ask.turned-card")
            return self._doubts.turned_over(call.number, self._pile.visitors(self._landed))
        is_turn = isinstance(call, Call) and call.word != "penalty"
        passes = (
            self._doubts.passes_before(call.player) if isinstance(call, Call) and is_turn else []
        )
        self.scribe.write(*passes, Step(call, said.time, said.source))
        if isinstance(call, Redeal):
            self.look_afresh()
        return None

    def waiting(self) -> Message | None:
        if not self._are_rows_full:
            sizes = sorted({hand.size for hand in self._doubts.game.hands.values()})
            return phrase("watch.rows", size=sizes)
        return None
