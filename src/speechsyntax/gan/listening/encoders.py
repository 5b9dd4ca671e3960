"""Frozen encoders for the transcriber: (batch, samples) → (batch, 50 frames a second, features)."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import SAMPLE_RATE, Features
from speechsyntax.features.logmel import LogMel
from speechsyntax.training.device import Hardware

Encoder = Callable[[np.ndarray], torch.Tensor]
SAMPLES_PER_FRAME = 320


def load_encoder(whisper: Path | None, canvas: int, hardware: Hardware) -> Encoder:
    """Whisper's encoder from a folder; without one, plain log-mels."""
    if whisper is None:
        log_mel = LogMel(Features(mels=64, hop_ms=20, log_floor=1e-4))
        return lambda batch: torch.tensor(np.stack([log_mel(audio) for audio in batch]) / 4)

    from transformers import AutoConfig, WhisperFeatureExtractor, WhisperModel

    if not (whisper / "config.json").exists() or (
        AutoConfig.from_pretrained(whisper, trust_remote_code=False).model_type != "whisper"
    ):
        raise UserError(f"{whisper}: is not a Whisper model. Change gan.transcriber.encoder.")
    encoder = WhisperModel.from_pretrained(whisper, use_safetensors=True).encoder
    # Whisper pads everything to 30 s. Cut to our length it is a dozen times quicker.
    frames = encoder.config.max_source_positions = canvas // SAMPLES_PER_FRAME
    positions = encoder.embed_positions.weight[:frames]
    encoder.embed_positions = torch.nn.Embedding.from_pretrained(positions)
    encoder.to(hardware.device, hardware.dtype).eval()
    extractor = WhisperFeatureExtractor(feature_size=encoder.config.num_mel_bins)

    @torch.no_grad()
    def encode(batch: np.ndarray) -> torch.Tensor:
        mels = extractor(batch, sampling_rate=SAMPLE_RATE, max_length=canvas, return_tensors="pt")
        return encoder(mels.input_features.to(hardware.device, hardware.dtype)).last_hidden_state

    return encode
