"""Steps that bring speech in: a user's own copy, a download, or the demo's."""

from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import NamedTuple

from speechsyntax.corpora.inventory import composed
from speechsyntax.corpora.recordings import in_shards
from speechsyntax.papers.kando_miyao import published as paper
from speechsyntax.plan import rechecks
from speechsyntax.plan.own_corpus import OwnCorpus, own_corpus
from speechsyntax.plan.rechecks import rechecked
from speechsyntax.settings.schema import Apc, Config, Corpus, Split, Task
from speechsyntax.sources.addresses import babyslm_archive, librispeech_archive
from speechsyntax.stimuli.locate import find_gold_files, gold_for
from speechsyntax.store.input_files import InputFiles, one_file
from speechsyntax.store.listing import find_files
from speechsyntax.store.steps import Step


class PlannedCorpus(NamedTuple):
    split: Step  # with the shards of features behind it
    files: dict[str, int]  # as in OwnCorpus; empty for the demo and for downloads


def plan_voices(config: Config) -> list[Step]:
    steps = []
    for voice in config.voices:
        own = {"voice.onnx": [voice], "voice.onnx.json": [f"{voice}.json"]}
        inputs = InputFiles(own) if voice.endswith(".onnx") else None
        name = Path(voice).name.removesuffix(".onnx")
        steps.append(Step("fetch_model", "voice", {"voice": name}, inputs=inputs))
    return steps


def plan_corpus(
    config: Config, apc: Apc, name: str, corpus: Corpus, benchmarks: Iterable[Step]
) -> PlannedCorpus:
    own = own_corpus(name, corpus, Path(corpus.path), benchmarks) if corpus.path else None
    reading: dict[str, object] = {"kind": corpus.kind}
    if corpus.kind == "chat":
        roles = sorted({role.casefold() for role in corpus.trimming.roles})
        reading["trimming"] = asdict(corpus.trimming) | {"roles": roles}
    elif corpus.kind == "folder":
        reading["piece_seconds"] = corpus.piece_seconds

    shards = []
    for number, (source, share, inputs) in enumerate(_shards(config, corpus, own)):
        label = f"{name}-{share[0]:03d}" if inputs else f"{name}-{number:03d}"
        segments = Step(
            "segments", label, {"corpus": reading, "shard": share}, {"source": source}, inputs
        )
        if own and corpus.kind == "chat":
            compare = partial(rechecks.changed_segments, corpus)
            segments = rechecked(segments, compare, own.exclude)
        settings = {**segments.settings, "features": asdict(config.features)}
        features = Step(
            "features", label, settings, {"source": source, "segments": segments}, inputs
        )
        shards.append(
            rechecked(features, rechecks.changed_features, own.exclude) if own else features
        )
    settings = {
        "name": name,
        "exclude": sorted(own.exclude if own else corpus.exclude),
        "validation_share": apc.validation_share,
    }
    return PlannedCorpus(
        Step("split", name, settings, {"shards": shards}), own.files if own else {}
    )


def _shards(
    config: Config, corpus: Corpus, own: OwnCorpus | None
) -> list[tuple[Step | None, tuple[int, int], InputFiles | None]]:
    """For each shard: the step that makes its files or else the files, and which share it is."""
    if own:
        return [
            (None, (number, corpus.shards), InputFiles(dict(recordings)))
            for number, recordings in in_shards(own.recordings, corpus.shards).items()
        ]
    if config.source == "demo":
        settings = {"kind": corpus.kind, "sentences": config.demo.sentences}
        return [
            (
                Step("demo_corpus", corpus.kind, settings, {"voices": plan_voices(config)}),
                (0, 1),
                None,
            )
        ]
    subsets = sorted(corpus.subsets or paper.SUBSETS)
    downloads = [Step("download", subset, librispeech_archive(subset)) for subset in subsets]
    return [(step, (n, corpus.shards), None) for step in downloads for n in range(corpus.shards)]


def plan_stimuli(config: Config) -> dict[tuple[Task, Split], Step]:
    benchmark = config.benchmark
    splits = sorted(benchmark.pairs or benchmark.splits)
    found = find_gold_files(Path(benchmark.path)) if benchmark.path else []
    steps = {}
    for task in sorted(benchmark.tasks, reverse=True):
        for split in splits:
            source, inputs, label = None, None, f"{task}-{split}"
            if benchmark.path:
                gold = gold_for(Path(benchmark.path), found, task, split, len(splits) == 1)
                audio = {
                    composed(n): [f"{gold.parent}/{n}"] for n in find_files(gold.parent, (".wav",))
                }
                inputs = InputFiles({"gold": [str(gold)], **audio})
            elif benchmark.pairs or config.source == "demo":
                source = _plan_voicing(config, split)
            else:
                source = Step("download", label, babyslm_archive(task, split))
            settings = {"task": task, "split": split, "features": asdict(config.features)}
            step = Step("stimuli", label, settings, {"source": source}, inputs)
            steps[task, split] = rechecked(step, rechecks.changed_stimuli) if inputs else step
    return steps


def _plan_voicing(config: Config, split: Split) -> Step:
    if config.benchmark.pairs:
        table, inputs = None, one_file(config.benchmark.pairs[split])
    else:
        settings = {"split": split, "pairs": config.demo.pairs_per_phenomenon}
        table, inputs = Step("demo_pairs", split, settings), None
    step = Step("voice_pairs", split, {}, {"table": table, "voices": plan_voices(config)}, inputs)
    return rechecked(step, rechecks.changed_voicing) if inputs else step
