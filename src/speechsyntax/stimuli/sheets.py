"""What a lab's own table of pairs may call its columns, and the judgement marks in its cells."""

import logging
import re
from pathlib import Path

import pandas as pd

from speechsyntax.io.tables import read_table, refuse_errors, refuse_rows
from speechsyntax.stimuli.gold import ITEM, LEXICAL, OVERALL, SYNTACTIC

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
# As in a paper: (12), (3.1a), (12) a. and 12a. before the sentence, or (12a) after it.
EXAMPLE_NUMBER = re.compile(
    r"^\(\d[\d.]*[a-z]?['′’]*\)(?:\s*\(?[a-z][.)])?\s*"  # noqa: RUF001
    r"|^\d+\.?[a-z][.):]\s*|\s\(\d[\d.]*[a-z]\)$",
    re.IGNORECASE,
)
# Or else an ordinal, as in "1. Mai", an initial, or an optional word.
PERHAPS_A_NUMBER = (
    r"(?:\d+[.)]|\d+\.?[a-z]|\[\d+[a-z]?\]|\(?[a-zA-D][.)]|\([ivx]+\))\s|[a-z][.)][A-Z][a-z]"
    rf"|[{MARKS}]+\s*\(\d"
)
PAIRS = ("grammatical", "ungrammatical")
AUDIO = ("grammatical_audio", "ungrammatical_audio")
PHENOMENON = ("phenomenon", "condition", "type", "paradigm", "uid")  # the first that is there
AUDIO_NOUNS = ("audio", "audio_file", "file", "filename", "path", "wav", "recording", "clip")
SIDES = (("grammatical", "good", "acceptable"), ("ungrammatical", "bad", "unacceptable"))


def spoken_pairs(path: Path, table: pd.DataFrame) -> dict[str, pd.Series]:
    """The two columns without example numbers and marks, which a voice would read aloud."""
    good, bad = (_unnumbered(path, table[column]) for column in PAIRS)
    refuse_rows(
        path,
        good.str.match(f"[{STARS}]") & ~bad.str.match(f"[{STARS}]"),
        "only the grammatical sentence has a star. Swap the two sentences, or remove the star.",
    )
    return dict(zip(PAIRS, (_unmarked(path, good), _unmarked(path, bad)), strict=True))


def _unnumbered(path: Path, written: pd.Series) -> pd.Series:
    refuse_errors(path, written)
    if numbered := written.str.contains(EXAMPLE_NUMBER).sum():
        log.info("%s: the numbers of %d %s example(s) are not voiced", path, numbered, written.name)
    written = written.str.replace(EXAMPLE_NUMBER, "", regex=True)
    refuse_rows(
        path,
        written.str.match(PERHAPS_A_NUMBER),
        f"the {written.name} sentence may start with an example's number or letter. Remove it or, "
        "if it is to be said, write it as a word.",
    )
    return written


def _unmarked(path: Path, written: pd.Series) -> pd.Series:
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


def _with(nouns: tuple[str, ...], sides: tuple[str, ...]) -> list[str]:
    return [name for s in sides for noun in nouns for name in (f"{s}_{noun}", f"{noun}_{s}")]


OTHER_NAMES = {
    **{sides[0]: [*_with(("sentence", "text"), sides), *sides] for sides in SIDES},
    **{f"{s[0]}_audio": _with(AUDIO_NOUNS, s) for s in SIDES},
    ITEM: ["item_id", "itemid", "item_number", "item_no"],
}


def read_sheet(path: Path) -> pd.DataFrame:
    """Sentences, recordings, or a gold file."""
    return read_table(path, PAIRS, AUDIO, SYNTACTIC, LEXICAL, other_names=OTHER_NAMES)


def with_phenomena(path: Path, table: pd.DataFrame) -> pd.DataFrame:
    """A column under a name of the user's own, such as `condition`, also stays as it is."""
    column = next((name for name in PHENOMENON if name in table), "")
    for grouping in table.columns.intersection([column, ITEM]):
        refuse_errors(path, table[grouping])
    phenomena = table.get(column, pd.Series("pairs", table.index)).str.lower()
    refuse_rows(
        path,
        phenomena.isin(["", OVERALL]),
        f"name the phenomenon in the column {column}, but not 'overall'.",
    )
    return table.drop(columns=["type"] if column == "type" else []).assign(phenomenon=phenomena)
