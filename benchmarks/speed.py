"""Usage: python benchmarks/speed.py [--precision P] [--threads N] [--only WORKLOAD...]

Times our training steps at the papers' sizes against the plain float32 loop, and against a large
matrix product as the limit. Writes results/speed.csv. Run it on an idle machine.

`ours` and `baseline` are real frames a second for APC, and steps a second for the GAN.
On a CPU the APC baseline runs a sample: every 16th utterance by length, padded as in its batch.
"""

import argparse
import csv
import multiprocessing
import platform
import re
import resource
import signal
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from pathlib import Path

import numpy as np
import torch

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT / "src"), str(ROOT / "tests")]

from plain_loops import PlainGan, apc_loss  # noqa: E402
from stores import write_split  # noqa: E402

from speechsyntax.features.shards import TrainingSet  # noqa: E402
from speechsyntax.gan.train import GanTrainer  # noqa: E402
from speechsyntax.io.machine import usable_cores  # noqa: E402
from speechsyntax.models.apc.model import APC  # noqa: E402
from speechsyntax.models.apc.settings import ApcTraining, Run
from speechsyntax.models.apc.train import (
    ApcTrainer,
    Run,
)
from speechsyntax.settings.schema import (
    Code,
    Compute,
    GanTraining,
)
from speechsyntax.training.device import Hardware, choose_hardware  # noqa: E402

N, BATCH, SAMPLE_EVERY = 3, 256, 16
ON_GPU = torch.cuda.is_available()
# Timed steps, after one or more to warm up.
STEPS = {"apc-child-directed": 6, "apc-audiobook": 2, "gan": 1}
WARM_UP, MORE_ON_GPU = (3, 5) if ON_GPU else (1, 1)
APC_FLOPS_PER_FRAME = 6 * 5_460_048
# A pass through one of the three networks. The least that a step can do: five critic updates of
# 11 passes each, and 10 passes for the generator and Q.
GAN_FLOPS_PER_STEP = 2 * 25 * (4096 * 64 + 4 * 1024 * 64 * 128) * 64 * (5 * 11 + 10)


def child_directed_seconds(random: np.random.Generator, count: int) -> np.ndarray:
    """Two log-normals, fitted to 2.2 million adult utterances of CHILDES Eng-NA and Eng-UK."""
    narrow = random.random(2 * count) < 0.338
    seconds = random.lognormal(np.where(narrow, 0.335, 0.295), np.where(narrow, 0.482, 0.912))
    return seconds[(seconds >= 0.1) & (seconds <= 30)][:count]


def audiobook_seconds(random: np.random.Generator, count: int) -> np.ndarray:
    """Between the deciles of 434 utterances of LibriSpeech."""
    deciles = [1.9, 6.7, 10.6, 12.3, 13.1, 13.9, 14.5, 15.0, 15.3, 15.8, 17.3]
    return np.interp(random.random(count), np.linspace(0, 1, 11), deciles)


def clock() -> float:
    if ON_GPU:
        torch.cuda.synchronize()
    return time.perf_counter()


def steps_of(workload: str) -> range:
    return range(WARM_UP, WARM_UP + STEPS[workload] * MORE_ON_GPU)


def trainer_for(workload: str, hardware: Hardware, folder: Path) -> ApcTrainer | GanTrainer:
    random = np.random.default_rng(0)
    if workload == "gan":
        items = random.uniform(-1, 1, (500, 16_384)).astype(np.float32)
        return GanTrainer(items, Code(), GanTraining(), 999, hardware, folder)
    draw = child_directed_seconds if workload == "apc-child-directed" else audiobook_seconds
    noise = random.standard_normal((3000, 80), np.float32)
    lengths = (100 * draw(random, BATCH * steps_of(workload).stop + 1)).astype(int) - 2
    data = TrainingSet(write_split(folder, [noise[:length] for length in lengths], held_out=1))
    return ApcTrainer(data, ApcTraining(), Run(N, 0, 1), hardware, folder)


def time_ours(workload: str, compute: Compute, folder: Path) -> dict:
    hardware = choose_hardware(compute)
    trainer, steps = trainer_for(workload, hardware, folder), steps_of(workload)
    for step in range(steps.start):
        trainer.step(step)
    started, waited = clock(), 0.0
    for step in steps:
        if isinstance(trainer, ApcTrainer):
            asked = time.perf_counter()
            trainer.coming[step].result()
            waited += time.perf_counter() - asked
        trainer.step(step)
    seconds = clock() - started
    work, flops = len(steps), GAN_FLOPS_PER_STEP
    if isinstance(trainer, ApcTrainer):
        work = sum(int(trainer.data.train.index["frames"][trainer.rows_of(s)].sum()) for s in steps)
        flops = APC_FLOPS_PER_FRAME
    resident = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
    peak = torch.cuda.max_memory_allocated() if ON_GPU else resident
    return {
        "ours": work / seconds,
        "gflops": work * flops / seconds / 1e9,
        "limit_gflops": matrix_product_flops(hardware) / 1e9,
        "waiting_for_data": waited / seconds,
        "peak_gb": peak / 1e9,
        **hardware.describe(),
    }


def matrix_product_flops(hardware: Hardware) -> float:
    size = 8192 if ON_GPU else 3072
    matrix = torch.randn(size, size, device=hardware.device).to(hardware.dtype)
    products = [lambda: matrix @ matrix]
    if not ON_GPU and torch.backends.mkldnn.is_available():  # MKL is slow on some processors
        products.append(lambda: torch.nn.functional.linear(matrix.to_mkldnn(), matrix.to_mkldnn()))
    best = float("inf")
    for product in products * 5:
        started = clock()
        product()
        best = min(best, clock() - started)
    return 2 * size**3 / best


def time_baseline(workload: str, compute: Compute, folder: Path, padded: float = 0) -> float:
    """With PyTorch as it comes: `choose_hardware` would tune this process too."""
    torch.set_num_threads(compute.threads)
    hardware = Hardware(torch.device("cuda" if ON_GPU else "cpu"), torch.float32, 8e9)
    trainer, steps = trainer_for(workload, hardware, folder), steps_of(workload)
    if isinstance(trainer, ApcTrainer):
        return time_plain_apc(trainer, steps, padded)
    plain = PlainGan(trainer)
    for step in range(steps.stop):
        if step == steps.start:
            started = clock()
        plain.step(*trainer.draw(step))
    return len(steps) / (clock() - started)


def time_plain_apc(trainer: ApcTrainer, steps: range, padded: float) -> float:
    """Padded; or, given the padded form's speed, packed."""
    device, packed = trainer.hardware.device, bool(padded)
    model = APC().to(device)
    adamw = torch.optim.AdamW(model.parameters())
    frames = seconds = 0.0
    for step in range(steps.stop):
        batch = sorted(trainer.data.train.read(trainer.rows_of(step)), key=len, reverse=True)
        sample = batch if ON_GPU else batch[::SAMPLE_EVERY]  # it holds the longest
        if packed and not ON_GPU:  # it can take minutes, so end the process once it has lost
            signal.alarm(int(2 * sum(map(len, sample)) / padded) + 1)
        started = clock()
        utterances = [torch.tensor(x).float().to(device) for x in sample]
        adamw.zero_grad()
        apc_loss(model, utterances, N, packed).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 5)
        adamw.step()
        if step in steps:
            seconds += clock() - started
            frames += (
                sum(map(len, sample)) if packed else sum(map(len, batch)) * len(sample) / len(batch)
            )
    print(
        f"  baseline, {'packed' if packed else 'padded'}: {frames / seconds:,.0f} frames/s",
        flush=True,
    )
    return frames / seconds


def in_new_process(measure, workload: str, compute: Compute, **more):
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, context) as pool:
        return pool.submit(measure, workload, compute, Path(folder), **more).result()


def processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.processor()


def write_table(rows: list[dict], path: Path) -> None:
    # The best product of the whole run: one timed in a slow moment would flatter us.
    limit = max(row["limit_gflops"] for row in rows)
    for row in rows:
        row |= {"ratio": row["ours"] / row["baseline"], "share_of_limit": row["gflops"] / limit}
        row |= {"limit_gflops": limit, "cpu": processor(), "torch": torch.__version__}
        row |= {name: float(f"{v:.3g}") for name, v in row.items() if isinstance(v, float)}
    first = ["workload", "ours", "baseline", "ratio", "share_of_limit"]
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys([*first, *rows[0]])))
        writer.writeheader()
        writer.writerows(rows)
    print(path.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--precision", default="auto", choices=["auto", "float32", "bfloat16"])
    parser.add_argument("--threads", type=int, default=usable_cores())
    parser.add_argument("--memory-gb", type=float, default=None if ON_GPU else 8)
    parser.add_argument("--only", nargs="+", default=list(STEPS), choices=list(STEPS))
    given = parser.parse_args()
    compute = Compute("auto", given.precision, given.threads, given.memory_gb)
    rows = []
    for workload in given.only:
        ours = in_new_process(time_ours, workload, compute)
        baseline = in_new_process(time_baseline, workload, compute)
        if workload != "gan":
            with suppress(BrokenProcessPool):
                packed = in_new_process(time_baseline, workload, compute, padded=baseline)
                baseline = max(baseline, packed)
        rows.append({"workload": workload, "baseline": baseline, **ours})
        print(f"{workload}: {ours['ours'] / baseline:.3g} times the baseline", flush=True)
    write_table(rows, Path("results/speed.csv"))


if __name__ == "__main__":
    main()
