"""The keys that release b0e11ae gave to every costly step. A changed key orphans stored work.

The lists in released_keys/ came from that release's code. They are never written again, except
for a fix to what a training computes: train_gan, sweep and transcribe follow Q's mended optimiser.
"""

import os
from pathlib import Path

import pytest
from commands import ROOT, write_yaml

from speechsyntax.config.loading import merged
from speechsyntax.plan.config import load_config
from speechsyntax.plan.results import plan_results
from speechsyntax.store.steps import with_upstream

COSTLY = {
    "download", "fetch_model", "demo_corpus", "demo_words", "demo_pairs", "voice_pairs",
    "segments", "features", "split", "stimuli", "train_apc", "score_apc", "score_control",
    "score_snapshots", "tokens", "items", "train_gan", "sweep", "transcriber", "transcribe",
}  # fmt: skip
WORDS = ("oily", "rag", "suit", "year", "water", "greasy")
STAND_INS = [
    "childes/Eng-NA/Lee/a.cha", "childes/Eng-NA/Lee/a.mp3", "childes/Eng-NA/Lee/a.wav",
    "childes/Eng-UK/Kay/b.cha", "childes/Eng-UK/Kay/b.mp4", "childes/Eng-UK/Kay/c.cha",
    "timit/TRAIN/DR1/MABC0/SA1.WAV", "timit/TRAIN/DR1/MABC0/SA1.WAV.wav",
    "timit/TRAIN/DR1/MABC0/SA1.WRD", "timit/TRAIN/DR1/MABC0/SA1.PHN",
    "podcasts/one.wav", "podcasts/one.mp3", "podcasts/café/two.flac", "podcasts/three.au.m4a",
    "podcasts/three.m4a", "podcasts/notes.txt",
    "libri/train-clean-5/1/2/1-2-0000.flac", "libri/train-clean-5/1/2/1-2.trans.txt",
    "babyslm/dev/good.wav", "babyslm/dev/bad.wav",
    *(f"words/{word}/take.wav" for word in WORDS),
]  # fmt: skip
GOLD = """id,filename,voice,type,correct,transcription
1,good,B,order,1,The red hat
1,bad,B,order,0,The hat red
"""
# The demo's GANs have changed since. A user's own config still has these.
RELEASED_GANS = {
    "batch_size": 8,
    "critic_updates": 5,
    "shared_shifts": False,
    "sweep": {"outputs_per_code": 4},
    "experiments": {
        "one-second-one-word": {"words": ["oily", "rag", "suit", "year", "water"], "steps": 1800},
        "two-word-fiwgan": {
            "words": ["greasy", "suit", "water"], "samples": 32768, "placement": "random",
            "items_per_class": 100, "recordings_per_word": 1, "pairs": True,
            "withheld": ["suit", "greasy"], "code": "binary", "code_size": 3, "steps": 600,
        },
    },
}  # fmt: skip
CONFIGS = {
    "demo": ([], {"gan": RELEASED_GANS}),
    "paper": (["paper"], {"corpora": {"childes": {"path": "childes"}}, "gan": {"path": "timit"}}),
    "folder": (
        [],
        {
            "corpora": {
                "childes": None,
                "librispeech": {"path": "libri"},
                "podcasts": {"kind": "folder", "path": "podcasts", "exclude": ["café"]},
            },
            "benchmark": {"path": "babyslm", "splits": ["dev"]},
            "gan": RELEASED_GANS | {"path": "words"},
        },
    ),
}


@pytest.fixture
def stand_ins(tmp_path, monkeypatch):
    """A key holds each file's path, size, date, permissions and owner, so all are fixed."""
    monkeypatch.chdir(tmp_path)
    for name, text in {**{name: name for name in STAND_INS}, "babyslm/dev/gold.csv": GOLD}.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
        Path(name).chmod(0o644)
        os.utime(name, (1_700_000_000, 1_700_000_000))
    real_stat = os.stat

    def stat_with_one_owner(*arguments, **options):  # only root may give a file away
        fields, named = real_stat(*arguments, **options).__reduce__()[1]
        return os.stat_result((*fields[:4], 1000, 1000, *fields[6:]), named)

    monkeypatch.setattr(os, "stat", stat_with_one_owner)


def costly_steps(name):
    presets, overlay = CONFIGS[name]
    write_yaml(Path("mine.yaml"), overlay)
    files = [ROOT / "config.yaml", *(ROOT / f"workflow/presets/{p}.yaml" for p in presets)]
    steps = with_upstream(plan_results(load_config(merged([*files, Path("mine.yaml")]))))
    return {f"{step.stage}/{step.name}" for step in steps.values() if step.stage in COSTLY}


@pytest.mark.parametrize("name", CONFIGS)
def test_every_released_key_is_still_planned(stand_ins, name):
    released = set((ROOT / f"tests/released_keys/{name}.txt").read_text().split())
    assert {"train_apc", "train_gan"} < {line.split("/")[0] for line in released}
    assert released - costly_steps(name) == set()
