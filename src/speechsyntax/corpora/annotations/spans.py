"""What every annotation format gives, and what its readers share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from speechsyntax.config.errors import BrokenFileError

LATEST_MS = 10**10  # over 100 days
# Three quarters of a file's spans must lie beyond one of these for its unit to be doubted.
BRIEFEST_TYPICAL_MS, LONGEST_TYPICAL_MS = 40, 100_000


class Span(NamedTuple):
    recording: str  # as the file names it; empty if it does not
    start_ms: int | None  # None if it is not aligned
    end_ms: int | None
    label: str  # of the speaker
    text: str = ""
    addressee: str = ""
    is_dependent: bool = False  # its tier says more about another's spans, as glosses do

    @property
    def times(self) -> tuple[int, int]:
        if self.start_ms is None or self.end_ms is None:
            return 0, 0
        return self.start_ms, self.end_ms


class Reader(NamedTuple):
    suffixes: tuple[str, ...]
    read: Callable[[Path], list[Span]]  # raises NoHeaderError for a table of another format


def milliseconds(time: float, ms_in_a_unit: int) -> int:
    if not abs(time * ms_in_a_unit) < LATEST_MS:  # which NaN fails too
        raise ValueError(time)
    return round(time * ms_in_a_unit)


def check_unit(path: Path, spans: Sequence[Span], unit: str, ms_in_a_unit: int) -> None:
    lengths = sorted(n for s in spans if (n := s.times[1] - s.times[0]) >= 0)
    if not lengths:
        return
    quarter = len(lengths) // 4
    if lengths[quarter] > LONGEST_TYPICAL_MS:
        seeming = "milliseconds or samples" if unit == "seconds" else "samples"
    elif lengths[-1 - quarter] < BRIEFEST_TYPICAL_MS:
        seeming = "minutes" if unit == "seconds" else "seconds"
    else:
        return
    raise BrokenFileError(
        path,
        f"its times must be in {unit}, but a typical span lasts "
        f"{lengths[len(lengths) // 2] / ms_in_a_unit:g} of them, so they seem to be in {seeming}. "
        "Convert them, or cut the spans into utterances",
    )
