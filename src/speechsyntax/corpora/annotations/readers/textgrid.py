"""Praat's TextGrid, in its long or short text form: an interval tier for each speaker."""

import codecs
import re
from pathlib import Path
from typing import Any

from praatio.utilities.constants import INTERVAL_TIER
from praatio.utilities.errors import PraatioException
from praatio.utilities.textgrid_io import parseTextgridStr

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.corpora.annotations.spans import Reader, Span, Tier, milliseconds, spans_of

# A quoted text, a flag or a number. To Praat, all else in the file is a comment.
VALUE = re.compile(r'"[^"]*(?:""[^"]*)*"|<exists>|(?<![^\s=])-?\.?\d[\d.e+-]*(?!\S)')
WAY_OUT = "Open it in Praat, and choose 'Save as text file'"


def read(path: Path) -> list[Span]:
    stored = path.read_bytes()
    # Praat itself turns to UTF-16 as soon as a label is not ASCII.
    is_wide = stored.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE))
    try:
        text = stored.decode("utf-16" if is_wide else "utf-8-sig")
        parsed = parseTextgridStr(_in_short_form(text), includeEmptyIntervals=True)
        tiers = [_tier(path, tier) for tier in parsed["tiers"] if tier["class"] == INTERVAL_TIER]
    except UnicodeError as error:
        raise BrokenFileError(path, f"is not UTF-8 or UTF-16 text. {WAY_OUT}") from error
    except (PraatioException, ValueError, LookupError, AttributeError) as error:
        raise BrokenFileError(path, f"is not a whole TextGrid in text form. {WAY_OUT}") from error
    return spans_of("", tiers)


def _in_short_form(text: str) -> str:
    """Its values alone. In the long form, praatio reads -0.5 as 0.5, and cannot read 2e-05."""
    _file_type, kind, *values = VALUE.findall(text)
    return "\n".join(['"ooTextFile short"', kind, "", *values, ""])


def _tier(path: Path, tier: dict[str, Any]) -> Tier:
    intervals = [(_ms(start), _ms(end), text.strip()) for start, end, text in tier["entries"]]
    # Praat fills a tier to its end with empty intervals. Some scripts write none.
    is_filled = not all(text for _, _, text in intervals)
    if is_filled and intervals[-1][1] < _ms(tier["xmax"]) - 1:
        raise BrokenFileError(path, f"is cut off in the tier {tier['name']!r}. Copy it again")
    return Tier(tier["name"], [interval for interval in intervals if interval[2]])


def _ms(seconds: str | float) -> int:
    return milliseconds(float(seconds), 1000)


READER = Reader((".textgrid",), read)
