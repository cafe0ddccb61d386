"""One frame as the tracker's parts share it: from above, in time, and against the bare table."""

import numpy as np

from vision import geometry
from vision.plane.plane import Plane
from vision.sources.frames import Frame
from vision.tracking.area import Area
from vision.tracking.background import Background, Foreground, logarithms
from vision.tracking.camera import Camera
from vision.tracking.conditions import Conditions
from vision.tracking.grid import CELLS, Grid
from vision.tracking.history import REST, History
from vision.tracking.motion import Motion

# In card widths: around the playing area, and around its centre, for seats not yet known.
_MARGIN, _LEAST_REACH, _MOST_REACH = 4, 16, 30
_LEARNING_PACE = 0.3
# The misfits of a card that surely lies, and of one that does not.
_FLAT, _RAISED = 0.07, 0.11
_BARE = 0.8


def _extent(plane: Plane, area: Area) -> np.ndarray:
    reach, shown = np.clip(area.radius + _MARGIN, _LEAST_REACH, _MOST_REACH), plane.footprint(3.5)
    box = (area.centre + [[-reach], [reach]]).clip(shown.min(axis=0), shown.max(axis=0))
    return np.asarray(box + [[-0.5], [0.5]])


class Scene:
    def __init__(self, conditions: Conditions) -> None:
        self.camera, self.history, self.conditions = Camera(), History(), conditions
        self.grid = Grid(geometry.box(-np.ones(2), np.ones(2)))
        self.motion = Motion(self.grid)
        self.background = Background(self.grid, now := np.zeros((*self.grid.shape, 3), np.float32))
        self.foreground = Foreground(now, self.background, np.zeros(self.grid.shape, bool))
        # Since the look before.
        self.seconds = 0.0
        self._learnt = -np.inf

    @property
    def time(self) -> float:
        return self.camera.frame.time

    @property
    def plane(self) -> Plane:
        return self.camera.plane

    def _cells(self) -> np.ndarray:
        return logarithms(self.camera.above(self.grid.region, CELLS).picture)

    def _compare(self, now: np.ndarray) -> None:
        shown = self.grid.mask([self.plane.footprint(3.5)])
        self.motion.see(now, shown, self.time)
        self.foreground = Foreground(now, self.background, shown)

    def see(self, frame: Frame, area: Area) -> None:
        self.seconds = min(frame.time - self.time, 1.5)
        self.camera.remember(self.conditions.is_dim and not self.conditions.is_blurred)
        shot = self.camera.see(frame, self.motion.is_calm, not self.conditions.is_unsettled)
        self.conditions.see(shot, self.plane, area.centre)
        if self.camera.has_moved:
            self.history.camera_moved = shot.time
        # A blur hides a sway.
        if not self.conditions.is_unsettled:
            self.history.add(shot)
        wanted = _extent(self.plane, area)
        if ((wanted - self.grid.region) * [[-1], [1]]).max() > 1.5:
            self.regrid(area, np.eye(3))
        else:
            self._compare(self._cells())

    def regrid(self, area: Area, change: np.ndarray | None) -> None:
        """Fit the cells to a new plane or area. Without a `change` the table is learnt anew."""
        self.grid = Grid(_extent(self.plane, area))
        now, self.motion = self._cells(), Motion(self.grid)
        if change is None:
            self.background, self._learnt = Background(self.grid, now), self.time - _LEARNING_PACE
        else:
            self.background.regrid(self.grid, change, now)
        self._compare(now)

    @property
    def is_learning_due(self) -> bool:
        return self.time - self._learnt > _LEARNING_PACE

    def learn(self, taken: list[np.ndarray]) -> None:
        """Learn the bare table from this frame, but not in these outlines."""
        seconds, self._learnt = min(self.time - self._learnt, 3 * _LEARNING_PACE), self.time
        self.background.learn(self.foreground, self.motion.still_for(REST), taken, seconds)

    def shows_bare_cloth(self, outline: np.ndarray) -> bool:
        """Whether most of it shows the table as ever, and in the table's own colour."""
        window, seen = self.grid.window(outline), self.foreground
        inside = self.grid.mask([outline], window) & seen.shown[window]
        if not inside.any() or seen.is_table[window][inside].mean() < _BARE:
            return False
        return bool(
            self.background.has_its_colour(self.background.table[window])[inside].mean() > 0.6
        )

    def doubts(self, outline: np.ndarray) -> int:
        """0 if a card with this outline lies flat, 1 if it may, and 2 if the plane says no."""
        misfit = self.plane.misfit(self.plane.to_pixels(outline))
        # Far outlines are less exact.
        error = 1.5 / float(self.plane.resolution(outline.mean(axis=0))[1])
        return (misfit > _FLAT + error / 2) + (misfit > _RAISED + error)

    def fits(self, outline: np.ndarray) -> bool:
        return self.doubts(outline) < 2
