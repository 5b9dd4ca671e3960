"""What surrounds the LSTM's CUDA graphs. The graphs themselves are tested in tests/gpu."""

import numpy as np
import pytest
import torch
from learners import TRAINERS
from plain_loops import batch_loss
from stores import random_walks

from speechsyntax.models.apc.model import untrained_model
from speechsyntax.training import tiles
from speechsyntax.training.batches import make_groups, set_gradient
from speechsyntax.training.device import Hardware
from speechsyntax.training.lstm import run_rectangle


class Rerun:
    """Stands in for a recording, which reads and writes the same tensors on every replay."""

    def __init__(self, lstm, weights, shape, pool):
        self.x, self.dx = torch.zeros(2, *shape, lstm.input_size)
        self.y, self.dy = torch.zeros(2, *shape, lstm.hidden_size)
        states = torch.zeros(4, 2, lstm.num_layers, shape[1], lstm.hidden_size)
        self.state, self.final, self.dstate, self.dfinal = states
        self.activations, self.dweights = [self.x, self.state], [w.clone() for w in weights]
        self.lstm, self.weights = lstm, weights
        self.forward = self.backward = self

    @torch.enable_grad()
    def replay(self):
        inputs = [t.clone().requires_grad_() for t in (self.x, *self.state, *self.weights)]
        outputs = run_rectangle(self.lstm, inputs[0], inputs[1:3], inputs[3:])
        found = *outputs, *torch.autograd.grad(outputs, inputs, [self.dy, *self.dfinal])
        kept = self.y, *self.final, self.dx, *self.dstate, *self.dweights
        for target, source in zip(kept, found, strict=True):
            target.data.copy_(source)


@pytest.fixture
def replayer(monkeypatch):
    monkeypatch.setattr(tiles, "Recording", Rerun)
    monkeypatch.setattr(tiles, "TILE_STEPS", 8)
    monkeypatch.setattr(torch.cuda, "graph_pool_handle", lambda: None)
    return tiles.Replayer()


def assert_the_plain_loops_gradient(model, utterances, n, replayer):
    loss = batch_loss(model.train(), [torch.tensor(x) for x in utterances], n)
    expected = list(torch.autograd.grad(loss, list(model.parameters())))
    set_gradient(model, make_groups(utterances, n, 10**6, "tiled"), torch.float32, replayer)
    torch.testing.assert_close([weight.grad for weight in model.parameters()], expected)


def test_replayed_tiles_follow_apcs_weights_from_step_to_step(replayer):
    model = untrained_model(8, 16, 2, 0)
    for seed in range(2):
        assert_the_plain_loops_gradient(model, random_walks(seed), 2, replayer)
        torch.optim.SGD(model.parameters(), 1).step()


@pytest.mark.parametrize("trainer_in", TRAINERS)
def test_replayed_tiles_suit_the_other_learners(trainer_in, replayer, tmp_path):
    trainer = trainer_in(tmp_path, Hardware(torch.device("cpu"), torch.float32, 8e9))
    utterances = trainer.prepared(trainer.data.train.read(np.arange(12)))
    assert_the_plain_loops_gradient(trainer.network, utterances, trainer.n, replayer)


def test_tiles_come_in_few_shapes():
    shapes = {tiles.tiles_for(np.full(rows, 5))[0] for rows in range(1, 257)}
    assert sorted(rows for _, rows in shapes) == [8, 16, 24, 32, 48, 64, 96, 128, 192, 256]
