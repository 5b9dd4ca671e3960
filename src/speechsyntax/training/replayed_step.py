"""A training step whose shapes never change, replayed on a GPU as one CUDA graph."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from speechsyntax.training.device import recording


class ReplayedStep:
    """The first call runs as usual, so that cuDNN and the optimisers set themselves up."""

    def __init__(self, step: Callable[..., Tensor], adams: Sequence[torch.optim.Adam]) -> None:
        self.step, self.adams = step, adams
        self.inputs: Sequence[Tensor] = ()
        self.graph: torch.cuda.CUDAGraph | None = None

    def __call__(self, *inputs: Tensor) -> Tensor:
        if not self.inputs:
            self.inputs = inputs
            return self.step(*inputs)
        for kept, given in zip(self.inputs, inputs, strict=True):
            kept.copy_(given)
        if self.graph is None:
            self._allow_recording(True)
            with recording() as self.graph:
                self.output = self.step(*self.inputs)
            self._allow_recording(False)  # or it would be saved, and a CPU could not resume
        self.graph.replay()
        return self.output.clone()

    def _allow_recording(self, allowed: bool) -> None:
        for adam in self.adams:
            adam.param_groups[0]["capturable"] = allowed
