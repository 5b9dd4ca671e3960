"""All the outputs of one generator as a table, with what its listeners heard."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from speechsyntax.gan.folders import Run
from speechsyntax.gan.listening.blind import with_clips
from speechsyntax.gan.listening.readings import SATURATED
from speechsyntax.gan.listening.transcripts import MODEL_LABELLED, OUTPUT_KEY, SURROGATE, TRAINED
from speechsyntax.io.files import read_json
from speechsyntax.store.recipes import origin_in, stored_record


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
    outputs = outputs.assign(
        transcript=first.transcript,
        labelled_by=MODEL_LABELLED,
        model_transcript=first.transcript,
        recogniser_transcript=_transcripts(run.recognised).transcript if run.recognised else "",
        clipped=first.clipped,
        bursts=pd.read_parquet(run.surrogates / "bursts.parquet").set_index(OUTPUT_KEY).bursts,
    ).reset_index()
    # A surrogate is counted whenever its original is, so that the two stay a pair.
    originals = outputs[OUTPUT_KEY].replace({"condition": {SURROGATE: TRAINED}})
    clipped = first.clipped.reindex(pd.MultiIndex.from_frame(originals))
    return outputs.assign(saturated=clipped.to_numpy() > SATURATED)


def _transcripts(folders: Sequence[Path]) -> pd.DataFrame:
    tables = [pd.read_parquet(folder / "transcripts.parquet") for folder in folders]
    return pd.concat(tables).set_index(OUTPUT_KEY)
