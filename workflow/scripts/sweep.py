"""Writes outputs.parquet, and the WAVs that it lists."""

from dataclasses import replace
from pathlib import Path

from speechsyntax.config.schema import Compute, Sweep
from speechsyntax.gan.model.sweep import run_sweep
from speechsyntax.store.job import job
from speechsyntax.training.device import choose_hardware


@job
def main(
    training: Path,
    sweep: Sweep,
    extra_codes: tuple[tuple[float, ...], ...],
    compute: Compute,
    out: Path,
) -> None:
    hardware = choose_hardware(replace(compute, precision="float32"))
    run_sweep(training / "model.pt", sweep, extra_codes, hardware, out)
