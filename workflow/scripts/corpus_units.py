"""Writes centres.npy and the corpus as units. The folder opens as a `TrainingSet`."""

from functools import partial
from pathlib import Path

from speechsyntax.config.schema import Compute, Features, Normalisation
from speechsyntax.features.shards import TrainingSet
from speechsyntax.models.units.settings import Quantising
from speechsyntax.models.units.source import Source, corpus_vectors
from speechsyntax.models.units.store import write_corpus
from speechsyntax.store.input_files import Files
from speechsyntax.store.job import resuming_job
from speechsyntax.store.trainings import data_of


@resuming_job
def main(
    corpus: Path,
    network: Path | None,
    pretrained: Path | None,
    audio: list[Path],
    quantising: Quantising,
    features: Features,
    normalisation: Normalisation | None,
    seed: int,
    files: Files,
    compute: Compute,
    out: Path,
) -> None:
    """A pretrained encoder hears the `audio`, which it finds through the corpus's shards."""
    data, hop_ms = TrainingSet(corpus), features.hop_ms
    source = Source(quantising, hop_ms, normalisation, data, network, pretrained, compute)
    vectors = partial(corpus_vectors, source, data.train.shards, files)
    write_corpus(data, vectors, quantising, hop_ms, seed, data_of(out), out)
