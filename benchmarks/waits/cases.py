"""Each thing that a user waits for: our command, and its baseline in bare.py."""

import sys
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from commands import BIN
from inputs import Inputs, Workspace

from speechsyntax.config.schema import Config, Transcriber
from speechsyntax.io.machine import usable_cores
from speechsyntax.sources.pretrained import fetch_voice

OUT = "out"  # a folder that is removed before each run
USES_THE_API = """
import pathlib, sys
from speechsyntax.api import load_model
model = load_model(sys.argv[1])
for file in pathlib.Path(sys.argv[2]).rglob("*.wav"):
    model.score(file)
"""


class Case(NamedTuple):
    size: str
    folder: Path  # in which both run
    ours: list
    baseline: list


def bare(*arguments) -> list:
    return [sys.executable, Path(__file__).with_name("bare.py"), *arguments]


def command(given: Inputs, size: str, words: list, baseline: list) -> Case:
    return Case(size, given.folder, [BIN / "speechsyntax", *words], baseline)


def run(workspace: Workspace, size: str, words: list, baseline: list) -> Case:
    ours = [BIN / "snakemake", *words, "--cores", usable_cores(), "--configfile", "mine.yaml"]
    return Case(size, workspace.folder, ours, baseline)


def job(workspace: Workspace, rule: str, size: str, baseline: list) -> Case:
    """One job through Snakemake, once all that it needs is made."""
    step = workspace.step(rule)
    for need in step.all_needs:
        workspace.finished(need)
    return run(workspace, size, [step.done, "--force"], baseline)


def model_of(workspace: Workspace, rule: str, need: str) -> Path:
    return workspace.folder / workspace.step(rule).need(need).folder / "model"


def count(folder: Path, what: str, pattern: str = "*.wav") -> str:
    return f"{len(list(folder.rglob(pattern))):,} {what}"


def audit(given: Inputs) -> Case:
    gold, files = given.scores / "gold.csv", sorted(given.scores.glob("*.txt"))
    size = f"{len(files)} × {len(pd.read_csv(gold)):,} scores"
    baseline = bare("accuracies", gold, given.scores, "*.txt")
    return command(given, size, ["audit", gold, *files, "--out", OUT], baseline)


def verify(given: Inputs) -> Case:
    archive = given.study.folder / "results/supplement.zip"
    baseline = bare("zipped_accuracies", archive)
    return command(given, count(given.benchmark, "clips"), ["verify", archive], baseline)


def segments(given: Inputs) -> Case:
    size = count(given.transcripts, "transcripts", "*.cha")
    return command(given, size, ["segments", given.transcripts], bare("chat", given.transcripts))


def voice(given: Inputs) -> Case:
    size = f"{len(pd.read_csv(given.sentences))} pairs"
    baseline = bare("piper", given.sentences, *map(fetch_voice, Config.voices))
    return command(given, size, ["voice", given.sentences, OUT], baseline)


def transcribe(given: Inputs) -> Case:
    heard, whisper = given.heard, model_of(given.listening, "recognise", "model")
    files = heard / "outputs", heard / "asked.npy", whisper
    words = ["transcribe", heard / "words", heard / "outputs", "--recogniser", whisper]
    baseline = bare("both_listeners", Transcriber.training_items, *files)
    return command(given, count(heard / "outputs", "files"), words, baseline)


def _planning(given: Inputs, *options: str) -> Case:
    folder = given.study.folder
    (folder / "one_rule.smk").write_text("rule all:\n    input: 'config.yaml'\n")
    baseline = [BIN / "snakemake", "--snakefile", "one_rule.smk", "--cores", 1, *options]
    baseline += ["--workflow-profile", "none"]
    size = count(given.corpus, "recordings", "*.flac")
    return run(given.study, size, list(options), baseline)


def dry_run(given: Inputs) -> Case:
    return _planning(given, "--dry-run", "--forceall")


def idle_run(given: Inputs) -> Case:
    return _planning(given)


def features(given: Inputs) -> Case:
    return job(given.paper_apc, "features", f"{given.scale} h", bare("log_mels", given.corpus))


def scoring(given: Inputs) -> Case:
    size = count(given.benchmark, "clips")
    return job(given.paper_apc, "score_apc", size, bare("lstm", given.benchmark))


def ceiling(given: Inputs) -> Case:
    voiced, audio = given.on_speech, given.speech
    models = [model_of(voiced, "score_ceiling", need) for need in ("recogniser", "text_model")]
    return job(voiced, "score_ceiling", count(audio, "clips"), bare("ceiling", audio, *models))


def sweep(given: Inputs) -> Case:
    outputs = len(pd.read_parquet(given.paper_gan.made("sweep") / "outputs.parquet"))
    return job(given.paper_gan, "sweep", f"{outputs} outputs", bare("generator", outputs))


def surrogates(given: Inputs) -> Case:
    size, swept = count(given.heard / "outputs", "outputs"), given.listening.made("sweep")
    return job(given.listening, "surrogates", size, bare("noise", swept))


def transcriber_training(given: Inputs) -> Case:
    items, _ = given.listening.step("transcriber").settings["items"]
    return job(given.listening, "transcriber", f"{items:,} items", bare("fit", items))


def transcriber(given: Inputs) -> Case:
    outputs = given.heard / "outputs"
    return job(given.listening, "transcribe", count(outputs, "outputs"), bare("listen", outputs))


def recogniser(given: Inputs) -> Case:
    heard, whisper = given.heard, model_of(given.listening, "recognise", "model")
    size = count(heard / "outputs", "outputs")
    return job(given.listening, "recognise", size, bare("whisper", heard / "asked.npy", whisper))


def apc_states(given: Inputs) -> Case:
    size = count(given.benchmark, "clips")
    return job(given.paper_apc, "mean_states", size, bare("lstm", given.benchmark))


def encoder_states(given: Inputs) -> Case:
    voiced, audio = given.on_speech, given.speech
    baseline = bare("whisper_states", audio, model_of(voiced, "encoder_states", "encoder"))
    return job(voiced, "encoder_states", count(audio, "clips"), baseline)


def probes(given: Inputs) -> Case:
    given.paper_apc.make("results/probes.csv")
    size, baseline = count(given.benchmark, "clips"), bare("ridge", given.folds, "results/store")
    return run(given.paper_apc, size, ["results/probes.csv", "--force"], baseline)


def report(given: Inputs) -> Case:
    """All the tables, figures and verdicts that follow from the score files."""
    baseline = bare("accuracies", given.benchmark / "dev/gold.csv", "results/store", "scores.txt")
    words = ["results/report.html", "--forcerun", "write_manifest"]
    return run(given.study, count(given.benchmark, "clips"), words, baseline)


def api(given: Inputs) -> Case:
    model, audio = given.paper_apc.made("train_apc"), given.speech
    ours = [sys.executable, "-c", USES_THE_API, model, audio]
    return Case(count(audio, "clips"), given.paper_apc.folder, ours, bare("lstm_on_files", audio))


CASES = [
    audit, verify, segments, voice, transcribe, dry_run, idle_run, features, scoring, ceiling,
    sweep, surrogates, transcriber_training, transcriber, recogniser, apc_states, encoder_states,
    probes, report, api,
]  # fmt: skip
