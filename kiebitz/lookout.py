"""From a source's frames to the steady table, with advice where the picture will not do."""

from contextlib import closing
from pathlib import Path
from statistics import median

from kiebitz.i18n.phrases import phrase
from kiebitz.number_games.kraak_de_code import KraakDeCodeWatcher
from kiebitz.number_games.niet_twijfelen import NietTwijfelenWatcher
from kiebitz.schnauz.watcher import SchnauzWatcher
from kiebitz.session.announcer import Sitting
from kiebitz.session.questions import Questions
from kiebitz.watching import Watcher
from referee import Message
from referee.deck_file import NUMBERS, PLAYING, DeckFile
from vision.reading.mirror import verdict
from vision.reading.table_reader import SMALLEST_CARD, TableReader
from vision.sighting import UNKNOWN
from vision.sources.source import Frame, Source, open_video
from vision.steady import SteadyTable, TableView

_WATCHERS: dict[str, type[Watcher]] = {
    "schnauz": SchnauzWatcher,
    "niet-twijfelen": NietTwijfelenWatcher,
    "kraak-de-code": KraakDeCodeWatcher,
}
_SECONDS_BEFORE_ADVICE = 4.0
_LONGEST_PREVIEW = 300.0


def watcher_for(sitting: Sitting, asking: Questions) -> Watcher:
    return _WATCHERS[sitting.match.game](sitting, asking)


class Lookout:
    def __init__(
        self, sitting: Sitting, source: Source, deck: DeckFile | None, mirror: bool | None
    ) -> None:
        match = sitting.match
        deck = deck or DeckFile(PLAYING if match.game == "schnauz" else NUMBERS, match.deck)
        self._sitting, self._source = sitting, source
        self._reader = TableReader(deck)
        self._table = SteadyTable(self._reader)
        # None until the cards have shown it.
        self.is_mirrored = mirror
        self._was_unflipped = False
        if mirror is None and source.path and deck.kind == NUMBERS:
            self._look_ahead(source.path)
        self._advised: set[str] = set()
        # Why no picture comes, if none does.
        self.trouble: Message | None = None

    def _look_ahead(self, video: Path) -> None:
        """Backs look the same in a mirror, and many moves go by before the first face."""
        with closing(open_video(video)) as preview:
            for frame in filter(None, preview.frames()):
                self.look(frame)
                if self.is_mirrored is not None or frame.time > _LONGEST_PREVIEW:
                    break
        self._table, self._was_unflipped = SteadyTable(self._reader), False

    def look(self, frame: Frame) -> TableView | None:
        view = self._table.see(frame.mirrored() if self.is_mirrored else frame)
        if self.is_mirrored is None:
            self.is_mirrored = verdict(card.sighting for card in view.cards)
            if self.is_mirrored:
                self._table, self._was_unflipped = SteadyTable(self._reader), True
                return None
        return view

    def _advise_once(self, time: float, key: str) -> None:
        if key not in self._advised:
            self._advised.add(key)
            self._sitting.remark(time, phrase(key))

    def advise(self, view: TableView | None, watcher: Watcher) -> None:
        self.trouble = phrase("watch.no-picture") if self._source.is_stalled else None
        if self._was_unflipped:
            self._was_unflipped = False
            self._sitting.tell(phrase("watch.mirrored"))
            watcher.look_afresh()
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
