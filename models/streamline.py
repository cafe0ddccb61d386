"""Rewrite an 8-bit model into a form that gives the same results sooner."""

import re

import numpy as np
import onnx
from onnx import helper

from models.graph_editing import Graph

_FOLDED_PIXELS = 4
# The runtime keeps 8-bit pictures with their channels last, so it drops these transpositions.
_REGROUPED = """
    last = Transpose <perm = [0, 2, 3, 1]> (source)
    regrouped = Reshape (last, shape)
    result = Transpose <perm = [0, 3, 1, 2]> (regrouped)
"""
_DOUBLED = """
    last = Transpose <perm = [0, 2, 3, 1]> (source)
    wide = Concat <axis = 3> (last, last)
    tall = Concat <axis = 2> (wide, wide)
    sides = Shape (last)
    shape = Mul (sides, factors)
    doubled = Reshape (tall, shape)
    result = Transpose <perm = [0, 3, 1, 2]> (doubled)
"""
_BRANCH = """
    sums = Gemm <transB = 1> (source, weights0, bias0)
    gate = Sigmoid (sums)
    hidden = Mul (sums, gate)
    result = Gemm <transB = 1> (hidden, weights1, bias1)
"""
_LEVEL = """
    last = Transpose <perm = [0, 2, 3, 1]> (source)
    bytes = Flatten <axis = 3> (last)
    cells = DequantizeLinear (bytes, scale, zero)
    scores = Sigmoid (logits)
    best = ReduceMax <axes = [1], keepdims = 0> (scores)
    is_worth = Greater (best, least)
    chosen = Compress <axis = 0> (cells, is_worth)
    chosen_scores = Compress <axis = 0> (scores, is_worth)
    in_a_row = NonZero (is_worth)
    numbers = Transpose (in_a_row)
    width = Shape <start = 2, end = 3> (last)
    x = Mod (numbers, width)
    y = Div (numbers, width)
    whole_place = Concat <axis = 1> (x, y)
    place = Cast <to = 1> (whole_place)
    raw = Concat <axis = 1> (place, sides, chosen_scores, points)
    result = Gemm (raw, decoding, centring)
"""
# The locator leaves out the cells that score less than this for every class.
_LEAST_SCORE = 0.01
_STRIDES = 8, 16
# Ultralytics' names for the branches of its head.
_BRANCHES = {"sides": 2, "logits": 3, "points": 4}


def folded_kernel(kernel: np.ndarray, stride: int) -> tuple[np.ndarray, int, int]:
    """The kernel for folded pixels, and the padding that it needs at the left and the right."""
    outputs, colours, height, width = kernel.shape
    left = -(-(width // 2) // _FOLDED_PIXELS)
    right = (_FOLDED_PIXELS - stride + width // 2) // _FOLDED_PIXELS
    places = _FOLDED_PIXELS // stride
    shape = places, outputs, colours, height, (left + 1 + right) * _FOLDED_PIXELS
    wide = np.zeros(shape, kernel.dtype)
    for place in range(places):
        start = left * _FOLDED_PIXELS + place * stride - width // 2
        wide[place, ..., start : start + width] = kernel
    wide = wide.reshape(places * outputs, colours, height, -1, _FOLDED_PIXELS)
    return wide.transpose(0, 4, 1, 2, 3).reshape(len(wide), -1, *wide.shape[2:4]), left, right


def _regroup(graph: Graph, node: onnx.NodeProto, channels: int) -> None:
    """After this node, read each row's bytes as pixels with that many channels."""
    name, node.output[0] = node.output[0], f"{node.output[0]}/before"
    graph.add(
        _REGROUPED, name, source=node.output[0], result=name, shape=np.array([0, 0, -1, channels])
    )


def _fold_first_layer(graph: Graph) -> None:
    """Fast convolutions take channels in fours, so pixels side by side become one with twelve."""
    layer = graph.nodes("Conv")[0]
    settings = {each.name: each.ints for each in layer.attribute}
    source, weights, bias = map(graph.maker, layer.input)
    kernel = graph.get(weights.input[0])
    folded, left, right = folded_kernel(kernel, settings["strides"][1])
    graph.set(weights.input[0], folded)
    for name in (*weights.input[1:], *bias.input):
        graph.set(name, np.tile(graph.get(name), len(folded) // len(kernel)))
    settings["kernel_shape"][1], settings["strides"][1] = folded.shape[3], 1
    settings["pads"][1], settings["pads"][3] = left, right
    _regroup(graph, graph.maker(source.input[0]), folded.shape[1])
    _regroup(graph, graph.taker(layer.output[0]), len(kernel))


def _take_bytes(graph: Graph, pixels: onnx.ValueInfoProto) -> None:
    """Take the picture as it is, in place of floats that are at once rounded to bytes again."""
    rounding, bias = graph.taker(pixels.name), graph.maker(graph.nodes("Conv")[0].input[2])
    ratio = graph.get(rounding.input[1]) * 255
    graph.set(rounding.input[1], np.array(1 / 255, np.float32))
    graph.set(rounding.input[2], np.array(0, np.uint8))
    graph.set(bias.input[0], (graph.get(bias.input[0]) * ratio).round().astype(np.int32))
    graph.set(bias.input[1], graph.get(bias.input[1]) / ratio)
    turning = helper.make_node("Transpose", [pixels.name], rounding.output, perm=(0, 3, 1, 2))
    rounding.CopyFrom(turning)
    shape = [1, "height", "width", 3]
    pixels.CopyFrom(helper.make_tensor_value_info(pixels.name, onnx.TensorProto.UINT8, shape))


def _double_by_copying(graph: Graph) -> None:
    """The runtime's `Resize` moves one byte at a time."""
    for resize in graph.nodes("Resize"):
        source, rounding = graph.maker(resize.input[0]).input[0], graph.taker(resize.output[0])
        name, factors = rounding.output[0], np.array([1, 2, 2, 1])
        graph.remove(rounding)
        graph.add(_DOUBLED, name, source=source, result=name, factors=factors)


def _decoding(stride: int, classes: int, points: int) -> tuple[np.ndarray, np.ndarray]:
    """The linear map from a cell's place and outputs to a box, scores and points in pixels."""
    one, first_point = np.eye(2), 4 + classes
    matrix = np.zeros((2 + first_point + 2 * points, first_point + 2 * points), np.float32)
    matrix[:6, :4] = np.block([[one, 0 * one], [-one / 2, one], [one / 2, one]]) * stride
    matrix[6 : 2 + first_point, 4:first_point] = np.eye(classes)
    matrix[:2, first_point:] = np.tile(one, points) * stride
    matrix[2 + first_point :, first_point:] = 2 * np.eye(2 * points) * stride
    centring = np.zeros(matrix.shape[1], np.float32)
    centring[:2] = stride / 2
    return matrix, centring


def _decode_only_finds(graph: Graph, found: onnx.ValueInfoProto) -> None:
    """Few cells find anything, and only those need a box and keypoints."""
    graph.remove(graph.maker(found.name))
    for level, stride in enumerate(_STRIDES):
        prefix, widths = f"level{level}", {}
        for result, branch in _BRANCHES.items():
            layers = [n for n in graph.nodes("Conv") if re.search(f"/cv{branch}.{level}/", n.name)]
            given: dict[str, np.ndarray] = {}
            for at, layer in enumerate(layers):
                given[f"weights{at}"] = graph.get(layer.input[1])[..., 0, 0]
                given[f"bias{at}"] = graph.get(layer.input[2])
            source = f"{prefix}/cells" if result == "logits" else f"{prefix}/chosen"
            name, widths[result] = f"{prefix}/{result}", len(given["bias1"])
            graph.add(_BRANCH, name, source=source, result=name, **given)
        source, scale, zero = graph.maker(layers[0].input[0]).input
        decoding, centring = _decoding(stride, widths["logits"], widths["points"] // 2)
        given = {"decoding": decoding, "centring": centring, "least": np.array(_LEAST_SCORE, "f")}
        graph.add(_LEVEL, prefix, source=source, scale=scale, zero=zero, **given)
    levels = {f"rows{level}": f"level{level}/result" for level in range(len(_STRIDES))}
    graph.add(f"found = Concat <axis = 0> ({', '.join(levels)})", "", found=found.name, **levels)
    shape = ["finds", len(centring)]
    found.CopyFrom(helper.make_tensor_value_info(found.name, onnx.TensorProto.FLOAT, shape))


def streamline(model: onnx.ModelProto, is_locator: bool) -> None:
    """The locator's input and output change their form, as its model card says."""
    graph = Graph(model.graph)
    if is_locator:
        _take_bytes(graph, model.graph.input[0])
        _double_by_copying(graph)
        _decode_only_finds(graph, model.graph.output[0])
    _fold_first_layer(graph)
    graph.tidy()
