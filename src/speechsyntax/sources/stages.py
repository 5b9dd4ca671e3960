"""The stages that fetch speech and models, and those that make the demo's stand-ins."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from speechsyntax.config.fields import optional
from speechsyntax.store.recipes import stored_record
from speechsyntax.store.stage import Job, Stage, Stored

if TYPE_CHECKING:
    from speechsyntax.sources.voices import Voice


@dataclass(frozen=True)
class Download(Stage):
    name = "download"
    writes = ("data",)
    resumes = True

    url: str
    checksum: str | None

    def make(self, job: Job) -> None:
        from speechsyntax.sources.downloads import download

        download(self.url, self.checksum, job.folder)


@dataclass(frozen=True)
class FetchModel(Stage):
    """A voice, an encoder or a whole model, by its name or from the user's files."""

    name = "fetch_model"
    writes = ()  # the model's own files

    voice: str | None = optional(None)
    encoder: str | None = optional(None)
    whole: str | None = optional(None)

    def make(self, job: Job) -> None:
        from speechsyntax.sources.pretrained import copy_model, model_files

        own = {name: Path(path) for name, (path,) in job.files.items()}
        copy_model(own or model_files(self.stored_settings()), job.folder)


def load_voices(fetched: Sequence[Stored[FetchModel]], threads: int) -> list["Voice"]:
    from speechsyntax.sources.voices import Voice

    return [
        Voice(stored_record(own.folder)["settings"]["voice"], own.folder / "voice.onnx", threads)
        for own in fetched
    ]


@dataclass(frozen=True)
class VoiceDemoCorpus(Stage):
    name = "demo_corpus"
    writes = ("data",)

    kind: str
    sentences: int
    voices: Sequence[Stored[FetchModel]]

    def make(self, job: Job) -> None:
        from speechsyntax.sources.demo_corpora import write_childes, write_librispeech

        write = write_childes if self.kind == "chat" else write_librispeech
        write(load_voices(self.voices, job.compute.threads), self.sentences, job.folder / "data")


@dataclass(frozen=True)
class VoiceDemoWords(Stage):
    name = "demo_words"
    writes = ("data",)

    words: tuple[str, ...]
    takes: int
    voices: Sequence[Stored[FetchModel]]

    def make(self, job: Job) -> None:
        from speechsyntax.sources.demo_corpora import write_timit

        voices = load_voices(self.voices, job.compute.threads)
        write_timit(voices, self.words, self.takes, job.folder / "data")


class SplicedSpeech(Stage):
    """One that joins recorded words into a corpus or a benchmark, in its folder's `data`."""


@dataclass(frozen=True)
class WriteDemoPairs(Stage):
    name = "demo_pairs"
    writes = ("pairs.csv",)
    keyed_as = {"pair_set": "split"}

    pair_set: str
    pairs: int

    def make(self, job: Job) -> None:
        from speechsyntax.sources.demo_sentences import write_pairs

        write_pairs(self.pair_set, self.pairs, job.folder / "pairs.csv")
