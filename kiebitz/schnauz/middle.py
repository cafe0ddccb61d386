"""Follow the three middle cards through a round: swaps, replacements and illegal changes."""

from dataclasses import dataclass, replace

from kiebitz.i18n.phrases import phrase
from kiebitz.schnauz.chronicle import Chronicle
from kiebitz.schnauz.stories import Change, Story
from kiebitz.seats import turn_between
from kiebitz.session import questions
from kiebitz.session.announcer import Step
from referee.cards import UNSEEN
from referee.events import Middle

# One arm's single swaps this close together may be a slow swap of three.
_SLOW_SWAP_SECONDS = 5.0
_PATIENCE = 10.0


@dataclass(frozen=True)
class Visit:
    """What happened over the middle between two moments of calm.

    `cards` and the bearings of the `arms` are in the order in which they came to rest.
    """

    cards: tuple[str, ...]
    time: float
    arms: tuple[float, ...] = ()
    looks_replaced: bool = False
    # The middle lay still in between, and could not be read.
    has_gap: bool = False
    # For each of `cards`, the one that lay at its place before.
    replaced: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Run:
    """Single swaps by one arm, and the stories from before the first of them."""

    middle: tuple[str, ...]
    stories: list[Story]
    last: Change
    count: int


def _missing(cards: tuple[str, ...], others: tuple[str, ...]) -> tuple[str, ...]:
    rest = list(cards)
    for card in others:
        if card in rest:
            rest.remove(card)
    return tuple(rest)


class MiddleJudge:
    def __init__(self, chronicle: Chronicle, asking: questions.Questions) -> None:
        self._chronicle, self._asking = chronicle, asking
        self.reset()

    def reset(self) -> None:
        self._run: _Run | None = None
        # A visit that was refused or is in question, and whose cards still lie there.
        self._doubtful: Visit | None = None
        self._refused_line = 0

    @property
    def _recorded(self) -> tuple[str, ...]:
        now = self._chronicle.round
        return tuple(now.cards.middle) if now else ()

    def _change(self, visit: Visit, before: tuple[str, ...]) -> Change:
        given, taken = _missing(visit.cards, before), _missing(before, visit.cards)
        arm = visit.arms[-1] if visit.arms else None
        return Change(given, taken, visit.time, arm, visit.looks_replaced and len(given) == 3)

    def _is_one_arm(self, *arms: float | None) -> bool:
        seen = [arm for arm in arms if arm is not None]
        reach = self._chronicle.seats.spacing / 2
        return 0 < len(seen) == len(arms) and all(
            abs(turn_between(seen[0], arm)) < reach for arm in seen
        )

    def _note_refusal(self, visit: Visit, is_accepted: bool) -> None:
        self._run = None
        self._doubtful = None if is_accepted else visit
        self._refused_line = 0 if is_accepted else len(self._chronicle.sitting.match.lines)

    def _record(self, visit: Visit, change: Change) -> None:
        if self._chronicle.round and not self._chronicle.change(change):
            self._note_refusal(visit, self._chronicle.refuse(change))

    def _as_turns(self, visit: Visit, change: Change) -> None:
        arms = (visit.arms[0], visit.arms[-1]) if visit.arms else (None, None)
        by_place = dict(zip(visit.cards, visit.replaced, strict=False))
        in_order = tuple(by_place.get(card, UNSEEN) for card in change.given)
        takings = in_order if sorted(in_order) == sorted(change.taken) else change.taken
        for given, taken, arm in zip(change.given, takings, arms, strict=True):
            self._record(visit, Change((given,), (taken,), visit.time, arm))

    def _two_changed(self, visit: Visit, change: Change) -> None:
        one_arm = self._is_one_arm(*visit.arms) and UNSEEN not in change.given + change.taken
        if visit.has_gap or (visit.arms and not one_arm):
            return self._as_turns(visit, change)

        def decide(is_foul: bool | None) -> None:
            self._doubtful = None
            if not self._chronicle.round:
                return
            # Unanswered, it is a foul only if one arm was seen to do it in one visit.
            if one_arm if is_foul is None else is_foul:
                self._note_refusal(visit, self._chronicle.refuse(change))
            else:
                self._as_turns(visit, change)

        self._doubtful = visit
        return self._asking.ask(
            phrase("ask.two-cards"), questions.YES_OR_NO, decide, visit.time, _PATIENCE
        )

    def _run_before(self, change: Change) -> _Run | None:
        """The single swaps that this change may continue."""
        run = self._run
        if run and self._is_one_arm(run.last.arm, change.arm) and self._chronicle.stories[0].steps:
            is_soon = change.time - run.last.time < _SLOW_SWAP_SECONDS * len(change.given)
            return run if is_soon else None
        return None

    def _ends_slow_swap(self, visit: Visit, change: Change) -> bool:
        """Record the run as one swap of three, if this change completes that."""
        run, chronicle = self._run_before(change), self._chronicle
        if not run or run.count + len(change.given) != 3:
            return False
        whole, singles = (
            self._change(replace(visit, looks_replaced=False), run.middle),
            chronicle.stories,
        )
        chronicle.stories = run.stories
        if len(whole.given) == 3 and chronicle.change(whole):
            self._run = None
            return True
        chronicle.stories = singles
        return False

    def _one_changed(self, visit: Visit, change: Change) -> None:
        run = self._run_before(change) or _Run(self._recorded, self._chronicle.stories, change, 0)
        self._run = replace(run, last=change, count=run.count + 1)
        self._record(visit, change)

    def play_on(self) -> None:
        """The table goes on from a refused move, so it stands."""
        if self._asking.is_about("ask.two-cards"):
            self._asking.settle()
        entries = self._chronicle.sitting.match.timeline.entries
        if self._doubtful and entries and entries[-1].line == self._refused_line:
            ruling = entries[-1].ruling
            if not ruling.accepted and self._chronicle.game.can_allow(ruling.fouls[0]):
                self._chronicle.enter(f"@{self._doubtful.time:.1f} allow source=camera")
        self._doubtful = None

    def _after_doubt(self, doubtful: Visit, visit: Visit) -> Visit:
        before = self._recorded
        is_finished = (
            len(_missing(visit.cards, before)) == 3 > len(_missing(doubtful.cards, before))
        )
        if is_finished and (not visit.arms or self._is_one_arm(*doubtful.arms, *visit.arms)):
            if self._asking.is_about("ask.two-cards"):
                self._asking.withdraw("ask.two-cards")
            elif len(_missing(doubtful.cards, before)) == 2:
                self._chronicle.enter(
                    f"@{visit.time:.1f} drop {self._refused_line} source=hindsight"
                )
            self._doubtful = None
            return replace(visit, looks_replaced=False)
        if self._asking.is_about("ask.two-cards"):
            self._asking.settle()
        # A card of the refused move has gone, and nothing else has changed: it is being put right.
        brought = _missing(doubtful.cards, before)
        is_mended = bool(_missing(brought, visit.cards)) and len(_missing(visit.cards, before)) != 2
        if self._doubtful and not is_mended:
            self.play_on()
        self._doubtful = None
        return visit

    def judge(self, visit: Visit) -> None:
        if self._doubtful:
            visit = self._after_doubt(self._doubtful, visit)
        if not self._chronicle.round:
            self._note_refusal(
                visit, self._chronicle.enter(Step(Middle(visit.cards), visit.time, "camera"))
            )
            return
        change = self._change(visit, self._recorded)
        if change.given and self._ends_slow_swap(visit, change):
            return
        if len(change.given) == 1:
            self._one_changed(visit, change)
        elif change.given:
            self._run = None
            (self._two_changed if len(change.given) == 2 else self._record)(visit, change)
