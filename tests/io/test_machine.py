import os
import re
import subprocess
import sys

import pytest
import torch
from commands import small_workspace, snakemake, write_yaml

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Compute
from speechsyntax.io import machine
from speechsyntax.training import device
from speechsyntax.training.device import choose_hardware

HOLD = """
import os
from speechsyntax.io.machine import own_gpu
with own_gpu():
    print(os.environ["CUDA_VISIBLE_DEVICES"], flush=True)
    input()
"""


def most_at_once(output, rule):
    running = most = 0
    for started in re.findall(
        rf"^(?:local)?(rule) {rule}:|^Finished jobid: \d+ \(Rule: {rule}\)", output, re.M
    ):
        running += 1 if started else -1
        most = max(most, running)
    return most


def test_each_job_holds_a_gpu_of_its_own(tmp_path):
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": "4,7", "TMPDIR": str(tmp_path)}
    options = {
        "env": environment,
        "stdin": subprocess.PIPE,
        "stdout": subprocess.PIPE,
        "text": True,
    }
    jobs = [subprocess.Popen([sys.executable, "-c", HOLD], **options) for _ in range(2)]
    assert {job.stdout.readline() for job in jobs} == {"4\n", "7\n"}
    for job in jobs:
        job.communicate("\n")


@pytest.mark.workflow
def test_jobs_queue_for_one_gpu_and_never_outnumber_the_cores(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "99")  # no such device, so torch uses the CPU
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    config = small_workspace(tmp_path)
    config["apc"]["seeds"], config["corpora"]["cds"]["shards"] = [0, 1], 50
    write_yaml(tmp_path / "config.yaml", config)
    output = snakemake(tmp_path, "results/accuracy.csv", "--until", "train_apc")
    assert most_at_once(output, "train_apc") == 1
    assert most_at_once(output, r"\w+") <= machine.usable_cores()
    logs = "".join(log.read_text() for log in tmp_path.glob("results/store/train_apc/*/log.txt"))
    assert len(re.findall(r"threads 1, GPU 99\n", logs)) == 2
    assert len(re.findall(r"train_apc .* device cpu, precision \w+, threads 1", logs)) == 2


def test_precision_can_be_overridden_and_a_missing_gpu_is_an_error(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    for has_bfloat16 in (False, True):
        found = {"avx512_bf16": has_bfloat16}
        monkeypatch.setattr(torch.cpu, "get_capabilities", lambda found=found: found)
        assert choose_hardware(Compute()).dtype == (
            torch.bfloat16 if has_bfloat16 else torch.float32
        )
        assert choose_hardware(Compute(precision="float32")).dtype == torch.float32
    with pytest.raises(UserError, match="finds no GPU"):
        choose_hardware(Compute(device="cuda"))


@pytest.mark.parametrize("given", ["CUDA_VISIBLE_DEVICES", "SLURM_GPUS_ON_NODE"])
@pytest.mark.parametrize("nvidia_smi", [None, "exit 9", "echo GPU-1"])
def test_an_allocated_gpu_that_torch_cannot_use_is_an_error(
    tmp_path, monkeypatch, given, nvidia_smi
):
    if nvidia_smi:
        (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{nvidia_smi}\n")
        (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setenv(given, "1")
    assert not choose_hardware(Compute()).is_gpu
    monkeypatch.setenv("SLURM_JOB_ID", "1")
    with pytest.raises(UserError, match="driver"):
        choose_hardware(Compute())
    assert not choose_hardware(Compute(device="cpu")).is_gpu


def test_a_job_that_was_given_no_gpu_leaves_the_nodes_gpus_alone(monkeypatch):
    monkeypatch.setattr(device, "_gpu_works", lambda: pytest.fail("it touched a GPU"))
    monkeypatch.setattr(machine, "installed_gpus", lambda: ["GPU-1", "GPU-2"])
    monkeypatch.setenv("SLURM_JOB_ID", "1")
    for name in ("CUDA_VISIBLE_DEVICES", "SLURM_GPUS_ON_NODE"):
        monkeypatch.delenv(name, raising=False)
    with machine.own_gpu():
        assert "CUDA_VISIBLE_DEVICES" not in os.environ
        assert not choose_hardware(Compute()).is_gpu


@pytest.mark.parametrize(("precision", "allowed"), [("bfloat16", True), ("float32", False)])
def test_float32_is_never_rounded_for_the_tensor_cores(precision, allowed, monkeypatch):
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", not allowed)
    choose_hardware(Compute(device="cpu", precision=precision))
    assert torch.backends.cudnn.allow_tf32 == allowed


def test_memory_follows_the_slurm_allocation(monkeypatch):
    monkeypatch.setenv("SLURM_JOB_ID", "1")
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "512")
    assert machine.memory_for_job(machine.usable_cores()) == 512 * 2**20


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        (["plan.studies"], {"torch", "snakemake", "pandas"}),
        (
            ["models.apc.train", "models.cpc.train", "models.units.train", "gan.model.train"],
            {"pydantic", "pandas", "av", "soundfile", "snakemake", "torchaudio"},
        ),
    ],
)
def test_planning_needs_no_torch_and_training_little_else(modules, unwanted):
    code = "".join(f"import speechsyntax.{name}; " for name in modules)
    loaded = subprocess.check_output(
        [sys.executable, "-c", code + "import sys; print(*sys.modules)"]
    )
    assert not unwanted & set(loaded.decode().split())
