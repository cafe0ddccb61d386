"""Turn a trained model's hidden convolutions into 8-bit ones."""

import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import onnx
from onnxruntime import quantization

from models.streamline import streamline

_BATCHES = 32


class _Examples(quantization.CalibrationDataReader):
    def __init__(self, batches: Iterator[np.ndarray]) -> None:
        self._batches = islice(batches, _BATCHES)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(({"pixels": batch} for batch in self._batches), None)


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
    followed_by_relu = set[str]()
    for node in reversed(model.graph.node):
        # A ResNet adds its shortcut before the ReLU.
        if node.op_type == "Relu" or (node.op_type == "Add" and node.output[0] in followed_by_relu):
            followed_by_relu.update(node.input)
    for node in model.graph.node:
        is_hidden = node.op_type == "Conv" and node.output[0] in followed_by_relu
        joins = node.op_type in ("Relu", "Add", "Concat", "Resize") and node.input[0] in inside
        if is_hidden or joins:
            inside.update(node.output)
            names.append(node.name)
    return names


def quantise(source: Path, target: Path, batches: Iterator[np.ndarray]) -> None:
    """`batches` are inputs as the model will meet them, and set the range of each layer."""
    model = _widened(source)
    with tempfile.TemporaryDirectory() as folder:
        onnx.save(model, wide := Path(folder, "wide.onnx"))
        quantization.quantize_static(
            wide,
            target,
            _Examples(batches),
            nodes_to_quantize=_body(model),
            per_channel=True,
            # Processors without VNNI overflow on full 8-bit weights.
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
            weight_type=quantization.QuantType.QInt8,
            extra_options={"CalibMovingAverage": True},
        )
    streamline(model := onnx.load(target), is_locator=target.stem == "locator")
    onnx.save(model, target)
