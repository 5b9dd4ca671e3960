"""The disk space that the steps still to be made will take."""

import shutil
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from speechsyntax.doctor.corpus_sizes import features_of, whole_size
from speechsyntax.doctor.findings import Finding
from speechsyntax.doctor.rehearsal import Rehearsed
from speechsyntax.doctor.stand_ins import samples_of, steps_of
from speechsyntax.features.stages import SplitCorpus
from speechsyntax.gan.model.codes import sweep_codes
from speechsyntax.gan.stages import SweepCodes, TrainGan
from speechsyntax.models.apc.snapshots import snapshot_steps
from speechsyntax.models.apc.stages import TrainApc
from speechsyntax.sources.addresses import archive_bytes
from speechsyntax.sources.stages import Download, FetchModel
from speechsyntax.stimuli.stages import ExtractStimuli
from speechsyntax.store.stage import Stage
from speechsyntax.store.steps import Step

VOICE_BYTES, MODEL_BYTES = 0.07e9, 0.35e9
OTHER_BYTES = 0.2e9  # such as voiced speech, tables and figures
UNPACKED = 1.2  # BabySLM's audio over its archive. Its features are as large as its audio


def bytes_by_kind(
    steps: Collection[Step[Stage]], rehearsed: Mapping[Path, Rehearsed]
) -> dict[str, float]:
    """At the peak: if every archive is being unpacked, or every training saves its two states."""
    kinds: dict[str, float] = defaultdict(float)
    shards: dict[Path, float] = {}  # by folder, since the subsets of a corpus share them
    archives = states = 0.0
    for step in steps:
        match step.spec:
            case Download():
                kinds["downloads"] += archive_bytes(step.spec) * (UNPACKED if _is_zip(step) else 1)
                archives += archive_bytes(step.spec)
            case FetchModel(voice=voice):
                kinds["downloads"] += VOICE_BYTES if voice else MODEL_BYTES
            case SplitCorpus():
                shards |= _shard_bytes(step)  # type: ignore[arg-type]
            case ExtractStimuli():
                kinds["features"] += _stimulus_bytes(step)
            case SweepCodes():
                kinds["GAN outputs"] += _sweep_bytes(step.spec, step.needs["training"][0])
        if own := rehearsed.get(step.folder):
            kinds["models"] += own.model_bytes * (1 + _snapshots(step))
            states += 2 * own.state_bytes
    kinds["features"] += sum(shards.values())
    return {**kinds, "temporary files": max(archives, states), "the rest": OTHER_BYTES}


def check_space(kinds: Mapping[str, float], folder: Path) -> Finding:
    needed, free = sum(kinds.values()), shutil.disk_usage(folder).free
    parts = ", ".join(f"{kind} {_gigabytes(size)}" for kind, size in kinds.items() if size >= 5e7)
    text = f"needs about {_gigabytes(needed)} GB ({parts}); {_gigabytes(free)} GB are free"
    if needed > free:
        return Finding("PROBLEM", "disk", f"{text}. Free some, or work elsewhere with --directory.")
    return Finding("ok", "disk", f"{text}, if no quota is lower")


def _gigabytes(size: float) -> str:
    return f"{size / 1e9:,.{1 if size < 1e10 else 0}f}"


def _is_zip(download: Step[Stage]) -> bool:
    return download.settings["url"].endswith(".zip")


def _shard_bytes(split: Step[SplitCorpus]) -> dict[Path, float]:
    shards, features = split.needs["shards"], features_of(split)
    an_hour = 3.6e6 / features.hop_ms * features.mels * 2
    each = whole_size(split).hours * an_hour / len(shards)
    return {shard.folder: each for shard in shards if not shard.done.exists()}


def _stimulus_bytes(stimuli: Step[Stage]) -> float:
    if stimuli.inputs:
        return stimuli.inputs.bytes
    sources = [own.spec for own in stimuli.needs["source"]]
    return sum(UNPACKED * archive_bytes(own) for own in sources if isinstance(own, Download))


def _sweep_bytes(sweep: SweepCodes, training: Step[Stage]) -> float:
    if not isinstance(training.spec, TrainGan):
        return 0
    on_grid = sweep_codes(training.spec.code, sweep.sweep.sizes, sweep.extra_codes).values()
    files = len(on_grid) + 3 * sum(on_grid)  # two controls, and the surrogates
    return files * sweep.sweep.outputs_per_code * samples_of(training) * 2


def _snapshots(training: Step[Stage]) -> int:
    if not isinstance(training.spec, TrainApc):
        return 0
    run = training.spec.run
    return len(snapshot_steps(run.snapshot_every, run.snapshot_until, steps_of(training)))
