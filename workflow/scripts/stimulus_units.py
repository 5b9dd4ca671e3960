"""The folder opens as `Stimuli`. Their silence is trimmed already."""

import shutil
from pathlib import Path

from speechsyntax.config.schema import Compute, Features, Normalisation, Scoring, Task
from speechsyntax.features.shards import TrainingSet
from speechsyntax.models.units.settings import Quantising
from speechsyntax.models.units.source import Source
from speechsyntax.models.units.store import write_units
from speechsyntax.stimuli.clips import clips_of
from speechsyntax.stimuli.locate import gold_file
from speechsyntax.stimuli.stored import Stimuli
from speechsyntax.store.input_files import Files
from speechsyntax.store.job import job
from speechsyntax.training.checkpoints import load_checkpoint


@job
def main(
    stimuli: Path,
    source: Path | None,
    corpus: Path,
    network: Path | None,
    pretrained: Path | None,
    training: Path,
    quantising: Quantising,
    features: Features,
    normalisation: Normalisation | None,
    task: Task,
    split: str,
    scoring: Scoring,
    files: Files,
    compute: Compute,
    out: Path,
) -> None:
    stored, data = Stimuli(stimuli), TrainingSet(corpus)
    if pretrained:
        heard = clips_of(stored, gold_file(source, files, task, split).parent, features, scoring)
    else:
        heard = stored.one_by_one(scoring)
    encoder = Source(quantising, features.hop_ms, normalisation, data, network, pretrained, compute)
    # Alone, since a batch's rounding could tip a frame from one unit to another.
    vectors = encoder.vectors([utterance] for utterance in heard)
    centres = load_checkpoint(training / "model.pt")["centres"].numpy()
    write_units(enumerate(vectors), len(stored.utterances), centres, quantising, out)
    shutil.copyfile(stimuli / "names.json", out / "names.json")
