"""What a corpus format must say: which recordings a folder holds, and their segments."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from speechsyntax.config.schema import Corpus, Speech
from speechsyntax.io.files import stable_fraction
from speechsyntax.sources.addresses import Archive

NO_MEDIA, UNKNOWN_LABEL = "no media file", "unknown label"
PASSED_OVER = "on no speaker's tier"  # such as glosses. They have no role, and no length
TWICE = "annotated twice"


class Recording(NamedTuple):
    name: str  # the path inside the corpus: stems are not unique
    files: tuple[str, ...]  # the audio; or its annotations, then their media if there is any


class Survey(NamedTuple):
    recordings: list[Recording]
    left_out: list[tuple[str, str]]  # every other file's name, and the reason
    settled: Corpus | None = None  # with the settings that depend on what its files hold


@dataclass
class Segment:
    start_ms: int = 0
    end_ms: int = 0
    speaker: str = ""
    role: str = ""
    reason: str = ""  # empty when kept
    overlaps_child: bool = False
    piece_ms: int = 0  # above 0: stands for the whole recording, to be cut into such pieces


@dataclass(frozen=True)
class Format:
    survey: Callable[[Corpus, Path], Survey]  # opens no audio
    segments: Callable[[Corpus, Recording], list[Segment]]
    looks_for: str  # for messages
    caption: str  # for figures, as in "5 h of audiobooks"
    speech: Speech = "other"  # unless the corpus says otherwise
    settings: tuple[str, ...] = ()  # those of a corpus that no other format takes
    annotated: bool = False  # a recording is a transcript, with its media if that is found
    needs_its_media: bool = False  # CHILDES lacks much of its own, so there it is only counted
    # Files with the publisher's names are not searched for copies and stimuli, which is slow.
    published_name: re.Pattern[str] | None = None
    archives: Callable[[Corpus], dict[str, Archive]] | None = None  # to download, by label


def in_shards(recordings: list[Recording], count: int) -> dict[int, list[Recording]]:
    """A recording's shard depends on its name alone, so adding one changes one shard."""
    shards = defaultdict(list)
    for recording in recordings:
        shards[int(stable_fraction(recording.name) * count)].append(recording)
    return dict(sorted(shards.items()))
