"""From a table of sentence pairs, or a gold file without audio, to a benchmark folder."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from speechsyntax.io.progress import with_progress
from speechsyntax.io.tables import write_table
from speechsyntax.io.wav import write_wav
from speechsyntax.sources.voices import Voice
from speechsyntax.stimuli.gold import distinct_stems
from speechsyntax.stimuli.locate import DROPPED
from speechsyntax.stimuli.pairs import READ, VOICED, Pairs
from speechsyntax.stimuli.voiceable import as_sentence, reasons_to_drop

log = logging.getLogger(__name__)


def voice_pairs(read: Pairs, voices: Sequence[Voice], folder: Path) -> None:
    reasons = reasons_to_drop(read, voices)
    pairs, dropped = read.table[reasons == ""], read.table[list(READ)].assign(reason=reasons)
    dropped = dropped[reasons != ""]
    sentences = sorted({*pairs.grammatical, *pairs.ungrammatical})
    like_babyslms = {text: "_".join(re.findall(r"[A-Za-z0-9]+", text))[:100] for text in sentences}
    stems = distinct_stems(pd.Series(like_babyslms))
    rows, own_columns = [], pairs.drop(columns=list(READ))
    names = {(voice, text): f"{stems[text]}_{voice.name}" for voice in voices for text in sentences}
    for (voice, text), name in with_progress(names.items(), "sentences"):
        write_wav(folder / f"{name}.wav", voice.say(as_sentence(text)))
    for voice in voices:
        phonemes = {text: voice.phonemes(as_sentence(text)) for text in sentences}
        for pair, own in zip(pairs[list(READ)].itertuples(), own_columns.to_numpy(), strict=True):
            for correct, text in ((1, pair.grammatical), (0, pair.ungrammatical)):
                syntactic = pair.id, names[voice, text], voice.name, pair.phenomenon, correct, text
                rows.append((*syntactic, "Piper", phonemes[text], *own))
    gold = pd.DataFrame(rows, columns=[*VOICED, *own_columns])
    write_table(gold, folder / "gold.csv")
    if read.is_published:
        write_table(dropped, folder / DROPPED)
        for reason, count in dropped.reason.value_counts().items():
            log.info("%d pair(s) that %s are dropped: see %s", count, reason, folder / DROPPED)
    log.info("A voice can misread a word: check the phonemes in %s", folder / "gold.csv")
