"""What the units are found in: log-mels, or one layer of a trained or pretrained network."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Compute, Normalisation
from speechsyntax.features.clips import clips_in
from speechsyntax.features.normalise import normalised
from speechsyntax.features.shards import Shard, TrainingSet, Utterances
from speechsyntax.models.learned import Learned
from speechsyntax.models.units.settings import Quantising
from speechsyntax.models.units.store import averaged
from speechsyntax.store.input_files import Files
from speechsyntax.training.device import scoring_device

CHUNK_FRAMES = 20_000


class Source:
    """It takes utterances as log-mels or, if it is a pretrained encoder, as samples."""

    def __init__(
        self,
        settings: Quantising,
        hop_ms: int,
        normalisation: Normalisation | None,
        corpus: TrainingSet,
        network: Path | None,
        pretrained: Path | None,
        compute: Compute,
    ) -> None:
        has_network = network or pretrained
        device = scoring_device(compute if has_network else replace(compute, device="cpu"))
        # For the log-mels. A network brings its own scale.
        self.scale = normalisation or "corpus", corpus.mean, corpus.std
        self.layer = settings.layer
        self.learned = Learned(network, device) if network else None
        self.encoder = None
        if pretrained:
            from speechsyntax.sources.speech_encoder import SpeechEncoder

            self.encoder = SpeechEncoder(pretrained / "model", device)
        frame_ms = self.encoder.frame_ms if self.encoder else hop_ms
        if settings.unit_ms % frame_ms:
            raise UserError(f"units.unit_ms: should be a multiple of its source's {frame_ms} ms.")
        self.frames_in_a_unit = settings.unit_ms // frame_ms

    def vectors(self, chunks: Iterable[list[np.ndarray]]) -> Iterator[np.ndarray]:
        """For each utterance, one for every `unit_ms`. A chunk's utterances may run together."""
        for chunk in chunks:
            for states in self._states(chunk):
                yield averaged(states, self.frames_in_a_unit)

    def _states(self, chunk: list[np.ndarray]) -> Iterable[np.ndarray]:
        if self.encoder:
            return (self._layer_of(self.encoder.states(samples)) for samples in chunk)
        if self.learned:
            place = -1 if self.layer is None else self.layer - 1  # ours have no layer 0
            return (layers[place] for layers in self.learned.states(chunk))
        return (normalised(frames, *self.scale) for frames in chunk)

    def _layer_of(self, layers: list[np.ndarray]) -> np.ndarray:
        if (self.layer or 0) >= len(layers):
            raise UserError(f"units.layer: this encoder's are numbered 0 to {len(layers) - 1}.")
        return layers[-1 if self.layer is None else self.layer]


def corpus_vectors(
    source: Source, shards: list[Shard], files: Files, index: np.ndarray
) -> Iterator[tuple[int, np.ndarray]]:
    """For rows of the index that lie in one shard: each one's place among them, and its vectors."""
    chunks: Iterable[list[np.ndarray]]
    if source.encoder:
        order = np.argsort(index["offset"])
        shard = shards[index["shard"][0]].path.parent
        chunks = ([clip] for clip in clips_in(shard, files, index["offset"][order]))
    else:
        order = np.argsort(index["frames"], kind="stable")
        chunks = Utterances(shards, index).in_chunks(order, CHUNK_FRAMES)
    return zip(order.tolist(), source.vectors(chunks), strict=True)
