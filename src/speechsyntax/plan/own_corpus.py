"""Which of the files under a user's corpus path are read, and the count of those that are not."""

import os
import sys
from collections import Counter
from collections.abc import Sequence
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
from speechsyntax.io.files import digest, read_json, write_json
from speechsyntax.store.copies import later_copies
from speechsyntax.store.input_files import state_of
from speechsyntax.store.layout import RESULTS, SEEN_INPUTS
from speechsyntax.store.listing import find_files
from speechsyntax.store.steps import Step

QUICKLY_HEARD = 3000  # files


@dataclass(frozen=True)
class OwnCorpus:
    settings: Corpus  # with those that its files decide
    recordings: list[Recording]  # with the excluded ones, which the split takes out
    exclude: list[str]  # the patterns that match any of them
    files: dict[str, int]  # by the reason for leaving them out; under "", those that are read


def own_corpus(name: str, corpus: Corpus, root: Path, benchmarks: Sequence[Step]) -> OwnCorpus:
    recordings, left_out, settled = survey(corpus, root)
    names = [recording.name for recording in recordings]
    names += [file for file, reason in left_out if reason == EXCLUDED]
    # results/ is never listed, so a pattern may name it and match nothing.
    results = name_of(os.path.relpath(RESULTS, root))
    patterns = [p for p in corpus.exclude if not _is_inside_or_above(p, results)]
    check_exclusions(name, patterns, names)

    wanted = [one for one in recordings if not is_excluded(one.name, corpus.exclude)]
    kind = FORMATS[corpus.kind]
    published = kind.published_name
    others = [one.files for one in wanted if not (published and published.fullmatch(one.name))]
    heard = [files for files in others if len(files) > 1 or not kind.annotated]
    dropped = dict.fromkeys(later_copies(heard), DUPLICATE)
    if others and not kind.annotated:
        for step in benchmarks:
            dropped |= {(file,): STIMULUS for file in _stimuli_in([f for (f,) in others], step)}

    # By file, since two transcripts may share their media.
    fates = {file: EXCLUDED for recording in recordings for file in recording.files}
    fates |= {file: reason for files, reason in dropped.items() for file in files}
    fates |= {file: "" for _, files in wanted if files not in dropped for file in files}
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


def _stimuli_in(files: list[str], step: Step) -> list[str]:
    """The finding is kept, since listening is slow and the stimuli's audio may be removed."""
    source = step.need("source")
    origin = source.key if source else step.files and step.files.key
    states = [(file, state_of(file)) for file in files]
    finding = SEEN_INPUTS / "stimuli" / f"{digest([origin, states])[:20]}.json"
    if not finding.exists():
        from speechsyntax.stimuli import by_sound  # FFmpeg, which few plans need

        stimuli = _audio_of(step)
        if len(files) + len(stimuli) > QUICKLY_HEARD:
            print(f"Looking for stimuli among {len(files):,} recordings…", file=sys.stderr)
        short = by_sound.short_ones(tuple(files))
        if short and not stimuli:  # their job will listen, and fetch them again if it must
            step.unkeyed.setdefault("unchecked", []).extend(short)
            step.afresh = True
            return []
        write_json(finding, {"files": by_sound.stimuli_in(files, stimuli if short else [])})
    return read_json(finding)["files"]


def _audio_of(step: Step) -> list[str]:
    """Of a set of stimuli. Empty if they are still to be made, or were removed."""
    if step.files:
        files, gold = step.files.files, Path(step.files.files["gold"][0])
        return [files[n][0] for n in stimuli_among(files.keys() - {"gold"}, gold.parent, gold.name)]
    (source,) = step.needs["source"]
    if source.rule == "recorded_pairs" and source.files:
        return [file for name, (file,) in source.files.files.items() if name != "table"]
    data = source.folder / "data"
    return [f"{data}/{f}" for f in find_files(data, (".wav",))] if source.done.exists() else []
