"""What every game's watcher does: it turns the steady table, and calls, into record lines."""

from abc import ABC, abstractmethod

from kiebitz.seats import Seats
from kiebitz.session.announcer import Sitting, Step
from kiebitz.session.calls import LooseCall
from kiebitz.session.questions import Questions
from referee import Message
from vision.sighting import Sighting
from vision.steady import TableView


class Watcher(ABC):
    def __init__(self, sitting: Sitting, asking: Questions) -> None:
        self.sitting, self.asking, self.seats = sitting, asking, Seats()
        self.seats.seat(sitting.match.players)
        # The game's clock, which goes on from an earlier sitting.
        self.time = 0.0
        # When a hand last moved where cards are played.
        self.played_at: float | None = None
        # The cards that everyone may see. Nothing else of the picture is ever shown.
        self.public: list[Sighting] = []

    @abstractmethod
    def see(self, view: TableView) -> None: ...

    @abstractmethod
    def call(self, step: Step) -> None:
        """A whole event that was typed, tapped or heard."""

    @abstractmethod
    def hear(self, call: LooseCall, time: float, source: str) -> None: ...

    @abstractmethod
    def correct(self, line: str) -> None: ...

    @abstractmethod
    def finish(self) -> None:
        """No more frames will come."""

    @abstractmethod
    def waiting(self) -> Message | None:
        """What the camera waits for, if that is more than the next move."""

    def look_afresh(self) -> None:  # noqa: B027
        """The picture was mirrored until now, so nothing lies where it seemed to."""

    def table(self) -> Message | None:
        """The cards as they lie, if the record does not have them yet."""
        return None
