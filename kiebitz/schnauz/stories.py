"""Legal accounts of what the camera saw. Passes and knocks leave no trace, so several may fit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from kiebitz.seats import Seats
from kiebitz.session.announcer import Step
from referee.cards import UNSEEN
from referee.events import Call, Dealer, Middle, Redeal, Show, Swap
from referee.schnauz.game import Schnauz
from referee.schnauz.round import Phase, is_blitz

_KEPT = 24
# Costs are minus log odds.
_PASS = 0.35
_WORST_ARM = 5.0
_LOOKS_OTHERWISE = 5.0
_REDEAL = 12.0


@dataclass(frozen=True)
class Change:
    """The middle changed. `arm` is the bearing that the arm came from, if one was seen."""

    given: tuple[str, ...]
    taken: tuple[str, ...]
    time: float
    arm: float | None = None
    looks_replaced: bool = False


@dataclass(frozen=True)
class Story:
    game: Schnauz
    steps: tuple[Step, ...] = ()
    cost: float = 0

    def then(self, steps: Sequence[Step], cost: float = 0) -> "Story | None":
        """The story with these steps added, or None if one of them is illegal."""
        game = self.game.copy()
        for step in steps:
            if game.objection(step.event):
                return None
            game.apply(step.event, 0)
        return Story(game, (*self.steps, *steps), self.cost + cost)

    def passes_before(self, player: str | None, time: float) -> list[Step]:
        """The passes that bring the turn to a player; for None, all that are left."""
        now = self.game.round
        if not now or not now.turn or (player and player not in now.due):
            return []
        passing = now.due[: now.due.index(player)] if player else now.due
        if not player and now.phase is Phase.TURNS:
            passing = [name for name in passing if name not in now.passers]
        return [inferred(name, "pass", time) for name in passing]

    def closing(self, time: float, knocker: str | None = None) -> list[Step]:
        """The unheard knock and last turns that lead to the showdown."""
        now = self.game.round
        if not now or now.phase is not Phase.TURNS:
            return self.passes_before(None, time)
        order = now.due
        waiting = [name for name in order if name not in now.have_moved]
        if now.rules["knock-first-lap"] == "no" and waiting:
            knocker = order[(order.index(waiting[-1]) + 1) % len(order)]
            steps = [inferred(name, "pass", time) for name in order[: order.index(waiting[-1]) + 1]]
        else:
            knocker = knocker or order[0]
            steps = self.passes_before(knocker, time)
        at = order.index(knocker)
        last_turns = [inferred(name, "pass", time) for name in order[at + 1 :] + order[:at]]
        return [*steps, inferred(knocker, "knock", time), *last_turns]


def inferred(player: str, word: str, time: float) -> Step:
    return Step(Call(player, word), time, "turn-order", is_inferred=True)


def _likeliest(stories: Iterator[Story | None]) -> list[Story]:
    distinct: dict[object, Story] = {}
    for story in sorted(filter(None, stories), key=lambda story: story.cost):
        now = story.game.round
        holders = now and frozenset((card, by) for card, (by, _) in now.cards.taken.items())
        distinct.setdefault(
            now and (holders, tuple(now.due), now.stock, now.phase, len(now.passers)), story
        )
    return list(distinct.values())[:_KEPT]


def swap_steps(story: Story, change: Change, player: str) -> list[Step]:
    swap = Step(Swap(player, change.given, change.taken), change.time, "camera", change.arm is None)
    return [*story.passes_before(player, change.time), swap]


def _with_change(story: Story, change: Change, seats: Seats) -> Iterator[Story | None]:
    now = story.game.round
    if not now:
        return
    for player in now.due:
        steps = swap_steps(story, change, player)
        by_arm = 0 if change.arm is None else min(_WORST_ARM, seats.misfit(player, change.arm))
        yield story.then(
            steps, by_arm + _PASS * len(steps) + _LOOKS_OTHERWISE * change.looks_replaced
        )
    if len(change.given) == 3:
        middle = Step(Middle(change.given), change.time, "camera")
        cost = 0 if change.looks_replaced else _LOOKS_OTHERWISE / 2
        yield story.then([middle], 0 if now.phase is Phase.ALL_PASSED else cost)
        passes = story.passes_before(None, change.time)
        yield story.then([*passes, middle], cost + _PASS * len(passes))
        yield story.then([Step(Redeal(), change.time, "camera", True), middle], _REDEAL)


def after_change(stories: list[Story], change: Change, seats: Seats) -> list[Story]:
    return _likeliest(new for story in stories for new in _with_change(story, change, seats))


def _confirming(story: Story, step: Step) -> Story | None:
    """The story in which a call only says what was already seen or inferred."""
    recent = range(max(0, len(story.steps) - len(story.game.players)), len(story.steps))
    for at in reversed(recent):
        old, new = story.steps[at].event, step.event
        if isinstance(old, Swap) and isinstance(new, Swap):
            is_same = old.player == new.player and {*old.given, *old.taken} == {
                *new.given,
                *new.taken,
            }
            is_same = is_same and set(old.given) == set(new.given)
        elif isinstance(old, Middle) and isinstance(new, Middle):
            is_same = set(old.cards) == set(new.cards)
        else:
            is_same = old == new
        if is_same and story.steps[at].source != step.source:
            confirmed = replace(step, time=story.steps[at].time)
            steps = (*story.steps[:at], confirmed, *story.steps[at + 1 :])
            return Story(story.game, steps, story.cost + 2 * _PASS)
    return None


def _with_call(story: Story, step: Step) -> Iterator[Story | None]:
    event = step.event
    yield story.then([step])
    yield _confirming(story, step)
    if isinstance(event, Show) and not is_blitz(event):
        lead_up = story.closing(step.time)
    elif isinstance(event, Middle):
        lead_up = story.passes_before(None, step.time)
    else:
        lead_up = story.passes_before(getattr(event, "player", ""), step.time)
    if lead_up and not isinstance(event, Dealer | Redeal):
        yield story.then([*lead_up, step], _PASS * len(lead_up))


def after_call(stories: list[Story], *steps: Step) -> list[Story]:
    """Each story that results holds one of the steps."""
    pairs = product(stories, steps)
    return _likeliest(new for story, step in pairs for new in _with_call(story, step))


def without(event: Swap | Middle, cards: set[str]) -> Swap | Middle:
    """The event with some cards no longer claimed to be known."""

    def masked(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(UNSEEN if name in cards else name for name in names)

    if isinstance(event, Middle):
        return Middle(masked(event.cards))
    return Swap(event.player, masked(event.given), masked(event.taken))
