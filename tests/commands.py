"""Running the product as users do."""

import re
import subprocess
import sys
from pathlib import Path

import sounds
import yaml

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(sys.executable).parent


def speechsyntax(*arguments, cwd=None):
    command = [BIN / "speechsyntax", *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, capture_output=True, text=True, stdin=subprocess.DEVNULL
    )


def snakemake(folder, *arguments, succeeds=True):
    command = [BIN / "snakemake", "--cores", "8", *map(str, arguments)]
    ran = subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert (ran.returncode == 0) == succeeds, ran.stdout[-5000:]
    return ran.stdout


def jobs_in(output):
    """Each job as its rule, and for a keyed folder its label: 'train_apc cds-n03-seed0'."""
    jobs = re.findall(
        r"^(?:local)?rule (\w+):\n(?:    input: .*\n)?    output: (\S+)", output, re.M
    )
    labels = [re.search(r"store/\w+/(.+)-\w{10}/", path) for _, path in jobs]
    return sorted(
        f"{rule} {label[1]}" if label else rule
        for (rule, _), label in zip(jobs, labels, strict=True)
    )


def write_yaml(path, content):
    path.write_text(yaml.safe_dump(content))


def small_workspace(folder):
    """One small corpus and one n, in config.yaml itself. Returns the config."""
    assert speechsyntax("init", folder).returncode == 0
    for number in range(4):
        sounds.write_recording(folder / "cds" / "Home" / f"day{number}.cha", number)
    sounds.write_benchmark(folder / "babyslm" / "dev")
    config = {
        "corpora": {"cds": {"kind": "chat", "path": "cds", "epochs": 1, "shards": 2}},
        "apc": {"n": [3], "layers": 1, "hidden": 8, "batch_size": 4},
        "benchmark": {"path": "babyslm", "splits": ["dev"]},
        "controls": {"scorers": ["copy"]},
    }
    write_yaml(folder / "config.yaml", config)
    return config
