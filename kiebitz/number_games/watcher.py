"""What the watchers of the two number games share."""

from abc import abstractmethod
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass

from kiebitz.naming import Named, name_card
from kiebitz.number_games.scribe import Scribe
from kiebitz.session.announcer import Sitting, Step
from kiebitz.session.calls import LooseCall
from kiebitz.session.questions import Answers, Questions, a_number
from kiebitz.watching import Watcher
from referee.events import Event
from vision.steady import Lying, TableView

# A call is made as the card lands, and the camera reads it only once the arm has left.
CAMERA_LAG = 2.5


@dataclass(frozen=True)
class Said:
    call: LooseCall | Event
    time: float
    source: str


def likeliest_numbers(card: Lying) -> Answers[int]:
    odds = card.sighting.odds
    return a_number([int(name) for name in sorted(odds, key=lambda name: -odds[name])[:4]])


class NumberWatcher(Watcher):
    def __init__(self, sitting: Sitting, asking: Questions) -> None:
        super().__init__(sitting, asking)
        self.scribe = Scribe(sitting)
        self._held: deque[Said] = deque()

    @abstractmethod
    def look(self, view: TableView) -> None: ...

    @abstractmethod
    def is_early(self, said: Said) -> bool:
        """Whether the call makes sense only after a move that the camera may be about to see."""

    @abstractmethod
    def take(self, said: Said) -> None: ...

    def seen(self, event: Event) -> Step:
        return Step(event, self.time, "camera")

    def inferred(self, event: Event) -> Step:
        return Step(event, self.time, "turn-order", is_inferred=True)

    def name(self, card: Lying, possible: Collection[int]) -> Named:
        return name_card(card.sighting, {str(number) for number in possible})

    def _release(self, is_final: bool = False) -> None:
        while self._held:
            is_overdue = is_final or self.time - self._held[0].time > CAMERA_LAG
            if not is_overdue and self.is_early(self._held[0]):
                return
            self.take(self._held.popleft())

    def see(self, view: TableView) -> None:
        if not self.sitting.match.finished:
            self.look(view)
        self._release()

    def call(self, step: Step) -> None:
        self._held.append(Said(step.event, step.time, step.source))
        self._release()

    def hear(self, call: LooseCall, time: float, source: str) -> None:
        self._held.append(Said(call, time, source))
        self._release()

    def correct(self, line: str) -> None:
        self._release(is_final=True)
        self.sitting.enter(line)

    def finish(self) -> None:
        self._release(is_final=True)
        self.asking.settle()
