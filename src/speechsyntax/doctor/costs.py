"""The time and the disk space that the steps still to be made will take."""

import shutil
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Compute
from speechsyntax.doctor import Finding
from speechsyntax.doctor.corpus_sizes import features_of, size_of, whole_size
from speechsyntax.doctor.gpu_hours import check_gpu_hours
from speechsyntax.doctor.rehearsal import (
    Rehearsed,
    can_rehearse,
    rehearse,
    samples_of,
    split_behind,
    steps_of,
)
from speechsyntax.features.shards import amount_of
from speechsyntax.gan.model.codes import sweep_codes
from speechsyntax.io.files import digest
from speechsyntax.io.progress import roughly
from speechsyntax.models.apc.snapshots import snapshot_steps
from speechsyntax.sources.addresses import archive_bytes
from speechsyntax.store.layout import is_training
from speechsyntax.store.steps import Step, with_upstream
from speechsyntax.training.device import choose_hardware

ENOUGH_SECONDS = 2  # a kind of training's fair part of the time, if there are very many
VOICE_BYTES, MODEL_BYTES = 0.07e9, 0.35e9
OTHER_BYTES = 0.2e9  # such as voiced speech, tables and figures
UNPACKED = 1.2  # BabySLM's audio over its archive. Its features are as large as its audio


def check_costs(
    steps: Collection[Step], compute: Compute, seconds: float, folder: Path
) -> Iterator[Finding]:
    deadline = time.monotonic() + seconds
    trainings = [step for step in steps if is_training(step.folder)]
    groups = alike(trainings)
    rehearsed: dict[Step, Rehearsed] = {}
    for place, group in enumerate(groups):
        left = deadline - time.monotonic()
        allowed = max(left / (len(groups) - place), ENOUGH_SECONDS) if left > 0 else 0
        finding, found = _time_group(group, compute, allowed)
        yield finding
        if found:
            rehearsed |= dict.fromkeys(group, found)
    if not trainings:
        yield Finding("ok", "training", "none is left to do")
    if rehearsed:
        yield _total_time(rehearsed, len(trainings), compute)
    if trainings and not choose_hardware(compute).is_gpu:
        yield check_gpu_hours(trainings)
    yield check_space(bytes_by_kind(steps, rehearsed), folder)
    if untimed := len(trainings) - len(rehearsed):
        yield Finding(
            "note", "disk", f"that leaves out the models of {untimed} untimed training(s)"
        )


def alike(trainings: Iterable[Step]) -> list[list[Step]]:
    """Those whose steps cost the same. The first of each has the most data."""
    groups: dict[str, list[Step]] = {}
    for step in sorted(trainings, key=lambda step: (-_utterances(step), step.folder)):
        groups.setdefault(digest(_cost_settings(step)), []).append(step)
    return sorted(groups.values(), key=lambda group: group[0].folder)


def _utterances(step: Step) -> float:
    split = split_behind(step)
    return size_of(split).utterances if split else 0


def _cost_settings(step: Step) -> list[object]:
    if step.rule == "train_gan":
        return [step.rule, step.stored_settings["training"] | {"seed": 0}, samples_of(step)]
    split = split_behind(step)
    speech = split and [shard.key for shard in split.needs["shards"]]
    units = [need.stored_settings.get("quantising") for need in step.all_needs]
    return [step.rule, step.stored_settings | {"run": None}, speech, units]


def _time_group(
    group: list[Step], compute: Compute, seconds: float
) -> tuple[Finding, Rehearsed | None]:
    first, several = group[0], len(group) > 1
    what = f"{len(group)} × {first.rule}"
    if not can_rehearse(first):
        return Finding("note", "training", f"{what}: this family cannot be timed"), None
    if split := split_behind(first):
        size = size_of(split)
        what += f" on {split.label} ({amount_of(size.hours)}, {size.basis})"
        if not size.hours:
            advice = "Ask Snakemake for results/corpora.csv, which says why."
            return Finding("PROBLEM", "training", f"{what}: no speech was found. {advice}"), None
    else:
        what += f" ({first.label} and the like)" if several else f" ({first.label})"
    if not seconds:
        return Finding("note", "training", f"{what}: not timed. Give more --seconds."), None
    try:
        found = rehearse(first, compute, seconds)
    except (UserError, RuntimeError) as error:  # out of memory, or a card without kernels
        return Finding("PROBLEM", "training", f"{what}: a step fails: {error}"), None

    steps = [steps_of(step) for step in group]
    each = float(f"{found.seconds_a_step:.2g}")
    text = f"{max(steps):,} steps of {each:,g} s, so {roughly(max(steps) * found.seconds_a_step)}"
    if several:
        text = f"up to {text} each" if min(steps) < max(steps) else f"{text} each"
    if found.share < 1:
        text += f", or less: only {found.share:.0%} of a step fitted in the time"
    return Finding("ok", "training", f"{what}: {text}"), found


def _total_time(rehearsed: Mapping[Step, Rehearsed], count: int, compute: Compute) -> Finding:
    seconds = sum(steps_of(step) * found.seconds_a_step for step, found in rehearsed.items())
    hardware = choose_hardware(compute)
    device = hardware.describe()["device"]
    where = device if hardware.is_gpu else f"{compute.threads} core(s) of this CPU"
    which = "the" if len(rehearsed) == count else f"{len(rehearsed)} of the"
    text = (
        f"about {roughly(seconds)} for {which} {count} training(s), one after another on {where}. "
        "Features, voicing and scoring come on top."
    )
    return Finding("note", "time", text)


def bytes_by_kind(steps: Collection[Step], rehearsed: Mapping[Step, Rehearsed]) -> dict[str, float]:
    """At the peak: if every archive is being unpacked, or every training saves its two states."""
    kinds: dict[str, float] = defaultdict(float)
    shards = _shard_bytes(steps)
    archives = states = 0.0
    for step in steps:
        match step.rule:
            case "download":
                kinds["downloads"] += _unpacked_bytes(step)
                archives += archive_bytes(step.settings["url"])
            case "fetch_model":
                kinds["downloads"] += VOICE_BYTES if "voice" in step.settings else MODEL_BYTES
            case "features":
                kinds["features"] += shards.get(step.folder, 0)
            case "stimuli":
                downloads = [source for source in step.all_needs if source.rule == "download"]
                audio = step.files.bytes if step.files else sum(map(_unpacked_bytes, downloads))
                kinds["features"] += audio
            case "sweep":
                kinds["GAN outputs"] += _sweep_bytes(step)
        if found := rehearsed.get(step):
            kinds["models"] += found.model_bytes * (1 + _snapshots(step))
            states += 2 * found.state_bytes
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


def _unpacked_bytes(download: Step) -> float:
    url = download.settings["url"]
    return archive_bytes(url) * (UNPACKED if url.endswith(".zip") else 1)


def _shard_bytes(steps: Iterable[Step]) -> dict[Path, float]:
    """Each shard's equal part of its corpus's log-mels, by folder."""
    sizes: dict[Path, float] = {}
    for split in with_upstream(steps).values():
        shards = split.needs.get("shards", [])
        if not all(shard.done.exists() for shard in shards):
            features = features_of(split)
            an_hour = 3.6e6 / features.hop_ms * features.mels * 2
            each = whole_size(split).hours * an_hour / len(shards)
            sizes |= {shard.folder: each for shard in shards}
    return sizes


def _sweep_bytes(step: Step) -> float:
    (training,), sweep = step.needs["training"], step.settings["sweep"]
    if training.rule != "train_gan":
        return 0
    codes = sweep_codes(training.settings["code"], sweep.sizes, step.settings["extra_codes"])
    files = len(codes) + 3 * sum(codes.values())  # on the grid: two controls, and the surrogates
    return files * sweep.outputs_per_code * samples_of(training) * 2


def _snapshots(training: Step) -> int:
    if training.rule != "train_apc":
        return 0
    run = training.settings["run"]
    return len(snapshot_steps(run.snapshot_every, run.snapshot_until, steps_of(training)))
