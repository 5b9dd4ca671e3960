"""A CHAT transcript as segments: every utterance, and for those dropped, the reason."""

import re
from bisect import bisect_left
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

import pylangacq

from speechsyntax.corpora.recordings import Segment
from speechsyntax.corpora.roles import CHILD_ROLES
from speechsyntax.settings.errors import BrokenFileError
from speechsyntax.settings.schema import Trimming

MAX_TRANSCRIPT_BYTES = 100_000_000
BULLET = re.compile(r"\x15(?:%[^\x15]*?_)?(\d{1,15})_(\d{1,15})-?\x15")
# Bullets, [codes], &=events, pauses, untranscribed stretches and omitted words make no sound.
NOT_SPEECH = re.compile(
    r"\x15[^\x15]*\x15|\[[^\]\[]*\]|&[=*{}]\S*|\([\d:.]+\)|(?<![^\s<])(?:www\b|0\S*)"
)


def read_chat(path: Path, trimming: Trimming, has_media: bool = True) -> list[Segment]:
    chat = _parse(path)
    header = chat.headers()[0]
    roles = {person.code: _last_word(person.role) for person in header.participants}
    kept_roles = {role.casefold() for role in trimming.roles}
    child_roles = {role.casefold() for role in CHILD_ROLES} - kept_roles
    status = ((header.media or {}).get("status") or "").lower()

    segments, child_spans, seen = [], [], set()
    for utterance in chat.utterances():
        if utterance.participant is None:  # a header in mid-file
            continue
        text = (utterance.tiers or {})[utterance.participant]
        bullets = BULLET.findall(text)  # `time_marks` has only the first of several
        start, end = span = (int(bullets[0][0]), int(bullets[-1][1])) if bullets else (0, 0)
        role = roles.get(utterance.participant) or "undeclared"
        has_speech = any(character.isalpha() for character in NOT_SPEECH.sub("", text))
        too_long = end - start > round(1000 * trimming.max_seconds)
        if role.casefold() in child_roles and has_speech and start < end and not too_long:
            child_spans.append(span)
        reasons = {
            "role not kept": role.casefold() not in kept_roles,
            "no bullet": not bullets,
            "no speech": not has_speech,
            "media marked missing or unlinked": status in ("missing", "unlinked"),
            "no media file": not has_media,
            "empty or backward span": end <= start,
            "too short": end - start < round(1000 * trimming.min_seconds),
            "too long": too_long,
            "repeated span": span in seen,
        }
        reason = next((reason for reason, applies in reasons.items() if applies), "")
        if not reason:
            seen.add(span)
        segments.append(Segment(start, end, utterance.participant, role, reason))

    overlaps = _overlap_test(child_spans)
    for segment in segments:
        if not segment.reason and overlaps(segment.start_ms, segment.end_ms):
            segment.overlaps_child = True
            segment.reason = "" if trimming.keep_child_overlap else "overlaps a child"
    return segments


def _last_word(role: str) -> str:
    """In `MOT Ann Lee Mother`, the parser takes only one word as the name."""
    return role.split()[-1] if role.strip() else ""


def _parse(path: Path) -> pylangacq.CHAT:
    try:
        if path.stat().st_size > MAX_TRANSCRIPT_BYTES:
            raise BrokenFileError(path, "is over 100 MB, the limit for a transcript")
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise BrokenFileError(path, "is not UTF-8; save it again as UTF-8") from error
    except OSError as error:
        raise BrokenFileError(path, f"cannot be read ({error.strerror})") from error
    if not text.strip():
        raise BrokenFileError(path, "is empty; fetch it again")
    if text.lstrip().startswith("<"):
        raise BrokenFileError(path, "is a web page, perhaps a login page; fetch it again")
    # The strict reader refuses a third of CHILDES for faults in tiers that we do not use.
    chat = pylangacq.CHAT.from_strs(
        [text], parallel=False, strict=False, mor_tier=None, gra_tier=None
    )
    if not chat.headers()[0].participants:
        raise BrokenFileError(path, "has no @Participants line, so it is not a CHAT transcript")
    return chat


def _overlap_test(spans: list[tuple[int, int]]) -> Callable[[int, int], bool]:
    spans = sorted(spans)
    starts = [start for start, _ in spans]
    latest_ends = [0, *accumulate((end for _, end in spans), max)]
    return lambda start, end: latest_ends[bisect_left(starts, end)] > start
