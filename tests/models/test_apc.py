import random

import numpy as np
import pandas as pd
import pytest
import torch
from plain_loops import batch_loss
from sounds import prepare, write_sound
from stores import random_walks, write_split
from trainings import train_apc

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Compute, Corpus
from speechsyntax.features.shards import TrainingSet
from speechsyntax.models.apc.model import APC, load_model, untrained_model
from speechsyntax.models.apc.settings import ApcTraining, Run
from speechsyntax.models.apc.train import ApcTrainer
from speechsyntax.sources.demo_corpora import read_aloud
from speechsyntax.training import batches, tiles
from speechsyntax.training.batches import (
    frames_that_fit,
    make_groups,
    set_gradient,
    utterance_errors,
)
from speechsyntax.training.device import Hardware

CPU = Hardware(torch.device("cpu"), torch.float32, 8e9)
SMALL = ApcTraining(layers=2, hidden=16, batch_size=6)


def test_the_papers_parameter_count():
    assert sum(weight.numel() for weight in APC().parameters()) == 5_460_048


def test_the_score_is_the_papers_equation():
    model, x, n = untrained_model(8, 16, 2, 0), torch.randn(10, 8), 3
    y = model(x)
    expected = -sum((x[i + n] - y[i]).abs().sum() for i in range(10 - n)) / (10 - n)
    assert model.score(x, n).item() == pytest.approx(expected.item() / 8)


@pytest.mark.parametrize("n", [1, 4])
def test_no_prediction_sees_the_future(n):
    model, x = untrained_model(8, 16, 2, 0), torch.randn(30, 8)
    changed = torch.cat([x[:20], torch.randn(10, 8)])
    assert torch.equal(model(x)[:20], model(changed)[:20])
    before, after = utterance_errors(model, [x.numpy(), changed.numpy()], n)
    assert before[: 20 - n] == pytest.approx(after[: 20 - n], abs=1e-6)
    assert abs(before[20 - n] - after[20 - n]) > 1e-4


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("layout", ["sliced", "packed", "tiled"])
@pytest.mark.parametrize("max_frames", [10**6, 100])
def test_loss_and_gradient_match_the_plain_loop(seed, layout, max_frames, monkeypatch):
    monkeypatch.setattr(batches, "SLICE_PADDING", 20)
    monkeypatch.setattr(tiles, "TILE_STEPS", 8)
    model, utterances, n = untrained_model(8, 16, 3, seed), random_walks(seed), 1 + 4 * seed
    expected = batch_loss(model, [torch.tensor(x) for x in utterances], n)
    gradients = torch.autograd.grad(expected, list(model.parameters()))
    groups = make_groups(utterances, n, max_frames, layout)
    assert (len(groups) > 1) == (max_frames == 100)
    assert set_gradient(model, groups, torch.float32).item() == pytest.approx(expected.item(), 1e-5)
    torch.testing.assert_close(
        [w.grad for w in model.parameters()], list(gradients), atol=1e-6, rtol=1e-4
    )


def test_bfloat16_gives_nearly_the_same_gradient():
    model, groups = untrained_model(8, 32, 2, 0), make_groups(random_walks(0), 2, 10**6, "sliced")
    gradients = []
    for dtype in (torch.float32, torch.bfloat16):
        set_gradient(model, groups, dtype)
        gradients.append(torch.cat([weight.grad.flatten() for weight in model.parameters()]))
    assert torch.cosine_similarity(*gradients, dim=0) > 0.999


@pytest.mark.parametrize("seed", range(3))
def test_padding_changes_neither_loss_nor_score(seed):
    model, utterances = untrained_model(8, 16, 2, seed), random_walks(seed, longest=200)
    alone = [model.errors(torch.tensor(x), 1).detach().numpy() for x in utterances]
    for together, expected in zip(utterance_errors(model, utterances, 1), alone, strict=True):
        assert together == pytest.approx(expected, abs=1e-5)
    loss = set_gradient(model, make_groups(utterances, 1, 10**6, "sliced"), torch.float32)
    assert loss.item() == pytest.approx(np.concatenate(alone).mean(), 1e-5)


def test_layer_states_are_those_of_single_lstms_stacked():
    model, x = untrained_model(8, 16, 3, 0), torch.randn(10, 8)
    states = model.layer_states(x)
    assert states.shape == (3, 10, 16)
    for depth, inputs in enumerate([x, *states[:-1]]):
        single = torch.nn.LSTM(inputs.shape[1], 16)
        own = {name: getattr(model.lstm, f"{name[:-1]}{depth}") for name in single.state_dict()}
        single.load_state_dict(own)
        torch.testing.assert_close(states[depth], single(inputs)[0])
    torch.testing.assert_close(model.output(states[-1]), model(x))


def test_scores_are_not_rounded_for_the_tensor_cores_even_after_training(monkeypatch):
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", True)
    model, seen = untrained_model(8, 16, 2, 0), set()
    model.register_forward_hook(lambda *_: seen.add(torch.backends.cudnn.allow_tf32))
    utterance_errors(model, random_walks(0), 1)
    assert seen == {False} and torch.backends.cudnn.allow_tf32


def test_more_memory_gives_larger_groups():
    small, large = (frames_that_fit(APC(), Hardware(CPU.device, CPU.dtype, m)) for m in (8e9, 80e9))
    assert 3500 < small < 256 * 1230 < large


def test_an_epoch_is_every_utterance_once_in_a_new_order(tmp_path):
    data = TrainingSet(write_split(tmp_path, random_walks(0)))
    trainer = ApcTrainer(data, SMALL, Run(n=1, seed=0, epochs=2), CPU, tmp_path)
    first, second = (np.concatenate([trainer.rows_of(4 * e + s) for s in range(4)]) for e in (0, 1))
    assert trainer.steps == 8
    assert sorted(first) == sorted(second) == list(range(20))
    assert list(first) != list(second)


def test_training_matches_the_plain_loop_on_reversed_speech(tmp_path):
    data = TrainingSet(write_split(tmp_path, random_walks(0)))
    trainer = ApcTrainer(data, SMALL, Run(n=2, seed=1, epochs=1, reverse=True), CPU, tmp_path)
    model = untrained_model(8, 16, 2, 1)
    adamw = torch.optim.AdamW(model.parameters(), 1e-3, weight_decay=0.01)
    for step in range(4):
        batch = [torch.tensor(x).float().flip(0) for x in data.train.read(trainer.rows_of(step))]
        adamw.zero_grad()
        loss = batch_loss(model, batch, 2)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 5)
        adamw.step()
        assert trainer.step(step).item() == pytest.approx(loss.item(), 1e-5)


def test_snapshots_run_from_the_untrained_model_to_the_last(tmp_path):
    split, run = (
        write_split(tmp_path, random_walks(0)),
        Run(1, 5, 2, snapshot_every=3, snapshot_until=99),
    )
    train_apc(split, SMALL, run, Compute(device="cpu"), tmp_path / "run")
    snapshots = sorted((tmp_path / "run/snapshots").iterdir())
    assert [int(path.stem[4:]) for path in snapshots] == [0, 3, 6, 8]
    first, last, final = (
        load_model(p)[0].state_dict() for p in (*snapshots[::3], tmp_path / "run/model.pt")
    )
    torch.testing.assert_close(first, untrained_model(8, 16, 2, 5).state_dict())
    torch.testing.assert_close(last, final)


def test_a_nan_stops_training(tmp_path):
    utterances = random_walks(0)
    utterances[-1][:] = np.nan
    with pytest.raises(UserError, match="NaN"):
        train_apc(
            write_split(tmp_path, utterances), SMALL, Run(1, 0, 1), Compute(), tmp_path / "run"
        )
    assert not (tmp_path / "run/model.pt").exists()


def test_training_beats_copying_on_held_out_speech(tmp_path, voice):
    chance = random.Random(0)
    for number in range(30):
        write_sound(tmp_path / "speech" / f"{number}.wav", voice.say(read_aloud(chance)))
    split = prepare(
        Corpus("folder", shards=1, piece_seconds=1), tmp_path / "speech", tmp_path, 0.15
    )
    settings = ApcTraining(layers=1, hidden=96, batch_size=8, learning_rate=0.005)
    train_apc(split, settings, Run(n=5, seed=0, epochs=15), Compute(), tmp_path / "run")
    losses = pd.read_csv(tmp_path / "run/losses.csv")
    assert losses.validation_loss.iloc[-1] < 0.95 * losses.copy_loss.iloc[-1]
