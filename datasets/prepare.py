"""Fetch the art and render the scenes that training needs: python -m datasets.prepare

Steps that are done already are skipped, so it can be stopped and started again.
"""

import argparse
from dataclasses import replace

from datasets.assets import art, materials, rasterise
from datasets.scenes import renderer
from datasets.scenes.scene import Art

SCENES = materials.BUILD / "scenes"


def prepare(pictures: Art) -> None:
    materials.fetch()
    rasterise.rasterise()
    renderer.render(SCENES / "train", 30_000, pictures)
    renderer.render(SCENES / "train", 10_000, replace(pictures, hard=True), first_seed=30_000)
    renderer.render(SCENES / "train", 30_000, replace(pictures, low=True), first_seed=40_000)
    renderer.render(SCENES / "train", 3_000, replace(pictures, numbers=True), first_seed=70_000)
    patterns = replace(pictures, patterns=True)
    renderer.render(SCENES / "patterns", 6_000, patterns)
    renderer.render(SCENES / "patterns", 3_000, replace(patterns, low=True), first_seed=6_000)


def prepare_for_tests() -> None:
    materials.fetch_debian("gnome-cards-data")
    for family in art.HELD_OUT:
        rasterise.rasterise_gnome(family)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--for-tests", action="store_true", help="only the held-out card art")
    renderer.add_art_options(parser)
    given = parser.parse_args()
    if given.for_tests:
        prepare_for_tests()
    else:
        prepare(Art(hands=given.hands, tell=given.tell))
