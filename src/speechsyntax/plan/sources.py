"""A job's speech, whether the user's own or made by an earlier step. The readers cannot tell."""

from pathlib import Path

from speechsyntax.corpora.recordings import Recording, in_shards, list_recordings
from speechsyntax.gan.word_files import find_word_files
from speechsyntax.settings.schema import Corpus, Trimming
from speechsyntax.stimuli.locate import find_gold_files, gold_for
from speechsyntax.store.job import Job


def corpus_of(job: Job) -> Corpus:
    given = job.settings["corpus"]
    return Corpus(**given | {"trimming": Trimming(**given.get("trimming", {}))})


def recordings_of(job: Job) -> list[Recording]:
    if source := job.optional("source"):
        number, count = job.settings["shard"]
        return in_shards(list_recordings(corpus_of(job), source / "data"), count).get(number, [])
    return [Recording(name, tuple(files)) for name, files in job.files.items()]


def gold_of(job: Job) -> Path:
    if source := job.optional("source"):
        found = find_gold_files(source / "data")
        return gold_for(source, found, job.settings["task"], job.settings["split"], only_split=True)
    return job.file


def word_files_of(job: Job) -> tuple[Path, list[str]]:
    if source := job.optional("source"):
        return source / "data", find_word_files(source / "data", job.settings["words"]).files
    name, (path,) = next(iter(job.files.items()))
    return Path(path.removesuffix(name)), list(job.files)
