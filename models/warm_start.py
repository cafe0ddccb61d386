"""Load shipped ONNX weights into a model, so that training goes on where it last ended."""

from pathlib import Path
from typing import Any

import onnx
import torch
from onnx import numpy_helper
from torch import nn

# Batch norm makes a layer's scale free; this is the one that training settles at.
_USUAL_SPREAD = 0.06


def _module_name(node_name: str) -> str:
    """/body/body.1/body/body.0/Conv is the module body.1.body.0."""
    parts: list[str] = []
    for part in node_name.strip("/").split("/")[:-1]:
        if parts and part.startswith(f"{parts[-1]}."):
            parts.pop()
        parts.append(part)
    return ".".join(parts)


def _unfold(norm: Any, scale: torch.Tensor, bias: torch.Tensor) -> None:
    """Export folded this batch norm into its convolution; the next batch tells how to undo that."""

    def on_first_batch(_: nn.Module, inputs: tuple[torch.Tensor]) -> None:
        features = inputs[0].detach().float()
        norm.weight.data = features.std((0, 2, 3)) / scale
        norm.bias.data = features.mean((0, 2, 3)) / scale + bias
        hook.remove()

    hook = norm.register_forward_pre_hook(on_first_batch)


def load(model: nn.Module, path: Path) -> None:
    graph = onnx.load(path).graph
    stored = {
        weight.name.removesuffix(".half"): torch.tensor(numpy_helper.to_array(weight)).float()
        for weight in graph.initializer
    }
    for name, weight in model.state_dict().items():
        if name in stored and weight.ndim:
            # Outputs that were added since keep their random start.
            weight[: len(stored[name])] = stored[name]
    modules: dict[str, Any] = dict(model.named_modules())
    following = dict(zip(modules, list(modules.values())[1:], strict=False))
    for node in graph.node:
        name = _module_name(node.name)
        if node.op_type == "MatMul":
            modules[name].weight.data = stored[node.input[1]].T.contiguous()
        elif node.op_type == "Conv" and modules[name].bias is None:
            weight, bias = (stored[key] for key in node.input[1:])
            scale = _USUAL_SPREAD / weight.flatten(1).square().mean(1).sqrt().clamp(min=1e-6)
            modules[name].weight.data = weight * scale[:, None, None, None]
            _unfold(following[name], scale, bias)
