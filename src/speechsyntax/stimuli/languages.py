"""Whether a voice's language fits a text. An English voice reads German without complaint."""

import re
from collections.abc import Iterable

import pandas as pd
import py3langid

from speechsyntax.config.errors import UserError
from speechsyntax.io.tables import refuse_rows
from speechsyntax.sources.voices import Voice
from speechsyntax.stimuli.pairs import Pairs

CODE = re.compile(r"([a-z]{2,3})(?:[-_].*)?")
SAME_LANGUAGE = {"cmn": "zh", "nb": "no"}  # from eSpeak's codes
NO_LANGUAGE = "zxx"
# Another language must lead by this much log-probability. Few words, or invented ones, give less.
CLEAR_LEAD = 25
WORDS_JUDGED = 500


def check_language(pairs: Pairs, voice: Voice) -> None:
    ours, table = _language(voice.language), pairs.table
    way_out = "Choose voices of its language, under benchmark.voices or with --voices"
    stated = table.get("language", pd.Series("", table.index)).map(_language)
    # Labs also write such things as "eng" or "L1" there, which the text must then settle.
    stated = stated.where((stated == ours) | (stated.str.len() == 2), "")
    refuse_rows(
        pairs.path,
        ~stated.isin(["", ours]),
        f"the voice {voice.name} speaks {ours}, and not this pair's language. {way_out}.",
    )
    unstated = table[stated == ""]
    for phenomenon, rows in [("", unstated), *unstated.groupby("phenomenon")]:
        if other := _clearly_other(rows.grammatical, ours):
            which = f"the sentences of {phenomenon}" if phenomenon else "the sentences"
            raise UserError(
                f"{pairs.path}: {which} seem to be in the language '{other}', but the voice "
                f"{voice.name} speaks '{ours}'. {way_out}. If the voice is right, add a column "
                f"`language` that says {ours}."
            )


def _language(code: str) -> str:
    """Empty if it is no code."""
    found = CODE.fullmatch(code.lower())
    return SAME_LANGUAGE.get(found[1], found[1]) if found else ""


def _clearly_other(sentences: Iterable[str], language: str) -> str:
    # Each word once, or a template's few words would count as ever more evidence.
    words = list(dict.fromkeys(word for text in sentences for word in text.casefold().split()))
    scores = dict(py3langid.rank(" ".join(words[:WORDS_JUDGED])))
    best = max(scores, key=scores.__getitem__)
    lead = scores[best] - scores.get(language, scores[best])
    return best if lead > CLEAR_LEAD and best != NO_LANGUAGE else ""
