"""ELAN's .eaf: a tier for each speaker."""

from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pympi

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.corpora.annotations.spans import (
    Interval,
    Reader,
    Span,
    Tier,
    milliseconds,
    spans_of,
)


def read(path: Path) -> list[Span]:
    try:
        eaf = pympi.Eaf(path, suppress_version_warning=True)
        recording, origin_ms = _linked_media(eaf)
        tiers = [
            Tier(name, _intervals(eaf, name, origin_ms), _parents(eaf, name)) for name in eaf.tiers
        ]
    except OSError:
        raise
    except Exception as error:  # pympi raises no narrower class
        raise BrokenFileError(path, "is not a whole ELAN file. Save it again in ELAN") from error
    if (unit := eaf.header.get("TIME_UNITS", "milliseconds")) != "milliseconds":
        raise BrokenFileError(path, f"its times are in {unit}. Save it again in today's ELAN")
    return spans_of(recording, tiers)


def _linked_media(eaf: Any) -> tuple[str, int]:
    """Its name, and the time in it at which the annotations' clock starts."""
    linked = sorted(
        eaf.media_descriptors, key=lambda link: "audio" not in link.get("MIME_TYPE", "")
    )
    media = linked[0] if linked else {}
    address = media.get("RELATIVE_MEDIA_URL") or media.get("MEDIA_URL", "")
    return unquote(address), int(media.get("TIME_ORIGIN", 0))


def _parents(eaf: Any, tier: str) -> tuple[str, ...]:
    parent = eaf.tiers[tier][2].get("PARENT_REF") if tier in eaf.tiers else None
    return (parent, *_parents(eaf, parent)) if parent else ()


def _intervals(eaf: Any, tier: str, origin_ms: int) -> list[Interval]:
    def time(slot: str) -> int | None:
        value = eaf.timeslots[slot]
        return None if value is None else milliseconds(value + origin_ms, 1)

    aligned, symbolic, _, _ = eaf.tiers[tier]
    found = [annotation[:3] for annotation in aligned.values()]
    found += [(*_slots_of(eaf, parent), text) for parent, text, _, _ in symbolic.values()]
    return [(time(start), time(end), text.strip()) for start, end, text in found]


def _slots_of(eaf: Any, annotation: str) -> tuple[str, str]:
    """Its start and end. pympi's lookup fails under a dependent tier that has times of its own."""
    aligned, symbolic, _, _ = eaf.tiers[eaf.annotations[annotation]]
    if annotation in aligned:
        return aligned[annotation][:2]
    return _slots_of(eaf, symbolic[annotation][0])


READER = Reader((".eaf",), read)
