"""Usage: python benchmarks/scale.py

Measures data preparation at the paper's scale, on one core, with stand-in files in a temporary
folder (about 5 GB). Each measure runs in a new process, so its peak memory is its own.
"""

import contextlib
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import torch

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/support"))

import sounds
from annotation_files import write_eaf
from commands import BIN, speechsyntax, write_yaml

from speechsyntax.config.schema import Compute, Corpus
from speechsyntax.features.shards import INDEX, TrainingSet
from speechsyntax.io.files import write_json
from speechsyntax.models.apc.settings import ApcTraining, Run
from speechsyntax.models.apc.train import ApcTrainer
from speechsyntax.training.device import choose_hardware


def peak_gb() -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1e6


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def prepare(kind: str, root: Path) -> tuple[float, float]:
    """Seconds and peak GB for segments, features and the split together."""
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as work, contextlib.chdir(work):
        started = time.perf_counter()
        sounds.prepare(Corpus(kind, shards=1), root, Path(work))
        return time.perf_counter() - started, peak_gb()


def flac_corpus(root: Path, hours: int) -> Path:
    folder = root / "train-clean-5/1/1"
    sounds.write_sound(folder / "0.flac", sounds.babble(12, 0))
    for number in range(1, 300 * hours):
        (folder / f"{number}.flac").hardlink_to(folder / "0.flac")
    return root


def write_long_mp3(root: Path, hours: int) -> None:
    """44.1 kHz stereo."""
    minute = np.random.default_rng(0).normal(0, 0.1, 60 * 44_100)
    sounds.write_media(root / "day.mp3", minute, xing=False)
    content = (root / "day.mp3").read_bytes()
    (root / "day.mp3").write_bytes(content[content.index(b"\xff\xfb") :] * 60 * hours)


def day_long_recording(root: Path) -> Path:
    """16 hours, with 20,000 adult spans of two seconds in an ELAN file."""
    write_long_mp3(root, 16)
    write_eaf(root / "day.eaf", [("FA1", 2880 * n, 2880 * n + 2000) for n in range(20_000)])
    return root


def three_hour_mp3(root: Path) -> Path:
    """Every second of it is in a kept bullet."""
    write_long_mp3(root, 3)
    sounds.write_chat(
        root / "day.cha", [f"*MOT: a . •{at}_{at + 2000}•" for at in range(0, 10_800_000, 2000)]
    )
    return root


def dry_run(root: Path) -> float:
    """6,000 transcripts with media, 281,000 FLACs, 107,116 stimuli and TIMIT, all stand-ins."""
    speechsyntax("init", root)
    names = [f"childes/Eng-NA/c{n % 60}/{n}.mp3" for n in range(6000)]
    subsets = ("train-clean-100", "train-clean-360", "train-other-500")
    names += [f"libri/{subsets[n // 50 % 3]}/{n // 100}/{n // 50}/{n}.flac" for n in range(281_000)]
    names += [f"babyslm/{'dev' if n < 8012 else 'test'}/{n}.wav" for n in range(107_116)]
    names += [
        f"timit/train/dr1/s{n // 10}/{n}.{end}" for n in range(6300) for end in ("wav", "wrd")
    ]
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
        if name.endswith(".mp3"):
            sounds.write_chat((root / name).with_suffix(".cha"), [])
    for split in ("dev", "test"):
        (root / "babyslm" / split / "gold.csv").write_text("transcription")
    corpora = {"childes": {"path": "childes"}, "librispeech": {"path": "libri"}}
    write_yaml(
        root / "mine.yaml",
        {"corpora": corpora, "benchmark": {"path": "babyslm"}, "gan": {"path": "timit"}},
    )
    os.sync()
    command = [
        BIN / "snakemake",
        "--dry-run",
        "--configfile",
        "workflow/presets/paper.yaml",
        "mine.yaml",
    ]
    started = time.perf_counter()
    subprocess.run(command, cwd=root, check=True, capture_output=True)
    return time.perf_counter() - started


def large_index(root: Path) -> Path:
    """Two million utterances over 32 sparse shard files."""
    index = np.zeros(2_000_000, INDEX)
    index["frames"] = np.random.default_rng(0).lognormal(4.9, 0.8, len(index)).clip(10, 3000)
    index["shard"] = np.arange(len(index)) % 32
    for shard in range(32):
        ends = np.cumsum(index["frames"][shard::32])
        index["offset"][shard::32] = ends - index["frames"][shard::32]
        write_json(
            root / f"{shard}/frames.json", {"frames": int(ends[-1]), "mels": 80, "dtype": "<f2"}
        )
        with (root / f"{shard}/frames.bin").open("wb") as file:
            file.truncate(int(ends[-1]) * 160)
    np.save(root / "validation.npy", index[:20_000])
    np.save(root / "train.npy", index[20_000:])
    write_json(
        root / "split.json",
        {"shards": list(map(str, range(32))), "mean": [0] * 80, "std": [1] * 80},
    )
    return root


def first_step(split: Path) -> tuple[float, float]:
    """Seconds since the process began, and peak GB, when the paper's first batch is ready."""
    trainer = ApcTrainer(
        TrainingSet(split), ApcTraining(), Run(3, 0, 5), choose_hardware(Compute()), split
    )
    trainer.read_batch(trainer.rows_of(0))
    return time.time() - psutil.Process().create_time(), peak_gb()


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        times = {}
        for hours in (2, 20):
            times[hours], gb = in_new_process(
                prepare, "librispeech", flac_corpus(root / f"f{hours}", hours)
            )
            print(f"{hours} h of FLAC: {3600 * hours / times[hours]:,.0f}× real time, {gb:.2f} GB")
        print(f"ten times the hours: {times[20] / times[2]:.1f} times the time")
        seconds, gb = in_new_process(prepare, "chat", three_hour_mp3(root / "mp3"))
        print(f"3 h of 44.1 kHz stereo MP3: {10_800 / seconds:,.0f}× real time, {gb:.2f} GB")
        seconds, gb = in_new_process(prepare, "segments", day_long_recording(root / "day"))
        print(f"16 h with 20,000 ELAN spans: {seconds:.0f} s, {gb:.2f} GB")
        print(f"dry run at the paper's size: {dry_run(root / 'paper'):.1f} s")
        seconds, gb = in_new_process(first_step, large_index(root / "index"))
        print(f"first batch from 2M utterances: {seconds:.1f} s, {gb:.2f} GB")


if __name__ == "__main__":
    main()
