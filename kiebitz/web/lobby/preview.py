"""The start page's look through the camera: its own picture, the table from above, and advice.

The camera's own picture is unmasked, so this never runs during a game.
"""

import math
import threading
import time
from contextlib import closing, suppress
from dataclasses import replace

import numpy as np

from kiebitz import doctor
from kiebitz.session.camera.deck_keeper import knowing_all_decks
from kiebitz.session.camera.placement import Placement
from kiebitz.session.camera.scene import Scene, narrowed
from kiebitz.session.new_match import open_deck
from kiebitz.web.lobby.choices import Choices
from kiebitz.web.overhead import from_above
from kiebitz.web.picture import as_address
from kiebitz.web.wording import Json
from referee import InputError
from referee.deck_file import DeckFile
from referee.games import find_game
from vision.reading.mirror import verdict
from vision.sources.frames import Frame
from vision.sources.source import Source, open_source
from vision.tracking.tracker import SECONDS_BETWEEN_LOOKS, TableView, Tracker

_WIDTH = 640
_SECONDS_BETWEEN_CHECKS = 1.0
# The camera's light goes off this long after the last page stopped asking.
_IDLE_SECONDS = 4.0
# Degrees from the vertical. Nobody sits behind a camera that is lower.
_BETWEEN_SEATS = 35


def _lying_cards(view: TableView, is_mirrored: bool) -> Scene:
    """What lies in plain sight is what everyone at the table sees."""
    cards = [view.sighting(track) for track in view.tracks if view.is_clear(track)]
    if is_mirrored:
        return Scene(0, view.frame.mirrored(), [c.in_a_mirror(view.frame.size[0]) for c in cards])
    return Scene(0, view.frame, cards)


class Preview:
    def __init__(self, choices: Choices, placement: Placement) -> None:
        self._choices, self._asked, self.placement = choices, time.monotonic(), placement
        self._picture: str | None = None
        self._view: TableView | None = None
        self._above: Json | None = None
        self._findings: list[doctor.Finding] = []
        self.full_picture: np.ndarray | None = None
        # The placement whose area the tracker has.
        self._placed = Placement()
        # The times of the first frame, and of the last that was judged.
        self._began, self._checked = math.inf, -math.inf
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    @property
    def source(self) -> str:
        return self._choices.source

    def serves(self, choices: Choices) -> bool:
        mine, asked = ((one.source, one.game, one.deck) for one in (self._choices, choices))
        return mine == asked and self._thread.is_alive()

    def _seats(self, view: TableView) -> dict[str, float]:
        """Evenly spread, until they are dragged."""
        players = list(dict.fromkeys(filter(None, map(str.strip, self._choices.players))))
        players = players[: find_game(self._choices.game).most_players]
        if set(players) == set(self.placement.seats):
            return {player: self.placement.seats[player] for player in players}
        first = 0.5 if view.plane.slant(view.centre) > _BETWEEN_SEATS else 0
        step = math.tau / max(1, len(players))
        return {player: math.pi / 2 + (first + at) * step for at, player in enumerate(players)}

    def move_seat(self, player: str, bearing: float) -> None:
        if self._view and player in (seats := self._seats(self._view)):
            self.placement = replace(self.placement, seats=seats | {player: bearing})

    def set_area(self, centre: np.ndarray, radius: float) -> None:
        if self._view:
            self.placement = self.placement.with_area(self._view, centre, radius)

    def advice(self) -> Json:
        """All but the camera's own picture."""
        view, above = self._view, self._above
        return {
            "findings": [{"fine": one.is_fine, "text": one.message} for one in self._findings],
            "above": above | {"seats": list(self._seats(view).items())} if above and view else None,
        }

    def look(self, choices: Choices) -> Json:
        self._asked, self._choices = time.monotonic(), choices
        return {"picture": self._picture} | self.advice()

    def _is_wanted(self, after: float = 0) -> bool:
        return not self._closing.wait(after) and time.monotonic() - self._asked < _IDLE_SECONDS

    def _check(self, view: TableView) -> None:
        is_mirrored = self._choices.is_mirrored
        if is_mirrored is None:
            is_mirrored = bool(verdict(track.first for track in view.tracks))
        seats = {
            name: math.pi - at if is_mirrored else at for name, at in self._seats(view).items()
        }
        self._findings = doctor.examine(view, seats, view.frame.time - self._began)
        if view.is_calibrated:
            self._above = from_above(view, _lying_cards(view, is_mirrored), is_mirrored)
        self._checked = view.frame.time

    def _see(self, frame: Frame, tracker: Tracker) -> None:
        self.full_picture = frame.picture
        self._picture = as_address(narrowed(frame.picture, _WIDTH))
        self._began = min(self._began, frame.time)
        wanted, placed = self.placement, self._placed
        is_new = (wanted.centre, wanted.radius) != (placed.centre, placed.radius)
        if is_new and self._view and (area := wanted.area_in(self._view)):
            tracker.set_area(*area)
            self._placed, self._checked = wanted, -math.inf
        self._view = tracker.see(frame)
        if frame.time - self._checked >= _SECONDS_BETWEEN_CHECKS:
            self._check(self._view)

    def _lose_picture(self) -> None:
        self._picture = self._above = self.full_picture = None
        self._findings = [doctor.no_picture(self.source)]

    def _follow(self, source: Source, tracker: Tracker) -> None:
        looked = -math.inf
        for frame in source.frames():
            is_due = frame and frame.time - looked >= SECONDS_BETWEEN_LOOKS
            pause = SECONDS_BETWEEN_LOOKS if is_due and not source.is_live else 0
            if not self._is_wanted(after=pause):
                return
            if source.is_stalled:
                self._picture = self._above = self.full_picture = None
                self._findings = []
            if frame and is_due:
                looked = frame.time
                self._see(frame, tracker)
        if source.is_live or not self._picture:
            self._lose_picture()

    def _run(self) -> None:
        deck = DeckFile(find_game(self._choices.game).deck_kind)
        with suppress(InputError):  # Starting the game reports it.
            deck = open_deck(self._choices.deck) or deck
        try:
            with closing(open_source(self.source)) as source:
                self._follow(source, Tracker(knowing_all_decks(deck)))
        except InputError:
            self._lose_picture()
        # Its last word stands while the page asks; a new Preview would try again at once.
        while self._is_wanted(after=0.2):
            pass

    def close(self) -> None:
        """Waits until the camera is free."""
        self._closing.set()
        self._thread.join(timeout=5)
