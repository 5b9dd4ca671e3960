"""The first listener: a small CTC network, trained on the run's own words, on a frozen encoder.

Beside the vocabulary it has a label for a non-word. An output is "unintelligible" if it holds one,
or if no transcript is likelier than all the others together.
"""

from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from speechsyntax.gan.listening.encoders import Encoder, load_encoder
from speechsyntax.gan.listening.listening_items import NON_WORD, ItemMaker, canvas_for, split_tokens
from speechsyntax.gan.listening.transcripts import SILENCE, SILENT_PEAK, UNINTELLIGIBLE
from speechsyntax.io.progress import with_progress
from speechsyntax.stimuli.words.tokens import Token
from speechsyntax.training.checkpoints import load_checkpoint, save_checkpoint
from speechsyntax.training.device import Hardware

BATCH = 32
EPOCHS = 10
CHANNELS = 128


class Head(nn.Module):
    """Hears about a second around each frame: a word, but not the sequence that it stands in."""

    def __init__(self, features: int, labels: int) -> None:
        super().__init__()
        self.entry = nn.Conv1d(features, CHANNELS, 2, stride=2)
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.Conv1d(CHANNELS, CHANNELS, 5, padding=2 * dilation, dilation=dilation),
                nn.BatchNorm1d(CHANNELS),
                nn.GELU(),
                nn.Dropout(0.1),
            )
            for dilation in (1, 2, 3)
        )
        self.exit = nn.Conv1d(CHANNELS, labels, 1)

    def forward(self, features: Tensor) -> Tensor:
        """(batch, frames, features) → log probabilities (frames / 2, batch, labels)"""
        x = self.entry(functional.dropout1d(features.transpose(1, 2), 0.1, self.training))
        for block in self.blocks:
            x = x + block(x)
        return self.exit(x).permute(2, 0, 1).float().log_softmax(2)


class Transcriber:
    def __init__(self, encoder: Encoder, head: Head, labels: list[str], canvas: int) -> None:
        self.encoder, self.head, self.labels, self.canvas = encoder, head.eval(), labels, canvas

    @torch.no_grad()
    def transcribe(self, outputs: np.ndarray) -> list[str]:
        transcripts = [SILENCE] * len(outputs)
        (audible,) = np.nonzero(np.abs(outputs).max(1) >= SILENT_PEAK)
        for start in range(0, len(audible), BATCH):
            rows = audible[start : start + BATCH]
            features = self.encoder(_on_canvas(outputs[rows], self.canvas))
            log_probabilities = self.head(features.to(self.head.exit.weight)).cpu()
            paths = log_probabilities.argmax(2).T.tolist()
            best = [[label for label, _ in groupby(path) if label] for path in paths]
            probabilities = _ctc_losses(log_probabilities, best).neg().exp()
            for row, labels, probability in zip(rows, best, probabilities, strict=True):
                words = [self.labels[label] for label in labels]
                is_clear = words and NON_WORD not in words and probability > 0.5
                transcripts[row] = " ".join(words) if is_clear else UNINTELLIGIBLE
        return transcripts

    def save(self, path: Path) -> None:
        shape = {"features": self.head.entry.in_channels, "canvas": self.canvas}
        save_checkpoint(path, {**shape, "labels": self.labels, "head": self.head.state_dict()})


def load_transcriber(path: Path, whisper: Path | None, hardware: Hardware) -> Transcriber:
    stored = load_checkpoint(path)
    head = Head(stored["features"], len(stored["labels"]))
    head.load_state_dict(stored["head"])
    encoder = load_encoder(whisper, stored["canvas"], hardware)
    return Transcriber(encoder, head.to(hardware.device), stored["labels"], stored["canvas"])


def fit_transcriber(
    tokens: list[Token], encoder: Encoder, canvas: int, items: int, hardware: Hardware
) -> Transcriber:
    maker = ItemMaker(tokens, canvas, seed=0)
    labels = ["", NON_WORD, *maker.words]  # CTC's blank comes first
    encoded, targets = [], []
    for _ in with_progress(range(0, items, BATCH), "batches of items"):
        audio, said = zip(*(maker.training_item() for _ in range(BATCH)), strict=True)
        encoded += list(encoder(_on_canvas(np.stack(audio), canvas)).cpu().half())
        targets += [[labels.index(word) for word in words] for words in said]

    torch.manual_seed(0)
    head = Head(encoded[0].shape[1], len(labels)).to(hardware.device)
    adamw = torch.optim.AdamW(head.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(adamw, 3e-3, EPOCHS * len(targets) // BATCH)
    halved = hardware.dtype != torch.float32
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(targets)).view(-1, BATCH).tolist():
            features = torch.stack([encoded[row] for row in rows]).to(
                hardware.device, hardware.dtype
            )
            with torch.autocast(hardware.device.type, torch.bfloat16, enabled=halved):
                log_probabilities = head(features)
            adamw.zero_grad()
            _ctc_losses(log_probabilities, [targets[row] for row in rows]).mean().backward()
            nn.utils.clip_grad_norm_(head.parameters(), 5)
            adamw.step()
            schedule.step()
    return Transcriber(encoder, head, labels, canvas)


def build_transcriber(
    tokens: list[Token], whisper: Path | None, items: int, hardware: Hardware
) -> Transcriber:
    """Some of the tokens are left for its calibration."""
    canvas = canvas_for(tokens)
    encoder = load_encoder(whisper, canvas, hardware)
    return fit_transcriber(split_tokens(tokens)[0], encoder, canvas, items, hardware)


def _on_canvas(audio: np.ndarray, canvas: int) -> np.ndarray:
    peaked = audio / np.abs(audio).max(1, keepdims=True)
    return np.pad(peaked, ((0, 0), (0, canvas - audio.shape[1]))).astype(np.float32)


def _ctc_losses(log_probabilities: Tensor, targets: list[list[int]]) -> Tensor:
    joined = torch.tensor([label for target in targets for label in target], dtype=torch.long)
    frames = torch.full((len(targets),), len(log_probabilities))
    lengths = torch.tensor([len(target) for target in targets])
    return functional.ctc_loss(
        log_probabilities, joined.to(log_probabilities.device), frames, lengths, reduction="none"
    )
