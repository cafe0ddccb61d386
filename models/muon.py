"""The Muon optimiser in float32. PyTorch's uses bfloat16, which most processors only emulate."""

from typing import Any

import torch

_MOMENTUM, _DECAY = 0.95, 0.05
_NEWTON_SCHULZ, _ITERATIONS = (3.4445, -4.775, 2.0315), 5


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    if len(matrix) > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    (a, b, c), matrix = _NEWTON_SCHULZ, matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = a * matrix + (b * gram + c * gram @ gram) @ matrix
    return matrix


class Muon(torch.optim.Optimizer):
    """For weights of two or more dimensions. Its steps are scaled to be as long as AdamW's."""

    def __init__(self, weights: list[torch.nn.Parameter]) -> None:
        super().__init__(weights, {"lr": 0.0})

    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 1 - _MOMENTUM)
            update = _orthogonalised(weight.grad.lerp(momentum, _MOMENTUM).flatten(1))
            length = group["lr"] * 0.2 * max(update.shape) ** 0.5
            weight.data.mul_(1 - group["lr"] * _DECAY).sub_(length * update.reshape(weight.shape))
