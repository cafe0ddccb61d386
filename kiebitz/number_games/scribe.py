"""Write what the camera and the calls tell, and keep it right as more becomes known."""

from dataclasses import replace

from kiebitz.session.announcer import Sitting, Step
from referee.events import Event
from referee.timeline import Entry


class Scribe:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting

    @property
    def last(self) -> Entry | None:
        return next(reversed(self._sitting.match.timeline.entries), None)

    def write(self, *steps: Step) -> Entry:
        self._sitting.enter(*map(str, steps))
        assert self.last
        return self.last

    def let_stand(self, entry: Entry, time: float) -> None:
        """The table plays on from a refused move."""
        if entry is self.last and not (entry.ruling.accepted or entry.settled):
            game = self._sitting.match.timeline.game
            if game.can_allow(entry.ruling.fouls[0]):
                self._sitting.enter(f"@{time:.1f} allow source=camera")

    def amend(self, entry: Entry, event: Event, aloud: bool = False, source: str = "") -> Entry:
        """Tell a move again in more detail. Only a foul that this brings out is announced."""
        sitting, known = self._sitting, {found.rule for found in entry.ruling.fouls}
        step = Step(event, entry.time or 0, source or entry.notes.get("source", "camera"))
        step = replace(step, is_inferred=entry.notes.get("inferred") == "yes")
        # After a fix, a player's undo would take back the detail and not the move.
        is_latest = entry.line == len(sitting.match.lines) and entry is self.last
        if is_latest and entry.ruling.accepted and " fix " not in sitting.match.lines[-1]:
            sitting.record([f"@{step.time:.1f} undo source=hindsight", str(step)])
            entry = self.last or entry
        else:
            sitting.record([str(step).replace(" ", f" fix {entry.line} ", 1)])
        if aloud or {found.rule for found in entry.ruling.fouls} - known:
            sitting.announce(entry.ruling)
        return entry

    def take_back(self, entry: Entry, time: float) -> None:
        if not entry.dropped and entry.ruling.accepted:
            self._sitting.enter(f"@{time:.1f} drop {entry.line} source=camera")
