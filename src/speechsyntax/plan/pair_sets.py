"""The sets of pairs that a config scores, and the steps that make their stimuli."""

from pathlib import Path

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import BABYSLM_SETS, Config, Task
from speechsyntax.corpora.inventory import composed
from speechsyntax.plan import migration as rechecks
from speechsyntax.plan.migration import rechecked
from speechsyntax.plan.voices import plan_voices
from speechsyntax.sources.addresses import babyslm_archive
from speechsyntax.sources.stages import WriteDemoPairs
from speechsyntax.stimuli.locate import find_gold_files, gold_for, only_gold_in, published_files
from speechsyntax.stimuli.stages import ExtractStimuli, GatherRecordings, PairSource, VoicePairs
from speechsyntax.store.input_files import InputFiles, one_file
from speechsyntax.store.listing import find_files
from speechsyntax.store.steps import Step


def babyslm_sets(config: Config) -> list[str]:
    """The user's own sets replace the demo's. Named dev or test, they replace a download too."""
    benchmark = config.benchmark
    is_replaced = benchmark.pairs and (
        config.source == "demo" or not benchmark.pairs.keys().isdisjoint(BABYSLM_SETS)
    )
    return [] if is_replaced and not benchmark.path else sorted(benchmark.splits)


def sets_in(config: Config) -> list[tuple[Task, str]]:
    """The paper's claims are judged on the first."""
    names = [*babyslm_sets(config), *config.benchmark.pairs]
    names.sort(key=lambda name: (name not in BABYSLM_SETS, name))
    sets: list[tuple[Task, str]] = [("syntactic", name) for name in names]
    if "lexical" in config.benchmark.tasks:
        sets += [("lexical", name) for name in babyslm_sets(config)]
    return sets


def set_labels(config: Config) -> list[str]:
    return [f"{task}-{name}" for task, name in sets_in(config)]


def origin_of(config: Config, name: str) -> str:
    if name in config.benchmark.pairs:  # a file's name may be a person's
        return "a supplied list"
    is_demo = config.source == "demo" and not config.benchmark.path
    return "the demo's templates" if is_demo else "a supplied benchmark folder"


def plan_stimuli(config: Config) -> list[Step[ExtractStimuli]]:
    benchmark, steps = config.benchmark, []
    found = find_gold_files(Path(benchmark.path)) if benchmark.path else []
    for (task, name), label in zip(sets_in(config), set_labels(config), strict=True):
        own = Path(benchmark.pairs[name]) if name in benchmark.pairs else None
        source: Step[PairSource] | None = None
        inputs = None
        if own and own.is_dir() and not _is_published(own):
            inputs = _with_its_audio(only_gold_in(own))
        elif benchmark.path and not own:
            only_set = len(benchmark.splits) == 1
            inputs = _with_its_audio(gold_for(Path(benchmark.path), found, task, name, only_set))
        elif own and is_recorded(own):
            source = _plan_recorded(name, own)
        elif own or config.source == "demo":
            source = _plan_voicing(config, name)
        else:
            source = Step(label, babyslm_archive(task, name))
        step = Step(label, ExtractStimuli(task, name, source, config.features), inputs)
        steps.append(rechecked(step, rechecks.changed_stimuli) if inputs else step)
    return steps


def _with_its_audio(gold: Path) -> InputFiles:
    audio = {composed(n): [f"{gold.parent}/{n}"] for n in find_files(gold.parent, (".wav",))}
    return InputFiles({"gold": [str(gold)], **audio})


def _is_published(folder: Path) -> bool:
    return not find_gold_files(folder) and bool(published_files(folder))


def is_recorded(table: Path) -> bool:
    from speechsyntax.stimuli.recorded import names_recordings  # pandas, which few plans need
    from speechsyntax.stimuli.sheets import read_sheet

    try:
        return table.is_file() and names_recordings(read_sheet(table))
    except UserError:  # a published set; or the job that voices it gives the message
        return False


def _plan_recorded(name: str, table: Path) -> Step[GatherRecordings]:
    from speechsyntax.stimuli.recorded import files_of, read_recorded

    audio = {
        f"audio/{own}": [str(file)] for own, file in files_of(table, read_recorded(table)).items()
    }
    return Step(name, GatherRecordings(), InputFiles({"table": [str(table)], **audio}))


def _plan_voicing(config: Config, name: str) -> Step[VoicePairs]:
    voices = plan_voices(config, name)
    if not (own := config.benchmark.pairs.get(name)):
        table = Step(name, WriteDemoPairs(name, config.demo.pairs_per_phenomenon))
        return Step(name, VoicePairs(table, voices))
    if Path(own).is_dir():
        files = {file: [f"{own}/{file}"] for file in published_files(Path(own))}
        return Step(name, VoicePairs(None, voices, is_folder=True), InputFiles(files))
    step = Step(name, VoicePairs(None, voices), one_file(own))
    return rechecked(step, rechecks.changed_voicing)
