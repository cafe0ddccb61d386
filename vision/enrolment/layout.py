"""Find the cards of a deck that is laid out in rows, and cut out their pictures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision import geometry
from vision.enrolment.pictures import PICTURE_WIDTH
from vision.enrolment.templates import cut
from vision.reading.crops import Pyramid
from vision.reading.table_reader import TableReader
from vision.sighting import UNKNOWN, Sighting

_CONTOUR_SIDE = 1400


def _clockwise(corners: np.ndarray) -> np.ndarray:
    """From the start of a short side."""
    if cv2.contourArea(corners.astype(np.float32), oriented=True) < 0:
        corners = corners[::-1]
    sides = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    return np.roll(corners, int(sides[0] + sides[2] > sides[1] + sides[3]), axis=0)


def _quadrangle(contour: np.ndarray) -> np.ndarray | None:
    """The four sides that a contour follows, drawn on through its rounded corners."""
    hull = cv2.convexHull(contour).astype(np.float32)
    if len(hull) < 4:
        return None
    corners = cv2.approxPolyN(hull, 4, ensure_convex=True).reshape(-1, 2).astype(float)
    is_filled = len(corners) == 4 and cv2.contourArea(contour) > 0.92 * geometry.area(corners)
    return _clockwise(corners) if is_filled else None


def _silhouettes(picture: np.ndarray) -> Iterator[np.ndarray]:
    """Masks in which cards may stand out, whatever is printed on them: by paleness, or by edges."""
    smooth = cv2.medianBlur(picture, 3)
    paleness = smooth.min(axis=2)
    best, _ = cv2.threshold(paleness, 0, 255, cv2.THRESH_OTSU)
    for level in best * np.array([1, 0.8, 1.2, 0.6, 1.4]):
        yield (paleness > level).astype(np.uint8)
    for contrast in (40, 90):
        edges = cv2.Canny(cv2.GaussianBlur(smooth, (3, 3), 0), contrast, 2 * contrast)
        yield cv2.morphologyEx(edges, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))


def _edged(picture: np.ndarray) -> Iterator[np.ndarray]:
    scale = min(1, _CONTOUR_SIDE / max(picture.shape[:2]))
    size = [max(1, round(side * scale)) for side in picture.shape[1::-1]]
    for mask in _silhouettes(cv2.resize(picture, size, interpolation=cv2.INTER_AREA)):
        contours, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        for at, contour in enumerate(contours):
            # The gap that a missing card leaves is a hole, and must not pass for a card.
            is_hole = family[0, at, 3] >= 0
            if is_hole or not 1 / 600 < cv2.contourArea(contour) / mask.size < 0.5:
                continue
            if (corners := _quadrangle(contour)) is not None:
                width, height = np.linalg.norm(np.diff(corners[:3], axis=0), axis=1)
                if 1.15 < height / width < 2.3:
                    yield (corners + 0.5) / scale


def _distinct(outlines: Sequence[np.ndarray]) -> list[np.ndarray]:
    """The first of each set of outlines that lie on one card."""
    kept: list[np.ndarray] = []
    for corners in outlines:
        size = geometry.area(corners)
        if all(geometry.shared_area(corners, other) < 0.35 * size for other in kept):
            kept.append(corners)
    return kept


def _of_one_size(modelled: list[np.ndarray], edged: list[np.ndarray]) -> list[np.ndarray]:
    """Edges are the more exact, but may follow a printed frame or run on into a neighbour."""
    sizes = np.sort([geometry.area(corners) for corners in modelled + edged])
    sizes = sizes[sizes < 6 * np.median(sizes)]
    # Weighted by size, so that frames and pips on the cards do not outvote the cards.
    usual = sizes[np.searchsorted(sizes.cumsum(), sizes.sum() / 2)]
    modelled, edged = (
        [corners for corners in outlines if 0.5 < geometry.area(corners) / usual < 1.8]
        for outlines in (modelled, edged)
    )
    rough = _distinct(modelled + sorted(edged, key=geometry.area, reverse=True))

    def oddness(corners: np.ndarray) -> float:
        """Under a slanted camera, only neighbours are of one size."""
        near = sorted(rough, key=lambda other: geometry.length((other - corners).mean(axis=0)))
        ratios = [geometry.area(corners) / geometry.area(other) for other in near[:7]]
        return float(abs(np.log(np.median(ratios))))

    rated = [(oddness(corners), corners) for corners in edged]
    rated += [(oddness(corners) + 0.1, corners) for corners in modelled]
    rated.sort(key=lambda pair: pair[0])
    return _distinct([corners for odd, corners in rated if odd < 0.45])


def find_cards(reader: TableReader, picture: np.ndarray) -> list[Sighting]:
    """Whole cards of one size. The models find them on any table, their edges in any pattern."""
    places = reader.locate(picture)
    seen = [card for card in reader.read_at(picture, places) if card.is_outlined]
    seen.sort(key=lambda card: -card.confidence)
    outlines = [card.corners for card in seen]
    # The card reader can take a strange pattern for no card at all.
    outlines += [
        place.corners
        for place in sorted(places.cards, key=lambda place: -place.score)
        if place.score > 0.5 and all(geometry.overlap(place.corners, o) < 0.15 for o in outlines)
    ]
    modelled, edged = list(map(_clockwise, outlines)), list(_edged(picture))
    outlines = _of_one_size(modelled, edged) if modelled or edged else []
    cards = []
    for corners in outlines:
        x, y = corners.mean(axis=0)
        reading = next((s for s in seen if geometry.overlap(s.corners, corners) > 0.5), None)
        blank = reading or Sighting(UNKNOWN, 0, (x, y), corners)
        cards.append(replace(blank, centre=(x, y), corners=corners))
    return cards


def is_cut_off(card: Sighting, picture: np.ndarray) -> bool:
    beyond = np.maximum(-card.corners, card.corners - picture.shape[1::-1])
    return bool(beyond.max() > 0.12 * card.width)


def are_sideways(cards: Sequence[Sighting]) -> bool:
    across, down = np.median([np.abs(c.corners[3] - c.corners[0]) for c in cards], axis=0)
    return bool(across > down)


def in_rows(cards: Sequence[Sighting], turns: int = 0) -> list[list[Sighting]]:
    """Top to bottom and left to right, for a reader who has turned the photo by quarter turns."""
    if not cards:
        return []
    corners = np.array([card.corners @ (1, 1j) for card in cards])
    lengthwise = corners[:, 3] - corners[:, 0] + corners[:, 2] - corners[:, 1]
    # The fourth power makes the four ways in which a card can lie square into one direction.
    tilt = np.angle(np.sum((lengthwise / np.abs(lengthwise)) ** 4)) / 4
    corners = corners * np.exp(-1j * tilt) * 1j**turns
    centres, heights = corners.mean(axis=1), np.ptp(corners.imag, axis=1)
    rows: list[list[int]] = []
    for at in np.argsort(centres.real):
        steps = [abs(centres[row[-2:]].imag.mean() - centres[at].imag) for row in rows]
        if steps and min(steps) < 0.5 * heights[at]:
            rows[int(np.argmin(steps))].append(at)
        else:
            rows.append([at])
    rows.sort(key=lambda row: centres[row].imag.mean())
    return [[cards[at] for at in row] for row in rows]


def pictures_of(picture: np.ndarray, cards: Sequence[Sighting], turns: int = 0) -> list[np.ndarray]:
    """Each card upright, all in one size."""
    shapes = [geometry.length(c.corners[3] - c.corners[0]) / c.width for c in cards]
    size = PICTURE_WIDTH, round(PICTURE_WIDTH * float(np.median(shapes)))
    pyramid, pictures = Pyramid(picture), []
    for card in cards:
        down = (card.corners[3] - card.corners[0]) @ (1, 1j) * 1j**turns
        corners = card.corners if down.imag > 0 else np.roll(card.corners, 2, axis=0)
        pictures.append(cut(pyramid, corners, size))
    return pictures
