"""How an LSTM is trained on utterances. The defaults are the APC paper's values."""

from dataclasses import dataclass

from speechsyntax.config.fields import limited


@dataclass(frozen=True)
class LstmTraining:
    layers: int = limited(3, ge=1, le=16)
    hidden: int = limited(512, ge=1, le=8192)
    batch_size: int = limited(256, ge=1)
    learning_rate: float = limited(1e-3, gt=0)
    weight_decay: float = limited(0.01, ge=0)
    clip_norm: float = limited(5.0, gt=0)
    max_steps: int | None = limited(None, ge=1)
