"""Train one of the two readers: python -m models.train_reader index (or: card)"""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from models import patches, training
from vision.reading import crops
from vision.reading.alphabet import CARD_HEADS, GERMAN_SUITS, INDEX_HEADS

BATCH = 96
SHUFFLED = 4000
DESIGNS = {
    "index": (crops.INDEX_SIZE, (32, 64, 112), INDEX_HEADS, patches.index_patches),
    "card": (crops.CARD_SIZE, (24, 48, 80, 112), CARD_HEADS, patches.card_patches),
}


def _layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = nn.Sequential(_layer(width, width), _layer(width, width))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return features + torch.as_tensor(self.body(features))


class Reader(nn.Module):
    def __init__(self, size: tuple[int, int], widths: tuple[int, ...], outputs: int) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for inputs, width in zip((3, *widths), widths, strict=False):
            layers.append(_layer(inputs, width, 5 if inputs == 3 else 3, stride=2))
            if width >= 32:
                layers.append(Residual(width))
        cells = size[0] * size[1] // 4 ** len(widths)
        self.body = nn.Sequential(
            *layers,
            _layer(widths[-1], 48, kernel=1),
            nn.Flatten(),
            nn.Linear(48 * cells, 192, bias=False),
            nn.BatchNorm1d(192),
            nn.ReLU(),
        )
        self.head = nn.Linear(192, outputs)

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        # The brightest spot is taken for white paper, which cancels the lamp's colour.
        white = functional.avg_pool2d(pixels, 4).amax((2, 3), keepdim=True)
        pixels = pixels / (white + 8)
        pixels = pixels - pixels.mean((1, 2, 3), keepdim=True)
        pixels = pixels / (pixels.abs().mean((1, 2, 3), keepdim=True) + 0.03)
        return torch.as_tensor(self.head(self.body(pixels)))


def _is_unusual(label: dict[str, Any]) -> bool:
    """Whether the scene's deck has German suits or large print."""
    return any(
        card["suit"] in GERMAN_SUITS
        or any(np.hypot(*index[2:4]) > 0.27 * label["width"] for index in card["indices"])
        for card in label["cards"]
    )


def shuffled(name: str, rng: Random, usual: float) -> Iterator[patches.Patch]:
    pool: list[patches.Patch] = []
    wanted = training.scenes(rng, lambda label: _is_unusual(label) or rng.random() < usual)
    for picture, label in wanted:
        pool += DESIGNS[name][3](crops.Pyramid(training.recoloured(picture, rng)), label, rng)
        while len(pool) > SHUFFLED:
            yield patches.maybe_mirrored(pool.pop(rng.randrange(len(pool))), rng)


def examples(source: Iterator[patches.Patch]) -> Iterator[np.ndarray]:
    while True:
        yield cv2.dnn.blobFromImages([picture for picture, _ in islice(source, 16)])


def main() -> None:
    parser = training.options(__doc__, minutes=15)
    parser.add_argument("name", choices=list(DESIGNS))
    parser.add_argument(
        "--usual", type=float, default=1, help="the share of scenes with usual decks to keep"
    )
    run = parser.parse_args()
    size, widths, heads, _ = DESIGNS[run.name]
    model, rng = Reader(size, widths, sum(heads.values())), Random()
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
                    loss = functional.cross_entropy(output[rows], true)
                losses[head] = loss * (len(rows) / BATCH) ** 0.5
        return losses

    training.train(f"{run.name}-reader", model, step, rng, run)
    training.export(f"{run.name}-reader", model, examples(source), free_axes=[0])


if __name__ == "__main__":
    main()
