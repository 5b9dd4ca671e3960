"""RMSProp as TensorFlow 1 has it, which the original ciwGAN used for Q."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

DECAY = 0.9
EPSILON = 1e-10  # under the square root


class RmsProp(torch.optim.Optimizer):
    """The mean square starts at one. From PyTorch's zero, early steps are far too long."""

    def __init__(self, weights: Iterable[Tensor], rate: float) -> None:
        super().__init__(weights, {"lr": rate})
        for weight in self.param_groups[0]["params"]:
            self.state[weight]["mean_square"] = torch.ones_like(weight)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for weight in group["params"]:
            mean_square = self.state[weight]["mean_square"]
            mean_square.mul_(DECAY).addcmul_(weight.grad, weight.grad, value=1 - DECAY)
            weight.addcdiv_(weight.grad, (mean_square + EPSILON).sqrt_(), value=-group["lr"])
