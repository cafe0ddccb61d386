"""Guess where enrolled cards lie from small details, which also show on a card mostly covered."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from vision import geometry
from vision.enrolment.templates import Template

_CARD_WIDTH = 96
# Pips repeat, on a card and from card to card, so each detail votes for several.
_VOTES_PER_DETAIL = 6
_LEAST_VOTES = 3
_PLACES_PER_CARD = 4
_MOST_DETAILS = 2500


def _details(
    picture: np.ndarray, mask: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Places and directions (as long as the detail is large) as complex numbers, and looks."""
    # The darkest channel, in which yellow and red ink show as well as black.
    grey = cv2.addWeighted(picture.min(axis=2), 0.5, picture[..., 1], 0.5, 0)
    grey = cv2.convertScaleAbs(grey, alpha=235 / max(30, float(np.percentile(grey[::3, ::3], 98))))
    points, looks = cv2.SIFT.create(contrastThreshold=0.03).detectAndCompute(grey, mask)
    if looks is None:
        return np.zeros(0, complex), np.zeros(0, complex), np.zeros((0, 128), np.float32)
    places = np.array([complex(*point.pt) for point in points])
    directions = np.array([p.size * np.exp(1j * np.radians(p.angle)) for p in points])
    best = np.argsort([-point.response for point in points])[:_MOST_DETAILS]
    looks = np.sqrt(looks / (looks.sum(axis=1, keepdims=True) + 1e-6))
    return places[best], directions[best], looks[best]


def _as_points(places: np.ndarray) -> np.ndarray:
    return np.stack([places.real, places.imag], axis=-1).astype(np.float32)


class Landmarks:
    def __init__(self, templates: Sequence[Template]) -> None:
        self._templates, self._halves = templates, list[complex]()
        parts: list[tuple[np.ndarray, ...]] = []
        for template in templates:
            height, width = template.picture.shape[:2]
            size = _CARD_WIDTH, round(_CARD_WIDTH * height / width)
            picture = cv2.resize(template.picture, size, interpolation=cv2.INTER_AREA)
            places, directions, looks = _details(picture, None)
            self._halves.append(half := complex(*size) / 2)
            parts.append((places - half, directions, looks, np.full(len(places), len(parts))))
        self._places, self._directions, self._looks, self._owners = map(
            np.concatenate, zip(*parts, strict=True)
        )

    def _outlines(
        self, owner: int, known: np.ndarray, seen: np.ndarray, turns: np.ndarray
    ) -> Iterator[tuple[int, np.ndarray]]:
        """Each pair of details puts the card somewhere; where several agree, it may lie."""
        centres, half = (seen - known * turns).astype(np.complex64), self._halves[owner]
        agrees = np.abs(centres[:, None] - centres) < 0.25 * _CARD_WIDTH
        one, other = np.nonzero(agrees)
        agrees[one, other] = np.abs(turns[one] / turns[other] - 1) < 0.35
        corners = _as_points(np.array([-half, half.conjugate(), half, -half.conjugate()]))
        for _ in range(_PLACES_PER_CARD):
            if (votes := np.count_nonzero(agrees, axis=1)).max() < _LEAST_VOTES:
                return
            group = agrees[votes.argmax()].copy()
            agrees[group] = agrees[:, group] = False
            matrix, fitting = cv2.estimateAffinePartial2D(
                _as_points(known[group]), _as_points(seen[group]), ransacReprojThreshold=4
            )
            if matrix is not None and 0.65 < geometry.length(matrix[:, 0]) < 1.5:
                count = len(np.unique(seen[group][fitting.ravel() > 0].round()))
                if count >= _LEAST_VOTES:
                    yield count, corners @ matrix[:, :2].T + matrix[:, 2]

    def guesses(
        self,
        picture: np.ndarray,
        near: Sequence[np.ndarray],
        taken: Sequence[np.ndarray],
        width: float,
    ) -> list[tuple[Template, np.ndarray]]:
        """Cards about this wide around the outlines `near`, outside `taken`; likeliest first."""
        scale, points = min(2.5, _CARD_WIDTH / width), np.concatenate(near)
        low = np.maximum(points.min(axis=0) - width, 0).astype(int)
        high = np.minimum(points.max(axis=0) + width, picture.shape[1::-1]).astype(int)
        size = ((high - low) * scale).round().astype(int)
        if size.min() < 16 or not len(self._looks):
            return []
        region = picture[low[1] : high[1], low[0] : high[0]]
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        region, mask = (
            cv2.resize(region, size, interpolation=method),
            np.zeros(size[::-1], np.uint8),
        )
        for corners in near:
            polygon = ((corners - low) * scale).astype(np.int32)
            cv2.fillConvexPoly(mask, polygon, 1)
            cv2.polylines(mask, [polygon], True, 1, 3 * _CARD_WIDTH)
        for corners in taken:
            cv2.fillConvexPoly(mask, ((corners - low) * scale).astype(np.int32), 0)
        places, directions, looks = _details(region, mask)
        seen, known = self._pairs(looks)
        turns, owners = directions[seen] / self._directions[known], self._owners[known]
        found = []
        for owner in np.unique(owners):
            if (own := (owners == owner) & (np.abs(np.log(np.abs(turns))) < 0.45)).any():
                pairs = self._places[known[own]], places[seen[own]], turns[own]
                for count, corners in self._outlines(owner, *pairs):
                    found.append((count, self._templates[owner], corners / scale + low))
        return [guess[1:] for guess in sorted(found, key=lambda guess: -guess[0])]

    def _pairs(self, looks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which details seen look like which known ones."""
        seen, known = [np.zeros(0, int)], [np.zeros(0, int)]
        for start in range(0, len(looks), 256):
            likeness = looks[start : start + 256] @ self._looks.T
            rows = np.arange(len(likeness))
            for _ in range(_VOTES_PER_DETAIL):
                best = likeness.argmax(axis=1)
                is_like = likeness[rows, best] > 0.85
                seen.append(start + rows[is_like])
                known.append(best[is_like])
                likeness[rows, best] = 0
        return np.concatenate(seen), np.concatenate(known)
