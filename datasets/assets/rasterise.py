"""Cut the packaged decks into one PNG per card, under build/art/FAMILY/.

    python -m datasets.assets.rasterise

Needs rsvg-convert, and PySide6 for the KDE decks, which rsvg crops wrongly.
"""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from datasets.assets.materials import BUILD, DEBIAN

ART = BUILD / "art"
_GNOME = DEBIAN / "aisleriot/cards"
WIDTH, HEIGHT = 240, 360
RANKS = "A23456789TJQK"
RANK_WORDS = dict(zip(RANKS, [*map(str, range(1, 11)), "jack", "queen", "king"], strict=True))
SUIT_WORDS = {"c": "club", "d": "diamond", "h": "heart", "s": "spade"}

Pictures = Iterator[tuple[str, np.ndarray]]


def _gnome(sheet: Path) -> Pictures:
    size = ["-w", str(13 * WIDTH), "-h", str(5 * HEIGHT)]
    png = subprocess.run(["rsvg-convert", *size, sheet], capture_output=True, check=True).stdout
    grid = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED)
    assert grid is not None
    rows = [[rank + suit for rank in RANKS] for suit in SUIT_WORDS]
    for y, names in enumerate([*rows, ["joker0", "joker1", "back0"]]):
        for x, name in enumerate(names):
            yield name, grid[y * HEIGHT : (y + 1) * HEIGHT, x * WIDTH : (x + 1) * WIDTH]


def _kde(sheet: Path) -> Pictures:
    from PySide6.QtCore import QRectF
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    renderer = QSvgRenderer(str(sheet))
    elements = {
        rank + suit: f"{rank_word}_{suit_word}"
        for rank, rank_word in RANK_WORDS.items()
        for suit, suit_word in SUIT_WORDS.items()
    }
    for name, element in (elements | {"back0": "back"}).items():
        image = QImage(WIDTH, HEIGHT, QImage.Format.Format_ARGB32)
        image.fill(0)
        painter = QPainter(image)
        renderer.render(painter, element, QRectF(0, 0, WIDTH, HEIGHT))
        painter.end()
        yield name, np.array(image.constBits(), np.uint8).reshape(HEIGHT, WIDTH, 4).copy()


def _trimmed(picture: np.ndarray) -> np.ndarray | None:
    if picture.shape[2] == 3:
        picture = cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA)
    x, y, width, height = cv2.boundingRect((picture[..., 3] > 200).astype(np.uint8))
    if width < WIDTH / 2:
        return None
    card = picture[y : y + height, x : x + width].astype(np.float32)
    alpha = card[..., 3:] / 255
    on_white = (card[..., :3] * alpha + 255 * (1 - alpha)).astype(np.uint8)
    return cv2.resize(on_white, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)


def _save(family: str, pictures: Pictures) -> None:
    folder = ART / family
    if folder.exists():
        return
    folder.mkdir(parents=True)
    for name, picture in pictures:
        if (card := _trimmed(picture)) is not None:
            cv2.imwrite(str(folder / f"{name}.png"), card)


def rasterise_gnome(family: str) -> None:
    _save(family, _gnome(_GNOME / f"{family}.svgz"))


def rasterise() -> None:
    from PySide6.QtGui import QGuiApplication

    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("QT_LOGGING_RULES", "qt.svg*=false")
    application = QGuiApplication([])
    for sheet in sorted(_GNOME.glob("*.svgz")):
        if sheet.stem.isascii():
            rasterise_gnome(sheet.stem)
    for sheet in sorted(DEBIAN.glob("carddecks/*/*.svgz")):
        _save(sheet.parent.name.replace("svg-", "kde-"), _kde(sheet))
    application.quit()


if __name__ == "__main__":
    rasterise()
