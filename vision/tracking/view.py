"""What the tracker reports of one frame. Points are on the plane, in card widths."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision import geometry
from vision.plane.plane import Plane
from vision.plane.rectifying import Rectified, rectify
from vision.sighting import Sighting
from vision.sources.frames import Frame
from vision.tracking.area import Area
from vision.tracking.arms import Arm
from vision.tracking.causes import Cause
from vision.tracking.conditions import is_readable
from vision.tracking.hands import Hand
from vision.tracking.tracks import State, Track


@dataclass(frozen=True, eq=False)
class TableView:
    frame: Frame
    plane: Plane
    area: Area
    tracks: tuple[Track, ...] = ()
    # The outlines that are no tracks. They have no names, for they may be in a player's hand.
    held: tuple[np.ndarray, ...] = ()
    hands: tuple[Hand, ...] = ()
    arms: tuple[Arm, ...] = ()
    # False until a card was seen: the plane is then a guess.
    is_calibrated: bool = False
    # The picture is black or frozen, or something covers the table.
    is_blind: bool = False
    # It turns out to have been frozen for so many seconds before this frame.
    missed: float = 0
    # Nothing has moved for seconds.
    is_still: bool = False
    # What most harms reading now.
    cause: Cause | None = None
    # The outlines of things that have hidden a part of the playing area for long.
    obstacles: tuple[np.ndarray, ...] = ()

    def to_plane(self, pixels: np.ndarray) -> np.ndarray:
        return self.plane.to_plane(pixels)

    def to_frame_pixels(self, points: np.ndarray) -> np.ndarray:
        return self.plane.to_pixels(points)

    @property
    def centre(self) -> np.ndarray:
        """Of the playing area."""
        return self.area.centre

    def outline(self, track: Track) -> np.ndarray:
        return track.corners

    def above(self, card_width: float, margin: float = 2) -> Rectified:
        """The playing area from above, with cards this many pixels wide. Nothing is masked."""
        return rectify(self.frame.picture, self.plane, self.area.outline(margin), card_width)

    def is_readable(self, points: np.ndarray) -> np.ndarray:
        """For each point, whether a card there is in the picture, large enough, and not hidden."""
        points = np.asarray(points, float)
        is_free = [
            all(geometry.depth_inside(obstacle, point) < 0 for obstacle in self.obstacles)
            for point in points.reshape(-1, 2)
        ]
        return np.asarray(is_readable(self.plane, points) & np.reshape(is_free, points.shape[:-1]))

    def in_the_picture(self) -> list[Track]:
        """The tracks but those that the camera has turned away from."""
        return [track for track in self.tracks if self.plane.shows(track.centre)]

    @cached_property
    def _above_the_table(self) -> list[np.ndarray]:
        # The scan may outline a strange card roughly. One held over it would change its looks.
        unchanged = [t.corners for t in self.tracks if t.state is State.LYING and not t.is_suspect]
        held = [at for at in self.held if not geometry.overlaps_any(at, unchanged, 0.4)]
        return held + [hand.corners for hand in self.hands]

    def is_clear(self, track: Track) -> bool:
        """Whether it shows in this frame, with nothing over it."""
        is_covered = geometry.covered_share(track.corners, self._above_the_table) > 0.03
        return track.state is State.LYING and not (is_covered or self.is_blind)

    def is_whole(self, track: Track) -> bool:
        """Whether it has a portrait, and no other card has come to lie across it since."""
        if not track.portrait:
            return False
        others = [t.corners for t in self.tracks if t is not track and t.state is State.LYING]
        return geometry.covered_share(track.corners, others) < 0.03

    def sighting(self, track: Track) -> Sighting:
        """In the frame's pixels."""
        return track.sighting(self.plane.to_pixels(track.corners))
