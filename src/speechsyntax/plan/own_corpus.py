"""Which of the files under a user's corpus path are read, and the count of those that are not."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Corpus
from speechsyntax.corpora.formats import FORMATS, survey
from speechsyntax.corpora.inventory import (
    DUPLICATE,
    EXCLUDED,
    STIMULUS,
    check_exclusions,
    is_excluded,
    name_of,
    stimuli_among,
)
from speechsyntax.corpora.recordings import Recording
from speechsyntax.store.copies import copies_of, later_copies
from speechsyntax.store.layout import RESULTS
from speechsyntax.store.listing import find_files
from speechsyntax.store.steps import Step


@dataclass(frozen=True)
class OwnCorpus:
    settings: Corpus  # with those that its files decide
    recordings: list[Recording]  # with the excluded ones, which the split takes out
    exclude: list[str]  # the patterns that match any of them
    files: dict[str, int]  # by the reason for leaving them out; under "", those that are read


def own_corpus(name: str, corpus: Corpus, root: Path, benchmarks: Iterable[Step]) -> OwnCorpus:
    recordings, left_out, settled = survey(corpus, root)
    names = [recording.name for recording in recordings]
    names += [file for file, reason in left_out if reason == EXCLUDED]
    # results/ is never listed, so a pattern may name it and match nothing.
    results = name_of(os.path.relpath(RESULTS, root))
    patterns = [p for p in corpus.exclude if not _is_inside_or_above(p, results)]
    check_exclusions(name, patterns, names)

    wanted = [one.files for one in recordings if not is_excluded(one.name, corpus.exclude)]
    dropped: dict[tuple[str, ...], str] = {}
    kind = FORMATS[corpus.kind]
    if kind.may_hold_copies:
        heard = [files for files in wanted if len(files) > 1 or not kind.annotated]
        dropped |= dict.fromkeys(later_copies(heard), DUPLICATE)
    if kind.may_hold_copies and not kind.annotated:
        copies = copies_of(_stimulus_files(benchmarks), (file for (file,) in wanted))
        dropped |= {(file,): STIMULUS for file in copies}

    # By file, since two transcripts may share their media.
    fates = {file: EXCLUDED for recording in recordings for file in recording.files}
    fates |= {file: reason for files, reason in dropped.items() for file in files}
    fates |= {file: "" for files in wanted if files not in dropped for file in files}
    recordings = [recording for recording in recordings if recording.files not in dropped]
    if not recordings:
        raise UserError(f"{root}: holds only a benchmark's stimuli. Train on other recordings.")
    return OwnCorpus(
        settled or corpus,
        recordings,
        [p for p in corpus.exclude if any(is_excluded(one.name, [p]) for one in recordings)],
        dict(Counter([*fates.values(), *(reason for _, reason in left_out)])),
    )


def _is_inside_or_above(pattern: str, folder: str) -> bool:
    return pattern.startswith(f"{folder}/") or is_excluded(folder, [pattern])


def _stimulus_files(benchmarks: Iterable[Step]) -> Iterator[str]:
    for step in benchmarks:
        if step.files:
            gold = Path(step.files.files["gold"][0])
            for name in stimuli_among(step.files.files.keys() - {"gold"}, gold.parent, gold.name):
                yield from step.files.files[name]
        for source in step.needs["source"]:
            if source.files:  # pairs that people recorded
                yield from (file for files in source.files.files.values() for file in files)
            if (data := source.folder / "data").is_dir():
                yield from (f"{data}/{file}" for file in find_files(data, (".wav",)))
