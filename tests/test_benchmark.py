import runpy
import sys
from pathlib import Path

import pytest
import torch
from plain_loops import (
    add_fair_gradient,
    add_packed_gradient,
    batch_loss,
    packed_sub_batches,
    sorted_sub_batches,
)
from stores import random_walks

from speechsyntax.config.schema import Compute, GanTraining
from speechsyntax.models.apc.model import untrained_model
from speechsyntax.models.apc.settings import ApcTraining

BENCHMARKS = Path(__file__).resolve().parents[1] / "benchmarks"


@pytest.fixture
def speed(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    return runpy.run_path(str(BENCHMARKS / "speed.py"))


@pytest.mark.parametrize("n", [1, 20])
@pytest.mark.parametrize(
    ("cut", "add_gradient", "parts"),
    [
        (sorted_sub_batches, add_fair_gradient, 8),
        (packed_sub_batches, add_packed_gradient, 1),
        (packed_sub_batches, add_packed_gradient, 4),
    ],
)
def test_the_fair_loops_have_the_plain_loops_gradient(n, cut, add_gradient, parts):
    model, utterances = untrained_model(8, 16, 2, 0), [torch.tensor(x) for x in random_walks(0)]
    expected = torch.autograd.grad(batch_loss(model, utterances, n), list(model.parameters()))
    add_gradient(model, cut(utterances, n, parts), n)
    torch.testing.assert_close([weight.grad for weight in model.parameters()], list(expected))


def test_ratios_are_against_the_best_rival_of_each_kind_round_by_round(speed):
    rates = {"ours": [12, 24, 60], "padded": [1, 1, 1], "packed": [2, 3, 6]}
    row = speed["summary"](rates | {"fair": [6, 8, 15], "fair_autocast": [1, 2, 99]})
    assert (row["baseline"], row["ratio"], row["baseline_loop"]) == (3, 8, "packed")
    assert [row[f"fair_ratio{end}"] for end in ("_low", "", "_high")] == [2, 3, 4]


@pytest.mark.parametrize(
    "name", ["apc-child-directed", "cpc-child-directed", "units-child-directed", "gan"]
)
def test_every_contender_trains(speed, name, tmp_path):
    small = ApcTraining(layers=1, hidden=8, batch_size=4), GanTraining(width=1, batch_size=2)
    workload = speed["Workload"](name, Compute(precision="float32"), tmp_path, *small)
    workload.write_data(2)
    for make in speed["contenders_for"](workload).values():
        contender = make()
        trained = getattr(contender, "plain", contender.trainer)
        weight = next((trained.generator if name == "gan" else trained.network).parameters())
        before = weight.clone()
        contender.rate(range(1))
        assert not torch.equal(weight, before)
        assert name == "gan" or trained.network.training  # or cuDNN has no backward pass


def test_the_gpus_rival_takes_a_batch_in_as_few_parts_as_fit(speed, tmp_path, monkeypatch):
    def on_a_small_card(model, parts, *more):
        if len(parts) < 3:
            raise torch.OutOfMemoryError
        add_packed_gradient(model, parts, *more)

    monkeypatch.setattr(sys.modules["contenders"], "add_packed_gradient", on_a_small_card)
    small = ApcTraining(layers=1, hidden=8, batch_size=8)
    workload = speed["Workload"]("units-child-directed", Compute(), tmp_path, small)
    workload.write_data(1)
    packed = speed["PackedLoop"](workload)
    assert packed.rate(range(1)) > 0 and packed.parts == 4
