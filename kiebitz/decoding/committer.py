"""The committer: it alone writes what the camera saw into the record, and keeps that up to date."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import NamedTuple

from kiebitz.decoding.checks import checks
from kiebitz.decoding.confusion import note_confusion
from kiebitz.decoding.decoder import MARGIN, SETTLED_AFTER, Decoder, Ranked
from kiebitz.decoding.doubts import (
    PATIENCE,
    RIVAL_NAME,
    Doubt,
    doubts,
    half_read,
)
from kiebitz.decoding.history import Move, Rival
from kiebitz.decoding.lines import HINDSIGHT, Line, lines, with_notes
from kiebitz.decoding.observations import HEARD
from kiebitz.decoding.rivals import compared, is_refuted
from kiebitz.storage.questions import Ask
from referee import Foul, Match, Ruling
from referee.events import Correction, Dealer, Event, Reveal, Row
from referee.notation import noted

Write = Callable[[Event | Correction, float, Mapping[str, str]], Ruling]
# What is written is told otherwise only for a history that is better by this much.
_LOYALTY = 1.0
# In seconds: a hand may go on with its move for this long, and take a foul back for this long.
_QUIET, _FOUL_SEEN_FOR = 1.2, 5.0
# In seconds: a shorter gap hides no move.
_SHORTEST_GAP = 2.0


class News(NamedTuple):
    ruling: Ruling
    is_aloud: bool


class _Written(NamedTuple):
    line: Line
    number: int


def _is_same_step(one: Line, other: Line) -> bool:
    """Only a row's cards have an order."""
    ours, theirs = (str(line.step).split() for line in (one, other))
    is_same = ours == theirs if isinstance(one.step, Row) else sorted(ours) == sorted(theirs)
    return is_same and one.accuses == other.accuses


class Committer:
    """It goes on from the record as it stands, and rewrites only its own lines."""

    def __init__(self, match: Match, decoder: Decoder, write: Write) -> None:
        self._match, self._decoder, self._write = match, decoder, write
        self.best, self._since = decoder.best, decoder.seen.time
        self.first = list(self.best.last.back_to(-1))[-1]
        self._is_dealer_named = any(isinstance(e.event, Dealer) for e in match.timeline.entries)
        self.doubts: dict[Move, Doubt] = {}
        self.has_rival_result = False
        # The record's last move can carry a question that finds no line of the camera's.
        last = [entry for entry in match.timeline.entries if not entry.ruling.fouls][-1:]
        self._written = [_Written(Line(e.event, self.first, dict(e.notes)), e.line) for e in last]
        self._earlier = [written.line for written in self._written]
        self._state: object = None
        self._refuted: set[Rival] = set()
        self._half_read: dict[Hashable, float] = {}

    @property
    def written(self) -> list[Move]:
        """The moves that the record has, in order."""
        return list(dict.fromkeys(written.line.move for written in self._written))

    def choose(self) -> Ranked:
        beam, last = self._decoder.beam, self.best.last
        close = (one for one in beam if one.total < beam[0].total + _LOYALTY)
        loyal = (one for one in close if last in one.history.last.back_to(last.depth - 1))
        chosen = beam[0] if self._decoder.seen.is_over else next(loyal, beam[0])
        self.best = chosen.history
        return chosen

    def _is_refuted(self, rival: Rival) -> bool:
        """Only the moves of the last minutes can be news."""
        if rival.until.time > self._decoder.seen.time - SETTLED_AFTER:
            (self._refuted.add if is_refuted(rival, self.best.last) else self._refuted.discard)(
                rival
            )
        return rival in self._refuted

    def _note_half_read(self) -> None:
        """The tracks are soon forgotten, and the doubt must not be."""
        found = list(half_read(self.best, self._decoder.seen))
        for move, _ in found:
            self._half_read.pop(move.signature, None)
        self._half_read |= {move.signature: odds for move, odds in found if odds > RIVAL_NAME}
        for move in self.best.last.back_to(0) if self._half_read else ():
            if odds := self._half_read.get(move.signature):
                self.doubts.setdefault(move, Doubt()).others["name"] = odds, None

    def _is_ripe(self, move: Move, now: float) -> bool:
        age, is_firm = now - move.end, self.doubts.get(move, Doubt()).is_firm
        if move.is_private:
            return False
        if move.foul and not move.is_taken_back:
            return age > _FOUL_SEEN_FOR
        is_typed = move.call and move.call.source != HEARD and not move.taken
        is_prompt = is_typed or move.outcomes or self._decoder.seen.is_blind or age > _QUIET
        return bool(move.act) and (age > PATIENCE or bool(is_prompt and (is_firm or is_typed)))

    def _wanted(self, moves: list[Move]) -> list[Line]:
        seen = self._decoder.seen
        found = [*self._earlier, *lines(moves, self.doubts, seen.is_over)]
        asks = [(move.time, doubt.ask) for move, doubt in self.doubts.items() if doubt.ask]
        accused = {line.move for line in found if line.accuses}
        fouls = (move for move in moves if move.foul and not move.is_taken_back)
        asks += [(move.time, Ask.FOUL) for move in fouls if move not in accused]
        # An answer settles the record so far, and then later play cannot show who doubted.
        unnamed = (line.move for line in found if "who" in line.notes)
        asks += [
            (m.time, Ask.DOUBTER) for m in unnamed if self.doubts.get(m, Doubt()).ask is Ask.BLUFF
        ]
        # All that came after the last move rests on that one.
        last = max((move.time for move in moves), default=math.inf)
        checked = checks(self.best, moves, seen, self._since, self._is_dealer_named)
        asks += [(min(time, last), ask) for time, ask in checked]
        gaps = (
            g
            for g in seen.gaps[1 : len(seen.gaps) - seen.is_blind]
            if g.end > max(self._since, g.start + _SHORTEST_GAP)
        )
        return with_notes(found, dict.fromkeys(asks), gaps)

    def _safe(self, line: Line) -> tuple[Event | Correction, dict[str, str]]:
        """The line as the record takes it without a foul that nobody saw."""
        step, notes, game = line.step, dict(line.notes), self._match.timeline.game
        if isinstance(step, Reveal) and not game.objection(Reveal(step.number)):
            step = Reveal(step.number)
        if not (isinstance(step, Correction) or line.accuses):
            objection = game.objection(step := noted(step, notes))
            effects = [objection] if objection else game.copy().apply(step, 1)
            notes |= {"foul": "open"} if any(isinstance(one, Foul) for one in effects) else {}
        return step, notes

    def _renoted(self, written: _Written, line: Line) -> Iterator[News]:
        """The same move, now more or less sure."""
        old, number = written
        entry = self._match.timeline.entry_on(number)
        if line.notes != old.notes and entry and not line.accuses:
            kept = {key: value for key, value in entry.notes.items() if key == "foul"}
            event = noted(entry.event, line.notes)
            number = self._write(
                Correction("fix", number, event), line.move.time, {**line.notes, **kept}
            ).line
        self._written[self._written.index(written)] = _Written(line, number)
        if line.is_aloud and not old.is_aloud and entry and entry.ruling.outcomes:
            yield News(entry.ruling, True)

    def _rewritten(self, kept: int, wanted: list[Line]) -> Iterator[News]:
        dropped, self._written = self._written[kept:], self._written[:kept]
        for line, number in reversed(dropped):
            if not isinstance(line.step, Correction):
                self._write(Correction("drop", number), line.move.time, {"source": HINDSIGHT})
        told = {(str(line.step), line.is_aloud) for line, _ in dropped}
        for line in wanted[kept:]:
            step, notes = self._safe(line)
            last = self._match.timeline.last
            if isinstance(step, Correction) and (not last or last.ruling.accepted):
                self._written.append(_Written(line, 0))
                continue
            ruling = self._write(step, line.move.time, notes)
            self._written.append(_Written(line, ruling.line))
            is_told = {(str(line.step), True), (str(line.step), line.is_aloud)} & told
            if not (is_told or isinstance(step, Correction)):
                yield News(ruling, line.is_aloud)

    def _withdraw_stray_fouls(self) -> None:
        """A guess that has become firm can turn a later line into a foul that nobody saw."""
        for at, (line, number) in enumerate(self._written):
            entry = self._match.timeline.entry_on(number) if line.move is not self.first else None
            if entry and entry.ruling.fouls and not (line.accuses or "foul" in entry.notes):
                fix = Correction("fix", number, noted(entry.event, line.notes))
                ruling = self._write(fix, line.move.time, {**line.notes, "foul": "open"})
                self._written[at] = _Written(line, ruling.line)

    def _ripe(self, wanted: list[Line], now: float) -> int:
        """How many of the lines can be written. A foul holds up all that follows."""
        ripe = 0
        for at, line in enumerate(wanted, 1):
            if line.move is self.first or self._is_ripe(line.move, now):
                ripe = at
            elif line.move.foul:
                break
        return ripe

    def commit(self, at_once: bool = False) -> list[News]:
        """Bring the record up to the best history. Returns what is new to the players."""
        seen, chosen = self._decoder.seen, self.choose()
        best = chosen.history
        close = (
            o for o in self._decoder.beam if o is not chosen and o.total < chosen.total + MARGIN
        )
        live = [
            rival for o in close if (rival := compared(best, o.history, o.total - chosen.total))
        ]
        self.has_rival_result = any(rival.question for rival in live)
        now = math.inf if at_once or seen.is_over else seen.time
        beaten = (rival for rival in best.rivals if not self._is_refuted(rival))
        self.doubts = doubts((*beaten, *live), now)
        self._note_half_read()
        note_confusion(self.doubts, chosen, seen)
        state = (
            best.last,
            seen.time // 5,
            [(m, d.is_firm, d.ask, d.is_confused) for m, d in self.doubts.items()],
        )
        if state == self._state and now != math.inf:
            return []
        wanted = self._wanted(list(best.last.back_to(0))[::-1])
        ripe = len(wanted) if now == math.inf else self._ripe(wanted, now)
        news, kept = list[News](), 0
        for written, line in zip(list(self._written), wanted, strict=False):
            if written.line.step is not line.step and not _is_same_step(written.line, line):
                break
            if written.line != line and kept < ripe:
                news += self._renoted(written, line)
            kept += 1
        is_stale = kept < len(self._written) and now > self._written[kept].line.move.end + PATIENCE
        if ripe > kept or (is_stale and ripe == len(wanted)):
            # An `allow` goes with the move that it allows.
            kept -= kept < len(self._written) and isinstance(
                self._written[kept].line.step, Correction
            )
            news += self._rewritten(kept, wanted[: max(ripe, kept)])
        if self._match.fouls:
            self._withdraw_stray_fouls()
        self._state = state if len(self._written) == len(wanted) == ripe else None
        return news
