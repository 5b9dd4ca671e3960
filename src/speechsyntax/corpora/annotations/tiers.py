"""From tiers, as Praat and ELAN have them, to spans."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from speechsyntax.corpora.annotations.spans import Span

ADDRESSEE_TIER = "xds@"  # and then the speaker's tier, in the ACLEW scheme
# One tier for all speakers, whose intervals hold their labels.
SPEAKER_TIERS = ("speaker", "speakers", "speaker_type", "talker")
# ACLEW's, which mark what was annotated and hold no speech.
BOOKKEEPING_TIERS = ("code", "code_num", "context", "on_off", "notes", "remember-me")
Interval = tuple[int | None, int | None, str]


class Tier(NamedTuple):
    name: str
    intervals: list[Interval]
    is_dependent: bool = False


def spans_of(recording: str, tiers: Sequence[Tier]) -> list[Span]:
    addressed: dict[str, list[tuple[int, int, str]]] = defaultdict(list)
    spans = []
    for tier in tiers:
        name = tier.name.strip().casefold()
        if name.startswith(ADDRESSEE_TIER):
            addressed[name.removeprefix(ADDRESSEE_TIER)] += sorted(
                (start, end, code)
                for start, end, code in tier.intervals
                if start is not None and end is not None
            )
        elif name in SPEAKER_TIERS and not any(" " in text for _, _, text in tier.intervals):
            spans += [Span(recording, start, end, who) for start, end, who in tier.intervals]
        elif name not in BOOKKEEPING_TIERS:
            is_dependent = tier.is_dependent or "@" in name
            spans += [
                Span(recording, start, end, tier.name.strip(), text, is_dependent=is_dependent)
                for start, end, text in tier.intervals
            ]
    return [
        span._replace(addressee=_code_at(span, addressed[span.label.casefold()])) for span in spans
    ]


def _code_at(span: Span, codes: list[tuple[int, int, str]]) -> str:
    """The one that covers the middle of the span."""
    if span.start_ms is None or span.end_ms is None:
        return ""
    middle = (span.start_ms + span.end_ms) / 2
    place = bisect_right(codes, middle, key=lambda code: code[0])
    return codes[place - 1][2] if place and codes[place - 1][1] > middle else ""
