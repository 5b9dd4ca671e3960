"""The steps of the GAN study."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from speechsyntax.corpora.inventory import DUPLICATE
from speechsyntax.gan.stages import (
    CutTokens,
    FitTranscriber,
    LayOutItems,
    SweepCodes,
    TrainGan,
    Transcribe,
)
from speechsyntax.gan.word_files import find_word_files, is_timit, word_of
from speechsyntax.papers.begus_lu_wang.about import GanAbout, gan_departures
from speechsyntax.papers.begus_lu_wang.stages import ConcatenationFigure, GanTables
from speechsyntax.plan.rechecks import changed_tokens, rechecked
from speechsyntax.plan.voices import plan_voices
from speechsyntax.settings.schema import Code, Config, Gan, GanTraining, Items
from speechsyntax.sources.stages import FetchModel, VoiceDemoWords
from speechsyntax.store.copies import later_copies
from speechsyntax.store.input_files import InputFiles, one_file
from speechsyntax.store.records import part_of
from speechsyntax.store.stage import Result
from speechsyntax.store.steps import Step

LeftOut = list[tuple[str, str, int]]  # a word, a reason, and how many files


def plan_gan(config: Config, gan: Gan) -> Iterator[Step[Result]]:
    @cache
    def tokens_of(words: tuple[str, ...]) -> tuple[Step[CutTokens], LeftOut]:
        if gan.path:
            return _plan_own_tokens(gan.path, words)
        voicing = VoiceDemoWords(words, config.demo.takes_per_word, plan_voices(config))
        return Step("words", CutTokens(words, Step("words", voicing))), []

    encoder, precision = _plan_encoder(gan.transcriber.encoder), config.compute.precision
    item_counts = gan.transcriber.training_items, gan.transcriber.calibration_items
    experiments, left_out = dict(sorted(gan.experiments.items())), {}
    items, trainings, sweeps, transcribers, transcripts = [], [], [], [], []
    for name, experiment in experiments.items():
        words, withheld = tuple(sorted(experiment.words)), tuple(sorted(experiment.withheld))
        tokens, left_out[name] = tokens_of(words)
        wanted = replace(part_of(experiment, Items), words=words, withheld=withheld)
        items.append(Step("items", LayOutItems(wanted, gan.seed, tokens)))
        code, settings = part_of(experiment, Code), part_of(gan, GanTraining)
        training = TrainGan(code, settings, experiment.steps, precision, items[-1])
        trainings.append(Step(f"{name}-seed{gan.seed}", training))
        sweeps.append(Step(name, SweepCodes(gan.sweep, experiment.extra_codes, trainings[-1])))
        fitting = FitTranscriber(item_counts, not gan.path, precision, tokens, encoder)
        transcribers.append(Step("words", fitting))
        transcripts.append(Step(name, Transcribe(sweeps[-1], transcribers[-1], encoder)))

    data = "synthetic speech (Piper)"
    if gan.path:
        timit = is_timit(list(tokens.inputs.files if tokens.inputs else []))
        data = "recorded words (TIMIT layout)" if timit else "recorded words (a folder for each)"
    departures = {name: gan_departures(gan, own, data) for name, own in experiments.items()}
    about = GanAbout(experiments, data, gan.width, departures)
    tables = Step(
        "tables",
        GanTables(about, left_out, items, trainings, sweeps, transcribers, transcripts),
        one_file(gan.transcripts) if gan.transcripts else None,
    )
    yield tables
    yield Step("concatenation", ConcatenationFigure(config.figures, tables))


def _plan_own_tokens(root: str, words: tuple[str, ...]) -> tuple[Step[CutTokens], LeftOut]:
    found = find_word_files(Path(root), words)
    for word in () if is_timit(found.files) else words:
        takes = [(f"{root}/{name}",) for name in found.files if word_of(name) == word]
        found.leave_out(
            [copy.removeprefix(f"{root}/") for (copy,) in later_copies(takes)], DUPLICATE
        )
    files = InputFiles({name: [f"{root}/{name}"] for name in found.files})
    step = Step("words", CutTokens(words), files)
    counts = Counter((word_of(name), reason) for name, reason in found.left_out.items())
    left_out = [(*fate, count) for fate, count in sorted(counts.items()) if fate[0] in words]
    return rechecked(step, partial(changed_tokens, Path(root))), left_out


def _plan_encoder(encoder: str) -> Step[FetchModel] | None:
    if encoder == "log-mel":
        return None
    if Path(encoder).is_dir():
        files = {name: [f"{encoder}/{name}"] for name in ("config.json", "model.safetensors")}
        return Step("encoder", FetchModel(), InputFiles(files))
    return Step("encoder", FetchModel(encoder=encoder))
