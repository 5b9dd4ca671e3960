"""The steps from a corpus to its split: the user's own copy, a download, or the demo's."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from speechsyntax.corpora.formats import FORMATS
from speechsyntax.corpora.recordings import in_shards
from speechsyntax.corpora.stages import ListSegments, Reading
from speechsyntax.features.stages import ExtractFeatures, SplitCorpus
from speechsyntax.papers.kando_miyao import published
from speechsyntax.plan import rechecks
from speechsyntax.plan.own_corpus import OwnCorpus, own_corpus
from speechsyntax.plan.rechecks import rechecked
from speechsyntax.plan.voices import plan_voices
from speechsyntax.settings.schema import Config, Corpus
from speechsyntax.sources.addresses import librispeech_archive
from speechsyntax.sources.stages import Download, VoiceDemoCorpus
from speechsyntax.stimuli.stages import ExtractStimuli
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.steps import Step


class PlannedCorpus(NamedTuple):
    kind: str
    speech: str  # in words
    split: Step[SplitCorpus]  # with the shards of features behind it
    files: dict[str, int]  # as in OwnCorpus; empty for the demo and for downloads
    variant: str = ""  # the one that alone reads it so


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
    shards = []
    for number, share, source, files in _shards(config, corpus, own):
        label, reading = f"{name}-{number:03d}", Reading.of(corpus)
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
    split = Step(name, SplitCorpus(name, exclude, validation_share, shards))
    is_synthetic = config.source == "demo" and not own
    speech = "synthetic speech" if is_synthetic else FORMATS[corpus.kind].caption
    return PlannedCorpus(corpus.kind, speech, split, own.files if own else {})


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
