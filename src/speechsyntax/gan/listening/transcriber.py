"""The first listener: a small network, which is trained on the run's own words.

For each 40 ms it says which word has its middle there, if any. So it passes over non-words.
"""

from pathlib import Path

import numpy as np
import torch
from scipy import signal
from torch import Tensor, nn
from torch.nn import functional

from speechsyntax.config.schema import SAMPLE_RATE, Features
from speechsyntax.features.logmel import LogMel
from speechsyntax.gan.listening.listening_items import ItemMaker, canvas_for, split_tokens
from speechsyntax.gan.listening.transcripts import Heard
from speechsyntax.gan.listening.whisper import Encoder, encoder_of, load_whisper
from speechsyntax.io.progress import with_progress
from speechsyntax.stimuli.words.tokens import Token
from speechsyntax.training.checkpoints import load_checkpoint, save_checkpoint
from speechsyntax.training.device import Hardware, computing_in

BATCH = 32
EPOCHS = 15
CHANNELS = 128
FRAME = 640  # samples
MIDDLE = 2  # frames on each side of a word's centre
CLOSEST_WORDS = 6  # frames
SURE = 0.5
NO_WORD, NOT_TAUGHT = 0, -100  # labels of frames; the words follow from 1


class Network(nn.Module):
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
        """(batch, frames, features) → logits (batch, labels, frames / 2)"""
        x = self.entry(functional.dropout1d(features.transpose(1, 2), 0.1, self.training))
        for block in self.blocks:
            x = x + block(x)
        return self.exit(x).float()


class Transcriber:
    def __init__(self, encoder: Encoder, network: Network, words: list[str], canvas: int) -> None:
        self.encoder, self.network = encoder, network.eval()
        self.words, self.canvas = words, canvas

    def __call__(self, sounds: np.ndarray) -> list[list[Heard]]:
        batches = (sounds[at : at + BATCH] for at in range(0, len(sounds), BATCH))
        return [self._peaks(chances) for batch in batches for chances in self.chances(batch)]

    @torch.no_grad()
    def chances(self, sounds: np.ndarray) -> np.ndarray:
        """(sounds, words, frames). A long sound is heard in windows that overlap by half."""
        frames, window = -(-sounds.shape[1] // FRAME), self.canvas // FRAME
        chances = np.zeros((len(sounds), len(self.words), frames + window))
        peaked = np.pad(_peaked(sounds), ((0, 0), (0, self.canvas)))
        for start in range(0, max(frames - window, 0) + window // 2, window // 2):
            features = self.encoder(peaked[:, start * FRAME :][:, : self.canvas])
            heard = self.network(features.to(self.network.exit.weight)).softmax(1)[:, 1:].cpu()
            edge = window // 4 if start else 0  # the window before heard this part better
            chances[:, :, start + edge : start + window] = heard[:, :, edge:]
        return chances[:, :, :frames]

    def _peaks(self, chances: np.ndarray) -> list[Heard]:
        best = np.pad(chances.max(0), 1)
        peaks, _ = signal.find_peaks(best, SURE, distance=CLOSEST_WORDS, prominence=SURE / 2)
        return [
            Heard(self.words[chances[:, frame].argmax()], (frame + 0.5) * FRAME / SAMPLE_RATE)
            for frame in peaks - 1
        ]

    def save(self, path: Path) -> None:
        shape = {"features": self.network.entry.in_channels, "canvas": self.canvas}
        save_checkpoint(path, {**shape, "words": self.words, "weights": self.network.state_dict()})


def load_transcriber(path: Path, whisper: Path | None, hardware: Hardware) -> Transcriber:
    stored = load_checkpoint(path)
    network = Network(stored["features"], 1 + len(stored["words"]))
    network.load_state_dict(stored["weights"])
    encoder = _encoder(whisper, stored["canvas"], hardware)
    return Transcriber(encoder, network.to(hardware.device), stored["words"], stored["canvas"])


def fit_transcriber(
    tokens: list[Token], whisper: Path | None, items: int, hardware: Hardware
) -> Transcriber:
    """Some of the tokens are left for its calibration."""
    maker = ItemMaker(split_tokens(tokens)[0], canvas_for(tokens), seed=0)
    encoder = _encoder(whisper, maker.canvas, hardware)
    encoded, labelled = [], []
    for _ in with_progress(range(0, items, BATCH), "batches of items"):
        audio, said = zip(*(maker.training_item() for _ in range(BATCH)), strict=True)
        encoded.append(encoder(_peaked(np.stack(audio))).cpu().half())
        labelled += [_frame_labels(words, maker) for words in said]
    features, labels = torch.cat(encoded), torch.tensor(np.stack(labelled))

    torch.manual_seed(0)
    network = Network(features.shape[2], 1 + len(maker.words)).to(hardware.device)
    adamw = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(adamw, 3e-3, EPOCHS * len(labels) // BATCH)
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(labels)).view(-1, BATCH):
            with computing_in(hardware.dtype, hardware.device):
                logits = network(features[rows].to(hardware.device, hardware.dtype))
            adamw.zero_grad()
            functional.cross_entropy(logits, labels[rows].to(hardware.device)).backward()
            adamw.step()
            schedule.step()
    return Transcriber(encoder, network, maker.words, maker.canvas)


def _encoder(whisper: Path | None, canvas: int, hardware: Hardware) -> Encoder:
    if whisper:
        return encoder_of(load_whisper(whisper, hardware), canvas)
    log_mel = LogMel(Features(mels=64, hop_ms=20, log_floor=1e-4))
    # The padding makes up the frame that a window longer than the hop would lose.
    return lambda batch: torch.tensor(np.stack([log_mel(np.pad(one, 40)) for one in batch]) / 4)


def _frame_labels(said: list[Heard], maker: ItemMaker) -> np.ndarray:
    frames = np.arange(maker.canvas // FRAME) + 0.5
    labels = np.full(len(frames), NO_WORD)
    for word, seconds in said:
        away = np.abs(frames - seconds * SAMPLE_RATE / FRAME)
        labels[away <= MIDDLE + 1] = NOT_TAUGHT  # the edge of a middle is anyone's guess
        labels[away <= MIDDLE] = 1 + maker.words.index(word)
    return labels


def _peaked(sounds: np.ndarray) -> np.ndarray:
    return (sounds / np.abs(sounds).max(1, keepdims=True)).astype(np.float32)
