"""The homography between a picture and the table, whose unit is a card's width."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vision import geometry
from vision.geometry import project

USUAL_ASPECT = 1.55
# In long sides of the picture, as a phone or a webcam has it.
USUAL_FOCAL_LENGTH = 0.8
_CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2
Size = tuple[int, int]


def nearest_cards(outlines: np.ndarray, aspect: float | np.ndarray) -> np.ndarray:
    """For outlines on the plane, the nearest true cards. Either side may be the short one."""
    points = outlines[..., 0] + 1j * outlines[..., 1]
    centres = points.mean(axis=-1, keepdims=True)
    upright = _CORNERS.real + 1j * _CORNERS.imag * aspect
    sideways = _CORNERS.real * aspect + 1j * _CORNERS.imag
    one, other = (
        ((points - centres) * card.conj()).sum(axis=-1, keepdims=True)
        for card in (upright, sideways)
    )
    turned = np.where(
        abs(one) >= abs(other),
        upright * np.exp(1j * np.angle(one)),
        sideways * np.exp(1j * np.angle(other)),
    )
    return np.stack([(centres + turned).real, (centres + turned).imag], axis=-1)


def pinhole(size: Size, lean: np.ndarray, focal_length: float, card_width: float) -> np.ndarray:
    """The homography from the pixels of a pinhole camera to the plane.

    `lean` points to the picture's near side, and its length is the angle from the vertical in
    radians. The focal length, and the card's width at the picture's centre, are in long sides.
    """
    focal = focal_length * max(size)
    to_ray = np.array([[1, 0, -size[0] / 2], [0, 1, -size[1] / 2], [0, 0, focal]]) / focal
    rotation = cv2.Rodrigues(np.array([lean[1], -lean[0], 0.0]))[0]
    height = np.cos(np.hypot(*lean)) * focal_length / card_width
    matrix = np.diag([height, height, 1]) @ rotation @ to_ray
    x, y = project(matrix, np.array(size) / 2)
    return np.asarray(np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1]]) @ matrix)


@dataclass(frozen=True, eq=False)
class Plane:
    """`matrix` maps a picture of this size to the table. `aspect` is a card's length."""

    matrix: np.ndarray
    size: Size
    aspect: float = USUAL_ASPECT

    @classmethod
    def tilted(cls, size: Size, lean: np.ndarray, card_width: float = 1 / 16) -> "Plane":
        """As a usual camera sees it; see `pinhole`."""
        return cls(pinhole(size, lean, USUAL_FOCAL_LENGTH, card_width), size)

    @cached_property
    def inverse(self) -> np.ndarray:
        return np.linalg.inv(self.matrix)

    def to_plane(self, pixels: np.ndarray) -> np.ndarray:
        return project(self.matrix, pixels)

    def to_pixels(self, points: np.ndarray) -> np.ndarray:
        return project(self.inverse, points)

    def _depth(self, points: np.ndarray) -> np.ndarray:
        """The distance along the camera's axis, in no unit. It is negative behind the camera."""
        return np.asarray(points @ self.inverse[2, :2] + self.inverse[2, 2])

    def shows(self, points: np.ndarray) -> np.ndarray:
        """For each point of the plane, whether it is in the picture."""
        pixels = self.to_pixels(points)
        return np.asarray(
            ((pixels >= 0) & (pixels <= self.size)).all(-1) & (self._depth(points) > 0)
        )

    def resolution(self, points: np.ndarray) -> np.ndarray:
        """Pixels to a card's width at each point: in the best direction, and in the worst."""
        points = np.asarray(points, float)
        slopes = self.inverse[:2, :2] - self.to_pixels(points)[..., None] * self.inverse[2, :2]
        return np.linalg.svd(slopes / self._depth(points)[..., None, None], compute_uv=False)

    def slant(self, points: np.ndarray) -> np.ndarray:
        """About how many degrees from the vertical each point is seen at."""
        best, worst = np.moveaxis(self.resolution(points), -1, 0)
        return np.asarray(np.degrees(np.arccos(worst / best)))

    @property
    def centre(self) -> np.ndarray:
        """The point in the middle of the picture."""
        return self.to_plane(np.array(self.size) / 2)

    @cached_property
    def viewpoint(self) -> tuple[np.ndarray, float]:
        """About where the camera stands: the point below it, and its height."""
        focal, (width, height) = USUAL_FOCAL_LENGTH * max(self.size), self.size
        axes = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, focal]]) @ self.inverse
        across, down, origin = axes.T / np.sqrt(np.linalg.norm(axes[:, :2], axis=0).prod())
        place = np.linalg.solve(np.array([across, down, np.cross(across, down)]).T, -origin)
        return place[:2], abs(float(place[2]))

    def footprint(self, farthest: float = 2.5) -> np.ndarray:
        """The polygon that the picture shows, up to this many times the depth of its centre."""
        corners = geometry.box(np.zeros(2), np.array(self.size))
        nearness = corners @ self.matrix[2, :2] + self.matrix[2, 2]
        spare, polygon = nearness - nearness.mean() / farthest, []
        for at in range(-1, 3):
            if spare[at] > 0:
                polygon.append(corners[at])
            if (spare[at] > 0) != (spare[at + 1] > 0):
                share = spare[at] / (spare[at] - spare[at + 1])
                polygon.append(corners[at] + share * (corners[at + 1] - corners[at]))
        return self.to_plane(np.array(polygon))

    def misfit(self, outline: np.ndarray) -> float:
        """How far the corners of an outline in pixels lie from a true card's, in card widths.

        Cards that lie have up to about 0.07. One that stands in a hand has 0.15 or more.
        """
        if (outline @ self.matrix[2, :2] + self.matrix[2, 2] <= 0).any():
            return np.inf
        corners = self.to_plane(outline)
        return float(np.sqrt(np.square(nearest_cards(corners, self.aspect) - corners).sum() / 4))

    def anchored(self, pixels: np.ndarray, points: np.ndarray) -> "Plane":
        """Shifted and turned so that these pixels lie as near to these points as they can."""
        here, there = (some.reshape(-1, 2) @ (1, 1j) for some in (self.to_plane(pixels), points))
        turn = np.exp(1j * np.angle(np.vdot(here - here.mean(), there - there.mean())))
        shift = there.mean() - turn * here.mean()
        rigid = [[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag], [0, 0, 1]]
        return replace(self, matrix=np.array(rigid) @ self.matrix)

    def moved(self, motion: np.ndarray, size: Size) -> "Plane":
        """For another picture, to whose pixels `motion` maps those of this one."""
        return replace(self, matrix=self.matrix @ np.linalg.inv(motion), size=size)
