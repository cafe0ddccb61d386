"""Watch Niet twijfelen: cards go from the rows to the pile, and the numbers named come as calls."""

from kiebitz.i18n.phrases import phrase
from kiebitz.number_games.claims import Claims
from kiebitz.number_games.closed_row import ClosedRow
from kiebitz.number_games.doubts import Doubts, from_turn
from kiebitz.number_games.pile import Pile, is_in_plain_view
from kiebitz.number_games.rows import shapes_fit
from kiebitz.number_games.table_rows import TableRows
from kiebitz.number_games.watcher import CAMERA_LAG, NumberWatcher, Said, likeliest_numbers
from kiebitz.session import questions
from kiebitz.session.announcer import Sitting, Step
from kiebitz.session.calls import LooseCall
from referee import Message
from referee.events import Call, Claim, Redeal, Reveal
from referee.number_deck import numbers_of
from vision.steady import Lying, TableView

# All in seconds.
_WITHOUT_ARM = 4.0
_BEFORE_ASKING = 1.5
_PATIENCE = 20.0


class NietTwijfelenWatcher(NumberWatcher):
    def __init__(self, sitting: Sitting, asking: questions.Questions) -> None:
        super().__init__(sitting, asking)
        self.look_afresh()

    def look_afresh(self) -> None:
        self._pile = pile = Pile()
        self._doubts = doubts = Doubts(self, lambda: next(iter(pile.visitors(0)), None))
        self._rows = TableRows(self, doubts, pile)
        self._claims = Claims(self, doubts, self._rows, pile)

    def _has_landed(self, row: ClosedRow) -> bool:
        """Whether the pile has changed since a card left this row."""
        pile = self._pile
        if pile.cards and not pile.is_gone and (self._doubts.game.pile or not self._rows.are_full):
            return pile.moved_at > row.whole_at
        if first := pile.newcomer(row.whole_at):
            pile.lies_at(first)
        return bool(first)

    def _has_played(self, player: str, row: ClosedRow) -> bool:
        """One player may pick a card up while another plays."""
        if not (row.missing and self._pile.is_clear and self._has_landed(row)):
            return False
        pile, visitors = self._pile, self._pile.visitors(row.whole_at)
        game = self._doubts.game
        on_top = {card.sighting.shape for card in pile.cards if not card.sighting.is_face_up}
        fitting = [s for s in row.missing if any(shapes_fit([s.shape], [top]) for top in on_top)]
        if len(row.slots) > game.hands[player].size:
            return bool(fitting) or any(slot.shape == game.shape for slot in row.missing)
        # With no call, the card must be seen to lie on the pile.
        if not fitting or any(face.since > pile.landed_at for face in pile.faces()):
            return False
        if player in visitors:
            return True
        is_sole = sum(bool(other.missing) for other in self._rows.values()) == 1
        has_waited = not visitors or pile.now - pile.moved_at > _WITHOUT_ARM
        is_new = min(pile.moved_at, max(s.missing_since or 0 for s in fitting)) > pile.landed_at
        return is_sole and has_waited and is_new and player in self._doubts.may_be_due()

    def _watch_rows(self) -> None:
        game = self._doubts.game
        for player in from_turn(game):
            row = self._rows[player]
            if row.has_returned:
                row.has_returned = False
                self._claims.card_returned(player)
            elif self._has_played(player, row):
                shapes = {c.sighting.shape for c in self._pile.cards} & {
                    s.shape for s in row.missing
                }
                shape = shapes.pop() if len(shapes) == 1 else game.shape
                self._claims.card_seen(player, row.likeliest(shape))
                return

    def _watch_top(self, view: TableView, face: Lying) -> None:
        game = self._doubts.game
        opened = {number for hand in game.hands.values() for number in hand.known(public=True)}
        named = self.name(face, numbers_of(game.deck, game.pile[-1].shape) - opened)
        if named.is_sure and int(named.card) in opened:
            return
        visitors = self._pile.visitors(self._pile.landed_at)

        def decide(card: int | None) -> None:
            self._claims.play_on()
            if self._doubts.game.pile:
                self._doubts.turned_over(card, visitors)

        if named.is_sure:
            self.asking.withdraw("ask.turned-card")
            decide(int(named.card))
        elif view.time - face.since > _BEFORE_ASKING and not self.asking.open:
            message, answers = phrase("ask.turned-card"), likeliest_numbers(face)
            self.asking.ask(message, answers, decide, self.time, _PATIENCE, face.sighting)

    def _pile_taken(self) -> None:
        self._pile.is_gone = True
        self._claims.play_on()
        if self.asking.is_about("ask.turned-card"):
            self.asking.settle()
        elif self.asking.is_about("ask.number-named"):
            self._doubts.ask_verdict()
        elif not self._doubts.is_open and not self._doubts.put_away():
            self._doubts.turned_over(None, [])

    def look(self, view: TableView) -> None:
        pile, rows = self._pile, self._rows
        rows.look(view)
        pile.look(view, rows)
        if pile.moved_at == view.time:
            self.played_at = self.time
        if rows:
            self._watch_rows()
        elif self._doubts.game.pile and not pile.cards:
            pile.find_after_call()
        faces = [
            card
            for card in pile.faces()
            if card.since > pile.claimed_at - CAMERA_LAG and not card.under_hand
        ]
        self.public = [c.sighting for c in view.cards if not c.sighting.is_face_up or c in faces]
        if not self._doubts.game.pile:
            pile.is_gone = False
            is_quiet = all(row.is_clear and not row.missing for row in rows.values())
            if is_quiet and pile.is_clear and not pile.faces():
                pile.note_others()
        elif (
            self._doubts.saw_no_card
            and pile.cards
            and not any(row.missing for row in rows.values())
        ):
            # It was only hidden.
            pile.is_gone = False
            self.asking.withdraw("ask.was-bluff")
        elif pile.is_clear and not pile.is_gone:
            top = max(faces, key=lambda card: card.sighting.confidence, default=None)
            if top and not self._doubts.is_open:
                if is_in_plain_view(top, view.time) or not view.is_covered(top.sighting.corners):
                    self._watch_top(view, top)
            elif not faces and pile.has_vanished():
                self._pile_taken()

    def is_early(self, said: Said) -> bool:
        call, due = said.call, self._doubts.may_be_due()
        if not self._rows or not isinstance(call, LooseCall | Claim | Call):
            return False
        is_wanted = self._claims.awaits_number(call.player) or self.asking.is_about(
            "ask.number-named"
        )
        if is_wanted and (isinstance(call, Claim) or call.word == "claim"):
            return False
        # While hands move, the pile may be ending, or a card landing whose number was not heard.
        others = (row for name, row in self._rows.items() if name != (call.player or due[0]))
        is_unsettled = any(row.missing or not row.is_clear for row in others)
        if call.player is None:
            return len(due) > 1 or is_unsettled
        return call.player not in due or (call.player != due[0] and is_unsettled)

    def _caller(self, word: str) -> str | None:
        """A call with no name is left to the cards, unless only one player can have made it."""
        game = self._doubts.game
        if not game.pile or game.doubter:
            return None
        if word == "doubt":
            callers = self._doubts.possible_doubters()
            return callers[0] if len(callers) == 1 else None
        return game.turn if game.may_pass(game.turn) else None

    def take(self, said: Said) -> None:
        call = said.call
        if isinstance(call, LooseCall) and call.word == "claim":
            claim = Claim(call.player or self._doubts.game.turn, call.number)
            self._claims.number_said(claim, call.player, said)
            return
        if isinstance(call, Claim):
            self._claims.number_said(call, call.player, said)
            return
        self._claims.play_on()
        if isinstance(call, LooseCall):
            if not (caller := self._caller(call.word)):
                return
            call = Call(caller, call.word)
        if isinstance(call, Reveal) and self._doubts.game.pile and not call.verdict:
            self.asking.withdraw("ask.turned-card")
            self._doubts.turned_over(call.number, self._pile.visitors(self._pile.landed_at))
            return
        mover = call.player if isinstance(call, Call) and call.word != "penalty" else None
        passes = self._doubts.passes_before(mover) if mover else []
        self.scribe.write(*passes, Step(call, said.time, said.source))
        if isinstance(call, Redeal):
            self.look_afresh()

    def waiting(self) -> Message | None:
        sizes = sorted({hand.size for hand in self._doubts.game.hands.values()})
        return None if self._rows.are_full else phrase("watch.rows", size=sizes)
