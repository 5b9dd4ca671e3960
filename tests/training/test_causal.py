"""A network that is no LSTM gives the same in a padded batch as one utterance at a time."""

import numpy as np
import pytest
import torch
from stores import random_walks, write_split
from torch import nn
from torch.nn import functional

from speechsyntax.config.errors import UserError
from speechsyntax.features.shards import TrainingSet
from speechsyntax.models.apc.settings import ApcTraining, Run
from speechsyntax.models.apc.train import ApcTrainer
from speechsyntax.training import batches
from speechsyntax.training.batches import make_groups, set_gradient, utterance_errors
from speechsyntax.training.device import Hardware
from speechsyntax.training.predictive import Causal

SHAPE = {"mels": 8, "hidden": 16, "layers": 2}
SMALL = ApcTraining(layers=2, hidden=16, batch_size=6, clip_norm=1e9)


class Gru(Causal):
    bidirectional = False

    def __init__(self, mels, hidden, layers):
        super().__init__()
        self.gru = nn.GRU(mels, hidden, layers, bidirectional=self.bidirectional)
        self.output = nn.Linear(hidden * (1 + self.bidirectional), mels)

    def forward(self, x):
        return self.output(self.gru(x)[0])


class Transformer(Causal):
    first_hidden = 1  # how far ahead the nearest frame is that it cannot see

    def __init__(self, mels, hidden, layers):
        super().__init__()
        self.entry, self.output = nn.Linear(mels, hidden), nn.Linear(hidden, mels)
        self.positions = nn.Embedding(256, hidden)
        self.blocks = nn.ModuleList(
            nn.TransformerEncoderLayer(hidden, 2, hidden, dropout=0) for _ in range(layers)
        )

    def forward(self, x):
        hidden = self.entry(x) + self.positions.weight[: len(x), None]
        mask = torch.ones(len(x), len(x), dtype=torch.bool).triu(self.first_hidden)
        for block in self.blocks:
            hidden = block(hidden, mask)
        return self.output(hidden)


class BothWays(Gru):
    bidirectional = True


class MaskOffByOne(Transformer):
    first_hidden = 2


class Unmasked(Transformer):
    first_hidden = 256


class MeanRemoved(Gru):
    def forward(self, x):
        return super().forward(x - x.mean(0))


class FarAhead(Gru):
    def forward(self, x):
        return super().forward(x) + functional.pad(x, (0, 0, 0, 0, 0, 100))[100:]


class AcrossUtterances(Gru):
    def forward(self, x):
        return super().forward(x.transpose(0, 1)).transpose(0, 1)  # as with batch_first=True


each_network = pytest.mark.parametrize("kind", [Gru, Transformer])


def seeded(kind, seed):
    torch.manual_seed(seed)
    return kind(**SHAPE)


def plain_errors(network, utterance, n):
    """The network hears the whole utterance, alone."""
    x = torch.tensor(utterance)
    return (x[n:] - network(x[:, None])[:-n, 0]).abs().mean(1)


def plain_loss(network, utterances, n):
    loss = torch.cat([plain_errors(network, x, n) for x in utterances]).mean()
    return loss.item(), list(torch.autograd.grad(loss, list(network.parameters())))


def gradients_in(network):
    return [weight.grad for weight in network.parameters()]


def trainer_of(kind, folder, dtype=torch.float32):
    data = TrainingSet(write_split(folder, random_walks(0)))
    hardware = Hardware(torch.device("cpu"), dtype, 8e9)
    return ApcTrainer(data, SMALL, Run(2, 0, 1), hardware, folder, kind)


@pytest.mark.parametrize("max_frames", [1, 70, 300, 10**6])
@pytest.mark.parametrize("seed", range(3))
def test_each_utterance_is_in_one_rectangle_that_fits(seed, max_frames):
    utterances, n = random_walks(seed), 1 + 4 * seed
    groups = make_groups(utterances, n, max_frames, "padded")
    members = sorted(np.concatenate([group.members for group in groups]))
    assert members == [place for place, x in enumerate(utterances) if len(x) > n]
    for group in groups:
        ((steps, rows),) = group.slices
        assert (steps, rows) == (group.lengths.max(), len(group.members))
        assert steps * rows <= max_frames or rows == 1
    assert (len(groups) == 1) == (max_frames == 10**6)


@each_network
@pytest.mark.parametrize(("seed", "n"), [(0, 1), (1, 3), (2, 16)])
def test_errors_are_those_of_each_utterance_alone(kind, seed, n, monkeypatch):
    network, utterances = seeded(kind, seed), random_walks(seed)
    utterances += [utterances[0][:1], np.ones((n, 8), "f"), np.ones((n + 1, 8), "f")]
    expected = [plain_errors(network, x, n).detach().numpy() for x in utterances]
    for max_frames in (1, 70, 300, 10**6):
        monkeypatch.setattr(batches, "PADDED_FRAMES", max_frames)
        for found, alone in zip(utterance_errors(network, utterances, n), expected, strict=True):
            assert found == pytest.approx(alone, abs=1e-5)


@each_network
@pytest.mark.parametrize(("seed", "n"), [(0, 1), (1, 3), (2, 16)])
def test_the_gradient_is_that_of_one_utterance_at_a_time(kind, seed, n):
    network, utterances = seeded(kind, seed), random_walks(seed, count=12)
    loss, gradients = plain_loss(network, utterances, n)
    for max_frames in (1, 70, 300, 10**6):
        groups = make_groups(utterances, n, max_frames, "padded")
        assert set_gradient(network, groups, torch.float32).item() == pytest.approx(loss, 1e-5)
        torch.testing.assert_close(gradients_in(network), gradients, atol=1e-6, rtol=1e-4)


@each_network
def test_training_steps_match_the_plain_loop(kind, tmp_path):
    trainer = trainer_of(kind, tmp_path)
    for step in range(3):
        batch = trainer.prepared(trainer.data.train.read(trainer.rows_of(step)))
        loss, gradients = plain_loss(trainer.network, batch, trainer.n)
        assert trainer.step(step).item() == pytest.approx(loss, 1e-5)
        torch.testing.assert_close(gradients_in(trainer.network), gradients, atol=1e-6, rtol=1e-4)


@each_network
def test_bfloat16_gives_nearly_the_same_gradient(kind, tmp_path):
    gradients = []
    for dtype in (torch.float32, torch.bfloat16):
        trainer = trainer_of(kind, tmp_path, dtype)
        trainer.step(0)
        gradients.append(torch.cat([own.flatten() for own in gradients_in(trainer.network)]))
    assert torch.cosine_similarity(*gradients, dim=0) > 0.99 and not torch.equal(*gradients)


@pytest.mark.parametrize(
    "kind", [BothWays, MaskOffByOne, Unmasked, MeanRemoved, FarAhead, AcrossUtterances]
)
def test_a_network_that_looks_ahead_or_at_other_utterances_is_refused(kind, tmp_path):
    message = f"{kind.__name__} gives other errors in a batch.* at no later one"
    with pytest.raises(UserError, match=message):
        trainer_of(kind, tmp_path)
    for seed in range(3):
        with pytest.raises(UserError, match=message):
            utterance_errors(seeded(kind, seed), random_walks(0), 1 + seed)


class WithDropout(Gru):
    def forward(self, x):
        return super().forward(functional.dropout(x, 0.5, self.training))


def test_dropout_follows_from_the_step_so_that_a_training_resumes_exactly(tmp_path):
    data = TrainingSet(write_split(tmp_path, random_walks(0)))
    hardware, losses = Hardware(torch.device("cpu"), torch.float32, 8e9), []
    for draws_before in (0, 5):
        trainer = ApcTrainer(data, SMALL, Run(2, 0, 1), hardware, tmp_path, WithDropout)
        torch.rand(draws_before)
        losses.append(trainer.step(1).item())
    assert losses[0] == losses[1]
