"""Train one of the readers: python -m models.train_reader index (or: card, pattern)"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from random import Random
from typing import Any

import cv2
import numpy as np
import torch
from torch.nn import functional

from models import patches, training
from models.readers import PretrainedReader, Reader
from vision.reading import crops
from vision.reading.alphabet import CARD_HEADS, GERMAN_SUITS, INDEX_HEADS, PATTERN_HEADS

BATCH = 96
SHUFFLED = 4000
_Cutter = Callable[[crops.Pyramid, dict[str, Any], Random], Iterator[patches.Patch]]
DESIGNS: dict[str, tuple[Callable[[int], torch.nn.Module], dict[str, int], _Cutter]] = {
    "index": (partial(Reader, crops.INDEX_SIZE, (32, 64, 112)), INDEX_HEADS, patches.index_patches),
    "card": (partial(Reader, crops.CARD_SIZE, (24, 48, 80, 112)), CARD_HEADS, patches.card_patches),
    "pattern": (
        partial(PretrainedReader, crops.PATTERN_SIZE),
        PATTERN_HEADS,
        patches.pattern_patches,
    ),
}


def _is_unusual(label: dict[str, Any]) -> bool:
    """Whether the scene's deck has German or invented suits, or large print."""
    return any(
        card["suit"] in GERMAN_SUITS
        or (card["kind"] == "playing" and not card["suit"])
        or any(np.hypot(*index[2:4]) > 0.27 * label["width"] for index in card["indices"])
        for card in label["cards"]
    )


def shuffled(name: str, rng: Random, usual: float) -> Iterator[patches.Patch]:
    pool: list[patches.Patch] = []
    folders = ("patterns",) if name == "pattern" else ("train", "patterns")
    wanted = training.scenes(rng, lambda label: _is_unusual(label) or rng.random() < usual, folders)
    for picture, label in wanted:
        pool += DESIGNS[name][2](crops.Pyramid(training.recoloured(picture, rng)), label, rng)
        while len(pool) > SHUFFLED:
            yield patches.maybe_mirrored(pool.pop(rng.randrange(len(pool))), rng)


def examples(source: Iterator[patches.Patch]) -> Iterator[np.ndarray]:
    while True:
        yield cv2.dnn.blobFromImages([picture for picture, _ in islice(source, 16)])


def _class_loss(logits: torch.Tensor, true: torch.Tensor) -> torch.Tensor:
    classes = logits.shape[1]
    shares = functional.one_hot(true.clamp(min=0), classes).float()
    shares[true == patches.ANY] = 1 / classes
    return functional.kl_div(logits.log_softmax(1), shares, reduction="batchmean")


def main() -> None:
    parser = training.options(__doc__, minutes=15)
    parser.add_argument("name", choices=list(DESIGNS))
    parser.add_argument(
        "--usual", type=float, default=1, help="the share of scenes with usual decks to keep"
    )
    run = parser.parse_args()
    network, heads, _ = DESIGNS[run.name]
    model, rng = network(sum(heads.values())), Random()
    source = shuffled(run.name, rng, run.usual)

    def step() -> training.Losses:
        pictures, truths = zip(*islice(source, BATCH), strict=True)
        with training.fast_precision():
            outputs = model(training.as_batch(list(pictures)))
        losses = {}
        for head, output in zip(heads, outputs.float().split(list(heads.values()), 1), strict=True):
            if rows := [row for row, truth in enumerate(truths) if head in truth]:
                true = torch.tensor(np.array([truths[row][head] for row in rows]))
                if head in patches.GEOMETRY:
                    loss = functional.smooth_l1_loss(output[rows], true.float(), beta=0.03) * 4
                else:
                    loss = _class_loss(output[rows], true)
                losses[head] = loss * (len(rows) / BATCH) ** 0.5
        return losses

    training.train(f"{run.name}-reader", model, step, rng, run)
    training.export(f"{run.name}-reader", model, examples(source), free_axes=[0])


if __name__ == "__main__":
    main()
