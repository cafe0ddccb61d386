"""Render labelled table scenes, wider than reality, for training and validation.

python -m datasets.scenes build/scenes/train 30000 --hands FOLDER --tell FOLDER
python -m datasets.scenes build/scenes/held-out 600 --held-out
"""

import argparse
import json
from dataclasses import fields
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from random import Random

import cv2

from datasets.scenes.scene import Art, scene


def _save(folder: Path, art: Art, seed: int) -> None:
    if (folder / f"{seed}.json").exists():
        return
    cv2.setNumThreads(1)
    picture, label = scene(seed, art)
    quality = [cv2.IMWRITE_JPEG_QUALITY, Random(seed).choice([45, 60, 75, 85, 92, 92])]
    cv2.imwrite(str(folder / f"{seed}.jpg"), picture, quality)
    (folder / f"{seed}.json").write_text(json.dumps(label))


def render(
    folder: Path, count: int, art: Art, first_seed: int = 0, cores: int | None = None
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with Pool(cores) as pool:
        pool.map(partial(_save, folder, art), range(first_seed, first_seed + count), 50)


def add_art_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--hands", type=Path, help="photos of hands; without it, hands are drawn")
    parser.add_argument("--tell", type=Path, help="the 32 cards of the Tell pattern")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("count", type=int)
    parser.add_argument("--held-out", action="store_true", help="use only art that training lacks")
    parser.add_argument("--patterns", action="store_true", help="for the pattern reader")
    parser.add_argument("--hard", action="store_true", help="printed tables and strange decks")
    parser.add_argument("--low", action="store_true", help="from the table's edge, rectified")
    parser.add_argument("--numbers", action="store_true", help="other makers' number cards")
    parser.add_argument("--cores", type=int)
    parser.add_argument("--first-seed", type=int, default=0)
    add_art_options(parser)
    given = parser.parse_args()
    art = Art(**{option.name: getattr(given, option.name) for option in fields(Art)})
    render(given.folder, given.count, art, given.first_seed, given.cores)
