"""Praat's TextGrid, in its long or short text form: an interval tier for each speaker."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.corpora.annotations.spans import Reader, Span, Tier, milliseconds, spans_of

# A quoted text, a flag or a number. To Praat, all else is a comment, so the two forms are alike.
# praatio is not used: it reads -0.5 as 0.5, and takes no notice of the stated numbers of things.
VALUE = re.compile(r'![^\n]*|("[^"]*(?:""[^"]*)*"|<\w+>|(?<![^\s=])-?\.?\d[\d.eE+-]*(?!\S))')
WAY_OUT = "Open it in Praat, and choose 'Save as text file'"
Values = Iterator[str]


def read(path: Path) -> list[Span]:
    stored = path.read_bytes()
    # Praat itself turns to UTF-16 as soon as a label is not ASCII.
    is_wide = stored.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE))
    try:
        values = filter(None, VALUE.findall(stored.decode("utf-16" if is_wide else "utf-8-sig")))
        form = next(values, "")
        if "chronological" in form:
            raise BrokenFileError(path, f"is in Praat's chronological form. {WAY_OUT}")
        if not form.startswith('"ooTextFile') or not _text(values).startswith("TextGrid"):
            raise ValueError(form)
        _start, _end, has_tiers = _ms(values), _ms(values), next(values) == "<exists>"
        tiers = [_tier(values) for _ in range(int(next(values)) if has_tiers else 0)]
        if next(values, None):
            raise ValueError("it holds more than it says")
    except UnicodeError as error:
        raise BrokenFileError(path, f"is not UTF-8 or UTF-16 text. {WAY_OUT}") from error
    except StopIteration as error:
        cause = "is cut off: it holds fewer tiers or intervals than it says. Copy it again"
        raise BrokenFileError(path, cause) from error
    except ValueError as error:
        raise BrokenFileError(path, f"is not a whole TextGrid in text form. {WAY_OUT}") from error
    return spans_of("", tiers)


def _tier(values: Values) -> Tier:
    kind, name, _start, _end = _text(values), _text(values), _ms(values), _ms(values)
    tier = Tier(name, [])
    for _ in range(int(next(values))):
        if kind != "IntervalTier":
            _point = _ms(values), _text(values)
        elif (interval := (_ms(values), _ms(values), _text(values)))[2]:
            tier.intervals.append(interval)
    return tier


def _text(values: Values) -> str:
    if not (value := next(values)).startswith('"'):
        raise ValueError(value)
    return value[1:-1].replace('""', '"').strip()


def _ms(values: Values) -> int:
    return milliseconds(float(next(values)), 1000)


READER = Reader((".textgrid",), read)
