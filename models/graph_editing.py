"""Find and change the nodes and weights of an ONNX graph."""

import numpy as np
import onnx
from onnx import numpy_helper, parser


class Graph:
    def __init__(self, graph: onnx.GraphProto) -> None:
        self._graph = graph

    def nodes(self, kind: str) -> list[onnx.NodeProto]:
        return [node for node in self._graph.node if node.op_type == kind]

    def maker(self, name: str) -> onnx.NodeProto:
        return next(node for node in self._graph.node if name in node.output)

    def taker(self, name: str) -> onnx.NodeProto:
        return next(node for node in self._graph.node if name in node.input)

    def _stored(self, name: str) -> onnx.TensorProto:
        return next(tensor for tensor in self._graph.initializer if tensor.name == name)

    def get(self, name: str) -> np.ndarray:
        return np.asarray(numpy_helper.to_array(self._stored(name)))

    def set(self, name: str, values: np.ndarray) -> None:
        self._stored(name).CopyFrom(numpy_helper.from_array(values, name))

    def add(self, text: str, prefix: str, **given: str | np.ndarray) -> None:
        """Add nodes in ONNX's text syntax. Each name in it is given, or else gets the prefix."""
        names = {name: value for name, value in given.items() if isinstance(value, str)}
        for name in given.keys() - names.keys():
            values = np.asarray(given[name])
            self._graph.initializer.append(numpy_helper.from_array(values, f"{prefix}/{name}"))
        for node in parser.parse_graph(f"added () => () {{ {text} }}").node:
            for side in (node.input, node.output):
                side[:] = [names.get(name, f"{prefix}/{name}") for name in side]
            self._graph.node.append(node)

    def remove(self, node: onnx.NodeProto) -> None:
        self._graph.node.remove(node)

    def tidy(self) -> None:
        """Put the nodes in order, and drop all that the outputs do not need."""
        makers = {name: node for node in self._graph.node for name in node.output}
        ordered, needed = list[onnx.NodeProto](), set[str]()

        def need(name: str) -> None:
            if name not in needed:
                needed.add(name)
                if node := makers.get(name):
                    needed.update(node.output)
                    for each in node.input:
                        need(each)
                    ordered.append(node)

        for output in self._graph.output:
            need(output.name)
        weights = [each for each in self._graph.initializer if each.name in needed]
        sides = self._graph.input, self._graph.output
        self._graph.CopyFrom(onnx.helper.make_graph(ordered, self._graph.name, *sides, weights))
