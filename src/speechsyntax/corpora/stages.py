"""The stage that lists a shard's utterances. A shard is one job's share of a corpus."""

from dataclasses import dataclass, replace

from speechsyntax.config.fields import optional
from speechsyntax.config.schema import Corpus, Trimming
from speechsyntax.corpora.formats import FORMATS, survey
from speechsyntax.corpora.recordings import Recording, in_shards
from speechsyntax.sources.stages import Download, SplicedSpeech, VoiceDemoCorpus
from speechsyntax.store.records import keyed_fields
from speechsyntax.store.stage import Job, Stage, Stored


@dataclass(frozen=True)
class Reading:
    """Those of a corpus's settings that decide its segments, given its files."""

    kind: str
    trimming: Trimming | None = optional(None)
    piece_seconds: float | None = optional(None)
    speakers: dict[str, str] | None = optional(None)
    addressees: tuple[str, ...] = optional(())

    @classmethod
    def of(cls, corpus: Corpus) -> "Reading":
        roles = tuple(sorted({role.casefold() for role in corpus.trimming.roles}))
        taken = FORMATS[corpus.kind].settings
        return cls(
            corpus.kind,
            replace(corpus.trimming, roles=roles) if "trimming" in taken else None,
            corpus.piece_seconds if "piece_seconds" in taken else None,
            corpus.speakers or None,
            tuple(sorted(corpus.addressees)),
        )

    def as_corpus(self) -> Corpus:
        return Corpus(**keyed_fields(self))


@dataclass(frozen=True)
class ShardStage(Stage):
    corpus: Reading
    shard: tuple[int, int]  # its number, and how many there are
    source: Stored[Download | VoiceDemoCorpus | SplicedSpeech] | None  # None for the user's own

    def recordings(self, job: Job) -> list[Recording]:
        if not self.source:
            return [Recording(name, tuple(files)) for name, files in job.files.items()]
        number, count = self.shard
        found = survey(self.corpus.as_corpus(), self.source.folder / "data")
        return in_shards(found.recordings, count).get(number, [])


@dataclass(frozen=True)
class ListSegments(ShardStage):
    name = "segments"
    writes = ("segments.parquet",)

    def make(self, job: Job) -> None:
        from speechsyntax.corpora.segments import save_segments, segment_table

        save_segments(job.folder, *segment_table(self.corpus.as_corpus(), self.recordings(job)))
