"""One experiment's generators, a run for each seed, and all their outputs as one table."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from speechsyntax.gan.listening.blind import with_clips
from speechsyntax.gan.listening.readings import SATURATED
from speechsyntax.gan.listening.transcripts import MODEL_LABELLED, OUTPUT_KEY, SURROGATE, TRAINED
from speechsyntax.io.files import read_json
from speechsyntax.store.recipes import origin_in, stored_record


@dataclass(frozen=True)
class Run:
    experiment: str
    seed: int
    training: Path
    sweep: Path
    surrogates: Path

    @property
    def model(self) -> str:
        """A training that was repeated has the same key, but on a GPU not the same weights."""
        name = (origin_in(stored_record(self.training)) or self.training).name
        weights = read_json(self.training / "training.json").get("weights_sha256")
        return f"{name}-{weights[:6]}" if weights else name

    def outputs(self) -> pd.DataFrame:
        parts = []
        for folder in (self.sweep, self.surrogates):
            listed = pd.read_parquet(folder / "outputs.parquet")
            parts.append(listed.assign(audio=f"{folder}/" + listed.audio))
        outputs = pd.concat(parts, ignore_index=True)
        return with_clips(
            outputs.assign(experiment=self.experiment, seed=self.seed, model=self.model)
        )

    def heard(self, transcribed: Sequence[Path], recognised: Sequence[Path]) -> pd.DataFrame:
        """Each listener has a folder for the sweep and one for the surrogates, or has none."""
        outputs = self.outputs().set_index(OUTPUT_KEY)
        first = _transcripts(transcribed)
        outputs = outputs.assign(
            transcript=first.transcript,
            labelled_by=MODEL_LABELLED,
            model_transcript=first.transcript,
            recogniser_transcript=_transcripts(recognised).transcript if recognised else "",
            clipped=first.clipped,
            bursts=pd.read_parquet(self.surrogates / "bursts.parquet").set_index(OUTPUT_KEY).bursts,
        ).reset_index()
        # A surrogate is counted whenever its original is, so that the two stay a pair.
        originals = outputs[OUTPUT_KEY].replace({"condition": {SURROGATE: TRAINED}})
        clipped = first.clipped.reindex(pd.MultiIndex.from_frame(originals))
        return outputs.assign(saturated=clipped.to_numpy() > SATURATED)


def _transcripts(folders: Sequence[Path]) -> pd.DataFrame:
    tables = [pd.read_parquet(folder / "transcripts.parquet") for folder in folders]
    return pd.concat(tables).set_index(OUTPUT_KEY)
