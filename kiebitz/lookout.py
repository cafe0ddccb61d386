"""From a source's frames to the steady table, with advice where the picture will not do."""

from statistics import median

from kiebitz.phrases import phrase
from kiebitz.questions import Questions
from kiebitz.schnauz.watcher import SchnauzWatcher
from kiebitz.sitting import Sitting
from kiebitz.watching import Watcher
from referee import Message
from referee.deck_file import NUMBERS, PLAYING, DeckFile
from vision.reading import SMALLEST_CARD, TableReader
from vision.sighting import UNKNOWN
from vision.sources import Frame, Source
from vision.steady import SteadyTable, TableView

_WATCHERS: dict[str, type[Watcher]] = {"schnauz": SchnauzWatcher}
_SECONDS_BEFORE_ADVICE = 4.0


def watcher_for(sitting: Sitting, asking: Questions) -> Watcher:
    return _WATCHERS[sitting.match.game](sitting, asking)


class Lookout:
    def __init__(
        self, sitting: Sitting, source: Source, deck: DeckFile | None, mirror: bool | None
    ) -> None:
        match = sitting.match
        deck = deck or DeckFile(PLAYING if match.game == "schnauz" else NUMBERS, match.deck)
        self._sitting, self._source = sitting, source
        self._table = SteadyTable(TableReader(deck))
        self._advised: set[str] = set()
        # Why no picture comes, if none does.
        self.trouble: Message | None = None

    def look(self, frame: Frame) -> TableView:
        return self._table.see(frame)

    def _advise_once(self, time: float, key: str) -> None:
        if key not in self._advised:
            self._advised.add(key)
            self._sitting.remark(time, phrase(key))

    def advise(self, view: TableView | None, watcher: Watcher) -> None:
        if view is None:
            return
        settled = [c.sighting for c in view.cards if view.time - c.since > _SECONDS_BEFORE_ADVICE]
        faces = [seen for seen in settled if seen.is_face_up]
        if len(faces) < 3:
            return
        if median(seen.width for seen in faces) < SMALLEST_CARD:
            self._advise_once(watcher.time, "watch.small-cards")
        elif sum(seen.card == UNKNOWN for seen in faces) > len(faces) / 2:
            self._advise_once(watcher.time, "watch.unknown-deck")
