"""The pile between the rows in Niet twijfelen: who reached for it, and what lies on top."""

from collections import deque
from collections.abc import Mapping

import numpy as np

from kiebitz.number_games.closed_row import ClosedRow
from kiebitz.number_games.rows import centre
from vision import geometry
from vision.steady import Lying, TableView

# In card widths.
_ON_PILE = 0.9
_BESIDE_PILE = 2.2
# In fifths of the picture's height, until a pile has been seen.
_NEAR_THE_MIDDLE = 1.3
# In seconds.
_CALM = 0.4
_GONE_AFTER = 0.7
_LONGER_THAN_A_GLIMPSE = 1.0


def is_in_plain_view(card: Lying, now: float) -> bool:
    is_sure = card.sighting.confidence > 0.95 and not card.under_hand
    return is_sure and now - card.since > _LONGER_THAN_A_GLIMPSE


class Pile:
    def __init__(self) -> None:
        # Where the pile lies or last lay.
        self._place: Lying | None = None
        # The cards between the rows, and where those lay that are no pile, such as the stock.
        self._inner: list[Lying] = []
        self._others: list[np.ndarray] = []
        self._area = np.zeros((4, 2))
        self._visits: deque[tuple[float, str]] = deque(maxlen=200)
        self.is_clear = False
        self._table: object = None
        # It was taken away, and the record does not have its end yet.
        self.is_gone = False
        # On the camera's clock. A card is claimed when it enters the record, and lands when seen.
        self.now = self.moved_at = self.claimed_at = self.landed_at = 0.0
        self._present_at = -np.inf

    def _within(self, reach: float) -> list[Lying]:
        """Nearest first."""
        spot, width = self._area.mean(axis=0), geometry.length(self._area[1] - self._area[0])
        near = [(geometry.length(centre(card) - spot) / width, card) for card in self._inner]
        return [card for far, card in sorted(near, key=lambda pair: pair[0]) if far < reach]

    def _is_other(self, card: Lying) -> bool:
        return any(
            geometry.length(centre(card) - at) < 0.7 * card.sighting.width for at in self._others
        )

    def look(self, view: TableView, rows: Mapping[str, ClosedRow]) -> None:
        self.now, middle = view.time, np.array(view.size) / 2

        def is_inner(card: Lying) -> bool:
            inside = geometry.length(centre(card) - middle)
            return all(
                card not in row.cards
                and geometry.length(centre(card) - row.line.origin) > inside / 2
                for row in rows.values()
            )

        if (table := (view.cards, len(rows))) != self._table:
            self._table, self._inner = table, [card for card in view.cards if is_inner(card)]
        if self._place is None:
            side = min(view.size) / 10
            self._area = geometry.outline(middle, np.array([0, -side]), np.array([side, 0]))
        for root in view.arms_over(self._area) if rows else []:
            nearest = min(rows, key=lambda name: geometry.length(rows[name].line.origin - root))
            self._visits.append((view.time, nearest))
        self.moved_at = view.motion.last_moved(self._area)
        self.is_clear = view.time - self.moved_at >= _CALM and not self._is_hidden(view)
        if self._place and (here := self.cards):
            self._present_at = view.time
            self.lies_at(here[0])

    def _is_hidden(self, view: TableView) -> bool:
        """What has been plainly read there for a while is not under an arm."""
        if not view.is_covered(self._area):
            return False
        return not any(
            is_in_plain_view(card, view.time) for card in self._within(_BESIDE_PILE / 1.5)
        )

    def lies_at(self, card: Lying) -> None:
        self._place, self._area = card, card.sighting.corners

    def note_others(self) -> None:
        """No pile lies there now."""
        self._others = [centre(card) for card in self._inner]

    @property
    def cards(self) -> list[Lying]:
        return (
            [card for card in self._within(_ON_PILE) if not self._is_other(card)]
            if self._place
            else []
        )

    def newcomer(self, since: float) -> Lying | None:
        """A card that may open a pile."""
        backs = [
            c
            for c in self._within(_BESIDE_PILE if self._place else _NEAR_THE_MIDDLE)
            if c.since > since and not c.sighting.is_face_up
        ]
        fresh = [card for card in backs if not self._is_other(card)]
        # The last pile may have been taken away with no clear view of the empty table.
        again = [card for card in self._within(_ON_PILE) if card in backs and self._place]
        card = next(iter(fresh + again), None)
        if card:
            self._others = [
                at
                for at in self._others
                if geometry.length(at - centre(card)) > card.sighting.width
            ]
        return card

    def may_have_begun(self) -> bool:
        return any(card.sighting.shape for card in self._within(_ON_PILE))

    def find_after_call(self) -> None:
        """With no rows in view, the calls tell when there is a pile to look for."""
        if self._present_at < self.claimed_at and (first := self.newcomer(self.claimed_at - 2)):
            self.lies_at(first)

    def has_vanished(self) -> bool:
        was_there = max(self.landed_at, self.claimed_at) <= self._present_at < self.moved_at
        # With no arm seen, the top card may only have been missed at the first look.
        patience = _GONE_AFTER * (1 if self.visitors(self._present_at - 1) else 3)
        return was_there and not self.cards and self.now - self.moved_at > patience

    def faces(self) -> list[Lying]:
        near = self._within(_BESIDE_PILE)
        return [card for card in near if card.sighting.is_face_up and not self._is_other(card)]

    def visitors(self, since: float) -> list[str]:
        """Whose arms were over the pile, the latest first."""
        return list(dict.fromkeys(name for time, name in reversed(self._visits) if time > since))
