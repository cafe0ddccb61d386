"""Fetch the art and render the scenes that training needs: python -m datasets.prepare

Steps that are done already are skipped, so it can be stopped and started again.
"""

from datasets import materials, rasterise, scenes

SCENES = materials.BUILD / "scenes"
_FIRST_HELD_OUT_SEED = 1_000_000


def prepare() -> None:
    materials.fetch()
    rasterise.rasterise()
    scenes.render(SCENES / "train", 30_000)
    scenes.render(SCENES / "held-out", 600, held_out=True, first_seed=_FIRST_HELD_OUT_SEED)


if __name__ == "__main__":
    prepare()
