"""What every annotation format gives, and what its readers share."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.corpora.annotations.addressees import are_addressees
from speechsyntax.io.tables import refuse_rows

LATEST_MS = 10**10  # over 100 days
# Three quarters of a file's spans must lie beyond one of these for its unit to be doubted.
BRIEFEST_TYPICAL_MS, LONGEST_TYPICAL_MS = 40, 100_000
# ACLEW's is xds@FA1.
ADDRESSEE_TIER = re.compile(r"(?:xds|addressee)s?(?:@|[_ -]+(?!.*@)|$)(?P<speaker>.*)")
# One tier for all speakers, whose intervals hold their labels.
SPEAKER_TIERS = ("speaker", "speakers", "speaker_type", "talker")
# ACLEW's, which mark what was annotated and hold no speech.
BOOKKEEPING_TIER = re.compile(
    r"(code|code_num|context|on_off|notes|remember-me|sampling_type)(_(periodic|random|high.*))?"
)
STRAY = "(stray)"  # as an addressee: its tier or column may give those, but is not read
Interval = tuple[int | None, int | None, str]
CLOCK = r"^(?:(?P<hours>\d+):)?(?P<minutes>\d+):(?P<seconds>[0-5]\d(?:\.\d*)?)$"
WITH_HOURS = r"\d+:\d\d:\d\d(?:\.\d*)?"
GROUPED = r"-?[1-9]\d{0,2}(?:[,.]\d{3})+"


class Span(NamedTuple):
    recording: str  # as the file names it; empty if it does not
    start_ms: int | None  # None if it is not aligned
    end_ms: int | None
    label: str  # of the speaker
    text: str = ""
    addressee: str = ""
    is_dependent: bool = False  # its tier is about another's spans, as glosses are, or the file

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


class Tier(NamedTuple):
    name: str
    intervals: list[Interval]
    parents: tuple[str, ...] = ()  # the tiers that it depends on


def spans_of(recording: str, tiers: Sequence[Tier]) -> list[Span]:
    by_speaker = _addressee_tiers(tiers)
    of_addressees = {tier.name for tier in by_speaker.values()}
    names, spans = {_plain(tier.name) for tier in tiers}, []
    for tier in (tier for tier in tiers if tier.name not in of_addressees):
        name, label, texts = _plain(tier.name), tier.name.strip(), [i[2] for i in tier.intervals]
        if name in SPEAKER_TIERS and not any(" " in text for text in texts):
            spans += [Span(recording, start, end, who) for start, end, who in tier.intervals]
            continue
        has_codes = "xds" in name or are_addressees(set(texts))
        stray = STRAY if not by_speaker and (has_codes or "addressee" in name) else ""
        # An export from ELAN has lost its parents, and only a name such as lex@CHI shows them.
        has_parent = bool(tier.parents) or name.partition("@")[2] in names - {""}
        is_dependent = has_parent or has_codes or bool(BOOKKEEPING_TIER.fullmatch(name))
        for start, end, text in tier.intervals:
            spans.append(Span(recording, start, end, label, text, stray, is_dependent))
    codes = {
        speaker: sorted((a, b, code) for a, b, code in tier.intervals if a is not None and b)
        for speaker, tier in by_speaker.items()
    }
    return [
        span._replace(addressee=span.addressee or _code_at(span, codes.get(_plain(span.label), [])))
        for span in spans
    ]


def _addressee_tiers(tiers: Sequence[Tier]) -> dict[str, Tier]:
    """By the speaker's tier. Of several, only one with ACLEW's own name is read."""
    speakers = {_plain(tier.name) for tier in tiers}
    for tier in (tier for tier in tiers if _plain(tier.name) in SPEAKER_TIERS):
        speakers |= {_plain(who) for _, _, who in tier.intervals}
    found = defaultdict(list)
    for tier in tiers:
        if named := ADDRESSEE_TIER.fullmatch(_plain(tier.name)):
            for speaker in set(map(_plain, tier.parents)) or speakers & {named["speaker"]}:
                found[speaker].append(tier)
    return {
        speaker: tier
        for speaker, several in found.items()
        for tier in several
        if len(several) == 1 or _plain(tier.name) == f"xds@{speaker}"
    }


def _plain(tier: str) -> str:
    return tier.strip().casefold()


def _code_at(span: Span, codes: list[tuple[int, int, str]]) -> str:
    """The one that covers the middle of the span."""
    if span.start_ms is None or span.end_ms is None:
        return ""
    middle = (span.start_ms + span.end_ms) / 2
    place = bisect_right(codes, middle, key=lambda code: code[0])
    return codes[place - 1][2] if place and codes[place - 1][1] > middle else ""


def times_in_ms(path: Path, cells: pd.DataFrame, ms_in_a_unit: int) -> list[list[int]]:
    """For each column. Seconds may also be written as 1:02:03.5, or with a decimal comma."""
    has_points = any(cells[name].str.contains(".", regex=False).any() for name in cells)
    _refuse_minutes_as_hours(path, cells)
    columns = []
    for name, written in cells.items():
        is_doubtful = written.str.contains(",") & has_points
        if ms_in_a_unit == 1:
            is_doubtful |= written.str.fullmatch(GROUPED) & ~written.str.endswith(".000")
        refuse_rows(path, is_doubtful, f"{name} may hold a thousands separator. Save it without.")
        written = written.str.replace(",", ".")
        times = pd.to_numeric(written, errors="coerce") * ms_in_a_unit
        if times.isna().any():
            clock = written.str.extract(CLOCK).astype(float)
            seconds = 3600 * clock.hours.fillna(0) + 60 * clock.minutes + clock.seconds
            times = times.fillna(1000 * seconds)
        refuse_rows(path, ~(times.abs() < LATEST_MS), f"{name} is not a time. Write a number.")
        columns.append(times.round().astype(int).tolist())
    return columns


def _refuse_minutes_as_hours(path: Path, cells: pd.DataFrame) -> None:
    with_hours = cells.apply(lambda written: written.str.fullmatch(WITH_HOURS))
    whole_minutes = with_hours & cells.apply(lambda written: written.str.endswith(":00"))
    if with_hours.equals(whole_minutes):
        refuse_rows(
            path,
            whole_minutes.all(axis=1),
            "its times are in hours and minutes, which is how a spreadsheet takes 1:05. If they "
            "are minutes and seconds, write them as 0:01:05, or in seconds.",
        )
