"""Sentence pairs to voice, from a typed table or a gold file without audio."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from speechsyntax.io.tables import beside, read_table, refuse_rows
from speechsyntax.settings.errors import UserError
from speechsyntax.stimuli.gold import LEXICAL, OVERALL, SYNTACTIC, gold_from

if TYPE_CHECKING:
    from speechsyntax.sources.voices import Voice

log = logging.getLogger(__name__)
PAIRS = ("grammatical", "ungrammatical")
READ = ("id", "phenomenon", *PAIRS)
VOICED = (*SYNTACTIC, "synthesiser", "phonemes")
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


def read_pairs(path: Path) -> pd.DataFrame:
    """Columns: id, phenomenon, grammatical, ungrammatical, then the user's own. Indexed by line."""
    table = read_table(path, PAIRS, SYNTACTIC, LEXICAL)
    is_typed = set(PAIRS) <= set(table.columns)
    pairs = _typed_pairs(path, table) if is_typed else _pairs_of_gold(path, table)

    starred = {column: pairs[column].str.match(f"[{STARS}]") for column in PAIRS}
    refuse_rows(
        path,
        starred["grammatical"] & ~starred["ungrammatical"],
        "only the grammatical sentence has a star. Swap the two sentences, or remove the star.",
    )
    for column in PAIRS:
        pairs[column] = _spoken(path, pairs[column])
    refuse_rows(path, pairs.grammatical == pairs.ungrammatical, "the two sentences are the same.")
    return pairs


def _typed_pairs(path: Path, table: pd.DataFrame) -> pd.DataFrame:
    unnamed = pd.Series("pairs", table.index)
    phenomena = table.get("phenomenon", table.get("type", unnamed)).str.lower()
    refuse_rows(path, phenomena.isin(["", OVERALL]), "name the phenomenon, but not 'overall'.")
    pairs = table.assign(id=range(1, len(table) + 1), phenomenon=phenomena)
    read = [*PAIRS, "phenomenon" if "phenomenon" in table else "type"]
    return _with_own(pairs, table.drop(columns=read, errors="ignore"))


def _pairs_of_gold(path: Path, table: pd.DataFrame) -> pd.DataFrame:
    gold = gold_from(table, path)
    if gold.task == "lexical":
        raise UserError(f"{path}: non-words have no spelling to voice. Use BabySLM's audio.")
    refuse_rows(path, table.transcription == "", "the transcription is empty. Fill it in.")
    pairs = gold.trials.drop_duplicates(["phenomenon", "id"])
    pairs = pairs.rename(columns={"good_text": PAIRS[0], "bad_text": PAIRS[1]})
    of_the_voice = ["synthesiser", "phonemes", "good_phonemes", "bad_phonemes"]
    own = gold.own_by_trial().drop(columns=of_the_voice, errors="ignore")
    return _with_own(pairs, own).set_index(pairs.line)


def _with_own(pairs: pd.DataFrame, own: pd.DataFrame) -> pd.DataFrame:
    return beside(pairs[list(READ)], own, taken=VOICED)


def _spoken(path: Path, written: pd.Series) -> pd.Series:
    """Without a linguist's judgement marks, which a voice would read aloud."""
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


def check_pairs(path: Path, pairs: pd.DataFrame, voices: Sequence["Voice"]) -> None:
    """Refuse, before any is voiced, what a voice cannot read or cannot tell apart."""
    for voice in voices:
        unreadable = (pairs.grammatical + " " + pairs.ungrammatical).map(voice.unreadable)
        example = next(filter(None, unreadable), "")
        refuse_rows(path, unreadable != "", voice.cannot_read(example))
        good, bad = (pairs[column].map(lambda t, v=voice: _sound(v, t)) for column in PAIRS)
        refuse_rows(
            path,
            good == bad,
            f"the two sentences have the same phonemes in the voice {voice.name}, so no listener "
            "could tell them apart. Remove the pair, or reword it.",
        )


def as_sentence(text: str) -> str:
    return text if text[-1] in ".?!" else f"{text}."


def _sound(voice: "Voice", text: str) -> str:
    """Stress, pauses and a question's tune can be heard. Spaces and a full stop cannot."""
    return voice.phonemes(as_sentence(text)).replace(" ", "").rstrip(".!")
