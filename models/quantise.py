"""Turn a trained model's convolutions into 8-bit ones: python -m models.quantise NAME

Reads build/runs/NAME.onnx and writes build/runs/int8/NAME.onnx.
"""

import argparse
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

import cv2
import numpy as np
import onnx
from onnxruntime import quantization

from models import train_reader, training

_BATCHES = 24


class _Examples(quantization.CalibrationDataReader):
    def __init__(self, batches: Iterator[np.ndarray]) -> None:
        self._batches = islice(batches, _BATCHES)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(({"pixels": batch} for batch in self._batches), None)


def _batches(name: str) -> Iterator[np.ndarray]:
    rng = Random(0)
    if name == "locator":
        tiles = (cv2.resize(picture, (320, 320)) for picture, _ in training.scenes(rng))
        while True:
            yield cv2.dnn.blobFromImage(next(tiles), 1 / 255)
    patches = train_reader.shuffled(name.removesuffix("-reader"), rng)
    while True:
        yield cv2.dnn.blobFromImages([picture for picture, _ in islice(patches, 16)])


def _widened(path: Path) -> onnx.ModelProto:
    """Undo the float16 storage, which hides the weights from the quantiser."""
    model = onnx.load(path)
    for weight in model.graph.initializer:
        if weight.name.endswith(".half"):
            values = onnx.numpy_helper.to_array(weight).astype(np.float32)
            weight.CopyFrom(onnx.numpy_helper.from_array(values, weight.name.removesuffix(".half")))
    for node in [node for node in model.graph.node if "".join(node.input).endswith(".half")]:
        model.graph.node.remove(node)
    return model


def _body(model: onnx.ModelProto) -> list[str]:
    """The nodes from the first convolution to the last ReLU. Outputs need all their precision."""
    inside, names = set[str](), []
    followed_by_relu = {
        name for node in model.graph.node if node.op_type == "Relu" for name in node.input
    }
    for node in model.graph.node:
        is_hidden = node.op_type == "Conv" and node.output[0] in followed_by_relu
        joins = node.op_type in ("Relu", "Add", "Concat", "Resize") and node.input[0] in inside
        if is_hidden or joins:
            inside.update(node.output)
            names.append(node.name)
    return names


def quantise(name: str) -> None:
    model, target = (
        _widened(training.RUNS / f"{name}.onnx"),
        training.RUNS / "int8" / f"{name}.onnx",
    )
    target.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        onnx.save(model, wide := Path(folder, "wide.onnx"))
        quantization.quantize_static(
            wide,
            target,
            _Examples(_batches(name)),
            nodes_to_quantize=_body(model),
            per_channel=True,
            # Processors without VNNI overflow on full 8-bit weights.
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
            weight_type=quantization.QuantType.QInt8,
            extra_options={"CalibMovingAverage": True},
        )
    print(f"Wrote {target}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=["locator", "index-reader", "card-reader"])
    quantise(parser.parse_args().name)
