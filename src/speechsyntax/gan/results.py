"""The GAN study's tables, gathered over its experiments and seeds."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

from speechsyntax.config.schema import Experiment
from speechsyntax.gan.folders import ExperimentFolders, Run
from speechsyntax.gan.listening.agreement import agreement_table, rates_by_ear
from speechsyntax.gan.listening.blind import real_items, with_clips
from speechsyntax.gan.listening.rates import code_effects, purity_table, rate_table
from speechsyntax.gan.listening.transcripts import (
    MODEL_LABELLED,
    OUTPUT_KEY,
    TRAINED,
    words_in,
)
from speechsyntax.gan.listening.user_transcripts import read_answers, with_user_transcripts
from speechsyntax.io.files import read_json
from speechsyntax.io.tables import read_result
from speechsyntax.stimuli.words.tokens import load_tokens
from speechsyntax.stimuli.words.word_files import LeftOut
from speechsyntax.store.recipes import origin_in, stored_record

COLUMNS = [
    "experiment", "code", "sample", "transcript", "words", "labelled_by", "model_transcript",
    "model", "clipped", "audio", "start_seconds",
]  # fmt: skip
LAST_COLUMNS = ["seed", "recogniser_transcript", "word_times"]
Tables = dict[str, pd.DataFrame]


def model_name(training: Path) -> str:
    """A training that was repeated has the same key, but on a GPU not the same weights."""
    name = (origin_in(stored_record(training)) or training).name
    weights = read_json(training / "training.json").get("weights_sha256")
    return f"{name}-{weights[:6]}" if weights else name


def outputs_of(run: Run) -> pd.DataFrame:
    parts = []
    for folder in (run.sweep, run.surrogates):
        listed = pd.read_parquet(folder / "outputs.parquet")
        parts.append(listed.assign(audio=f"{folder}/" + listed.audio))
    outputs, model = pd.concat(parts, ignore_index=True), model_name(run.training)
    return with_clips(outputs.assign(experiment=run.experiment, seed=run.seed, model=model))


def heard_in(run: Run) -> pd.DataFrame:
    outputs = outputs_of(run).set_index(OUTPUT_KEY)
    first = _transcripts(run.transcribed)
    return outputs.assign(
        transcript=first.transcript,
        labelled_by=MODEL_LABELLED,
        model_transcript=first.transcript,
        recogniser_transcript=_transcripts(run.recognised).transcript if run.recognised else "",
        word_times=first.word_times,
        clipped=first.clipped,
    ).reset_index()


def _transcripts(folders: Sequence[Path]) -> pd.DataFrame:
    tables = [pd.read_parquet(folder / "transcripts.parquet") for folder in folders]
    return pd.concat(tables).set_index(OUTPUT_KEY)


def gan_tables(
    experiments: Mapping[str, ExperimentFolders], runs: Sequence[Run], typed: Sequence[Path]
) -> tuple[pd.DataFrame, Tables]:
    """All outputs, and the tables by name. `typed` are files of people's transcripts."""
    outputs = pd.concat(map(heard_in, runs), ignore_index=True)
    real = pd.DataFrame(_real_rows(experiments), columns=["experiment", "clip", "group", "said"])
    vocabularies = {name: folders.settings.words for name, folders in experiments.items()}
    answers = read_answers(typed, outputs, real, vocabularies)
    outputs = with_user_transcripts(outputs, answers)
    outputs["words"] = [len(words_in(transcript)) for transcript in outputs.transcript]

    trained = outputs.condition == TRAINED
    tables = {
        "concatenation": outputs[trained][[*COLUMNS, *LAST_COLUMNS]],
        "concatenation_controls": outputs[~trained][[*COLUMNS, "condition", *LAST_COLUMNS]],
    }
    parts = {
        name: _stored_tables(folders, [run for run in runs if run.experiment == name])
        | _measured_tables(
            folders.settings,
            outputs[outputs.experiment == name],
            real[real.experiment == name],
            answers[answers.is_blind],
        )
        for name, folders in experiments.items()
    }
    for table in next(iter(parts.values())):
        by_experiment = {name: part[table] for name, part in parts.items()}
        tables[table] = pd.concat(by_experiment, names=["experiment"]).reset_index(0)
    return outputs, tables


def _real_rows(experiments: Mapping[str, ExperimentFolders]) -> Iterator[tuple[str, ...]]:
    for name, folders in experiments.items():
        for item in real_items(name, load_tokens(folders.tokens / "tokens.npz"), folders.settings):
            yield name, item.clip, item.group, item.said


def _measured_tables(
    settings: Experiment, outputs: pd.DataFrame, real: pd.DataFrame, answers: pd.DataFrame
) -> Tables:
    return {
        "concatenation_rates": rate_table(outputs, settings),
        "code_words": purity_table(outputs, settings),
        "code_effects": code_effects(outputs, settings),
        "listener_agreement": agreement_table(outputs, answers),
        "rates_by_ear": rates_by_ear(outputs, real, answers, settings.withheld),
    }


def _stored_tables(experiment: ExperimentFolders, runs: Sequence[Run]) -> Tables:
    first = read_result(experiment.transcriber / "calibration.csv")
    second = experiment.recogniser_calibration
    return {
        "calibration": first,
        "recogniser_calibration": read_result(second / "calibration.csv") if second else first[:0],
        "word_tokens": pd.concat(
            _token_fates(run.items, experiment.left_out).assign(seed=run.seed) for run in runs
        ),
        "gan_losses": pd.concat(
            read_result(run.training / "losses.csv").assign(seed=run.seed) for run in runs
        ),
    }


def _token_fates(items: Path, left_out: LeftOut) -> pd.DataFrame:
    read = read_result(items / "tokens.csv")
    fates = pd.DataFrame([*read.to_numpy().tolist(), *left_out], columns=read.columns)
    return fates.groupby(["word", "fate"], as_index=False).sum()
