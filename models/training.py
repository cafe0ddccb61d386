"""One training loop for all the models: a time budget, checkpoints, and export to ONNX."""

import argparse
import json
import multiprocessing
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np
import onnx
import onnxslim
import torch
from onnx import helper, numpy_helper
from torch import nn

from datasets.assets.materials import BUILD
from datasets.prepare import SCENES
from models import warm_start
from models.muon import Muon
from models.quantise import quantise

RUNS = BUILD / "runs"
SHIPPED = Path(__file__).with_name("trainable")
Losses = dict[str, torch.Tensor]
# bfloat16 doubles the speed where the processor has it, and halves it where not.
_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def options(description: str | None, minutes: float) -> argparse.ArgumentParser:
    cv2.setNumThreads(0)
    torch.set_num_threads(1)
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--minutes", type=float, default=minutes, help="processor time on each core"
    )
    parser.add_argument(
        "--rate", type=float, default=2e-3, help="highest learning rate; 4e-3 suits --fresh"
    )
    parser.add_argument(
        "--within", type=float, default=np.inf, help="minutes by the clock, on a busy machine"
    )
    parser.add_argument("--cores", type=int, default=min(4, os.cpu_count() or 1))
    parser.add_argument("--fresh", action="store_true", help="start from random weights")
    return parser


def scenes(
    rng: Random,
    is_wanted: Callable[[dict[str, Any]], bool] = bool,
    folders: tuple[str, ...] = ("train",),
) -> Iterator[tuple[np.ndarray, dict[str, Any]]]:
    """The training scenes, shuffled, without end."""
    while True:
        paths = sorted(path for folder in folders for path in (SCENES / folder).glob("*.json"))
        if not paths:
            raise SystemExit("No scenes to train on. Run: python -m datasets.prepare")
        rng.shuffle(paths)
        for path in paths:
            if is_wanted(label := json.loads(path.read_text())):
                picture = cv2.imread(str(path.with_suffix(".jpg")))
                assert picture is not None, path
                yield picture, label


def recoloured(picture: np.ndarray, rng: Random) -> np.ndarray:
    """A scene is met many times, and should not look the same twice."""
    mix = np.eye(3) + np.array([[rng.gauss(0, 0.04) for _ in range(3)] for _ in range(3)])
    return cv2.transform(picture, np.c_[mix * rng.uniform(0.7, 1.2), [rng.uniform(-15, 20)] * 3])


def as_batch(pictures: list[np.ndarray]) -> torch.Tensor:
    return torch.from_numpy(np.stack(pictures)).permute(0, 3, 1, 2).float()


def fast_precision() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=_BFLOAT16)


class _Team:
    """One process for each core, averaging gradients: faster than threads on nets this small."""

    def __init__(self, length: int, size: int) -> None:
        self.size = size
        self._shared = torch.zeros(self.size, length).share_memory_()
        self._barrier = multiprocessing.Barrier(self.size, timeout=600)
        self.rank = next((rank for rank in range(1, self.size) if os.fork() == 0), 0)

    def average(self, parts: list[torch.Tensor]) -> None:
        self._shared[self.rank] = torch.cat([part.flatten() for part in parts])
        self._barrier.wait()
        means = self._shared.mean(0).split([part.numel() for part in parts])
        self._barrier.wait()
        for part, mean in zip(parts, means, strict=True):
            part.copy_(mean.view(part.shape))


def train(
    name: str, model: nn.Module, step: Callable[[], Losses], rng: Random, run: argparse.Namespace
) -> None:
    """Muon moves the hidden layers, because it needs far fewer examples than Adam alone."""
    RUNS.mkdir(parents=True, exist_ok=True)
    checkpoint = RUNS / f"{name}.pt"
    if checkpoint.exists() and not run.fresh:
        model.load_state_dict(torch.load(checkpoint))
    elif not run.fresh:
        warm_start.load(model, SHIPPED / f"{name}.onnx")
        step()
    model.to(memory_format=torch.channels_last).train()
    learnt = [weight for weight in model.parameters() if weight.requires_grad]
    hidden = [weight for weight in learnt if weight.ndim > 1 and min(weight.shape[:2]) >= 16]
    rest = [weight for weight in learnt if all(weight is not other for other in hidden)]
    gradients = [torch.zeros_like(weight) for weight in learnt]
    for weight, gradient in zip(learnt, gradients, strict=True):
        weight.grad = gradient
    optimisers = [Muon(hidden), torch.optim.AdamW(rest, weight_decay=0)]
    team = _Team(sum(gradient.numel() for gradient in gradients) + 1, run.cores)
    rng.seed()
    start = reported = time.process_time()
    began = time.time()
    history, steps, progress = defaultdict(list), 0, 0.0
    while progress < 1:
        steps += 1
        losses = step()
        model.zero_grad(set_to_none=False)
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(learnt, 10)
        spent = (time.process_time() - start) / run.minutes, (time.time() - began) / run.within
        clock = torch.tensor(max(spent) / 60)
        team.average([*gradients, clock])
        progress = min(1, clock.item())
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = run.rate * min(
                steps / 60, 1, (1.005 - progress) / 0.7
            )
            optimiser.step()
        for key, loss in losses.items():
            history[key].append(loss.item())
        if team.rank == 0 and (time.process_time() - reported > 60 or progress == 1):
            means = " ".join(f"{key} {np.mean(values):.3f}" for key, values in history.items())
            print(f"{name} {progress:.0%} step {steps}: {means}", flush=True)
            history.clear()
            torch.save(model.state_dict(), checkpoint)
            reported = time.process_time()
    if team.rank:
        os._exit(0)


def _halve_storage(graph: onnx.GraphProto) -> None:
    """Store large weights as float16; the runtime widens them once, on loading."""
    for weight in graph.initializer:
        values = numpy_helper.to_array(weight)
        if values.dtype == np.float32 and values.size > 1000:
            name = weight.name
            weight.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=1))


def export(
    name: str, model: nn.Module, examples: Iterator[np.ndarray], free_axes: list[int]
) -> None:
    path = RUNS / "trainable" / f"{name}.onnx"
    path.parent.mkdir(exist_ok=True)
    torch.onnx.export(
        model.eval(),
        (torch.from_numpy(next(examples)[:1]),),
        path,
        input_names=["pixels"],
        output_names=["found"],
        dynamic_axes={"pixels": {axis: f"axis{axis}" for axis in free_axes}},
        opset_version=17,
        dynamo=False,
    )
    slim = onnxslim.slim(onnx.load(path))
    _halve_storage(slim.graph)
    onnx.save(slim, path)
    quantise(path, RUNS / path.name, examples)
    print(f"Wrote {RUNS / path.name} and {path}. Measure, then copy both to models/.")
