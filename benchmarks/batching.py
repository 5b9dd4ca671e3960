"""How much faster the example of docs/your-model.md scores clips in batches than one at a time.

Usage: python benchmarks/batching.py FOLDER_OF_WAV_FILES
"""

import runpy
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import torch

from speechsyntax.io.audio import read_audio
from speechsyntax.sources.pretrained import REVISIONS

EXAMPLE = Path(__file__).resolve().parents[1] / "docs/examples/unit_lm.py"
MODELS = {"encoder": "facebook/wav2vec2-base-960h", "language_model": "distilbert/distilgpt2"}
BATCHES, BATCH, ROUNDS = 5, 16, 3


def seconds(score, clips, size):
    started = time.perf_counter()
    for start in range(0, len(clips), size):
        score(clips[start : start + size])
    return time.perf_counter() - started


def main():
    files = sorted(Path(sys.argv[1]).rglob("*.wav"))
    files.sort(key=lambda file: file.stat().st_size)
    # Whole batches of like lengths, as the pipeline makes them, from short clips to long.
    starts = ((np.arange(BATCHES) + 0.5) / BATCHES * (len(files) - BATCH)).astype(int)
    clips = [read_audio(file, 120) for start in starts for file in files[start : start + BATCH]]
    with tempfile.NamedTemporaryFile(suffix=".npy") as centres:
        np.save(centres.name, np.random.default_rng(0).normal(size=(100, 768)))
        pinned = {part: f"{name}@{REVISIONS[name]}" for part, name in MODELS.items()}
        score = runpy.run_path(str(EXAMPLE))["load"](layer=6, centres=centres.name, **pinned)
    score(clips[:BATCH])
    print(f"{len(clips)} clips of {np.mean(list(map(len, clips))) / 16_000:.2f} s on average")
    print(f"{torch.get_num_threads()} threads")
    for _ in range(ROUNDS):
        alone, batched = seconds(score, clips, 1), seconds(score, clips, BATCH)
        print(f"alone {alone:.1f} s, in batches {batched:.1f} s: {alone / batched:.2f} times")


if __name__ == "__main__":
    main()
