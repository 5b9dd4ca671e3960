"""How a corpus is read, and which recordings fall to a shard: one job's share of it."""

from dataclasses import dataclass, replace
from pathlib import Path

from speechsyntax.config.fields import optional
from speechsyntax.config.schema import Corpus, Trimming
from speechsyntax.corpora.formats import FORMATS, survey
from speechsyntax.corpora.recordings import Recording, in_shards
from speechsyntax.store.input_files import Files
from speechsyntax.store.records import keyed_fields


@dataclass(frozen=True)
class Reading:
    """Those of a corpus's settings that decide its segments, given its files."""

    kind: str
    trimming: Trimming | None = optional(None)
    piece_seconds: float | None = optional(None)
    speakers: dict[str, str] | None = optional(None)
    addressees: tuple[str, ...] = optional(())
    pauses: tuple[str, ...] = optional(())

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
            tuple(sorted(corpus.pauses or ())),
        )

    def as_corpus(self) -> Corpus:
        return Corpus(**keyed_fields(self))


def shard_recordings(
    corpus: Reading, shard: tuple[int, int], source: Path | None, files: Files
) -> list[Recording]:
    """`shard` is its number, and how many there are. With no stored `source`, `files` are its."""
    if not source:
        return [Recording(name, tuple(paths)) for name, paths in files.items()]
    number, count = shard
    found = survey(corpus.as_corpus(), source / "data")
    return in_shards(found.recordings, count).get(number, [])
