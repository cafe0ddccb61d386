"""Keep the record in step with the likeliest story of the round."""

from kiebitz.i18n.phrases import phrase
from kiebitz.schnauz import stories
from kiebitz.schnauz.stories import Change, Story
from kiebitz.seats import Seats
from kiebitz.session.announcer import Sitting, Step
from referee import InputError
from referee.events import Call, Middle, Swap
from referee.schnauz.game import Schnauz
from referee.schnauz.round import Round


class Chronicle:
    def __init__(self, sitting: Sitting, seats: Seats) -> None:
        self.sitting, self.seats = sitting, seats
        self.start_afresh()

    @property
    def game(self) -> Schnauz:
        game = self.sitting.match.timeline.game
        assert isinstance(game, Schnauz)
        return game

    @property
    def round(self) -> Round | None:
        return self.game.round

    def start_afresh(self) -> None:
        """What the record holds now is no longer open to another telling."""
        self.stories = [Story(self.game.copy())]
        self._written: tuple[Step, ...] = ()
        self.seats.seat(self.game.players)

    def tell(self, candidates: list[Story]) -> None:
        """Record the first candidate, taking back whatever it tells differently."""
        self.stories, steps = candidates, candidates[0].steps
        pairs = enumerate(zip(steps, self._written, strict=False))
        shared = next(
            (at for at, (new, old) in pairs if new != old), min(len(steps), len(self._written))
        )
        stale = self._written[shared:]
        undos = [f"@{steps[-1].time:.1f} undo source=hindsight"] * len(stale)
        rulings = self.sitting.record([*undos, *map(str, steps[shared:])])[len(stale) :]
        self._written = steps
        if stale and self.sitting.display:
            retold = phrase("watch.retold", count=len(stale)).text(self.sitting.language)
            self.sitting.display.show(f"     ~ {retold}", "dim")
        for step, ruling in zip(steps[shared:], rulings, strict=True):
            self.sitting.announce(ruling, aloud=step not in stale)
        if not self.round:
            self.start_afresh()

    def enter(self, *steps: Step | str) -> bool:
        """Record lines as they are. Returns whether the last one was accepted."""
        try:
            return self.sitting.enter(*map(str, steps))[-1].accepted
        finally:
            self.start_afresh()

    def change(self, change: Change) -> bool:
        """Record a change of the middle, if any legal story holds it."""
        if candidates := stories.after_change(self.stories, change, self.seats):
            self.tell(candidates)
        return bool(candidates)

    def refuse(self, change: Change) -> bool:
        """Put a change that no story explains before the referee, as the arm's owner's move."""
        assert self.round
        story, playing = self.stories[0], self.round.playing
        player = self.round.turn or playing[0]
        if change.arm is not None:
            player = self.seats.nearest(playing, change.arm)
        *passes, swap = stories.swap_steps(story, change, player)
        if change.looks_replaced:
            passes, swap = [], Step(Middle(change.given), change.time, "camera")
        return self.enter(*passes, swap)

    def call(self, step: Step) -> None:
        if candidates := stories.after_call(self.stories, step) if self.round else []:
            self.tell(candidates)
        else:
            self.enter(step)

    def hear(self, word: str, time: float, source: str) -> None:
        """A call with no name may be anyone's, since the passes before it can have been silent."""
        playing = self.round.playing if self.round else []
        steps = [Step(Call(player, word), time, source) for player in playing]
        if candidates := stories.after_call(self.stories, *steps):
            self.tell(candidates)
        elif player := self.round and self.round.turn:
            self.enter(Step(Call(player, word), time, source))
        else:
            raise InputError(f"it is nobody's turn; say who: NAME {word}")

    def forget(self, cards: set[str], time: float) -> bool:
        """Withdraw what the camera reported of some cards in this round."""
        fixes = []
        for entry in reversed(self.sitting.match.timeline.entries):
            event = entry.event
            was_seen = entry.notes.get("source") == "camera" and entry.ruling.accepted
            masked = stories.without(event, cards) if isinstance(event, Swap | Middle) else event
            if was_seen and masked != event:
                fixes.append(f"@{time:.1f} fix {entry.line} {masked} source=camera inferred=yes")
            if any(said.key == "schnauz.new-round" for said in entry.ruling.said):
                break
        self.sitting.record(fixes)
        self.start_afresh()
        return bool(fixes)
