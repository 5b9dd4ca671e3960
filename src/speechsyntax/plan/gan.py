"""The steps of the GAN study."""

from collections import Counter
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path

from speechsyntax.corpora.inventory import DUPLICATE
from speechsyntax.gan.word_files import find_word_files, is_timit, word_of
from speechsyntax.papers.scope import gan_departures
from speechsyntax.plan.inputs import plan_voices
from speechsyntax.plan.rechecks import changed_tokens, rechecked
from speechsyntax.settings.schema import Code, Config, Gan, GanTraining, Items
from speechsyntax.store.copies import later_copies
from speechsyntax.store.input_files import InputFiles, one_file
from speechsyntax.store.steps import Step, part_of

RUN_STAGES = ("items", "training", "sweep", "transcriber", "transcripts")
LeftOut = list[tuple[str, str, int]]  # a word, a reason, and how many files


def plan_gan(config: Config, gan: Gan) -> list[Step]:
    @cache
    def tokens_of(words: tuple[str, ...]) -> tuple[Step, LeftOut]:
        if gan.path:
            return _plan_own_tokens(gan.path, words)
        settings = {"words": words, "takes": config.demo.takes_per_word}
        source = Step("demo_words", "words", settings, {"voices": plan_voices(config)})
        return Step("tokens", "words", {"words": words}, {"source": source}), []

    encoder, precision = (
        _plan_encoder(gan.transcriber.encoder),
        {"precision": config.compute.precision},
    )
    listening = {
        "items": (gan.transcriber.training_items, gan.transcriber.calibration_items),
        "synthetic": not gan.path,
    }
    experiments, runs, left_out = dict(sorted(gan.experiments.items())), [], {}
    for name, experiment in experiments.items():
        words = tuple(sorted(experiment.words))
        tokens, left_out[name] = tokens_of(words)
        wanted = part_of(experiment, Items) | {
            "words": words,
            "withheld": sorted(experiment.withheld),
        }
        items = Step("items", "items", {"items": wanted, "seed": gan.seed}, {"tokens": tokens})
        settings = {
            "code": part_of(experiment, Code),
            "training": part_of(gan, GanTraining),
            "steps": experiment.steps,
        }
        training = Step(
            "train_gan", f"{name}-seed{gan.seed}", settings | precision, {"items": items}
        )
        settings = {"sweep": asdict(gan.sweep), "extra_codes": experiment.extra_codes}
        sweep = Step("sweep", name, settings, {"training": training})
        transcriber = Step(
            "transcriber", "words", listening | precision, {"tokens": tokens, "encoder": encoder}
        )
        needs = {"sweep": sweep, "transcriber": transcriber, "encoder": encoder}
        runs.append((items, training, sweep, transcriber, Step("transcribe", name, {}, needs)))

    data = "synthetic speech (Piper)"
    if gan.path:
        timit = is_timit(list(tokens.inputs.files if tokens.inputs else []))
        data = "recorded words (TIMIT layout)" if timit else "recorded words (a folder for each)"
    about = {
        "experiments": {name: asdict(experiment) for name, experiment in experiments.items()},
        "data": data,
        "width": gan.width,
        "departures": {name: gan_departures(gan, e, data) for name, e in experiments.items()},
    }
    by_stage = dict(zip(RUN_STAGES, zip(*runs, strict=True), strict=True))
    typed = one_file(gan.transcripts) if gan.transcripts else None
    tables = Step("gan_tables", "tables", {"about": about, "left_out": left_out}, by_stage, typed)
    style = {"figures": asdict(config.figures)}
    return [tables, Step("concatenation_figure", "concatenation", style, {"gan_tables": tables})]


def _plan_own_tokens(root: str, words: tuple[str, ...]) -> tuple[Step, LeftOut]:
    found = find_word_files(Path(root), words)
    for word in () if is_timit(found.files) else words:
        takes = [(f"{root}/{name}",) for name in found.files if word_of(name) == word]
        found.leave_out(
            [copy.removeprefix(f"{root}/") for (copy,) in later_copies(takes)], DUPLICATE
        )
    files = InputFiles({name: [f"{root}/{name}"] for name in found.files})
    step = Step("tokens", "words", {"words": words}, inputs=files)
    counts = Counter((word_of(name), reason) for name, reason in found.left_out.items())
    left_out = [(*fate, count) for fate, count in sorted(counts.items()) if fate[0] in words]
    return rechecked(step, partial(changed_tokens, Path(root))), left_out


def _plan_encoder(encoder: str) -> Step | None:
    if encoder == "log-mel":
        return None
    if Path(encoder).is_dir():
        files = {name: [f"{encoder}/{name}"] for name in ("config.json", "model.safetensors")}
        return Step("fetch_model", "encoder", {}, inputs=InputFiles(files))
    return Step("fetch_model", "encoder", {"encoder": encoder})
