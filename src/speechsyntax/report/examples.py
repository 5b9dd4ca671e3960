"""A pair of each phenomenon, to read and hear. Only the run's own audio is played."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from speechsyntax.figures.style import in_paper_order
from speechsyntax.report.html import embedded
from speechsyntax.report.used import Clips
from speechsyntax.stimuli.gold import Gold
from speechsyntax.stimuli.locate import audio_in
from speechsyntax.store.layout import RESULTS


class Sentence(NamedTuple):
    text: str
    audio: str = ""  # embedded
    link: str = ""


class Example(NamedTuple):
    pair_set: str
    phenomenon: str
    good: Sentence
    bad: Sentence


def examples_of(gold: Gold, pair_set: str, clips: Clips | None = None) -> Iterator[Example]:
    """The first pair in the file, whatever any model made of it. The audio may be gone."""
    if gold.task != "syntactic" or not gold.is_transcribed:  # its texts are the files' names
        return
    files = audio_in(Path(clips.folder)) if clips and Path(clips.folder).is_dir() else {}

    def sentence(text: str, name: str) -> Sentence:
        below = (path for found, path in files.items() if found.endswith(f"/{name}"))
        if not (file := files.get(name) or next(below, None)):
            return Sentence(text)
        if clips and clips.is_ours:
            return Sentence(text, audio=embedded(file.read_bytes(), "audio/wav"))
        return Sentence(text, link=quote(os.fsencode(os.path.relpath(file, RESULTS))))

    firsts = gold.trials.sort_values("line").drop_duplicates("phenomenon").set_index("phenomenon")
    for phenomenon in in_paper_order(firsts.index):
        pair = firsts.loc[phenomenon]
        good, bad = sentence(pair.good_text, pair.good), sentence(pair.bad_text, pair.bad)
        yield Example(pair_set, phenomenon, good, bad)
