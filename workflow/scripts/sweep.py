"""Writes outputs.parquet, and the WAVs that it lists."""

from speechsyntax.config.schema import Compute
from pathlib import Path
from speechsyntax.config.schema import Sweep
from speechsyntax.training.device import choose_hardware
from speechsyntax.store.job import job
from dataclasses import replace
from speechsyntax.gan.model.sweep import run_sweep


@job
def main(training: Path, sweep: Sweep, extra_codes: tuple[tuple[float, ...], ...], compute: Compute, out: Path) -> None:
    hardware = choose_hardware(replace(compute, precision="float32"))
    run_sweep(training / "model.pt", sweep, extra_codes, hardware, out)
