"""A linguist's judgement marks, such as the star before an ungrammatical sentence."""

import logging
import re
from pathlib import Path

import pandas as pd

from speechsyntax.io.tables import refuse_rows

log = logging.getLogger(__name__)
MAX_SENTENCE = 500
STARS = "*∗＊⁎✱★"  # noqa: RUF001
MARKS = f"{STARS}?？⁇†#＃%％!✓✔√✗✘"  # noqa: RUF001
JUDGEMENT = re.compile(
    rf"""^(?:\([{MARKS}/]+\)|[{MARKS}][{MARKS}/]*|[@^&]|ᴼᴷ|ᵒᵏ|\s)+  # before the sentence
    | (?<=[\s"'“‘\[])[{MARKS}]+(?=[^\W\d])  # before a word
    | \([{MARKS}]+\) | [{STARS}]+  # anywhere
    | (?<!\d)(?<!\d\s)[#%]+(?!\s?\d)  # away from a number, as in "5%" or "#1"
    """,
    re.VERBOSE,
)
TWO_SENTENCES = re.compile(
    rf"""\([{MARKS}]+\s*\w | [{MARKS}]\(\w  # (*that), *(that)
    | \w\s*/\s*[{MARKS}] | [{MARKS}][^\W\d]+\s*/\s*\w | \{{[^{{}}]*/  # is/*are, *is/are, {{is/are}}
    """,
    re.VERBOSE,
)


def refuse_swapped(path: Path, good: pd.Series, bad: pd.Series) -> None:
    refuse_rows(
        path,
        good.str.match(f"[{STARS}]") & ~bad.str.match(f"[{STARS}]"),
        "only the grammatical sentence has a star. Swap the two sentences, or remove the star.",
    )


def as_spoken(path: Path, written: pd.Series) -> pd.Series:
    """Without the marks, which a voice would read aloud."""
    refuse_rows(
        path,
        written.str.len() > MAX_SENTENCE,
        f"the {written.name} sentence is over {MAX_SENTENCE} characters. Shorten it.",
    )
    refuse_rows(
        path,
        written.map(lambda text: bool(TWO_SENTENCES.search(text))),
        "a mark with brackets or a slash, as in (*that) or is/*are, stands for two sentences. "
        "Write out the one that is meant.",
    )
    spoken = written.map(lambda text: " ".join(JUDGEMENT.sub("", text).split()))
    wordless = spoken.map(lambda text: not any(map(str.isalnum, text)))
    refuse_rows(path, wordless, f"the {written.name} sentence has no words. Fill it in.")
    if marked := written.map(lambda text: bool(JUDGEMENT.search(text))).sum():
        log.info("%s: the marks on %d %s sentence(s) are not voiced", path, marked, written.name)
    return spoken
