"""From a table of sentence pairs, or a gold file without audio, to a benchmark folder."""

import logging
import re
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from speechsyntax.benchmark.gold import LEXICAL, OVERALL, SYNTACTIC, gold_from
from speechsyntax.errors import UserError
from speechsyntax.files import digest
from speechsyntax.tables import read_table, refuse_rows, write_table
from speechsyntax.wav import write_wav

if TYPE_CHECKING:
    from speechsyntax.voices import Voice

log = logging.getLogger(__name__)
PAIRS = ("grammatical", "ungrammatical")
MAX_SENTENCE = 500


def read_pairs(path: Path) -> pd.DataFrame:
    """Columns: id, phenomenon, grammatical, ungrammatical."""
    table = read_table(path, PAIRS, SYNTACTIC, LEXICAL)
    if not set(PAIRS) <= set(table.columns):
        gold = gold_from(table, path)
        if gold.task == "lexical":
            raise UserError(f"{path}: non-words have no spelling to voice. Use BabySLM's audio.")
        refuse_rows(path, table.transcription == "", "the transcription is empty. Fill it in.")
        pairs = gold.trials.drop_duplicates(["phenomenon", "id"])
        return pairs.rename(columns={"good_text": PAIRS[0], "bad_text": PAIRS[1]})[
            ["id", "phenomenon", *PAIRS]
        ]

    phenomena = table.get(
        "phenomenon", table.get("type", pd.Series("pairs", table.index))
    ).str.lower()
    refuse_rows(path, phenomena.isin(["", OVERALL]), "name the phenomenon, but not 'overall'.")
    for column in PAIRS:
        table[column] = table[column].str.split().str.join(" ")
        wordless = table[column].map(lambda text: not any(map(str.isalnum, text)))
        refuse_rows(path, wordless, f"the {column} sentence has no words. Fill it in.")
        refuse_rows(
            path, table[column].str.len() > MAX_SENTENCE, "a sentence is over 500 characters."
        )
    refuse_rows(path, table.grammatical == table.ungrammatical, "the two sentences are the same.")
    pairs = table.assign(id=range(1, len(table) + 1), phenomenon=phenomena)
    return pairs[["id", "phenomenon", *PAIRS]]


def voice_pairs(pairs: pd.DataFrame, voices: list["Voice"], folder: Path) -> None:
    sentences = sorted({*pairs.grammatical, *pairs.ungrammatical})
    stems = _file_stems(sentences)
    rows = []
    for voice in voices:
        for done, sentence in enumerate(sentences, 1):
            ending = "" if sentence[-1] in ".?!" else "."
            write_wav(folder / f"{stems[sentence]}_{voice.name}.wav", voice.say(sentence + ending))
            if done % 100 == 0 or done == len(sentences):
                log.info("%s: %d of %d sentences", voice.name, done, len(sentences))
        rows += [
            (
                pair.id,
                f"{stems[text]}_{voice.name}",
                voice.name,
                pair.phenomenon,
                correct,
                text,
                "Piper",
            )
            for pair in pairs.itertuples()
            for correct, text in ((1, pair.grammatical), (0, pair.ungrammatical))
        ]
    write_table(pd.DataFrame(rows, columns=[*SYNTACTIC, "synthesiser"]), folder / "gold.csv")


def _file_stems(sentences: list[str]) -> dict[str, str]:
    """Names like BabySLM's. Those that a file system could confuse get a hash."""
    stems = pd.Series({s: "_".join(re.findall(r"[A-Za-z0-9]+", s))[:100] for s in sentences})
    confusable = stems.str.lower().duplicated(keep=False) | (stems == "")
    return {s: stem + (digest(s)[:10] if confusable[s] else "") for s, stem in stems.items()}
