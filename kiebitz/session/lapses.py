"""Note in the record when a live camera may have missed a part of the game, so that it is asked."""

from math import inf
from typing import TYPE_CHECKING

from kiebitz.i18n.phrases import phrase
from kiebitz.session.table import Table
from kiebitz.storage.questions import OpenQuestion
from kiebitz.storage.unsure import as_comments, unsure
from referee import Message
from referee.outcomes import RoundEnded

if TYPE_CHECKING:
    from vision.tracking.view import TableView

# In seconds: how long it takes to find what lies there after a lapse, and to write it down.
_CATCHING_UP = 5.0
# In seconds: for how long shown hands lie, and how often one spell of slowness is noted.
_SHOWN_FOR, _BETWEEN_NOTES = 15.0, 30.0


def _cards(view: "TableView") -> set[int]:
    return {track.serial for track in view.tracks}


def _faces(view: "TableView") -> set[int]:
    return {track.serial for track in view.tracks if track.is_face_up}


def _is_upright(view: "TableView") -> bool:
    return view.frame.size[1] > view.frame.size[0]


class Lapses:
    """Call `note` in each pass of the game's loop."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._slowness_noted_at = -inf
        # The faces that lay there when an outage began, and its first and last moment.
        self._faces_before: set[int] = set()
        self._away_from = self._away_until = -inf
        self._last: TableView | None = None
        # The latest turns of the picture, each with the cards that lay there.
        self._turns: list[tuple[float, set[int]]] = []

    def _ask(self, message: Message, time: float) -> None:
        """The game is not certain until someone has answered."""
        table, text = self._table, message.text(self._table.language)
        with table.changing():
            if all(one.message.text(table.language) != text for one in unsure(table.match)):
                question = OpenQuestion(round(time, 1), message)
                lines = as_comments([question], table.match.lines, table.language)
                table.scorekeeper.record(list(lines))

    def _has_round_ended(self, since: float) -> bool:
        with self._table.lock:
            entries = self._table.match.timeline.entries
            return any(e.ruling.outcome(RoundEnded) for e in entries if (e.time or 0) > since)

    def _note_slowness(self, view: "TableView", now: float) -> None:
        if view.tracks and now > self._slowness_noted_at + _BETWEEN_NOTES:
            self._slowness_noted_at = now
            self._ask(phrase("lapse.slow"), now)

    def _note_outage(self, view: "TableView", now: float, is_away: bool) -> None:
        if is_away:
            if not self._faces_before:
                self._faces_before, self._away_from = _faces(view), now
            self._away_until = now
        elif self._faces_before and now > self._away_until + _CATCHING_UP:
            was_cleared, self._faces_before = not self._faces_before & _faces(view), set()
            if was_cleared and not self._has_round_ended(self._away_from - _SHOWN_FOR):
                self._ask(message := phrase("lapse.cleared"), now)
                self._table.tell(message)

    def _note_turn(self, view: "TableView", now: float) -> None:
        """Only a card that stays the same one shows that the seats have turned with the picture."""
        last, self._last = self._last or view, view
        if _is_upright(view) != _is_upright(last) and self._table.match.timeline.last:
            self._turns.append((now, _cards(last)))
        if self._turns and now > self._turns[0][0] + _CATCHING_UP:
            _, cards = self._turns.pop(0)
            if not cards & _cards(view):
                self._ask(message := phrase("lapse.turned"), now)
                self._table.tell(message)

    def note(self, view: "TableView | None", is_away: bool, is_slow: bool) -> None:
        table, now = self._table, self._table.now
        if view and not (table.is_paused or table.match.finished):
            if is_slow:
                self._note_slowness(view, now)
            self._note_outage(view, now, is_away)
            self._note_turn(view, now)
