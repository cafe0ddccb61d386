"""Keep a picture of each move. An arm often still covers it, so a better one may follow."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from kiebitz.storage.pictures import Album

if TYPE_CHECKING:
    from kiebitz.session.camera.scene import Scene

_WIDTH = 640
_SECONDS_TO_IMPROVE = 2.5


class Photographer:
    def __init__(self, album: Album) -> None:
        self._album = album
        # The moments of the last picture, how many cards it shows, and when it was first taken.
        self._times: list[float] = []
        self._cards, self._taken_at = 0, 0.0

    def keep(
        self,
        times: Iterable[float],
        scene: "Scene",
        earlier: Callable[[float], "Scene | None"] = lambda _: None,
    ) -> None:
        """`earlier` gives a move's own scene, where it has one: its cards may be gone by now."""
        if new := [time for time in times if time not in self._album]:
            self._times, self._cards, self._taken_at = new, -1, scene.time
        is_soon = scene.time < self._taken_at + _SECONDS_TO_IMPROVE
        if self._times and is_soon and len(scene.cards) > self._cards:
            from kiebitz.session.camera.scene import jpeg

            for time in self._times:
                self._album.put([time], jpeg((earlier(time) or scene).of_the_cards(_WIDTH)))
            self._cards = len(scene.cards)
