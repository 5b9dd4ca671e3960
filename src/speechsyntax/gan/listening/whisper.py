"""Whisper, for sounds of a few seconds."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import SAMPLE_RATE
from speechsyntax.sources.model_loading import loaded
from speechsyntax.training.device import Hardware

Encoder = Callable[[np.ndarray], torch.Tensor]  # (batch, samples) → (batch, frames, features)
SAMPLES_PER_FRAME = 320
NEEDED = "Name a Whisper model, such as openai/whisper-tiny, in gan.recogniser or the encoder."


def load_whisper(folder: Path, hardware: Hardware) -> Any:
    if loaded(transformers.AutoConfig, folder, NEEDED).model_type != "whisper":
        raise UserError(f"{folder}: is not a Whisper model. {NEEDED}")
    model = loaded(transformers.AutoModelForSpeechSeq2Seq, folder, NEEDED)
    return model.to(hardware.device, hardware.dtype)


def encoder_of(whisper: Any, canvas: int) -> Encoder:
    """Whisper pads everything to 30 s. Cut to `canvas` samples, it is many times quicker."""
    encoder = whisper.get_encoder()
    frames = encoder.config.max_source_positions = canvas // SAMPLES_PER_FRAME
    positions = encoder.embed_positions.weight[:frames]
    encoder.embed_positions = torch.nn.Embedding.from_pretrained(positions)
    extractor = transformers.WhisperFeatureExtractor(feature_size=encoder.config.num_mel_bins)

    @torch.no_grad()
    def encode(batch: np.ndarray) -> torch.Tensor:
        mels = extractor(batch, sampling_rate=SAMPLE_RATE, max_length=canvas, return_tensors="pt")
        return encoder(mels.input_features.to(whisper.device, whisper.dtype)).last_hidden_state

    return encode
