"""From a table of sentence pairs, or a gold file without audio, to a benchmark folder."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from speechsyntax.io.files import digest
from speechsyntax.io.progress import with_progress
from speechsyntax.io.tables import write_table
from speechsyntax.io.wav import write_wav
from speechsyntax.sources.voices import Voice
from speechsyntax.stimuli.locate import DROPPED
from speechsyntax.stimuli.pairs import READ, VOICED, Pairs
from speechsyntax.stimuli.voiceable import as_sentence, reasons_to_drop

log = logging.getLogger(__name__)


def voice_pairs(read: Pairs, voices: Sequence[Voice], folder: Path) -> None:
    reasons = reasons_to_drop(read, voices)
    pairs, dropped = read.table[reasons == ""], read.table[list(READ)].assign(reason=reasons)
    dropped = dropped[reasons != ""]
    sentences = sorted({*pairs.grammatical, *pairs.ungrammatical})
    stems = _file_stems(sentences)
    rows, others = [], pairs.drop(columns=list(READ))
    names = {(voice, text): f"{stems[text]}_{voice.name}" for voice in voices for text in sentences}
    for (voice, text), name in with_progress(names.items(), "sentences"):
        write_wav(folder / f"{name}.wav", voice.say(as_sentence(text)))
    for voice in voices:
        phonemes = {text: voice.phonemes(as_sentence(text)) for text in sentences}
        rows += [
            (
                pair.id,
                names[voice, text],
                voice.name,
                pair.phenomenon,
                correct,
                text,
                "Piper",
                phonemes[text],
                *own,
            )
            for pair, own in zip(pairs[list(READ)].itertuples(), others.to_numpy(), strict=True)
            for correct, text in ((1, pair.grammatical), (0, pair.ungrammatical))
        ]
    gold = pd.DataFrame(rows, columns=[*VOICED, *others.columns])
    write_table(gold, folder / "gold.csv")
    if read.is_published:
        write_table(dropped, folder / DROPPED)
        for reason, count in dropped.reason.value_counts().items():
            log.info("%d pair(s) that %s are dropped: see %s", count, reason, folder / DROPPED)
    log.info("A voice can misread a word: check the phonemes in %s", folder / "gold.csv")


def _file_stems(sentences: list[str]) -> dict[str, str]:
    """Names like BabySLM's. Those that a file system could confuse get a hash."""
    stems = pd.Series({s: "_".join(re.findall(r"[A-Za-z0-9]+", s))[:100] for s in sentences})
    confusable = stems.str.lower().duplicated(keep=False) | (stems == "")
    return {s: stem + (digest(s)[:10] if confusable[s] else "") for s, stem in stems.items()}
