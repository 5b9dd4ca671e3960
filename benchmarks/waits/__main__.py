"""Times each thing that a user waits for, against the bare library call that does its arithmetic.

Writes results/waits.csv, which docs/speed.md explains. Run it on an idle machine.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import pandas as pd

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests/support"))

from cases import CASES, OUT, Case
from inputs import Inputs

TABLE = Path("results/waits.csv")


def seconds(command: list, folder: Path) -> float:
    shutil.rmtree(folder / OUT, ignore_errors=True)
    started = time.perf_counter()
    ran = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
    if ran.returncode:
        sys.exit(f"{command} failed:\n{ran.stderr}")
    return time.perf_counter() - started


def race(case: Case, rounds: int) -> dict[str, float]:
    """The two take turns. The times and their ratio are medians over the rounds."""
    turns = [
        (seconds(case.ours, case.folder), seconds(case.baseline, case.folder))
        for _ in range(rounds)
    ]
    ratios = [ours / baseline for ours, baseline in turns]
    ours, baseline = map(median, zip(*turns, strict=True))
    spread = {"ratio_low": min(ratios), "ratio_high": max(ratios)}
    return {"seconds": ours, "baseline_seconds": baseline, "ratio": median(ratios), **spread}


def main() -> None:
    cases = {case.__name__: case for case in CASES}
    parser = argparse.ArgumentParser("benchmarks/waits", description=__doc__)
    parser.add_argument("--only", nargs="+", default=list(cases), choices=list(cases))
    parser.add_argument("--scales", nargs="+", type=int, default=[1, 10])
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1, help="tune on 0, and report on another")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the inputs")
    given, rows = parser.parse_args(), []
    os.environ["CUDA_VISIBLE_DEVICES"] = ""  # the baselines use the CPU
    TABLE.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        for scale in given.scales:
            folder = Path(given.keep or scratch, f"seed{given.seed}-scale{scale}").resolve()
            inputs = Inputs(folder, scale, given.seed)
            for name in given.only:
                case = cases[name](inputs)
                timed = {key: round(x, 2) for key, x in race(case, given.rounds).items()}
                rows.append({"what": name, "scale": scale, "input": case.size, **timed})
                print(*rows[-1].values(), sep="\t", flush=True)
                pd.DataFrame(rows).to_csv(TABLE, index=False)


if __name__ == "__main__":
    main()
