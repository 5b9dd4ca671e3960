"""Generating over the code space, and under the controls."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import SAMPLE_RATE, Code, Sweep
from speechsyntax.gan.listening.transcripts import NOISE, TRAINED, UNTRAINED
from speechsyntax.gan.model.codes import code_text, sweep_codes, training_codes
from speechsyntax.gan.model.networks import INPUTS
from speechsyntax.gan.model.train import load_generators
from speechsyntax.io.wav import write_wav
from speechsyntax.training.device import Hardware, tensor_cores


def sweep_inputs(vector: Sequence[float], condition: str, code: Code, count: int) -> np.ndarray:
    """Output k of every code has the same noise."""
    inputs = np.random.default_rng(0).uniform(-1, 1, (count, INPUTS)).astype(np.float32)
    size = code.code_size
    if condition == NOISE:
        # The code stays as in training, and as many noise inputs are pushed by the vector instead.
        inputs[:, :size] = np.resize(training_codes(code), (count, size))
        inputs[:, size : 2 * size] += vector
    else:
        inputs[:, :size] = vector
    return inputs


@torch.no_grad()
@tensor_cores(False)
def run_sweep(
    model: Path, sweep: Sweep, extra: Sequence[Sequence[float]], hardware: Hardware, folder: Path
) -> None:
    """Write a WAV for each condition and code, its outputs end to end, and `outputs.parquet`."""
    trained, untrained, code = load_generators(model)
    rows = []
    for condition in (TRAINED, NOISE, UNTRAINED):
        generator = (untrained if condition == UNTRAINED else trained).to(hardware.device)
        for number, (vector, on_grid) in enumerate(sweep_codes(code, sweep.sizes, extra).items()):
            if condition != TRAINED and not on_grid:
                continue
            inputs = sweep_inputs(vector, condition, code, sweep.outputs_per_code)
            audio = generator(hardware.send(inputs)).cpu().numpy()
            if not np.isfinite(audio).all():
                raise UserError(f"The code {code_text(vector)} gives NaN. Use smaller codes.")
            name, seconds = f"{condition}/code{number:04d}.wav", audio.shape[1] / SAMPLE_RATE
            write_wav(folder / name, audio.ravel())
            rows += [
                (condition, code_text(vector), sample, on_grid, name, round(sample * seconds, 3))
                for sample in range(len(audio))
            ]
    columns = ["condition", "code", "sample", "on_grid", "audio", "start_seconds"]
    pd.DataFrame(rows, columns=columns).to_parquet(folder / "outputs.parquet")
