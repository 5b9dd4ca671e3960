"""Steps that bring speech in: a user's own copy, a download, or the demo's."""

from dataclasses import asdict
from pathlib import Path

from speechsyntax.archives import babyslm_archive, librispeech_archive
from speechsyntax.benchmark.locate import find_gold_files, gold_for
from speechsyntax.corpora.recordings import check_exclusions, composed, in_shards, list_recordings
from speechsyntax.files import find_files
from speechsyntax.pipeline.input_files import InputFiles, one_file
from speechsyntax.pipeline.steps import Step
from speechsyntax.report import paper
from speechsyntax.settings import Apc, Config, Corpus, Split, Task


def plan_voices(config: Config) -> list[Step]:
    steps = []
    for voice in config.voices:
        own = {"voice.onnx": [voice], "voice.onnx.json": [f"{voice}.json"]}
        inputs = InputFiles(own) if voice.endswith(".onnx") else None
        name = Path(voice).name.removesuffix(".onnx")
        steps.append(Step("fetch_model", "voice", {"voice": name}, inputs=inputs))
    return steps


def plan_corpus(config: Config, apc: Apc, name: str, corpus: Corpus) -> Step:
    """The step that splits the corpus, with the shards of features behind it."""
    reading: dict[str, object] = {"kind": corpus.kind}
    if corpus.kind == "chat":
        roles = sorted({role.casefold() for role in corpus.trimming.roles})
        reading["trimming"] = asdict(corpus.trimming) | {"roles": roles}
    elif corpus.kind == "folder":
        reading["piece_seconds"] = corpus.piece_seconds

    shards = []
    for number, (source, share, inputs) in enumerate(_shards(config, name, corpus)):
        label = f"{name}-{share[0]:03d}" if inputs else f"{name}-{number:03d}"
        segments = Step(
            "segments", label, {"corpus": reading, "shard": share}, {"source": source}, inputs
        )
        settings = {**segments.settings, "features": asdict(config.features)}
        shards.append(
            Step("features", label, settings, {"source": source, "segments": segments}, inputs)
        )
    settings = {
        "name": name,
        "exclude": sorted(corpus.exclude),
        "validation_share": apc.validation_share,
    }
    return Step("split", name, settings, {"shards": shards})


def _shards(
    config: Config, name: str, corpus: Corpus
) -> list[tuple[Step | None, tuple[int, int], InputFiles | None]]:
    """For each shard: the step that makes its files or else the files, and which share it is."""
    if corpus.path:
        recordings = list_recordings(corpus, Path(corpus.path))
        check_exclusions(name, corpus.exclude, [recording.name for recording in recordings])
        return [
            (None, (number, corpus.shards), InputFiles(dict(own)))
            for number, own in in_shards(recordings, corpus.shards).items()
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
            steps[task, split] = Step("stimuli", label, settings, {"source": source}, inputs)
    return steps


def _plan_voicing(config: Config, split: Split) -> Step:
    if config.benchmark.pairs:
        table, inputs = None, one_file(config.benchmark.pairs[split])
    else:
        settings = {"split": split, "pairs": config.demo.pairs_per_phenomenon}
        table, inputs = Step("demo_pairs", split, settings), None
    return Step("voice_pairs", split, {}, {"table": table, "voices": plan_voices(config)}, inputs)
