"""The steps of the GAN study."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from speechsyntax.config.fields import each_of
from speechsyntax.config.schema import Code, Config, Experiment, Gan, GanTraining, Precision
from speechsyntax.corpora.inventory import DUPLICATE
from speechsyntax.gan.listener_stages import (
    CalibrateRecogniser,
    FitTranscriber,
    Recognise,
    Transcribe,
)
from speechsyntax.gan.stages import (
    AdoptGan,
    CutTokens,
    LayOutItems,
    MakeSurrogates,
    SweepCodes,
    TrainGan,
)
from speechsyntax.papers.begus_lu_wang.about import GanAbout, gan_departures
from speechsyntax.papers.begus_lu_wang.stages import ConcatenationFigure, GanTables
from speechsyntax.plan.migration import changed_tokens, rechecked
from speechsyntax.plan.stored_gans import StoredGan, items_of
from speechsyntax.plan.voices import plan_voices
from speechsyntax.report.stages import ListeningPage
from speechsyntax.sources.stages import FetchModel, VoiceDemoWords
from speechsyntax.sources.whole_model import plan_whole_model
from speechsyntax.stimuli.words.word_files import LeftOut, find_word_files, is_timit, word_of
from speechsyntax.store.copies import later_copies
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.records import part_of
from speechsyntax.store.stage import Result
from speechsyntax.store.steps import Step


class Generated(NamedTuple):
    """The steps of one seed of one experiment."""

    seed: int
    items: Step[LayOutItems]
    training: Step[TrainGan | AdoptGan]
    sweep: Step[SweepCodes]
    surrogates: Step[MakeSurrogates]


def plan_gan(config: Config, gan: Gan) -> Iterator[Step[Result]]:
    @cache
    def tokens_of(words: tuple[str, ...]) -> tuple[Step[CutTokens], LeftOut]:
        if gan.path:
            return _plan_own_tokens(gan.path, words)
        voicing = VoiceDemoWords(words, config.demo.takes_per_word, plan_voices(config))
        return Step("words", CutTokens(words, Step("words", voicing))), []

    encoder, precision = _plan_encoder(gan.transcriber.encoder), config.compute.precision
    recogniser = plan_whole_model("recogniser", gan.recogniser) if gan.recogniser else None
    item_counts = gan.transcriber.training_items, gan.transcriber.calibration_items
    experiments, left_out, seeds = dict(sorted(gan.experiments.items())), {}, {}
    all_tokens, runs, transcribers, calibrations, transcribed, recognised = [], [], [], [], [], []
    for name, experiment in experiments.items():
        words = tuple(sorted(experiment.words))
        tokens, left_out[name] = tokens_of(words)
        generated = list(_plan_runs(gan, name, tokens, precision))
        seeds[name] = tuple(run.seed for run in generated)
        all_tokens.append(tokens)
        runs += generated

        sounds = [own for run in generated for own in (run.sweep, run.surrogates)]
        fitting = FitTranscriber(item_counts, not gan.path, precision, tokens, encoder)
        transcribers.append(Step("words", fitting))
        transcribed += [Step(name, Transcribe(own, transcribers[-1], encoder)) for own in sounds]
        if recogniser:
            calibrating = CalibrateRecogniser(item_counts[1], not gan.path, tokens, recogniser)
            calibrations.append(Step("words", calibrating))
            recognised += [Step(name, Recognise(words, own, recogniser)) for own in sounds]

    _, items, trainings, sweeps, surrogates = zip(*runs, strict=True)
    made = _about(gan, experiments, seeds, all_tokens), all_tokens, trainings, sweeps, surrogates
    typed = {str(place): [path] for place, path in enumerate(each_of(gan.transcripts))}
    tables = Step(
        "tables",
        GanTables(*made, left_out, transcribers, calibrations, items, transcribed, recognised),
        InputFiles(typed) if typed else None,
    )
    yield tables
    yield Step("concatenation", ConcatenationFigure(config.figures, tables))
    yield Step("listen", ListeningPage(*made, gan.listening_clips))


def _plan_runs(
    gan: Gan, name: str, tokens: Step[CutTokens], precision: Precision
) -> Iterator[Generated]:
    experiment = gan.experiments[name]
    stored = {own.seed: own for own in map(StoredGan, each_of(experiment.stored))}
    for seed in sorted({*stored, *gan.seeds} or {gan.seed}):
        items = Step("items", LayOutItems(items_of(experiment), seed, tokens))
        code, settings = part_of(experiment, Code), replace(part_of(gan, GanTraining), seed=seed)
        trained = TrainGan(code, settings, experiment.steps, precision, items)
        training = stored[seed].step() if seed in stored else Step(f"{name}-seed{seed}", trained)
        sweep = Step(name, SweepCodes(gan.sweep, experiment.extra_codes, training))
        surrogates = Step(name, MakeSurrogates(items.spec.items, tokens, sweep))
        yield Generated(seed, items, training, sweep, surrogates)


def _about(
    gan: Gan,
    experiments: dict[str, Experiment],
    seeds: dict[str, tuple[int, ...]],
    tokens: list[Step[CutTokens]],
) -> GanAbout:
    data = "synthetic speech (Piper)"
    if recordings := tokens[0].inputs:
        timit = is_timit(list(recordings.files))
        data = "recorded words (TIMIT layout)" if timit else "recorded words (a folder for each)"
    departures = {name: gan_departures(gan, own, data) for name, own in experiments.items()}
    for (name, own), words in zip(experiments.items(), tokens, strict=True):
        stored = map(StoredGan, each_of(own.stored))
        departures[name] += sorted({way for model in stored for way in model.departures(words)})
    # Where a stored training lies is no part of a result.
    described = {name: replace(own, stored=None) for name, own in experiments.items()}
    return GanAbout(described, seeds, data, gan.width, departures)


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
