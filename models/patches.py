"""Cut training patches for the readers, as roughly as the locator will place them."""

from collections.abc import Iterator
from random import Random
from typing import Any

import cv2
import numpy as np

from datasets.scenes.canvas import UNIT_SQUARE, onto, rectangle, rotation
from vision import geometry
from vision.reading import crops
from vision.reading.alphabet import KINDS, LETTERS, PATTERNS, RANKS, SHAPES, SUITS

# A head that is absent from the truth is not trained by that patch.
Patch = tuple[np.ndarray, dict[str, Any]]

MIRRORED_SHARE = 0.1
GEOMETRY = ("pose", "corners")
# The truth where the print does not tell: every class is as likely.
ANY = -1


def _place(name: str, names: tuple[str, ...]) -> int:
    return names.index(name) if name else ANY


def maybe_mirrored(patch: Patch, rng: Random) -> Patch:
    """Some cameras mirror their picture, which only the print on a face can show."""
    picture, truth = patch
    if not truth.keys() & {"suit", "units"} or truth.get("rank") == ANY:
        return patch
    if rng.random() > MIRRORED_SHARE:
        return picture, truth | {"mirrored": 0}
    kept = {head: value for head, value in truth.items() if head not in GEOMETRY}
    return np.ascontiguousarray(picture[:, ::-1]), kept | {"mirrored": 1}


def _offset(rng: Random, spread: float) -> np.ndarray:
    return np.array([rng.gauss(0, spread), rng.gauss(0, spread)])


def _some(found: list[Any], rng: Random) -> list[Any]:
    return rng.sample(found, min(4, len(found)))


def _false_index(card: dict[str, Any], rng: Random) -> tuple[np.ndarray, np.ndarray]:
    """A pip, a piece of a picture, a bare corner, or an index the wrong way up."""
    a, b, _, d = np.roll(np.array(card["corners"]), rng.choice([0, 2]), axis=0)
    up, choice = (a - d) * rng.uniform(0.07, 0.16), rng.random()
    if choice < 0.3 and card["indices"]:
        x, y, up_x, up_y, _ = rng.choice(card["indices"])
        turn = rng.choice([np.pi, np.pi, np.pi / 2, -np.pi / 2]) + rng.gauss(0, 0.2)
        return np.array([x, y]) + _offset(rng, 2), rotation(turn) @ (up_x, up_y)
    if choice < 0.5:
        return a + (b - a) * rng.choice([0.1, 0.9]) + (d - a) * 0.14, up
    across, down = rng.uniform(-0.6, 1.6), rng.uniform(-0.4, 1.4)
    if choice < 0.8:
        across, down = rng.uniform(0.2, 0.8), rng.uniform(0.1, 0.9)
    return a + (b - a) * across + (d - a) * down, rotation(rng.choice([0, rng.uniform(0, 7)])) @ up


def _bare_corner(card: dict[str, Any], rng: Random) -> tuple[np.ndarray, np.ndarray]:
    """Of a card with no index, where a Roman numeral or a suit sign can pass for one."""
    order = rng.choice([[0, 1, 2, 3], [2, 3, 0, 1], [1, 0, 3, 2], [3, 2, 1, 0]])
    a, b, _, d = np.array(card["corners"])[order]
    centre = a + (b - a) * rng.uniform(0.08, 0.27) + (d - a) * rng.uniform(0.08, 0.16)
    return centre, rotation(rng.gauss(0, 0.08)) @ (a - d) * rng.uniform(0.05, 0.11)


def _false_indices(label: dict[str, Any], rng: Random) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for card in rng.choices(label["cards"], k=3) if label["cards"] else []:
        yield _false_index(card, rng)
    bare = [card for card in label["cards"] if card["rank"] and not card["indices"]]
    for card in _some(bare, rng):
        yield _bare_corner(card, rng)


def index_patches(pyramid: crops.Pyramid, label: dict[str, Any], rng: Random) -> Iterator[Patch]:
    none = {"letter": LETTERS.index("none")}
    every = [index for card in label["cards"] for index in card["indices"] if index[4] > 0.4]
    known = np.array(every).reshape(-1, 5)
    # Small cards crowd a scene; thinning them keeps the sizes even and the batches varied.
    keep = min(1, 9 / max(1, len(known)))
    for card in label["cards"]:
        for x, y, up_x, up_y, showing in card["indices"]:
            hidden = 0.15 < showing < 0.62 and rng.random() < 0.5
            if rng.random() > keep or not (hidden or showing > 0.85):
                continue
            centre, up = np.array([x, y]), np.array([up_x, up_y])
            rough = rng.choice([0.4, 0.4, 1, 1.7]) * (0.4 if hidden else 1)
            at = centre + _offset(rng, 0.16 * rough).clip(-0.55, 0.55) * np.hypot(*up)
            turn = np.clip(rng.gauss(0, 0.2 * rough), -0.7, 0.7)
            tilted = rotation(turn) @ up * np.exp(rng.gauss(0, 0.14 * rough))
            frame = np.linalg.inv(crops.index_frame(at, tilted))
            middle, top = geometry.project(frame, np.array([centre, centre + up]))
            reach = crops.INDEX_SIZE[1] / 2 / crops.INDEX_REACH
            pose = np.r_[middle - np.array(crops.INDEX_SIZE) / 2, top - middle + (0, reach)] / reach
            truth = {"letter": LETTERS.index(card["letter"]), "pose": pose}
            if card["kind"] == "playing":
                truth["suit"] = _place(card["suit"].replace("german-hearts", "h"), SUITS)
            yield crops.cut_index(pyramid, at, tilted), none if hidden else truth
    for x, y, up_x, up_y in _some(label.get("false_indices", []), rng):
        centre, up = np.array([x, y]), rotation(rng.gauss(0, 0.08)) @ (up_x, up_y)
        yield crops.cut_index(pyramid, centre + _offset(rng, 0.06) * np.hypot(*up), up), none
    for centre, up in _false_indices(label, rng):
        near = np.hypot(*(known[:, :2] - centre).T) < np.hypot(*known[:, 2:4].T) * 0.9
        if not (
            near & (known[:, 2:4] @ up > 0.5 * np.hypot(*known[:, 2:4].T) * np.hypot(*up))
        ).any():
            yield crops.cut_index(pyramid, centre, up), none


def _card_truth(card: dict[str, Any]) -> dict[str, Any]:
    truth = {"kind": KINDS.index(card["kind"])}
    if card["kind"] == "playing":
        truth |= {"rank": _place(card["rank"], RANKS), "suit": _place(card["suit"], SUITS)}
    elif card["kind"] == "number":
        truth |= {"tens": card["number"] // 10, "units": card["number"] % 10}
    elif card["kind"] == "back":
        truth["shape"] = SHAPES.index(card["shape"])
    return truth


def _misplaced(corners: np.ndarray, rough: float, rng: Random) -> np.ndarray:
    centre, width = corners.mean(axis=0), np.hypot(*(corners[1] - corners[0]))
    at = (corners - centre) @ rotation(rng.gauss(0, 0.08 * rough))
    at = at * np.exp(rng.gauss(0, 0.05 * rough)) + centre + _offset(rng, 0.05 * rough * width)
    return np.asarray(at + [_offset(rng, 0.025 * rough * width) for _ in at])


def _pattern_truth(card: dict[str, Any]) -> dict[str, Any]:
    suit = _place(card["suit"], SUITS)
    pattern, suit = (PATTERNS.index("strange"), ANY) if suit == ANY else divmod(suit, 4)
    return {"pattern": pattern, "rank": _place(card["rank"], RANKS), "suit": suit}


def pattern_patches(pyramid: crops.Pyramid, label: dict[str, Any], rng: Random) -> Iterator[Patch]:
    for card in label["cards"]:
        if card["kind"] == "playing" and card["showing"] > rng.uniform(0.35, 0.8):
            corners = np.roll(np.array(card["corners"]), rng.choice([0, 2]), axis=0)
            patch = crops.cut_pattern(pyramid, _misplaced(corners, rng.choice([0.3, 0.5, 1]), rng))
            # Printers' inks differ in depth.
            tones = np.linspace(0, 1, 256) ** rng.uniform(0.8, 1.45) * 255
            yield cv2.LUT(patch, tones.astype(np.uint8)), _pattern_truth(card)


def card_patches(pyramid: crops.Pyramid, label: dict[str, Any], rng: Random) -> Iterator[Patch]:
    cards = [card for card in label["cards"] if card["showing"] > 0.3]
    for card in cards:
        keep = (1 if card["kind"] == "number" or card["shape"] != "none" else 6 / len(cards)) * (
            card["showing"] + 0.1
        )
        if card["showing"] < 0.42 or rng.random() > keep:
            continue
        corners = np.roll(np.array(card["corners"]), rng.choice([0, 2]), axis=0)
        at = _misplaced(corners, rng.choice([0.3, 0.3, 1, 1.8]), rng)
        true = geometry.project(np.linalg.inv(crops.card_frame(at)), corners)
        shift = ((true - crops.CARD_IN_PATCH) / crops.CORNER_UNIT).ravel()
        yield crops.cut_card(pyramid, at), _card_truth(card) | {"corners": shift}
    for at in _false_cards(label, cards, rng):
        if all(geometry.overlap(at, np.array(card["corners"])) < 0.56 for card in cards):
            yield crops.cut_card(pyramid, at), {"kind": KINDS.index("none")}


def _false_cards(
    label: dict[str, Any], cards: list[dict[str, Any]], rng: Random
) -> Iterator[np.ndarray]:
    """Where the models were fooled, anywhere, on clutter, inside a card, or across one's end."""
    for corners in _some(label.get("false_cards", []), rng):
        yield _misplaced(np.roll(corners, rng.choice([0, 2]), axis=0), rng.choice([0.3, 1]), rng)
    width = label["width"] * rng.uniform(0.35, 1.6)
    centre = np.array([rng.uniform(40, 470), rng.uniform(40, 470)])
    yield rectangle(centre, width, width * 1.5, rng.uniform(0, 7))
    if label.get("clutter"):
        yield np.array(rng.choice(label["clutter"])) + _offset(rng, 2)
    if cards:
        across, down = rng.uniform(0.45, 0.85), rng.uniform(0.35, 0.7)
        x, y = (
            rng.choice([0, rng.random(), 1]) * (1 - across),
            rng.choice([0, rng.random()]) * (1 - down),
        )
        part = UNIT_SQUARE * (across, down) + (x, y)
        if rng.random() < 0.5:
            part = np.roll(UNIT_SQUARE * (1, rng.uniform(0.3, 0.52)), rng.choice([1, 3]), axis=0)
        corners = np.roll(np.array(rng.choice(cards)["corners"]), rng.choice([0, 2]), axis=0)
        yield geometry.project(onto(corners), part) + _offset(rng, 2)
