"""A CHAT transcript as segments: every utterance, and for those dropped, the reason."""

import re
from pathlib import Path

import pylangacq

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.config.schema import Trimming
from speechsyntax.corpora.kando_rule import kando_segments
from speechsyntax.corpora.recordings import NO_MEDIA, Segment
from speechsyntax.corpora.roles import child_roles, kept_roles
from speechsyntax.corpora.trimming import (
    NOT_SPEECH,
    TOO_LONG,
    first_that_applies,
    mark_child_overlap,
    span_faults,
)

MAX_TRANSCRIPT_BYTES = 100_000_000
BULLET = re.compile(r"\x15(?:%[^\x15]*?_)?(\d{1,15})_(\d{1,15})-?\x15")


def read_chat(path: Path, trimming: Trimming, has_media: bool = True) -> list[Segment]:
    text = _text_of(path)
    chat = _parse(path, text)
    header = chat.headers()[0]
    roles = {person.code: _last_word(person.role) for person in header.participants}
    if trimming.rule == "kando":
        return kando_segments(text, roles, trimming, has_media)
    kept, children = kept_roles(trimming), child_roles(trimming)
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
        faults = span_faults(start, end, trimming)
        if role.casefold() in children and has_speech and not faults[TOO_LONG]:
            child_spans.append(span)
        reasons = {
            "role not kept": role.casefold() not in kept,
            "no bullet": not bullets,
            "no speech": not has_speech,
            "media marked missing or unlinked": status in ("missing", "unlinked"),
            NO_MEDIA: not has_media,
            **faults,
            "repeated span": span in seen,
        }
        reason = first_that_applies(reasons)
        if not reason:
            seen.add(span)
        segments.append(Segment(start, end, utterance.participant, role, reason))

    mark_child_overlap(segments, child_spans, trimming)
    return segments


def _last_word(role: str) -> str:
    """The role itself. In `MOT Ann Lee Mother`, the parser takes only one word as the name."""
    return role.split()[-1] if role.strip() else ""


def _text_of(path: Path) -> str:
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
    return text


def _parse(path: Path, text: str) -> pylangacq.CHAT:
    # The strict reader refuses a third of CHILDES for faults in tiers that we do not use.
    chat = pylangacq.CHAT.from_strs(
        [text], parallel=False, strict=False, mor_tier=None, gra_tier=None
    )
    if not chat.headers()[0].participants:
        raise BrokenFileError(path, "has no @Participants line, so it is not a CHAT transcript")
    return chat
