"""The packaged decks: which are held out, where their indices lie, and their pips."""

from dataclasses import dataclass, field
from functools import cache

import cv2
import numpy as np

from datasets.assets.drawing import lettering, tight
from datasets.assets.materials import DEBIAN
from datasets.assets.rasterise import ART, HEIGHT, WIDTH
from vision.reading.alphabet import FRENCH_SUITS, GERMAN_SUITS

HELD_OUT = ("rheinland", "orell", "plastic", "neoclassical")
# Decks with a rank above a suit in the corner, and their letters for J, Q, K and A.
INDEXED = {
    "ancient_french": "VDR1",
    **dict.fromkeys(["atlasnye_skat", "berlin", "lattmann", "kde-xskat-french"], "BDKA"),
    **dict.fromkeys(
        "anglo anglo_modern anglo_modern_4_color anglo_poker atlasnye dondorf paris "
        "simplistic tigullio kde-gm-paris kde-jolly-royal kde-nicu-ornamental kde-nicu-white "
        "kde-penguins kde-standard bellot kde-dondorf kde-ancient-egyptians ornamental".split(),
        "JQKA",
    ),
}
HELD_OUT_LETTERS = dict.fromkeys(HELD_OUT, "JQKA") | {"rheinland": "BDKA"}
FOUR_CORNERS = ("dondorf", "kde-dondorf", "kde-xskat-french")
FOUR_CORNERS_ON_COURTS = ("berlin",)
# Repeats weight the patterns that real decks follow most.
COURTS = (
    "berlin berlin berlin berlin lattmann lattmann anglo anglo_modern anglo_modern anglo_poker "
    "anglo_poker kde-standard kde-standard atlasnye paris dondorf tigullio tarocco "
    "slavic_costumes kde-xskat-french ancient_french bellot kde-dondorf"
).split()
GERMAN = "kde-xskat-german"
_ODD_PIPS = (
    "kde-jolly-royal kde-nicu-ornamental atlasnye_skat anglo_modern_4_color "
    "kde-ancient-egyptians ornamental"
).split()


@dataclass(frozen=True)
class Index:
    """A rank above a suit, in pixels of its face."""

    x: float
    y: float
    height: float
    upright: bool


@dataclass
class Face:
    picture: np.ndarray
    kind: str
    rank: str = ""
    suit: str = ""
    letter: str = ""
    shape: str = "none"
    number: int = -1
    indices: list[Index] = field(default_factory=list)


@cache
def picture(family: str, name: str) -> np.ndarray:
    card = cv2.imread(str(ART / family / f"{name}.png"))
    if card is None:
        raise FileNotFoundError(f"No {name} in {family}. Run: python -m datasets.assets.rasterise")
    # Packaged cards have a drawn outline, which real cards lack.
    return cv2.copyMakeBorder(card[4:-4, 4:-4], 4, 4, 4, 4, cv2.BORDER_REPLICATE)


@cache
def extras(prefix: str, held_out: bool) -> list[np.ndarray]:
    paths = sorted(ART.glob(f"*/{prefix}?.png"))
    chosen = [path for path in paths if path.parent.name.startswith(HELD_OUT) == held_out]
    return [picture(path.parent.name, path.stem) for path in chosen]


def _ink(card: np.ndarray) -> np.ndarray:
    darkest = card.min(axis=2).astype(np.float32)
    paper = float(np.median(darkest))
    return np.asarray(np.clip((paper - darkest) / (paper - darkest.min()) * 1.3 - 0.15, 0, 1) * 255)


def _blobs(mask: np.ndarray) -> np.ndarray:
    return np.asarray(cv2.connectedComponentsWithStats((mask > 128).astype(np.uint8))[2][1:])


@cache
def index_box(family: str) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of the first index, found on a two, whose corner is bare."""
    blobs = _blobs(_ink(picture(family, "2s")))
    x, y, width, height, area = blobs.T
    inside = (x + width / 2 < WIDTH * 0.22) & (y + height < HEIGHT * 0.45) & (width > 9)
    corner = blobs[inside & (area > 0.15 * width * height) & (height > 9)]
    x, y, width, height, _ = corner[np.argsort(-corner[:, 4])[:2]].T
    return int(x.min()), int(y.min()), int((x + width).max()), int((y + height).max())


def corner_indices(x: float, y: float, height: float, four: bool) -> list[Index]:
    places = [(x, y, True), (WIDTH - x, HEIGHT - y, False)]
    if four:
        places += [(WIDTH - x, y, True), (x, HEIGHT - y, False)]
    return [Index(across, down, height, upright) for across, down, upright in places]


def printed_letter(rank: str, letters: str) -> str:
    return dict(zip("JQKA", letters, strict=True)).get(rank, rank)


def packaged_face(family: str, name: str) -> Face:
    rank, suit = name[0], name[1]
    left, top, right, bottom = index_box(family)
    four = family in FOUR_CORNERS or (family in FOUR_CORNERS_ON_COURTS and rank in "JQK")
    indices = corner_indices((left + right) / 2, (top + bottom) / 2, bottom - top, four)
    letter = printed_letter(rank, (INDEXED | HELD_OUT_LETTERS)[family])
    return Face(picture(family, name), "playing", rank, suit, letter, indices=indices)


def packaged_german_face(name: str) -> Face:
    rank, suit = name[0], GERMAN_SUITS[FRENCH_SUITS.index(name[1])]
    indices = corner_indices(22, 44, 58, four=True)
    letter = printed_letter(rank, "UOKD")
    return Face(picture(GERMAN, name), "playing", rank, suit, letter, indices=indices)


@cache
def court_without_indices(family: str, name: str) -> np.ndarray:
    card = picture(family, name).copy()
    paper = np.median(picture(family, "2s").reshape(-1, 3), axis=0)
    card = np.clip(card * (255 / paper), 0, 255).astype(np.uint8)
    _, _, right, bottom = index_box(family)
    right, bottom = right + 5, bottom + 7
    card[:bottom, :right] = card[-bottom:, -right:] = 255
    if family in FOUR_CORNERS + FOUR_CORNERS_ON_COURTS:
        card[:bottom, -right:] = card[-bottom:, :right] = 255
    return np.asarray(card[10:-10, 10:-10])


@cache
def pip_sets() -> list[dict[str, np.ndarray]]:
    """Masks of the four French suits, from the decks' twos and from fonts."""
    sets = []
    for family in [*INDEXED, "tarocco", "guyenne-classic", "slavic_costumes"]:
        if family in _ODD_PIPS:
            continue
        masks = {}
        for suit in "cdhs":
            ink = _ink(picture(family, f"2{suit}"))[20 : HEIGHT // 2 - 10, 78:-78]
            masks[suit] = tight(ink.astype(np.uint8))
        sets.append(masks)
    for name in ("DejaVuSans.ttf", "DejaVuSerif.ttf", "LiberationSans-Regular.ttf"):
        font = next(DEBIAN.glob(f"fonts/**/{name}"))
        sets += 2 * [
            {suit: lettering(sign, font) for suit, sign in zip("cdhs", "♣♦♥♠", strict=True)}
        ]
    return sets
