"""Pair the numbers that were called with the cards that were played, in order."""

from collections.abc import Iterator
from dataclasses import replace

from kiebitz.decoding.costs import COSTS
from kiebitz.decoding.history import Move
from kiebitz.decoding.observations import HEARD, Said
from kiebitz.games.niet_twijfelen.memory import Story
from referee.events import Claim, Reveal

# In seconds: how early and how late a number usually comes, and how late at the very most.
_EARLY, _LATE, _LATEST = -1.2, 2.5, 15.0
_REPEATED_WITHIN = 6.0


def _delay_cost(seconds: float) -> float:
    outside = max(0, seconds - _LATE, _EARLY - seconds)
    return 0.1 * abs(seconds - 1) + min(COSTS.unlikely_move, COSTS.late_call_per_second * outside)


def named(history: Story, back: int, move: Move, number: int, may_foul: bool) -> Story | None:
    assert isinstance(move.event, Claim)
    return history.retold(
        {back: [replace(move, event=replace(move.event, number=number))]}, may_foul
    )


def paired(history: Story, call: Said, number: int) -> Iterator[Story]:
    """The history with this number on each card that may still lack it."""
    skipped = 0
    for back, (move, _) in enumerate(history.backwards()):
        event = move.event
        if isinstance(event, Reveal):
            # Players read out the card that was turned.
            if event.number == number and call.time - move.time < _REPEATED_WITHIN:
                yield history.charged(COSTS.move)
            return
        if not isinstance(event, Claim):
            continue
        if event.number is not None or call.time - move.time > _LATEST:
            if event.number == number and call.time - move.time < _REPEATED_WITHIN:
                yield history.charged(COSTS.unlikely_silent_move)
            return
        if call.player in (None, event.player) and number in history.game.deck:
            may_foul = call.source != HEARD
            if told := named(history, back, replace(move, source=call.source), number, may_foul):
                yield told.charged(_delay_cost(call.time - move.time))
        if (skipped := skipped + 1) > 2:
            return
