"""Several annotation files of one recording: its parts, copies, or accounts that disagree."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.corpora.annotations.spans import Span
from speechsyntax.corpora.trimming import overlap_test
from speechsyntax.store.listing import printable


class _Account:
    def __init__(self, path: Path, spans: Sequence[Span], roles: Mapping[str, str]) -> None:
        self.path, self.spans = path, spans
        self.claims = {(*span.times, roles[span.label] or span.label) for span in spans}
        self.labels = {span.label for span in spans}
        self.overlaps = overlap_test([span.times for span in spans])

    def agrees_with(self, other: "_Account") -> bool:
        if self.claims <= other.claims or other.claims <= self.claims:
            return True
        # Parts: a file for each speaker, or for each stretch of the day.
        is_alike = self.path.parent == other.path.parent and self.path.suffix == other.path.suffix
        return is_alike and (
            self.labels.isdisjoint(other.labels)
            or not any(self.overlaps(*span.times) for span in other.spans)
        )


def one_account(by_file: Mapping[Path, Sequence[Span]], roles: Mapping[str, str]) -> list[Span]:
    """All their spans, without those that another file has too."""
    accounts = [_Account(path, spans, roles) for path, spans in by_file.items()]
    for first, second in combinations(accounts, 2):
        if not first.agrees_with(second):
            raise BrokenFileError(
                first.path,
                f"the recording is annotated twice, differently: in {printable(str(first.path))} "
                f"and {printable(str(second.path))}. Put one, or its folder, in `exclude`",
            )
    # An export may have lost the addressees.
    accounts.sort(key=lambda a: (not any(span.addressee for span in a.spans), -len(a.spans)))
    spans, known = [], set[tuple[int, int, str]]()
    for account in accounts:
        spans += [s for s in account.spans if (*s.times, roles[s.label] or s.label) not in known]
        known |= account.claims
    return spans
