"""An edit to models/apc/model.py must reach training and scoring, or be refused."""

import numpy as np
import pytest
import torch
from stores import random_walks, write_split
from torch import nn

from speechsyntax.config.errors import UserError
from speechsyntax.features.shards import TrainingSet
from speechsyntax.models.apc import model as model_file
from speechsyntax.models.apc.model import APC, untrained_model
from speechsyntax.models.apc.settings import ApcTraining, Run
from speechsyntax.models.apc.train import ApcTrainer
from speechsyntax.training.batches import utterance_errors
from speechsyntax.training.device import Hardware

SMALL = ApcTraining(layers=2, hidden=16, batch_size=6, clip_norm=1e9)


class Nonlinear(APC):
    def forward(self, x):
        return self.output(self.lstm(x)[0].relu())


class Squared(APC):
    def frame_errors(self, future, y):
        return (future - y).square().mean(1)


class Deeper(APC):
    def __init__(self, mels, hidden, layers):
        super().__init__(mels, hidden, layers)
        self.before, self.after = nn.Linear(mels, mels), nn.LSTM(hidden, hidden)
        self.norm = nn.LayerNorm(hidden)

    def forward(self, x):
        hidden, _ = self.lstm(self.before(x))
        return x + self.output(self.after(self.norm(hidden))[0])


class WithDropout(APC):
    def forward(self, x):
        return super().forward(nn.functional.dropout(x, 0.5, self.training))


class AcrossFrames(APC):
    def forward(self, x):
        return super().forward(x - x.roll(1, 0))


class OtherErrors(APC):
    def errors(self, x, n):
        return super().errors(x, n).square()


def trainer_of(edited, folder, dtype=torch.float32):
    data = TrainingSet(write_split(folder, random_walks(0)))
    hardware = Hardware(torch.device("cpu"), dtype, 8e9)
    return ApcTrainer(data, SMALL, Run(2, 0, 1), hardware, folder, edited)


@pytest.mark.parametrize("edited", [Nonlinear, Squared, Deeper])
@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-4), (torch.bfloat16, 0.1)])
def test_an_edit_changes_training(edited, dtype, tolerance, tmp_path):
    unedited = trainer_of(APC, tmp_path, dtype).step(0).item()
    trainer = trainer_of(edited, tmp_path, dtype)
    model, batch = trainer.network, trainer.data.train.read(trainer.rows_of(0))
    loss = torch.cat([model.errors(torch.tensor(x).float(), 2) for x in batch]).mean()
    gradients = torch.autograd.grad(loss, list(model.parameters()))

    found = trainer.step(0).item()
    assert found == pytest.approx(loss.item(), tolerance / 10) and found != unedited
    for weight, expected in zip(model.parameters(), gradients, strict=True):
        assert (weight.grad - expected).norm() < tolerance * expected.norm()


@pytest.mark.parametrize("edited", [Nonlinear, Squared, Deeper])
def test_an_edit_changes_scores(edited, monkeypatch):
    utterances = random_walks(0)
    unedited = np.concatenate(utterance_errors(untrained_model(8, 16, 2, 0), utterances, 1))
    monkeypatch.setattr(model_file, "APC", edited)
    model = untrained_model(8, 16, 2, 0)
    expected = torch.cat([model.errors(torch.tensor(x), 1) for x in utterances]).detach().numpy()
    found = np.concatenate(utterance_errors(model, utterances, 1))
    assert found == pytest.approx(expected, abs=1e-5)
    assert np.abs(found - unedited).max() > 0.01


def test_layer_states_follow_an_edit():
    model, x = Deeper(8, 16, 2), torch.randn(10, 8)
    torch.testing.assert_close(model.layer_states(x)[-1], model.lstm(model.before(x))[0])


def test_dropout_acts_in_training_and_not_in_scoring(tmp_path):
    plain, dropping = (trainer_of(kind, tmp_path) for kind in (APC, WithDropout))
    assert dropping.review(0, []) == plain.review(0, [])
    assert dropping.step(0) != plain.step(0)


@pytest.mark.parametrize("edited", [AcrossFrames, OtherErrors])
def test_an_edit_that_a_batch_would_get_wrong_is_refused(edited, tmp_path):
    with pytest.raises(UserError, match="other errors in a batch"):
        trainer_of(edited, tmp_path)
    with pytest.raises(UserError, match="other errors in a batch"):
        utterance_errors(edited(8, 16, 2), random_walks(0), 1)
