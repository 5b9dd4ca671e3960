"""The stages from a set of pairs to the stimuli that every scorer hears."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from speechsyntax.config.fields import optional
from speechsyntax.config.schema import Features, Task
from speechsyntax.sources.stages import (
    Download,
    FetchModel,
    SplicedSpeech,
    WriteDemoPairs,
    load_voices,
)
from speechsyntax.stimuli.locate import find_gold_files, gold_for
from speechsyntax.store.stage import Job, Stage, Stored


@dataclass(frozen=True)
class VoicePairs(Stage):
    name = "voice_pairs"
    writes = ("data",)

    table: Stored[WriteDemoPairs] | None  # None for the user's own
    voices: Sequence[Stored[FetchModel]]
    is_folder: bool = optional(False)  # of a published set's files

    def make(self, job: Job) -> None:
        from speechsyntax.stimuli.pairs import read_pairs
        from speechsyntax.stimuli.voicing import voice_pairs

        table = self.table.folder / "pairs.csv" if self.table else job.file
        pairs = read_pairs(table.parent if self.is_folder else table)
        voice_pairs(pairs, load_voices(self.voices, job.compute.threads), job.folder / "data")


@dataclass(frozen=True)
class GatherRecordings(Stage):
    """Its files are a table of pairs that people recorded, and then the audio that it names."""

    name = "recorded_pairs"
    writes = ("data",)
    resources_like = VoicePairs.name

    def make(self, job: Job) -> None:
        from speechsyntax.stimuli.recorded import write_benchmark

        write_benchmark(job.file, job.folder / "data")


PairSource = Download | VoicePairs | GatherRecordings | SplicedSpeech


@dataclass(frozen=True)
class AudioStage(Stage):
    """One that reads the stimuli's audio."""

    keyed_as = {"pair_set": "split"}

    task: Task
    pair_set: str
    source: Stored[PairSource] | None  # None for the user's own files

    def gold_file(self, job: Job) -> Path:
        if not self.source:
            return job.file
        found = find_gold_files(self.source.folder / "data")
        return gold_for(self.source.folder, found, self.task, self.pair_set, only_set=True)


@dataclass(frozen=True)
class ExtractStimuli(AudioStage):
    """Its folder opens as `Stimuli`."""

    name = "stimuli"
    writes = ("frames.bin", "gold.csv")

    features: Features

    def make(self, job: Job) -> None:
        from speechsyntax.stimuli.extract import extract_stimuli

        gold = self.gold_file(job)
        extract_stimuli(gold, gold.parent, self.features, job.folder)
