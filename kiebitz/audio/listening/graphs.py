"""Whisper's published weights as two ONNX graphs, so that playing needs no torch.

The usual exports always encode 30 seconds, and decode one sentence. These take sound of any
length, and decode a tree of sentences at once. The weights are rounded to eight bits.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

HEAD_WIDTH = 64
_BLOCK = 128
Weights = Callable[[str], np.ndarray]


class _Graph:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.width = len(weights("encoder.layer_norm.weight"))
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def constant(self, array: np.ndarray) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def weight(self, name: str) -> str:
        return self.constant(self.weights(name))

    def node(self, kind: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        name = name or f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def product(self, value: str, matrix: np.ndarray) -> str:
        """Rounding block by block keeps Whisper's few huge activations from drowning the rest."""
        rows, columns = matrix.shape
        blocks = matrix.reshape(rows, -1, _BLOCK)
        scales = np.maximum(np.abs(blocks).max(axis=2, keepdims=True), 1e-8) / 127
        rounded = self.constant((np.rint(blocks / scales) + 128).astype(np.uint8))
        sizes: dict[str, Any] = {"K": columns, "N": rows, "bits": 8, "block_size": _BLOCK}
        inputs = value, rounded, self.constant(scales.ravel())
        return self.node("MatMulNBits", *inputs, domain="com.microsoft", accuracy_level=4, **sizes)

    def linear(self, value: str, name: str) -> str:
        value = self.product(value, self.weights(f"{name}.weight"))
        has_bias = not name.endswith("k_proj")
        return self.node("Add", value, self.weight(f"{name}.bias")) if has_bias else value

    def normalised(self, value: str, name: str) -> str:
        scale, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.node("LayerNormalization", value, scale, bias)

    def heads(self, value: str, name: str, output: str = "") -> str:
        """Head, place, feature; but keys have their places last, ready to be multiplied."""
        shape = self.constant(np.array([0, -1, HEAD_WIDTH], np.int64))
        split = self.node("Reshape", self.linear(value, name), shape)
        order = [1, 2, 0] if name.endswith("k_proj") else [1, 0, 2]
        return self.node("Transpose", split, perm=order, name=output)

    def attend(self, value: str, name: str, keys: str, values: str, bias: str) -> str:
        scale = self.constant(np.array(HEAD_WIDTH**-0.5, np.float32))
        queries = self.node("Mul", self.heads(value, f"{name}.q_proj"), scale)
        scores = self.node("MatMul", queries, keys)
        shares = self.node("Softmax", self.node("Add", scores, bias))
        mixed = self.node("Transpose", self.node("MatMul", shares, values), perm=[1, 0, 2])
        joined = self.node("Reshape", mixed, self.constant(np.array([0, -1], np.int64)))
        return self.linear(joined, f"{name}.out_proj")

    def feed_forward(self, value: str, layer: str) -> str:
        wide = self.linear(self.normalised(value, f"{layer}.final_layer_norm"), f"{layer}.fc1")
        return self.node("Add", value, self.linear(self.node("Gelu", wide), f"{layer}.fc2"))

    def saved(self, inputs: Sequence[Any], outputs: Sequence[str]) -> bytes:
        results = [_floats(name) for name in outputs]
        graph = helper.make_graph(self._nodes, "whisper", inputs, results, self._constants)
        sets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=sets, ir_version=9).SerializeToString())


def _floats(name: str, *shape: int | None) -> Any:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape or None)


def _indices(name: str) -> Any:
    return helper.make_tensor_value_info(name, TensorProto.INT64, [None])


def encoder(weights: Weights, layers: int) -> bytes:
    """From a spectrogram to the keys and values that each layer of the decoder attends to.

    `counts` is the logarithm of how many places of the 30 seconds each of `places` stands for.
    """
    graph, value = _Graph(weights), "spectrogram"
    for stride in (1, 2):
        kernel = (graph.weight(f"encoder.conv{stride}.{part}") for part in ("weight", "bias"))
        value = graph.node("Conv", value, *kernel, pads=[1, 1], strides=[stride])
        value = graph.node("Gelu", value)
    value = graph.node("Transpose", graph.node("Squeeze", value), perm=[1, 0])
    places = graph.node("Gather", graph.weight("encoder.embed_positions.weight"), "places")
    value = graph.node("Add", value, places)
    for layer in (f"encoder.layers.{number}" for number in range(layers)):
        normal = graph.normalised(value, f"{layer}.self_attn_layer_norm")
        keys, values = (graph.heads(normal, f"{layer}.self_attn.{kind}_proj") for kind in "kv")
        mixed = graph.attend(normal, f"{layer}.self_attn", keys, values, "counts")
        value = graph.feed_forward(graph.node("Add", value, mixed), layer)
    value = graph.normalised(value, "encoder.layer_norm")
    outputs = [
        graph.heads(value, f"decoder.layers.{at}.encoder_attn.{kind}_proj", f"sound_{kind}{at}")
        for at in range(layers)
        for kind in "kv"
    ]
    inputs = _floats("spectrogram", 1, None, None), _indices("places"), _floats("counts", None)
    return graph.saved(inputs, outputs)


def decoder(weights: Weights, layers: int) -> bytes:
    """From new tokens to the log-probabilities of what follows those that are `asked` about.

    `mask` says which old and new tokens each new one may see: those of its own branch.
    """
    graph, words = _Graph(weights), weights("decoder.embed_tokens.weight")
    value = graph.node("Gather", graph.constant(words.astype(np.float16)), "tokens")
    places = graph.node("Gather", graph.weight("decoder.embed_positions.weight"), "places")
    value = graph.node("Add", graph.node("Cast", value, to=TensorProto.FLOAT), places)
    inputs = [*map(_indices, ("tokens", "places", "asked")), _floats("mask", None, None)]
    inputs.append(_floats("counts", None))
    heads, outputs = graph.width // HEAD_WIDTH, []
    for at in range(layers):
        layer = f"decoder.layers.{at}"
        for part in ("sound", "past"):
            inputs.append(_floats(f"{part}_k{at}", heads, HEAD_WIDTH, None))
            inputs.append(_floats(f"{part}_v{at}", heads, None, HEAD_WIDTH))
        normal = graph.normalised(value, f"{layer}.self_attn_layer_norm")
        for kind, axis in (("k", 2), ("v", 1)):
            both = f"past_{kind}{at}", graph.heads(normal, f"{layer}.self_attn.{kind}_proj")
            outputs.append(graph.node("Concat", *both, axis=axis, name=f"all_{kind}{at}"))
        read = graph.attend(normal, f"{layer}.self_attn", outputs[-2], outputs[-1], "mask")
        value = graph.node("Add", value, read)
        normal = graph.normalised(value, f"{layer}.encoder_attn_layer_norm")
        sound = f"sound_k{at}", f"sound_v{at}", "counts"
        heard = graph.attend(normal, f"{layer}.encoder_attn", *sound)
        value = graph.feed_forward(graph.node("Add", value, heard), layer)
    value = graph.normalised(graph.node("Gather", value, "asked"), "decoder.layer_norm")
    following = graph.node("LogSoftmax", graph.product(value, words), name="following")
    return graph.saved(inputs, [following, *outputs])
