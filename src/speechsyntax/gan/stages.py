"""The stages from recorded words to what a GAN says."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from speechsyntax.config.fields import optional
from speechsyntax.config.schema import Code, GanTraining, Items, Precision, Sweep
from speechsyntax.io.files import read_json, write_json
from speechsyntax.sources.stages import VoiceDemoWords
from speechsyntax.store.stage import Job, Stage, Stored, Training

if TYPE_CHECKING:
    from speechsyntax.gan.model.train import GanTrainer


@dataclass(frozen=True)
class CutTokens(Stage):
    name = "tokens"
    writes = ("tokens.npz", "dropped.json")

    words: tuple[str, ...]
    source: Stored[VoiceDemoWords] | None = optional(None)  # None for the user's own files

    def make(self, job: Job) -> None:
        from speechsyntax.stimuli.words.tokens import read_tokens, save_tokens
        from speechsyntax.stimuli.words.word_files import find_word_files

        if self.source:
            root = self.source.folder / "data"
            files = find_word_files(root, self.words).files
        else:
            files = list(job.files)
            root = Path(job.files[files[0]][0].removesuffix(files[0]))
        tokens, dropped = read_tokens(root, files, self.words)
        save_tokens(job.folder / "tokens.npz", tokens)
        write_json(job.folder / "dropped.json", {"dropped": list(dropped.elements())})


@dataclass(frozen=True)
class LayOutItems(Stage):
    name = "items"
    writes = ("items.npy", "tokens.csv")

    items: Items
    seed: int
    tokens: Stored[CutTokens]

    def make(self, job: Job) -> None:
        import numpy as np

        from speechsyntax.gan.items import build_items, fate_table
        from speechsyntax.io.tables import write_table
        from speechsyntax.stimuli.words.tokens import load_tokens

        tokens = load_tokens(self.tokens.folder / "tokens.npz")
        items, _, fates = build_items(tokens, self.items, self.seed)
        np.save(job.folder / "items.npy", items)
        fates.update(map(tuple, read_json(self.tokens.folder / "dropped.json")["dropped"]))
        write_table(fate_table(fates), job.folder / "tokens.csv")


@dataclass(frozen=True)
class TrainGan(Training):
    name = "train_gan"
    version = 2  # in 1, Q's optimiser started as PyTorch's does
    resources_like = None

    code: Code
    training: GanTraining
    steps: int
    precision: Precision
    items: Stored[LayOutItems]

    def trainer(self, job: Job) -> "GanTrainer":
        import numpy as np

        from speechsyntax.gan.model.train import GanTrainer
        from speechsyntax.training.device import choose_hardware

        items, hardware = np.load(self.items.folder / "items.npy"), choose_hardware(job.compute)
        return GanTrainer(items, self.code, self.training, self.steps, hardware, job.folder)

    def make(self, job: Job) -> None:
        from speechsyntax.training.loop import train

        train(self.trainer(job), job.folder, job.compute.save_every_seconds)


@dataclass(frozen=True)
class AdoptGan(Stage):
    """A copy of a training that the config names. Whatever is forced, it is not trained again."""

    name = "adopt_gan"
    writes = ("model.pt", "losses.csv", "training.json")

    origin: str  # its folder

    def make(self, job: Job) -> None:
        for name, (path,) in job.files.items():
            shutil.copyfile(path, job.folder / name)


@dataclass(frozen=True)
class SweepCodes(Stage):
    name = "sweep"
    writes = ("outputs.parquet",)  # and the WAVs that it lists
    gpu = True

    sweep: Sweep
    extra_codes: tuple[tuple[float, ...], ...]
    training: Stored[TrainGan | AdoptGan]

    def make(self, job: Job) -> None:
        from speechsyntax.gan.model.sweep import run_sweep
        from speechsyntax.training.device import choose_hardware

        hardware = choose_hardware(replace(job.compute, precision="float32"))
        model = self.training.folder / "model.pt"
        run_sweep(model, self.sweep, self.extra_codes, hardware, job.folder)


@dataclass(frozen=True)
class MakeSurrogates(Stage):
    name = "surrogates"
    writes = ("outputs.parquet", "bursts.parquet")  # and the WAVs that the first lists

    items: Items
    tokens: Stored[CutTokens]
    sweep: Stored[SweepCodes]

    def make(self, job: Job) -> None:
        from speechsyntax.gan.items import token_pools
        from speechsyntax.gan.listening.bursts import WordLengths
        from speechsyntax.gan.listening.surrogates import write_surrogates
        from speechsyntax.stimuli.words.tokens import load_tokens

        heard, _ = token_pools(load_tokens(self.tokens.folder / "tokens.npz"), self.items)
        lengths = WordLengths.of([token.audio for token in own] for own in heard.values())
        write_surrogates(self.sweep.folder, lengths, job.folder)
