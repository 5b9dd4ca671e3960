"""From one recording's spans to its segments: all of them, and for those dropped, the reason."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from speechsyntax.config.errors import BrokenFileError, some_of
from speechsyntax.config.schema import Corpus, Trimming
from speechsyntax.corpora.annotations.addressees import addressee_codes
from speechsyntax.corpora.annotations.spans import Span
from speechsyntax.corpora.recordings import NO_MEDIA, PASSED_OVER, TWICE, UNKNOWN_LABEL, Segment
from speechsyntax.corpora.roles import ANY_SPEECH, UNLABELLED, child_roles, roles_of, wanted_labels
from speechsyntax.corpora.trimming import (
    NOT_SPEECH,
    TOO_SHORT,
    first_that_applies,
    mark_child_overlap,
    overlap_test,
    span_faults,
)
from speechsyntax.store.listing import printable

COUNTED_ONCE = "overlaps kept speech, and is counted there"
# What Praat, forced aligners and voice detectors write in a pause.
PAUSES = (
    "#", "sil", "silent", "silence", "sp", "<p:>", "<sil>", "pause", "non-speech", "nonspeech",
    "non_speech", "no speech",
)  # fmt: skip
NUMBERED = re.compile(r"0\d")  # as in 01. In CHAT, 0 starts a word that is not said
MOST_LABELS_SHOWN = 20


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
                f"the recording is {TWICE}, differently: in {printable(str(first.path))} and "
                f"{printable(str(second.path))}. Put one, or its folder, in `exclude`, by its path "
                "inside the corpus",
            )
    # An export may have lost the addressees.
    accounts.sort(key=lambda a: (not any(span.addressee for span in a.spans), -len(a.spans)))
    spans, known = [], set[tuple[int, int, str]]()
    for account in accounts:
        spans += [s for s in account.spans if (*s.times, roles[s.label] or s.label) not in known]
        known |= account.claims
    return spans


def segments_of(
    by_file: Mapping[Path, Sequence[Span]], corpus: Corpus, has_media: bool = True
) -> list[Segment]:
    roles = roles_of({span.label for listed in by_file.values() for span in listed}, corpus)
    spoken, passed_over = _speakers_spans(by_file, roles)
    spans = one_account(spoken, roles)
    wanted, children = wanted_labels(roles, corpus.trimming), child_roles(corpus.trimming)
    if not wanted:
        _refuse_unknown(next(iter(by_file)), spans, roles, corpus)
    pauses = {*PAUSES, *(text.strip().casefold() for text in corpus.pauses or ())} - {""}
    # Until a recording is transcribed, a mark such as `0.` only holds the place.
    texts = [s.text for s in spans if s.label in wanted and s.text.casefold() not in {"", *pauses}]
    is_transcribed = 2 * sum(map(_has_words, texts)) >= len(texts)
    addressees = addressee_codes(",".join(corpus.addressees))

    segments, child_spans, seen = [], [], set()
    for span in spans:
        role, (start, end) = roles[span.label], span.times
        is_wanted = span.label in wanted
        is_wordless = is_transcribed and bool(span.text) and not _has_words(span.text)
        is_pause = span.text.casefold() in pauses
        if role.casefold() in children and not is_pause:
            child_spans.append((start, end))
        codes = addressee_codes(span.addressee)
        reasons = {
            UNKNOWN_LABEL: not role,
            "repeats the other labels": span.label.casefold() == ANY_SPEECH and not is_wanted,
            "role not kept": not is_wanted,
            "not aligned": span.start_ms is None or span.end_ms is None,
            "no speech": is_wordless or is_pause,
            "addressee not annotated": bool(addressees) and not codes,
            f"addressee {','.join(sorted(codes))[:20]}": bool(addressees and codes - addressees),
            NO_MEDIA: not has_media,
            "before the start of the media": start < 0,
            **span_faults(start, end, corpus.trimming),
            "repeated span": (start, end) in seen,
        }
        if not (reason := first_that_applies(reasons)):
            seen.add((start, end))
        label = span.label or UNLABELLED
        segments.append(Segment(start, end, label, role or label, reason))

    segments.sort(key=lambda segment: (segment.start_ms, -segment.end_ms))
    mark_child_overlap(segments, child_spans, corpus.trimming)
    others = [Segment(speaker=span.label, reason=PASSED_OVER) for span in passed_over]
    return _without_overlaps(segments, corpus.trimming) + others


def _speakers_spans(
    by_file: Mapping[Path, Sequence[Span]], roles: Mapping[str, str]
) -> tuple[dict[Path, list[Span]], list[Span]]:
    """Those, and the rest: such as glosses, or word counts in a table beside the speakers'."""
    labelled = {path for path, spans in by_file.items() if any(span.label for span in spans)}
    spoken, rest = {path: list[Span]() for path in by_file}, list[Span]()
    for path, spans in by_file.items():
        names_nobody = bool(labelled) and path not in labelled
        for span in spans:
            is_spoken = roles[span.label] or not (span.is_dependent or names_nobody)
            (spoken[path] if is_spoken else rest).append(span)
    return spoken, rest


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, NOT_SPEECH.sub("", text))) or bool(NUMBERED.match(text))


def _without_overlaps(segments: list[Segment], trimming: Trimming) -> list[Segment]:
    """Spans that overlap become one, so that no sentence loses its start. They come in order."""
    found, last = [], None
    for segment in segments:
        if not segment.reason and last and segment.start_ms < last.end_ms:
            shared_until = min(segment.end_ms, last.end_ms)
            found.append(
                replace(segment, end_ms=shared_until, reason=COUNTED_ONCE, overlaps_child=False)
            )
            if segment.end_ms - last.start_ms <= round(1000 * trimming.max_seconds):
                last.end_ms = max(last.end_ms, segment.end_ms)
                last.overlaps_child |= segment.overlaps_child
                continue
            segment = replace(segment, start_ms=shared_until)  # or the two would be too long
            if span_faults(segment.start_ms, segment.end_ms, trimming)[TOO_SHORT]:
                segment.reason = TOO_SHORT
        found.append(segment)
        last = last if segment.reason else segment
    return found


def _refuse_unknown(
    path: Path, spans: Sequence[Span], roles: Mapping[str, str], corpus: Corpus
) -> None:
    labels, stated = sorted({s.label for s in spans}), set(map(str.casefold, corpus.speakers))
    # A diariser writes no text, so SPEECH with a text is somebody's tier.
    tiers = {s.label for s in spans if s.text and s.label.casefold() in {ANY_SPEECH} - stated}
    unknown = [label for label in labels if not roles[label] or label in tiers]
    if not unknown:
        return
    named = [json.dumps(label or UNLABELLED, ensure_ascii=False) for label in unknown]
    blanks = ", ".join(f"{name}: ROLE" for name in named[:MOST_LABELS_SHOWN])
    found = some_of([label or UNLABELLED for label in labels], MOST_LABELS_SHOWN)
    raise BrokenFileError(
        path,
        f"has the tiers or labels {found}, and none is known as an adult's. Say who is who in the "
        f"corpus's setting `speakers: {{{blanks}}}`, where ROLE is Adult, Child or Other. For "
        "`speechsyntax segments`, write --speakers LABEL=ROLE",
    )
