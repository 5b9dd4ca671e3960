"""The benchmark's inputs, drawn from a seed. `scale` is 1 for the small ones, and 10 for the large.

Only sound that a pretrained model must hear is speech, from Piper. The rest is gliding tones.
"""

import pickle
import shutil
from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
import sounds
from commands import snakemake, speechsyntax, write_yaml
from plans import plan_in

from speechsyntax.config.schema import Compute
from speechsyntax.evaluation.outcomes import Outcomes
from speechsyntax.gan.listening.listening_items import CALIBRATION_KINDS, ItemMaker
from speechsyntax.gan.listening.recogniser import Recogniser
from speechsyntax.gan.listening.transcripts import transcribe
from speechsyntax.io.machine import usable_cores
from speechsyntax.io.wav import write_wav
from speechsyntax.probes.folds import folds_of
from speechsyntax.sources.demo_pairs import minimal_pairs
from speechsyntax.stimuli.words.tokens import load_tokens
from speechsyntax.store.steps import Step
from speechsyntax.training.device import choose_hardware

PHENOMENA = list(dict.fromkeys(phenomenon for phenomenon, _, _ in minimal_pairs("dev", 1)))
WORDS = ["suit", "water"]
OUTPUT_SAMPLES = 32_768
NOTHING_ELSE = {
    "corpora": {"childes": None, "librispeech": None},
    "benchmark": {"splits": ["dev"]},
    "apc": None,
    "gan": None,
    "twins": None,
    "ceiling": None,
    "compute": {"threads": usable_cores(), "device": "cpu", "precision": "float32"},
}


class Workspace:
    """A folder in which Snakemake runs, with these sections of the config."""

    def __init__(self, folder: Path, **sections) -> None:
        self.folder = folder
        if not folder.exists():
            speechsyntax("init", folder).check_returncode()
            write_yaml(folder / "mine.yaml", NOTHING_ELSE | sections)

    def step(self, rule: str) -> Step:
        """The one with a trained network, and on the sweep itself rather than its surrogates."""
        steps = [s for s in plan_in(self.folder, "mine.yaml").steps.values() if s.rule == rule]
        steps = [s for s in steps if all(need.rule != "surrogates" for need in s.all_needs)]
        return min(steps, key=lambda step: ("untrained" in step.label, -len(step.all_needs)))

    def make(self, *targets: Path | str) -> None:
        snakemake(self.folder, *targets, "--configfile", "mine.yaml")

    def made(self, rule: str) -> Path:
        return self.finished(self.step(rule))

    def finished(self, step: Step) -> Path:
        if not (self.folder / step.done).exists():
            self.make(step.done)
        return self.folder / step.folder


class Inputs:
    """Each is written when it is first asked for, and only once."""

    def __init__(self, folder: Path, scale: int, seed: int) -> None:
        self.folder, self.scale, self.seed = folder, scale, seed

    def random(self) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.scale])

    def once(self, name: str, write) -> Path:
        path, mark = self.folder / name, self.folder / f"{name}.done"
        if not mark.exists():
            shutil.rmtree(path, ignore_errors=True)
            path.mkdir(parents=True)
            write(path)
            mark.touch()
        return path

    def gold(self, pairs: int) -> pd.DataFrame:
        """For each phenomenon, `pairs` pairs in two voices, from a few words, as in BabySLM."""
        rows, words, random = [], int(np.sqrt(2 * pairs)) + 1, self.random()
        for kind in PHENOMENA:
            for pair in random.choice(words**2, pairs, replace=False):
                first, second = f"{kind[:3]}{PHENOMENA.index(kind)}a{pair // words}", pair % words
                texts = {1: f"The {first} b{second}", 0: f"The b{second} {first}"}
                for voice, (correct, text) in product("BI", texts.items()):
                    name = f"{text.replace(' ', '_')}_{voice}"
                    rows.append((f"{kind}{pair}", name, voice, kind, correct, text))
        columns = ["id", "filename", "voice", "type", "correct", "transcription"]
        return pd.DataFrame(rows, columns=columns).assign(subtype=lambda gold: gold.type)

    @cached_property
    def scores(self) -> Path:
        """Four models' score files. The large ones are as long as BabySLM's test set."""

        def write(folder):
            gold, random = self.gold(420 * self.scale), self.random()
            gold.to_csv(folder / "gold.csv", index=False)
            for model in range(4):
                scored = gold[["filename"]].assign(x=random.normal(0.1 * model * gold.correct))
                scored.to_csv(folder / f"model{model}.txt", sep=" ", header=False, index=False)

        return self.once("scores", write)

    @cached_property
    def transcripts(self) -> Path:
        def write(folder):
            random = self.random()
            for number in range(100 * self.scale):
                ends = random.integers(300, 4000, 500).cumsum()
                speakers = random.choice(["MOT", "MOT", "FAT", "CHI"], len(ends))
                lines = [
                    f"*{who}: look at the <big big> [/] dog ! •{start}_{end}•"
                    for who, start, end in zip(speakers, [0, *ends[:-1]], ends, strict=True)
                ]
                sounds.write_chat(folder / f"day{number}.cha", lines)

        return self.once("transcripts", write)

    @cached_property
    def corpus(self) -> Path:
        """An hour of FLAC for each unit of scale."""

        def write(folder):
            for number, seconds in enumerate(self.random().uniform(8, 16, 300 * self.scale)):
                path = folder / f"train-clean-5/{number // 50}/1/{number}.flac"
                sounds.write_sound(path, sounds.babble(seconds, [self.seed, number]))

        return self.once("corpus", write)

    @cached_property
    def benchmark(self) -> Path:
        def write(folder):
            gold, random = self.gold(16 * self.scale), self.random()
            for number, name in enumerate(gold.filename):
                audio = sounds.babble(random.uniform(0.9, 1.9), [self.seed, number])
                write_wav(folder / f"dev/{name}.wav", audio)
            gold.to_csv(folder / "dev/gold.csv", index=False)

        return self.once("benchmark", write)

    @cached_property
    def sentences(self) -> Path:
        def write(folder):
            columns = ["phenomenon", "grammatical", "ungrammatical"]
            pairs = pd.DataFrame(minimal_pairs("test", 128), columns=columns)
            pairs = pairs.drop_duplicates("grammatical").sample(
                8 * self.scale, random_state=self.seed
            )
            pairs.to_csv(folder / "pairs.csv", index=False)

        return self.once("sentences", write) / "pairs.csv"

    @cached_property
    def speech(self) -> Path:
        def write(folder):
            speechsyntax("voice", self.sentences, folder / "dev").check_returncode()

        return self.once("speech", write)

    @cached_property
    def on_speech(self) -> Workspace:
        return self.apc("on_speech", {"n": [3]}, self.speech, ceiling={}, probes={})

    def apc(self, name: str, apc: dict, benchmark: Path, **sections) -> Workspace:
        """Models that train for one step, since their weights do not change what they cost."""
        corpus = {"path": str(self.corpus), "shards": 1}
        usual = {
            "corpora": {"childes": None, "librispeech": corpus},
            "benchmark": {"path": str(benchmark), "splits": ["dev"]},
            "apc": apc | {"max_steps": 1, "batch_size": 2},
            "probes": {"encoders": {"whisper-tiny": None}},
        }
        return Workspace(self.folder / name, **usual | sections)

    @cached_property
    def paper_apc(self) -> Workspace:
        return self.apc("paper_apc", {"n": [3], "layers": 3, "hidden": 512}, self.benchmark)

    @cached_property
    def study(self) -> Workspace:
        study = self.apc("study", {"n": [1, 3, 5, 10], "layers": 1, "hidden": 16}, self.benchmark)
        study.make("all", "results/supplement.zip")
        return study

    @cached_property
    def folds(self) -> Path:
        """For each probe, the trials that it is taught and tested on."""

        def write(folder):
            design = Outcomes(self.benchmark / "dev/gold.csv", "dev", ()).design
            folds = [fold for name in design.phenomena for fold in folds_of(design, name).folds]
            trials = [[np.isin(design.unit_of_trial, part) for part in fold] for fold in folds]
            (folder / "folds.pickle").write_bytes(pickle.dumps(trials))

        return self.once("folds", write) / "folds.pickle"

    def gan(self, name: str, width: int) -> Workspace:
        gan = {
            "width": width,
            "batch_size": 2,
            "experiments": {"two-second-one-word": {"words": WORDS, "steps": 1}},
            "sweep": {"sizes": [5], "outputs_per_code": 2 * self.scale},
            "transcriber": {
                "training_items": 192 * self.scale,
                "calibration_items": 5 * self.scale,
            },
        }
        return Workspace(self.folder / name, gan=gan)

    @cached_property
    def paper_gan(self) -> Workspace:
        return self.gan("paper_gan", 64)

    @cached_property
    def listening(self) -> Workspace:
        """An untrained generator says no words, so spliced words and noises replace its outputs."""
        workspace = self.gan("listening", 2)

        def write(folder):
            tokens = load_tokens(workspace.made("tokens") / "tokens.npz")
            maker = ItemMaker(tokens, OUTPUT_SAMPLES, self.seed + 2)
            for word in WORDS:
                for take, audio in enumerate(maker.clips[word]):
                    write_wav(folder / f"words/{word}/{take}.wav", audio)
            outputs = []
            for file in sorted(workspace.made("sweep").glob("*/*.wav")):
                kinds = maker.random.choice(CALIBRATION_KINDS, 2 * self.scale)
                said = [maker.calibration_item(kind)[0] for kind in kinds]
                write_wav(file, np.concatenate(said))
                outputs += said
            for number, audio in enumerate(outputs):
                write_wav(folder / f"outputs/{number:04d}.wav", audio)
            np.save(folder / "asked.npy", clips_asked(workspace, folder / "outputs"))

        self.once("heard", write)
        return workspace

    @cached_property
    def heard(self) -> Path:
        """The words, the sweep's outputs as single files, and asked.npy."""
        return self.listening.folder.with_name("heard")


def clips_asked(workspace: Workspace, outputs: Path) -> np.ndarray:
    """The stretches of sound that the recogniser puts to Whisper, so that its baseline has them."""
    asked = []

    class Noting(Recogniser):
        def chances(self, clips):
            asked.append(clips)
            return super().chances(clips)

    model = workspace.finished(workspace.step("recognise").need("model")) / "model"
    hardware = choose_hardware(Compute("cpu", "float32", usable_cores()))
    audio = [soundfile.read(file, dtype="float32")[0] for file in sorted(outputs.iterdir())]
    transcribe(Noting(model, WORDS, "en", hardware), np.stack(audio))
    return np.concatenate(asked)
