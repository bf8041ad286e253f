"""Muon (Jordan and others, 2024) for convolutions; torch's own takes only matrices."""

from typing import Any

import torch


def _orthogonalised(matrix: Any) -> Any:
    wide = matrix if matrix.shape[0] <= matrix.shape[1] else matrix.T
    wide = wide / (wide.norm() + 1e-7)
    for _ in range(5):  # Newton-Schulz steps push every singular value towards one.
        gram = wide @ wide.T
        wide = 3.4445 * wide + (-4.775 * gram + 2.0315 * gram @ gram) @ wide
    return wide if matrix.shape[0] <= matrix.shape[1] else wide.T


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: list[Any], rate: float, decay: float) -> None:
        super().__init__(weights, {"lr": rate, "decay": decay})

    def step(self) -> None:
        with torch.no_grad():
            for group in self.param_groups:
                for weight in group["params"]:
                    momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                    momentum.lerp_(weight.grad, 0.08)
                    update = _orthogonalised(weight.grad.lerp(momentum, 0.92).reshape(len(weight), -1))
                    weight.mul_(1 - group["lr"] * group["decay"]).sub_(update.reshape(weight.shape), alpha=group["lr"])
