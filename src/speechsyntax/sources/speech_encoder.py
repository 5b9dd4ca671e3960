"""Any speech encoder that transformers can load, as its layers' states."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.config.schema import SAMPLE_RATE
from speechsyntax.sources.model_loading import loaded

NEEDED = "It must be a transformers speech encoder, with its feature extractor."
LONGEST = 30 * SAMPLE_RATE  # Whisper's limit. Any encoder's attention grows with the square
SHORTEST = SAMPLE_RATE // 10
WHISPER_FRAME = 320  # samples
USED_ONLY_IN_TRAINING = "masked_spec_embed"


class SpeechEncoder:
    """With `untrained_seed`, the same architecture with random weights."""

    def __init__(
        self, folder: Path, device: torch.device, untrained_seed: int | None = None
    ) -> None:
        self.extractor = loaded(transformers.AutoFeatureExtractor, folder, NEEDED)
        if getattr(self.extractor, "sampling_rate", None) != SAMPLE_RATE:
            raise UserError(f"{folder}: does not take sound at {SAMPLE_RATE:,} Hz. {NEEDED}")
        model, report = loaded(transformers.AutoModel, folder, NEEDED, output_loading_info=True)
        # transformers fills the gaps with random numbers, and only warns.
        if lacking := sorted(k for k in report["missing_keys"] if USED_ONLY_IN_TRAINING not in k):
            raise UserError(f"{folder}: has no weights for {some_of(lacking)}. {NEEDED}")
        if untrained_seed is not None:
            torch.manual_seed(untrained_seed)
            model = transformers.AutoModel.from_config(model.config, dtype=torch.float32)
        self.is_whisper = model.config.model_type == "whisper"
        encoder = model.get_encoder() if model.config.is_encoder_decoder else model
        self.encoder, self.device = encoder.to(device).eval(), device
        self._positions = encoder.embed_positions.weight if self.is_whisper else None

    @property
    def frame_ms(self) -> int:
        one, three = (len(self.states(np.zeros(s * SAMPLE_RATE, np.float32))[0]) for s in (1, 3))
        if one == three:
            raise UserError("This encoder gives as many frames for any clip, so it has no units.")
        return round(2000 / (three - one))

    def states(self, samples: np.ndarray) -> list[np.ndarray]:
        """(frames, features) for each layer. The first is what enters the encoder's layer 1.

        One clip at a time: padding would change what the encoder hears.
        """
        samples = np.pad(samples, (0, max(0, SHORTEST - len(samples))))
        pieces = map(self._states, np.array_split(samples, -(-len(samples) // LONGEST)))
        return [np.concatenate(layer) for layer in zip(*pieces, strict=True)]

    @torch.no_grad()
    def _states(self, samples: np.ndarray) -> list[np.ndarray]:
        options = self._cut_whisper_to(len(samples)) if self.is_whisper else {}
        inputs = self.extractor(samples, sampling_rate=SAMPLE_RATE, return_tensors="pt", **options)
        found = self.encoder(**inputs.to(self.device), output_hidden_states=True)
        return [layer[0].cpu().numpy() for layer in found.hidden_states]

    def _cut_whisper_to(self, samples: int) -> dict[str, Any]:
        """Shorten its input to the clip. Padded to 30 s, a sentence takes twenty times as long."""
        assert self._positions is not None
        frames = self.encoder.config.max_source_positions = -(-samples // WHISPER_FRAME)
        self.encoder.embed_positions = torch.nn.Embedding.from_pretrained(self._positions[:frames])
        return {"max_length": frames * WHISPER_FRAME}
