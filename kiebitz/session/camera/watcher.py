"""Watch a table: frames and calls in, observations out to the game's follower and to the log."""

from collections import deque
from itertools import repeat

import numpy as np

from kiebitz.decoding.log import LogWriter
from kiebitz.decoding.observations import (
    Blind,
    Came,
    Corrected,
    Left,
    Mirrored,
    Observation,
    Read,
    Said,
    Seated,
    Waited,
    in_a_mirror,
)
from kiebitz.decoding.observer import Observer
from kiebitz.decoding.seats import Seats
from kiebitz.i18n.phrases import phrase
from kiebitz.session.camera.advice import Adviser
from kiebitz.session.camera.earlier_scenes import EarlierScenes
from kiebitz.session.camera.evening import Evening
from kiebitz.session.camera.follower import Follower
from kiebitz.session.camera.learner import Learner
from kiebitz.session.camera.scene import Scene
from referee import Message
from referee.cards import UNSEEN
from referee.deck_file import PLAYING, DeckFile
from referee.events import Event
from vision.enrolment.deck_reader import DeckReader
from vision.reading.mirror import verdict
from vision.sighting import Sighting
from vision.sources.frames import Frame
from vision.tracking.tracker import SECONDS_BETWEEN_LOOKS, TableView, Tracker
from vision.tracking.tracks import Track

# In seconds: without a picture for this long Kiebitz is blind; and it goes on weighing a table
# that has not changed for this long, at this pace.
_BLIND_AFTER, _WEIGHED_FOR, _PACE = 1.5, 22.0, 0.5


def _cards_in(event: Event) -> list[str]:
    parts = (part if isinstance(part, tuple) else (part,) for part in vars(event).values())
    return [str(card) for part in parts for card in part]


class Watcher:
    """`mirror` says whether the picture is mirrored; None leaves it to the cards to show."""

    def __init__(
        self, follower: Follower, deck: DeckFile, mirror: bool | None, log: LogWriter | None
    ) -> None:
        self.reader, self.is_mirrored, self._log = DeckReader(deck), mirror, log
        self._first, follower.report = follower, self.report
        self.evening: Evening | None = None
        self._tracker = Tracker(self.reader)
        if mirror:
            self._tracker.read_in_a_mirror()
        self._observer = Observer()
        self._looked = -np.inf
        self.view: TableView | None = None
        # On the game's clock: the last clear sight, the last news, and the last report.
        self._saw: float | None = None
        self._news = self._reported = 0.0
        self.is_blind = False
        self._adviser, self._earlier = Adviser(), EarlierScenes()
        # Other threads add to this, and only the tracker's own takes from it.
        self._renamed: deque[tuple[str | int, str, bool]] = deque()
        self._areas: deque[tuple[np.ndarray, float]] = deque(maxlen=1)
        self.learner: Learner | None = None

    def follow_all_evening(self) -> None:
        """When a game is over, look for another."""
        self.evening = Evening(self._first)

    @property
    def follower(self) -> Follower:
        return self.evening.current if self.evening else self._first

    @property
    def seats(self) -> Seats:
        return self.follower.seats

    def move_seat(self, player: str, bearing: float) -> None:
        self.report(Seated(self._reported, player, bearing))

    def set_area(self, centre: np.ndarray, radius: float) -> None:
        """On the view's plane, also in a mirror. The tracker takes it with the next frame."""
        self._areas.append((centre, radius))

    def _name_cards(self, seen: Observation) -> None:
        """What players say about a card sticks to that card."""
        match = self.follower.scorekeeper.match
        if isinstance(seen, Corrected) and (new := seen.correction.event):
            entry = match.timeline.entry_on(seen.correction.line or 0)
            if entry and type(entry.event) is type(new) and seen.correction.word == "fix":
                deck = set(map(str, match.timeline.game.deck_cards))
                was, now = _cards_in(entry.event), _cards_in(new)
                wrong = [card for card in was if card not in now and card in deck]
                right = [card for card in now if card not in was and card in deck]
                # With several, it is a guess which became which.
                self._renamed += zip(wrong, right, repeat(len(wrong) == 1), strict=False)

    def name_card(self, track: int, name: str) -> None:
        self._renamed.append((track, name, True))

    def _rename(self, tracker: Tracker, card: str | int, name: str, may_learn: bool) -> None:
        if name == UNSEEN:
            self.reader.forget(tracker.unname(card) or "")
            return
        track = tracker.rename(card, name)
        if may_learn and track and track.portrait:
            self.reader.learn(name, track.portrait.picture, track.portrait.corners)
        elif may_learn and isinstance(card, str):
            self.reader.mend(card, name)

    def _right_way_round(self, view: TableView, track: Track) -> Sighting:
        card = view.sighting(track)
        return card.in_a_mirror(view.frame.size[0]) if self.is_mirrored else card

    def report(self, seen: Observation) -> None:
        self._name_cards(seen)
        (self.evening or self.follower).observe(seen)
        if self._log:
            self._log.add(seen)
        if isinstance(seen, Waited | Blind):
            self._reported = max(self._reported, seen.time)
        elif isinstance(seen, Came | Left | Read | Said):
            self._news = max(self._news, seen.time)

    def track(self, frame: Frame) -> TableView | None:
        """The slow part, which needs no lock. None where the frame is too soon after the last."""
        if frame.time - self._looked < SECONDS_BETWEEN_LOOKS:
            return None
        self._looked = frame.time
        while self._renamed:
            self._rename(self._tracker, *self._renamed.popleft())
        while self._areas:
            self._tracker.set_area(*self._areas.popleft())
        return self._tracker.see(frame)

    def wait(self, time: float, can_see: bool, missed: float = 0) -> None:
        """Time has passed; `can_see` says whether a clear picture has come with it.

        The pictures of the last `missed` seconds have turned out to be frozen.
        """
        start = self._saw = min(time - missed, time if self._saw is None else self._saw)
        scorekeeper = self.follower.scorekeeper
        if time - start > _BLIND_AFTER:
            if not self.is_blind:
                scorekeeper.announcer.tell(phrase("watch.blind"))
            if can_see or not self.is_blind or time - self._reported >= _PACE:
                self.report(Blind(time - 0.01 * can_see, start))
            self.is_blind = not can_see
            if can_see:
                scorekeeper.announcer.tell(phrase("watch.sees-again"))
        if can_see:
            self._saw = time

    def _advise(self, view: TableView, time: float) -> None:
        bearings = self.seats.bearings.items()
        seats = {name: np.pi - at if self.is_mirrored else at for name, at in bearings}
        is_taught = bool(self.learner and self.reader.deck.kind == PLAYING)
        if advice := self._adviser.advice(view, seats, is_taught):
            self.follower.scorekeeper.remark(time, advice)

    def _turn_back(self, time: float) -> None:
        self.follower.scorekeeper.announcer.tell(phrase("watch.mirrored"))
        self.report(Mirrored(time))
        self._tracker.read_in_a_mirror()

    def see(self, view: TableView, time: float) -> None:
        self.view = view
        for seen in () if view.is_blind else self._observer.observe(view, time):
            self.report(in_a_mirror(seen) if self.is_mirrored else seen)
        is_due = time - self._reported >= _PACE and time - self._news < _WEIGHED_FOR
        if not self.is_blind and (is_due or self._news > self._reported):
            self.report(Waited(time))
        if self.is_mirrored is None:
            self.is_mirrored = verdict(track.first for track in view.tracks)
            if self.is_mirrored:
                self._turn_back(time)
        if self.learner:
            cards = {t.serial: self._right_way_round(view, t) for t in view.tracks if t.is_face_up}
            whole = {track.serial for track in view.tracks if view.is_whole(track)}
            self.learner.see(self.follower, cards, whole, time)
        self._keep_scene(view, time)
        self._advise(view, time)

    def _keep_scene(self, view: TableView, time: float) -> None:
        clear = {track.serial: track for track in view.tracks if view.is_clear(track)}
        if self._earlier.lacks(clear.keys()):
            frame = view.frame.mirrored() if self.is_mirrored else view.frame
            cards = {n: self._right_way_round(view, track) for n, track in clear.items()}
            self._earlier.add(time, frame.picture, cards)

    def earlier_scene(self, time: float) -> Scene | None:
        """How the cards of the move at this time lay."""
        return self._earlier.showing(self.follower.laid_at(time), self.follower.lately_public())

    def finish(self, time: float, is_whole: bool) -> None:
        """No more frames will come. Unless the recording `is_whole`, its game may be resumed."""
        self.report(Waited(time + (0.01 if is_whole else 2 * _BLIND_AFTER), is_over=is_whole))

    def close(self) -> None:
        if self._log:
            self._log.close()

    def scene(self, view: TableView, time: float) -> Scene:
        """The view the right way round, with the cards that everyone may see in plain sight."""
        public = self.follower.public()
        clear = (track for track in view.tracks if track.serial in public and view.is_clear(track))
        cards = [self._right_way_round(view, track) for track in clear]
        return Scene(time, view.frame.mirrored() if self.is_mirrored else view.frame, cards)

    def waiting(self) -> Message | None:
        return phrase("watch.no-picture") if self.is_blind else self.follower.waiting()
