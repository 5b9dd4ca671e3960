"""How much speech a corpus holds, before any of it has been read."""

import random
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.config.schema import Corpus, Features
from speechsyntax.corpora.formats import FORMATS
from speechsyntax.corpora.inventory import is_excluded
from speechsyntax.corpora.recordings import Recording
from speechsyntax.io.audio import declared_seconds
from speechsyntax.sources.addresses import librispeech_hours
from speechsyntax.store.steps import Step

SAMPLED_RECORDINGS = 500
SAMPLING_SECONDS = 3
# Mean lengths of utterances in seconds, as measured, and the number in a twin language.
AUDIOBOOK, DEMO_CHAT, DEMO_AUDIOBOOK, TWIN = 12.3, 1.5, 4.6, 1.4
TWIN_UTTERANCES = 2304


@dataclass(frozen=True)
class CorpusSize:
    utterances: float
    seconds: np.ndarray  # of some of them
    basis: str  # how it is known

    @property
    def hours(self) -> float:
        return self.utterances * float(self.seconds.mean()) / 3600 if len(self.seconds) else 0


def features_of(split: Step) -> Features:
    return split.needs["shards"][0].settings["features"]


@cache  # every training on a corpus asks, and its index may hold millions of utterances
def size_of(split: Step) -> CorpusSize:
    """What a model is trained on."""
    if split.done.exists():
        frames = np.load(split.folder / "train.npy")["frames"]
        return CorpusSize(len(frames), frames * features_of(split).hop_ms / 1000, "counted")
    whole, hours = whole_size(split), split.settings.get("hours")
    share = min(1, hours / whole.hours) if hours and whole.hours else 1
    return CorpusSize(whole.utterances * share, whole.seconds, whole.basis)


def whole_size(split: Step) -> CorpusSize:
    shards = split.needs["shards"]
    if sources := {source.key: source for shard in shards for source in shard.needs["source"]}:
        return _usual_size([*sources.values()])
    return _sampled(tuple(shards), tuple(split.settings["exclude"]))


def _usual_size(sources: list[Step]) -> CorpusSize:
    match sources[0].rule, sources[0].settings:
        case "demo_corpus", {"kind": "chat", "sentences": sentences}:
            count, mean = sentences, DEMO_CHAT
        case "demo_corpus", {"sentences": sentences}:
            count, mean = sentences // 2, DEMO_AUDIOBOOK
        case "download", _:
            hours = sum(librispeech_hours(source.settings["url"]) for source in sources)
            count, mean = round(hours * 3600 / AUDIOBOOK), AUDIOBOOK
        case _:
            count, mean = TWIN_UTTERANCES, TWIN
    return CorpusSize(count, mean * np.linspace(0.7, 1.3, 13), "its usual size")


@cache  # the subsets of a corpus share its sample
def _sampled(shards: tuple[Step, ...], exclude: tuple[str, ...]) -> CorpusSize:
    corpus = shards[0].settings["corpus"].as_corpus()
    recordings = [
        Recording(name, tuple(files))
        for shard in shards
        for name, files in (shard.files.files if shard.files else {}).items()
        if not is_excluded(name, exclude)
    ]
    drawn = random.Random(0).sample(recordings, min(len(recordings), SAMPLED_RECORDINGS))
    deadline, read, seconds = time.monotonic() + SAMPLING_SECONDS, 0, []
    for recording in drawn:
        seconds += _utterance_seconds(corpus, recording)
        read += 1
        if time.monotonic() > deadline:
            break
    count = len(seconds) * len(recordings) / max(read, 1)
    return CorpusSize(count, np.array(seconds), f"from {read:,} of {len(recordings):,} recordings")


def _utterance_seconds(corpus: Corpus, recording: Recording) -> list[float]:
    seconds = []
    try:
        for segment in FORMATS[corpus.kind].segments(corpus, recording):
            if segment.reason:
                continue
            if piece := segment.piece_ms / 1000:
                whole_pieces, rest = divmod(declared_seconds(Path(recording.files[-1])), piece)
                seconds += [piece] * int(whole_pieces) + [rest] * (rest > 0)
            else:
                seconds.append((segment.end_ms - segment.start_ms) / 1000)
    except BrokenFileError:  # results/corpora.csv names these, all at once
        return []
    return seconds
