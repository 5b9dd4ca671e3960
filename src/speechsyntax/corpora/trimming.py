"""The rules for keeping an utterance that all annotated corpora share."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from itertools import accumulate

from speechsyntax.config.schema import Trimming
from speechsyntax.corpora.recordings import Segment

TOO_SHORT, TOO_LONG = "too short", "too long"
# Bullets, [codes], &=events, pauses, untranscribed stretches and omitted words make no sound.
NOT_SPEECH = re.compile(
    r"\x15[^\x15]*\x15|\[[^\]\[]*\]|&[=*{}]\S*|\([\d:.]+\)|(?<![^\s<])(?:www\b|0\S*)"
)


def span_faults(start_ms: int, end_ms: int, trimming: Trimming) -> dict[str, bool]:
    return {
        "empty or backward span": end_ms <= start_ms,
        TOO_SHORT: end_ms - start_ms < round(1000 * trimming.min_seconds),
        TOO_LONG: end_ms - start_ms > round(1000 * trimming.max_seconds),
    }


def first_that_applies(reasons: dict[str, bool]) -> str:
    return next((reason for reason, applies in reasons.items() if applies), "")


def mark_child_overlap(
    segments: list[Segment], child_spans: Iterable[tuple[int, int]], trimming: Trimming
) -> None:
    overlaps = overlap_test([(a, b) for a, b in child_spans if a < b])
    for segment in segments:
        if not segment.reason and overlaps(segment.start_ms, segment.end_ms):
            segment.overlaps_child = True
            segment.reason = "" if trimming.keep_child_overlap else "overlaps a child"


def overlap_test(spans: list[tuple[int, int]]) -> Callable[[int, int], bool]:
    spans = sorted(spans)
    starts = [start for start, _ in spans]
    latest_ends = [0, *accumulate((end for _, end in spans), max)]
    return lambda start, end: latest_ends[bisect_left(starts, end)] > start
