"""The committer: it alone writes what the camera saw, and knows what is still open."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from kiebitz.decoding.costs import MARGIN
from kiebitz.decoding.decoder import Ranked
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import CAMERA, Doubt, History, Move, Standing, foul_key
from kiebitz.decoding.observations import HEARD
from kiebitz.i18n.phrases import phrase
from referee import Foul
from referee.events import Correction, Event

HINDSIGHT = "hindsight"
_AGREEMENT = 0.95
# Rivals that differ only in the story do not hold a move up for longer than this, in seconds.
_PATIENCE = 2.5
# What is written is told again only for a history that is better by this much.
_LOYALTY = 1.0
_RECENT_MOVES = 12
_FOUL_SEEN_FOR = 5.0
_SETTLING = 15.0


class Record(Protocol):
    def write(self, step: Event | Correction, move: Move, is_news: bool) -> int:
        """Add a line for this move, and return its number. Only news is spoken."""
        ...


@dataclass(frozen=True)
class _Written:
    move: Move
    line: int
    is_allowed: bool = False

    def stands_for(self, move: Move) -> bool:
        was_taken_back = self.is_allowed and move.standing is Standing.REFUSED
        is_alike = (self.move.standing is Standing.LEGAL) == (move.standing is Standing.LEGAL)
        same = self.move.event, self.move.is_inferred, str(self.move.event)
        return (
            is_alike
            and not was_taken_back
            and same == (move.event, move.is_inferred, str(move.event))
        )


def _recent(history: History[Any]) -> tuple[int, ...]:
    return history.story[-_RECENT_MOVES:]


def _foul_keys(history: History[Any]) -> set[tuple[str, str | None]]:
    return {(foul.rule, foul.player) for foul, _ in history.fouls}


def _was_it_so(foul: Foul, time: float) -> Doubt:
    question, choices = phrase("ask.was-foul", foul=foul.message), ("yes", "no")
    return Doubt(foul_key(foul, time), time, question, None, "yes-no", choices, matters=False)


def _lost_thread(time: float) -> Doubt:
    return Doubt(f"thread {time:.0f}", time, phrase("watch.lost-thread"), has_no_rivals=True)


def _is_withheld(move: Move, history: History[Any]) -> bool:
    """A disputed foul is written only if the table plays on from it."""
    return bool(move.disputed) and (move.standing is Standing.REFUSED or move is history.last)


class Committer:
    def __init__(self, record: Record) -> None:
        self._record, self._written = record, list[_Written]()
        self._committed: History[Any] | None = None
        self.best: History[Any] | None = None
        self._unproven: list[Doubt] = []
        self._lasting: set[str] = set()

    def _choose(self, beam: Sequence[Ranked], seen: Evidence) -> History[Any]:
        """The best history, but for fouls that do not beat every clean one by far."""
        top, close = beam[0], [one for one in beam if one.total < beam[0].total + MARGIN]
        fewest = min(len(one.history.fouls) for one in close)
        clean = [one for one in close if len(one.history.fouls) == fewest]
        self._unproven = [
            _was_it_so(foul, time)
            for foul, time in top.history.fouls
            if (foul.rule, foul.player) not in _foul_keys(clean[0].history)
            and foul_key(foul, time) not in seen.answers
            and (seen.is_over or seen.time > time + _FOUL_SEEN_FOR)
        ]
        self._unproven += map(_lost_thread, clean[0].history.lost_at)
        disputed = (move.disputed for move in (clean[0].history.moves() if fewest else ()))
        self._unproven += (d for d in disputed if d and seen.time > d.time + _FOUL_SEEN_FOR)
        story = self._committed.story if self._committed and not seen.is_over else ()
        loyal = (
            one
            for one in clean
            if one.total < clean[0].total + _LOYALTY and one.history.story[: len(story)] == story
        )
        return next(loyal, clean[0]).history

    def _is_firm(self, move: Move, beam: Sequence[Ranked], seen: Evidence) -> bool:
        if move.is_told or seen.is_over:
            return True
        if move.is_silent or seen.time < move.ripens:
            return False
        if move.source not in (CAMERA, HEARD):
            return True
        weights = [(math.exp(beam[0].total - one.total), one.history) for one in beam]
        agreed = sum(weight for weight, history in weights if hash(move.event) in _recent(history))
        is_agreed = agreed >= _AGREEMENT * sum(weight for weight, _ in weights)
        return is_agreed or seen.time > move.time + _PATIENCE

    def _write(self, moves: list[Move], kept: int, is_over: bool) -> None:
        dropped, self._written = self._written[kept:], self._written[:kept]
        told = {one.move.event for one in dropped}
        if len(dropped) == 1 and moves[kept:] and dropped[0].move.standing is Standing.LEGAL:
            old, new = dropped[0], moves[kept]
            if type(old.move.event) is type(new.event) and new.standing is Standing.LEGAL:
                fix = Correction("fix", old.line, new.event)
                self._written.append(_Written(new, self._record.write(fix, new, is_news=True)))
                dropped, kept = [], kept + 1
        for one in reversed(dropped):
            self._record.write(Correction("drop", one.line), one.move, is_news=False)
        for move in moves[kept:]:
            self._allow()
            line = self._record.write(move.event, move, is_news=move.event not in told)
            self._written.append(_Written(move, line))
        if is_over:
            self._allow()

    def _allow(self) -> None:
        """The table plays on after a foul, so that move stands."""
        last = self._written[-1] if self._written else None
        if last and last.move.standing is Standing.ALLOWED and not last.is_allowed:
            self._record.write(Correction("allow"), last.move, is_news=False)
            self._written[-1] = _Written(last.move, last.line, is_allowed=True)

    def commit(self, beam: Sequence[Ranked], seen: Evidence, at_once: bool = False) -> list[Move]:
        """Bring the record up to the firm part of the best history; returns the moves added."""
        self.best = best = self._choose(beam, seen)
        if self._committed and best.last is self._committed.last and not seen.is_over:
            return []
        moves, kept = [move for move in best.moves() if not _is_withheld(move, best)], 0
        for at, (written, move) in enumerate(zip(self._written, moves, strict=False)):
            if written.move is not move and not written.stands_for(move):
                break
            self._written[at], kept = _Written(move, written.line, written.is_allowed), at + 1
        firm = [at for at in range(kept, len(moves)) if self._is_firm(moves[at], beam, seen)]
        end = max(firm, default=kept - 1) + 1
        # Passes that end the pile or the game leave their trace, and wait for no further move.
        if at_once or (all(move.is_silent for move in moves[end:]) and self._is_closed(beam, seen)):
            end = len(moves)
        is_retracted = kept < len(self._written) and seen.time > self._written[kept].move.time + 1
        if end > kept or (is_retracted and end == len(moves)) or seen.is_over:
            self._write(moves[:end], kept, seen.is_over)
        history = best
        for _ in range(len(moves) - end):
            history = history.before or history
        if len(self._written) == end:
            self._committed = history
        return moves[kept:end]

    def _is_closed(self, beam: Sequence[Ranked], seen: Evidence) -> bool:
        assert self.best
        last = self.best.last
        return bool(last) and all(
            one.history.length >= self.best.length for one in beam if one.total < beam[0].total + 3
        )

    def open_doubts(self, beam: Sequence[Ranked], seen: Evidence) -> Iterator[Doubt]:
        """What a close rival answers otherwise, to another score; and fouls that are not proven."""
        if not (best := self.best):
            return
        rivals = [
            one.history
            for one in beam
            if one.total < beam[0].total + MARGIN
            and one.history.game.scores() != best.game.scores()
        ]
        for doubt in best.doubts:
            others = (d for rival in rivals for d in rival.doubts if d.key == doubt.key)
            is_open = doubt.has_no_rivals or any(other.assumed != doubt.assumed for other in others)
            if is_open and doubt.lasts and seen.time > doubt.time + _SETTLING:
                self._lasting.add(doubt.key)
            if (is_open or doubt.key in self._lasting) and doubt.key not in seen.answers:
                yield doubt
        yield from self._unproven

    def has_rival_score(self, beam: Sequence[Ranked]) -> bool:
        close = (one.history.game for one in beam if one.total < beam[0].total + MARGIN)
        return len({(*game.scores().values(), *game.winners) for game in close}) > 1

    def is_written(self, doubt: Doubt) -> bool:
        return doubt in self._unproven or self.move_of(doubt) is not None

    def move_of(self, doubt: Doubt) -> Move | None:
        return next((w.move for w in reversed(self._written) if doubt in w.move.doubts), None)
