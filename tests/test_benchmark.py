import runpy
import sys
from pathlib import Path

import pytest
import torch
from plain_loops import add_fair_gradient, batch_loss, sorted_sub_batches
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
def test_the_fair_loop_has_the_plain_loops_gradient(n):
    model, utterances = untrained_model(8, 16, 2, 0), [torch.tensor(x) for x in random_walks(0)]
    expected = torch.autograd.grad(batch_loss(model, utterances, n), list(model.parameters()))
    add_fair_gradient(model, sorted_sub_batches(utterances, n), n)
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


def test_a_baseline_that_runs_out_of_memory_times_fewer_utterances(speed, tmp_path, monkeypatch):
    def on_a_small_card(model, utterances, *more):
        if len(utterances) > 2:
            raise torch.OutOfMemoryError
        return batch_loss(model, utterances, *more)

    monkeypatch.setattr(sys.modules["contenders"], "batch_loss", on_a_small_card)
    small = ApcTraining(layers=1, hidden=8, batch_size=64)
    workload = speed["Workload"]("apc-child-directed", Compute(), tmp_path, small)
    workload.write_data(1)
    padded = speed["WholeBatchLoop"](workload, packed=False)
    padded.rate(range(1))
    assert padded.shares == [2 / 64]
