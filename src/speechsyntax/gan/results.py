"""The GAN study's tables, gathered over its experiments."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from speechsyntax.gan.rates import purity_table, rate_table
from speechsyntax.gan.transcripts import MODEL_LABELLED, words_in
from speechsyntax.gan.user_transcripts import with_user_transcripts
from speechsyntax.io.files import read_json
from speechsyntax.io.tables import read_result, write_table
from speechsyntax.settings.schema import Experiment

COLUMNS = [
    "experiment",
    "code",
    "sample",
    "transcript",
    "words",
    "labelled_by",
    "model_transcript",
    "model",
    "clipped",
    "audio",
    "start_seconds",
]


@dataclass(frozen=True)
class ExperimentRun:
    settings: Experiment
    left_out: list[tuple[str, str, int]]  # files that were not read: word, reason and count
    items: Path
    training: Path
    sweep: Path
    transcriber: Path
    transcripts: Path


def write_gan_tables(runs: Mapping[str, ExperimentRun], typed: Path | None, folder: Path) -> None:
    def gathered(tables: list[pd.DataFrame]) -> pd.DataFrame:
        return pd.concat(tables, keys=list(runs), names=["experiment"]).reset_index(0)

    outputs = gathered([_outputs(run) for run in runs.values()]).reset_index(drop=True)
    if typed:
        vocabularies = {name: run.settings.words for name, run in runs.items()}
        outputs = with_user_transcripts(outputs, typed, vocabularies)
    outputs["words"] = [len(words_in(transcript)) for transcript in outputs.transcript]
    outputs.to_parquet(folder / "outputs.parquet")

    own = [(outputs[outputs.experiment == name], run.settings) for name, run in runs.items()]
    trained = outputs.condition == "trained"
    tables = {
        "concatenation": outputs[trained][COLUMNS],
        "concatenation_controls": outputs[~trained][[*COLUMNS, "condition"]],
        "concatenation_rates": gathered([rate_table(*arguments) for arguments in own]),
        "code_words": gathered([purity_table(*arguments) for arguments in own]),
        "calibration": gathered(
            [read_result(r.transcriber / "calibration.csv") for r in runs.values()]
        ),
        "word_tokens": gathered([_token_fates(run) for run in runs.values()]),
        "gan_losses": gathered([read_result(r.training / "losses.csv") for r in runs.values()]),
    }
    for name, table in tables.items():
        write_table(table, folder / f"{name}.csv")


def _token_fates(run: ExperimentRun) -> pd.DataFrame:
    read = read_result(run.items / "tokens.csv")
    fates = pd.DataFrame([*read.to_numpy().tolist(), *run.left_out], columns=read.columns)
    return fates.groupby(["word", "fate"], as_index=False).sum()


def _model_name(training: Path) -> str:
    """A training that was repeated has the same key, but on a GPU not the same weights."""
    weights = read_json(training / "training.json").get("weights_sha256")
    return f"{training.name}-{weights[:6]}" if weights else training.name


def _outputs(run: ExperimentRun) -> pd.DataFrame:
    outputs = pd.read_parquet(run.transcripts / "transcripts.parquet")
    return outputs.assign(
        audio=f"{run.sweep}/" + outputs.audio,
        labelled_by=MODEL_LABELLED,
        model_transcript=outputs.transcript,
        model=_model_name(run.training),
    )
