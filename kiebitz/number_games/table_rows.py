"""Find every player's row in Niet twijfelen, also when play began before the camera did."""

from dataclasses import replace

from kiebitz.i18n.phrases import phrase
from kiebitz.number_games.closed_row import ClosedRow
from kiebitz.number_games.doubts import Doubts, from_turn
from kiebitz.number_games.pile import Pile
from kiebitz.number_games.rows import Line, lines_in, seated
from kiebitz.number_games.watcher import NumberWatcher
from referee.events import Claim, Dealer, Row
from vision.steady import TableView

# Seconds of stillness.
_CALM = 0.3
_SHORT_ROWS_CALM = 0.9
# Cards by which the rows of a game that has just begun can differ.
_MOST_UNEVEN = 2


class TableRows(dict[str, ClosedRow]):
    def __init__(self, watcher: NumberWatcher, doubts: Doubts, pile: Pile) -> None:
        self._watcher, self._doubts, self._pile = watcher, doubts, pile
        # False while rows are shorter than the record has them: still being laid, or played from.
        self.are_full = False
        self._searched = 0.0

    def look(self, view: TableView) -> None:
        if not self.are_full and view.time - self._searched > _CALM:
            self._searched = view.time
            self._find(view)
        for row in self.values():
            row.look(view)

    def _find(self, view: TableView) -> None:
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
            # Where calls have kept count from the start, a short row is one that is hard to see.
            is_unknown = not any(hand.plays for hand in game.hands.values())
            longest = max(len(other.cards) for other in lines)
            return (
                is_unknown and longest - _MOST_UNEVEN <= len(line.cards) <= game.hands[player].size
            )

        if calm > _CALM and (found := seated(lines, game.players, view.size, is_full)):
            self._adopt(found, view, are_full=True)
        elif calm > _SHORT_ROWS_CALM and (
            found := seated(lines, game.players, view.size, is_short)
        ):
            held = [len(row.slots) for row in self.values()]
            is_longer = not held or sum(len(line.cards) for line in lines) > sum(held)
            if is_longer and self._pile.may_have_begun():
                self._adopt(found, view, are_full=False)

    def _adopt(self, found: dict[str, Line], view: TableView, are_full: bool) -> None:
        game, self.are_full = self._doubts.game, are_full
        is_new = are_full and not any(hand.plays for hand in game.hands.values())
        for player, line in found.items():
            self[player] = ClosedRow(line, is_new, view.time)
            self._watcher.seats.move(player, line.bearing(view.size))
            if is_new and not any(game.hands[player].numbers):
                self._lay_row(Row(player, tuple(card.sighting.shape for card in line.cards)))
        self._pile.look(view, self)
        if is_new:
            self._pile.note_others()
        elif top := self._pile.newcomer(-1):
            self._pile.lies_at(top)

    def catch_up(self) -> None:
        """Play goes on from short rows, so their missing cards were played before we watched."""
        if self.are_full or not self:
            return
        self.are_full, game = True, self._doubts.game
        owed = {name: game.hands[name].size - len(row.slots) for name, row in self.items()}
        if max(owed.values()) > 0:
            self._watcher.sitting.remark(self._watcher.time, phrase("watch.began-unseen-pile"))
        while max(owed.values()) > 0:
            game = self._doubts.game
            player = next(name for name in from_turn(game) if owed[name] > 0)
            lead_up = (
                self._doubts.passes_before(player)
                if game.pile
                else [self._watcher.inferred(Dealer(player))]
            )
            self._watcher.scribe.write(*lead_up, self._watcher.inferred(Claim(player, None)))
            owed[player] -= 1

    def _lay_row(self, row: Row) -> None:
        game, backwards = self._doubts.game, replace(row, cards=row.cards[::-1])
        if game.objection(row) and not game.objection(backwards):
            # The sheet does not say which end of a row is the low one.
            row = backwards
            for slot in self[row.player].slots:
                slot.place = len(row.cards) + 1 - (slot.place or 0)
        self._watcher.scribe.let_stand(
            self._watcher.scribe.write(self._watcher.seen(row)), self._watcher.time
        )
