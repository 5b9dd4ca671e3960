"""CPC and the unit language model on a GPU, against themselves on the CPU."""

import numpy as np
import pytest
import torch
from learners import TRAINERS

from speechsyntax.config.schema import Compute
from speechsyntax.training.batches import utterance_errors
from speechsyntax.training.device import Hardware, choose_hardware

pytestmark = [pytest.mark.gpu, pytest.mark.parametrize("trainer_in", TRAINERS)]
CPU = Hardware(torch.device("cpu"), torch.float32, 8e9)


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-3), ("bfloat16", 0.1)])
def test_gradients_and_scores_match(trainer_in, precision, tolerance, tmp_path):
    gpu = trainer_in(tmp_path, choose_hardware(Compute("cuda", precision)))
    cpu = trainer_in(tmp_path, CPU)
    for step in range(3):
        cpu.network.load_state_dict(gpu.network.state_dict())
        assert gpu.step(step).item() == pytest.approx(cpu.step(step).item(), tolerance / 10)
        found, expected = (
            torch.cat([weight.grad.flatten().cpu() for weight in own.network.parameters()])
            for own in (gpu, cpu)
        )
        assert (found - expected).norm() < tolerance * expected.norm()

    cpu.network.load_state_dict(gpu.network.state_dict())
    heard = cpu.prepared(cpu.data.train.read(np.arange(10)))
    found, expected = (np.concatenate(utterance_errors(t.network, heard, t.n)) for t in (gpu, cpu))
    assert found == pytest.approx(expected, abs=1e-4)
