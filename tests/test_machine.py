import os
import re
import subprocess
import sys

import pytest
import torch
from commands import small_workspace, snakemake, write_yaml

from speechsyntax.io import machine
from speechsyntax.settings.errors import UserError
from speechsyntax.settings.schema import Compute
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
    assert len(re.findall(r"holding GPU 99\n", output)) == 2
    assert len(re.findall(r"train_apc .* device cpu, precision \w+, threads 1", output)) == 2


def test_precision_can_be_overridden_and_a_missing_gpu_is_an_error(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    for has_bfloat16 in (False, True):
        monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda has=has_bfloat16: has)
        assert choose_hardware(Compute()).dtype == (
            torch.bfloat16 if has_bfloat16 else torch.float32
        )
        assert choose_hardware(Compute(precision="float32")).dtype == torch.float32
    with pytest.raises(UserError, match="finds no GPU"):
        choose_hardware(Compute(device="cuda"))


def test_an_allocated_gpu_that_torch_cannot_use_is_an_error(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(machine, "installed_gpus", lambda: ["GPU-1"])
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    assert not choose_hardware(Compute()).is_gpu
    monkeypatch.setenv("SLURM_JOB_ID", "1")
    with pytest.raises(UserError, match="driver"):
        choose_hardware(Compute())


def test_memory_follows_the_slurm_allocation(monkeypatch):
    monkeypatch.setenv("SLURM_JOB_ID", "1")
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "512")
    assert machine.memory_for_job(machine.usable_cores()) == 512 * 2**20


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        (["plan.dag"], {"torch", "snakemake", "pandas"}),
        (
            ["models.apc.train", "gan.train"],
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
