"""What annotation files hold, in brief, and what must be settled before their spans are chosen.

Doubts are raised here and not in a job, so that answering "no" changes no key.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from speechsyntax.config.errors import BrokenFileError, UserError, some_of
from speechsyntax.config.schema import Corpus
from speechsyntax.corpora.annotations.addressees import picks_addressees, with_addressees
from speechsyntax.corpora.annotations.readers import read_spans
from speechsyntax.corpora.annotations.readers.childproject import indexes_above
from speechsyntax.corpora.annotations.selection import PAUSES
from speechsyntax.corpora.annotations.spans import STRAY, Span
from speechsyntax.corpora.roles import roles_of, wanted_labels
from speechsyntax.io.files import digest, file_digest
from speechsyntax.store.input_files import state_of
from speechsyntax.store.layout import SEEN_INPUTS
from speechsyntax.store.listing import printable
from speechsyntax.store.records import load_record, save_record

# A text may mark the pauses if it is on this share of a tier's spans, and so many of those touch.
RECURRING, TOUCHING = 0.25, 0.9


@dataclass(frozen=True)
class Contents:
    recordings: list[str] = field(default_factory=list)  # as the file names them
    addressees: list[str] = field(default_factory=list)
    stray_addressees: list[str] = field(default_factory=list)  # tiers or columns that are not read
    recurring: dict[str, list[str]] = field(default_factory=dict)  # by label: perhaps pauses
    is_broken: bool = False


def contents_of(by_recording: Mapping[str, Sequence[Span]]) -> Contents:
    addressees, strays, tiers = set(), set(), defaultdict(list)
    for span in (span for spans in by_recording.values() for span in spans):
        if span.addressee == STRAY:
            strays.add(span.label)
        else:
            addressees.add(span.addressee)
        if span.text.casefold() not in ("", *PAUSES):
            tiers[span.recording, span.label].append(span)
    recurring = {label: texts for (_, label), tier in tiers.items() if (texts := _recurring(tier))}
    return Contents(list(by_recording), sorted(addressees), sorted(strays), recurring)


def _recurring(tier: list[Span]) -> list[str]:
    """On a tier without gaps, the pauses must be among the spans."""
    neighbours = list(pairwise(sorted(span.times for span in tier)))
    touching = sum(0 < before[1] == after[0] for before, after in neighbours)
    counts = Counter(span.text for span in tier)
    if len(counts) < 2 or touching < TOUCHING * len(neighbours):
        return []
    return sorted(text for text, n in counts.items() if n >= max(2, RECURRING * len(tier)))


def remembered_contents(paths: Sequence[Path]) -> list[Contents | None]:
    """None for a table of something else."""
    indexes = {index for folder in {p.parent for p in paths} for index in indexes_above(folder)}
    states = [(str(path), state_of(str(path))) for path in (*paths, *sorted(indexes))]
    code = [file_digest(file) for file in sorted(Path(__file__).parent.rglob("*.py"))]
    record = SEEN_INPUTS / "annotations" / f"{digest([states, code])[:20]}.json"
    if not record.exists():
        save_record(record, {"contents": [_read(path) for path in paths]})
    return load_record(record, dict[str, list[Contents | None]])["contents"]


def _read(path: Path) -> Contents | None:
    try:
        found = read_spans(path)
    except BrokenFileError:  # its job names it, with the other broken files
        return Contents(is_broken=True)
    return None if found is None else contents_of(found)


def settled(corpus: Corpus, root: Path, contents: Mapping[str, Contents]) -> Corpus:
    """With the settings that its files decide. `contents` is by their paths from `root`."""
    for file, held in contents.items():
        _refuse_unclear_pauses(printable(str(root / file)), held, corpus)
        strays = [
            name for name, role in roles_of(held.stray_addressees, corpus).items() if not role
        ]
        if strays and picks_addressees(corpus):
            raise UserError(
                f"{printable(str(root / file))}: {some_of(list(map(repr, strays)))} "
                "may give the addressee, but is not read. Name the column addressee, or the tier "
                "xds@ and its speaker's tier. Or, to keep all adults' speech, give the corpus the "
                "setting `addressees: [all]`. For `speechsyntax segments`, write --addressees all."
            )
    cells = {file: held.addressees for file, held in contents.items() if not held.is_broken}
    return with_addressees(corpus, root, cells)


def _refuse_unclear_pauses(file: str, held: Contents, corpus: Corpus) -> None:
    marks = {text.strip().casefold() for text in corpus.pauses or ()}
    if corpus.pauses == () or "" in marks:  # whatever else recurs is speech
        return
    for label in sorted(wanted_labels(roles_of(held.recurring, corpus), corpus.trimming)):
        if marks.isdisjoint(map(str.casefold, held.recurring[label])):
            texts = json.dumps([text[:60] for text in held.recurring[label]], ensure_ascii=False)
            raise UserError(
                f"{file}: the spans of {label} leave no gaps, and the texts {texts} recur, so one "
                "may mark the pauses. If so, list it in the corpus's setting `pauses: [TEXT]`. If "
                "they are speech, write `pauses: []`, or add '' to your list. For `speechsyntax "
                "segments`, write --pauses TEXT, or --pauses alone."
            )
