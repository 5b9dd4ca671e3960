"""How much speech a corpus holds, before any of it has been read."""

import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.config.schema import WHOLE, Corpus, Features
from speechsyntax.corpora.formats import FORMATS
from speechsyntax.corpora.inventory import is_excluded
from speechsyntax.corpora.recordings import Recording
from speechsyntax.doctor import Finding
from speechsyntax.features.shards import amount_of
from speechsyntax.io.audio import declared_seconds
from speechsyntax.papers.kando_miyao.about import HOURS_TOLERANCE
from speechsyntax.sources.addresses import PROVIDENCE_HOURS, librispeech_hours
from speechsyntax.store.steps import Step

SAMPLED_RECORDINGS = 500
SAMPLING_SECONDS = 3
# Mean lengths of utterances in seconds, as measured, and the number in a twin language.
AUDIOBOOK, CHILD_DIRECTED, DEMO_CHAT, DEMO_AUDIOBOOK, TWIN = 12.3, 1.96, 1.5, 4.6, 1.4
TWIN_UTTERANCES, MARKED_UTTERANCES, MARKED = 2304, 1920, 2.6


@dataclass(frozen=True)
class CorpusSize:
    utterances: float
    seconds: np.ndarray  # of some of them
    basis: str  # how it is known
    is_exact: bool = False

    @property
    def hours(self) -> float:
        return self.utterances * float(self.seconds.mean()) / 3600 if len(self.seconds) else 0


def check_hours(corpus: Corpus, split: Step) -> Iterator[Finding]:
    """Against the largest of its `hours`, or else those that the preset expects."""
    name, size = split.settings["name"], whole_size(split)
    has = f"{name} has {amount_of(size.hours)} ({size.basis})"
    if asked := max((hours for hours in corpus.hours if hours != WHOLE), default=0):
        left = size.hours * (1 - split.settings["validation_share"])
        text = f"{has}, and `hours` asks for {asked:g} h besides the validation set"
        if split.done.exists() or left >= float(asked):
            yield Finding("ok", "hours", text)
        elif size.is_exact or left < (1 - HOURS_TOLERANCE) * float(asked):
            yield Finding("PROBLEM", "hours", f"{text}. Check its path, or ask for less.")
        else:
            yield Finding("note", "hours", f"{text}. That may be too much.")
    elif expected := corpus.expected_hours:
        text = f"{has}, and {expected:g} h are expected"
        if size.hours < (1 - HOURS_TOLERANCE) * expected:
            way_out = f"If that is meant, set corpora.{name}.expected_hours to null."
            advice = "Make results/corpora.csv to see what is dropped."
            yield Finding("PROBLEM", "hours", f"{text}. {advice} {way_out}")
        else:
            is_near = size.hours <= (1 + HOURS_TOLERANCE) * expected
            yield Finding("ok" if is_near else "note", "hours", text)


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
        case "download", _ if sources[0].label == "providence":
            count, mean = round(PROVIDENCE_HOURS * 3600 / CHILD_DIRECTED), CHILD_DIRECTED
        case "download", _:
            hours = sum(librispeech_hours(source.settings["url"]) for source in sources)
            count, mean = round(hours * 3600 / AUDIOBOOK), AUDIOBOOK
        case _, {"is_marked": True}:
            count, mean = MARKED_UTTERANCES, MARKED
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
    basis = f"from {read:,} of {len(recordings):,} recordings"
    return CorpusSize(count, np.array(seconds), basis, is_exact=read == len(recordings))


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
