"""The steps from a corpus to its split: the user's own copy, a download, or the demo's."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import WHOLE, Config, Corpus, Size
from speechsyntax.corpora.formats import FORMATS, speech_of
from speechsyntax.corpora.recordings import in_shards
from speechsyntax.corpora.stages import ListSegments, Reading
from speechsyntax.evaluation.scorers import size_in_hours
from speechsyntax.features.stages import ExtractFeatures, SplitCorpus
from speechsyntax.io.files import digest
from speechsyntax.papers.kando_miyao import published
from speechsyntax.papers.kando_miyao.setup import CorpusUsed
from speechsyntax.plan import migration as rechecks
from speechsyntax.plan.migration import rechecked
from speechsyntax.plan.own_corpus import OwnCorpus, own_corpus
from speechsyntax.plan.voices import plan_voices
from speechsyntax.sources.addresses import librispeech_archive
from speechsyntax.sources.stages import Download, VoiceDemoCorpus
from speechsyntax.stimuli.stages import ExtractStimuli
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.steps import Step

SPEECH_IN_WORDS = {
    "child-directed": "child-directed speech",
    "overheard": "overheard speech",
    "audiobook": "audiobooks",
}


class PlannedCorpus(NamedTuple):
    used: CorpusUsed
    split: Step[SplitCorpus]  # with the shards of features behind it
    sizes: dict[Size, Step[SplitCorpus]]  # from small to large, which is `split`; or none
    files: dict[str, int]  # as in OwnCorpus; empty for the demo and for downloads


class Shard(NamedTuple):
    label: int
    share: tuple[int, int]  # its number, and how many there are
    source: Step[Download | VoiceDemoCorpus] | None = None
    files: InputFiles | None = None


def plan_corpus(
    config: Config, name: str, validation_share: float, stimuli: Iterable[Step[ExtractStimuli]]
) -> PlannedCorpus:
    corpus = config.corpora[name]
    own = own_corpus(name, corpus, Path(corpus.path), stimuli) if corpus.path else None
    shards, reading = [], Reading.of(own.settings if own else corpus)
    for number, share, source, files in _shards(config, corpus, own):
        label = f"{name}-{number:03d}"
        segments = Step(label, ListSegments(reading, share, source), files)
        if own and FORMATS[corpus.kind].annotated:
            segments = rechecked(segments, partial(rechecks.changed_segments, corpus), own.exclude)
        features = Step(
            label, ExtractFeatures(reading, share, source, config.features, segments), files
        )
        if own:
            features = rechecked(features, rechecks.changed_features, own.exclude)
        shards.append(features)
    exclude = sorted(own.exclude if own else corpus.exclude)
    whole = Step(name, SplitCorpus(name, exclude, validation_share, shards))
    sizes = {size: _subset(whole, size) for size in sorted(corpus.hours, key=size_in_hours)}
    caption = SPEECH_IN_WORDS.get(corpus.speech or "", FORMATS[corpus.kind].caption)
    is_synthetic = config.source == "demo" and not own
    used = CorpusUsed(
        corpus.kind, speech_of(corpus), "synthetic speech" if is_synthetic else caption
    )
    return PlannedCorpus(used, [whole, *sizes.values()][-1], sizes, own.files if own else {})


def refuse_one_speech_as_two(corpora: Mapping[str, PlannedCorpus]) -> None:
    """Or child-directed speech would be compared with itself, under the name of overheard."""
    seen: dict[str, str] = {}
    for name, corpus in corpora.items():
        shards = corpus.split.needs["shards"]
        heard = [segments.key for shard in shards for segments in shard.needs["segments"]]
        first = seen.setdefault(digest([heard, corpus.split.spec.exclude]), name)
        if corpora[first].used.speech != corpus.used.speech:
            raise UserError(
                f"corpora.{first} and corpora.{name} differ in `speech`, but are the same "
                "utterances, since no addressee is annotated that could part them. Annotate it, "
                "as docs/annotations.md shows, or give each corpus its own recordings."
            )


def _subset(whole: Step[SplitCorpus], size: Size) -> Step[SplitCorpus]:
    if size == WHOLE:
        return whole
    return Step(f"{whole.label}-{size:g}h", replace(whole.spec, hours=float(size)))


def _shards(config: Config, corpus: Corpus, own: OwnCorpus | None) -> Iterator[Shard]:
    count = corpus.shards
    if own:
        for number, recordings in in_shards(own.recordings, count).items():
            yield Shard(number, (number, count), files=InputFiles(dict(recordings)))
    elif config.source == "demo":
        voicing = VoiceDemoCorpus(corpus.kind, config.demo.sentences, plan_voices(config))
        yield Shard(0, (0, 1), Step(corpus.kind, voicing))
    else:
        for place, subset in enumerate(sorted(corpus.subsets or published.SUBSETS)):
            download = Step(subset, librispeech_archive(subset))
            for number in range(count):
                yield Shard(place * count + number, (number, count), download)
