"""Times our training steps at the papers' sizes against the loops of tests/support/plain_loops.py.

Writes results/speed.csv, whose columns docs/speed.md explains. Run it on an idle machine.
Each contender has a process of its own, and in every round they take turns on the same batches.
On a GPU, an LSTM's rival is PyTorch's packed sequences, with autocast if that is faster.
"""

import argparse
import csv
import multiprocessing
import platform
import re
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import torch

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT / "src"), str(ROOT / "tests/support")]

from contenders import (  # noqa: E402
    ON_GPU,
    FairLoop,
    Ours,
    PackedLoop,
    PlainGanLoop,
    WholeBatchLoop,
    Workload,
)

from speechsyntax.config.schema import Compute  # noqa: E402
from speechsyntax.io.machine import usable_cores  # noqa: E402
from speechsyntax.training.device import has_bfloat16  # noqa: E402

# Steps in each round, on a CPU and on a GPU.
STEPS = {
    "apc-child-directed": (3, 20),
    "apc-audiobook": (1, 8),
    "cpc-child-directed": (3, 20),
    "units-child-directed": (6, 40),
    "gan": (1, 10),
}
# Six operations for each weight that multiplies, and for CPC each number of its 12 × 129 matches.
FLOPS_PER_FRAME = {
    "apc": 6 * 5_460_048,
    "cpc": 6 * (5_831_616 + 12 * 129 * 64),
    "units": 6 * 5_543_475,
}
# A pass through one of the three networks. The least that a step can do: five critic updates of
# 11 passes each, and 10 passes for the generator and Q.
GAN_FLOPS_PER_STEP = 2 * 25 * (4096 * 64 + 4 * 1024 * 64 * 128) * 64 * (5 * 11 + 10)
Rates = dict[str, list[float]]
_contender: Any = None


def _start(make: Callable[[], Any], memory_gb: float | None) -> None:
    global _contender
    if ON_GPU and memory_gb:  # as on a smaller card
        share = memory_gb * 1e9 / torch.cuda.mem_get_info()[1]
        torch.cuda.set_per_process_memory_fraction(min(share, 1.0))
    _contender = make()


def _call(method: str, *arguments: object) -> Any:
    return getattr(_contender, method)(*arguments)


def contenders_for(workload: Workload) -> dict[str, Callable[[], Any]]:
    loop = PlainGanLoop if workload.name == "gan" else PackedLoop if ON_GPU else FairLoop
    found = {"ours": partial(Ours, workload), "fair": partial(loop, workload)}
    if workload.compute.precision != "float32" and has_bfloat16(ON_GPU):
        found["fair_autocast"] = partial(loop, workload, autocast=True)
    if workload.name != "gan" and not ON_GPU:
        found["padded"] = partial(WholeBatchLoop, workload, packed=False)
        found["packed"] = partial(WholeBatchLoop, workload, packed=True)
    return found


def race(workload: Workload, rounds: int, steps: int) -> tuple[Rates, dict[str, Any]]:
    """Each contender's rate in each round, and the facts of our run."""
    workload.write_data((rounds + 1) * steps + 5)  # some batches are read ahead
    makers, context = contenders_for(workload), multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        pools = {name: stack.enter_context(ProcessPoolExecutor(1, context)) for name in makers}
        memory = workload.compute.memory_gb
        starting = [pools[name].submit(_start, make, memory) for name, make in makers.items()]
        for started in starting:
            started.result()
        rates: Rates = {name: [] for name in makers}
        for turn in range(rounds + 1):
            batches = range(turn * steps, (turn + 1) * steps)
            for name in list(rates):
                asked: tuple[Any, ...] = ("rate", batches)
                if name == "packed":
                    asked = ("rate_if_above", batches, rates["padded"][-1] / 2)
                try:
                    rates[name].append(pools[name].submit(_call, *asked).result())
                except BrokenProcessPool:
                    if asked[0] == "rate":
                        raise
                    del rates[name]
            listed = ", ".join(f"{name} {found[-1]:,.3g}" for name, found in rates.items())
            print(workload.name, f"round {turn}:" if turn else "warming up:", listed, flush=True)
        facts = pools["ours"].submit(_call, "facts").result()
    return {name: found[1:] for name, found in rates.items()}, facts


def summary(rates: Rates) -> dict[str, Any]:
    """Medians over the rounds. Each ratio compares the same batches."""
    row: dict[str, Any] = {"ours": median(rates["ours"])}
    # With no padding, as for a GAN or packed sequences, the plain loop is the fair one in float32.
    plain = ("padded", "packed") if "padded" in rates else ("fair",)
    for prefix, names in (("", plain), ("fair_", ("fair", "fair_autocast"))):
        best = max((name for name in names if name in rates), key=lambda n: median(rates[n]))
        ratios = [ours / theirs for ours, theirs in zip(rates["ours"], rates[best], strict=True)]
        row |= {
            f"{prefix}baseline": median(rates[best]),
            f"{prefix}ratio": median(ratios),
            f"{prefix}ratio_low": min(ratios),
            f"{prefix}ratio_high": max(ratios),
            f"{prefix}baseline_loop": best,
        }
    return row | {"ours_low": min(rates["ours"]), "ours_high": max(rates["ours"])}


def processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.processor()


def write_table(rows: list[dict[str, Any]], path: Path) -> None:
    # The best product of the whole run: one timed in a slow moment would flatter us.
    limit = max(row["limit_gflops"] for row in rows)
    for row in rows:
        flops = FLOPS_PER_FRAME.get(row["workload"].partition("-")[0], GAN_FLOPS_PER_STEP)
        gflops = row["ours"] * flops / 1e9
        row |= {"gflops": gflops, "share_of_limit": gflops / limit, "limit_gflops": limit}
        row |= {"cpu": processor(), "torch": torch.__version__}
        row |= {name: float(f"{v:.3g}") for name, v in row.items() if isinstance(v, float)}
    first = ["workload", "ours", "baseline", "ratio", "fair_baseline", "fair_ratio"]
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys([*first, "share_of_limit", *rows[0]])))
        writer.writeheader()
        writer.writerows(rows)
    print(path.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--precision", default="auto", choices=["auto", "float32", "bfloat16"])
    parser.add_argument("--threads", type=int, default=4 if ON_GPU else usable_cores())
    parser.add_argument("--memory-gb", type=float, default=None if ON_GPU else 8)
    parser.add_argument("--only", nargs="+", default=list(STEPS), choices=list(STEPS))
    parser.add_argument("--rounds", type=int, default=5 if ON_GPU else 3, help="after a warm-up")
    parser.add_argument("--steps", type=int, help="in each round")
    given = parser.parse_args()
    compute = Compute("auto", given.precision, given.threads, given.memory_gb)
    rows = []
    for name in given.only:
        steps = given.steps or STEPS[name][ON_GPU]
        with tempfile.TemporaryDirectory() as folder:
            rates, facts = race(Workload(name, compute, Path(folder)), given.rounds, steps)
        timed = {"rounds": given.rounds, "steps_per_round": steps}
        rows.append({"workload": name, **summary(rates), **timed, **facts})
    write_table(rows, Path("results/speed.csv"))


if __name__ == "__main__":
    main()
