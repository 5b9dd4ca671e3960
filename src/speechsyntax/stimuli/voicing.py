"""From a table of sentence pairs, or a gold file without audio, to a benchmark folder."""

import logging
import re
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import pandas as pd
import py3langid

from speechsyntax.config.errors import UserError
from speechsyntax.io.progress import with_progress
from speechsyntax.io.tables import refuse_rows, write_table
from speechsyntax.io.wav import write_wav
from speechsyntax.sources.voices import Voice
from speechsyntax.stimuli.gold import distinct_stems
from speechsyntax.stimuli.locate import DROPPED
from speechsyntax.stimuli.pairs import READ, VOICED, Pairs

CODE = re.compile(r"([a-z]{2,3})(?:[-_].*)?")
SAME_LANGUAGE = {"cmn": "zh", "nb": "no"}  # from eSpeak's codes
NO_LANGUAGE = "zxx"
# Another language must lead by this much log-probability. Few words, or invented ones, give less.
CLEAR_LEAD = 25
WORDS_JUDGED = 500
READ_ALIKE, SOUND_ALIKE = "read alike", "sound alike"
log = logging.getLogger(__name__)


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


def reasons_to_drop(pairs: Pairs, voices: Sequence[Voice]) -> pd.Series:
    """For each pair; empty to keep it. In a typed table, such a pair is refused instead."""
    path, table = pairs.path, pairs.table
    reasons = pd.Series("", table.index)
    for voice in voices:
        unreadable = (table.grammatical + " " + table.ungrammatical).map(voice.unreadable)
        example = next(filter(None, unreadable), "")
        refuse_rows(path, unreadable != "", voice.cannot_read(example))
        check_language(pairs, voice)
        sound = cache(partial(_sound, voice))
        is_alike = table.grammatical.map(sound) == table.ungrammatical.map(sound)
        refuse_rows(
            path,
            is_alike & (not pairs.is_published),
            f"the two sentences have the same phonemes in the voice {voice.name}, so no listener "
            "could tell them apart. Remove the pair, or reword it.",
        )
        reasons[is_alike] = SOUND_ALIKE
    reasons[table.grammatical == table.ungrammatical] = READ_ALIKE
    if (reasons != "").all():
        raise UserError(f"{path}: in every pair the two sentences sound alike. Use another set.")
    return reasons


def as_sentence(text: str) -> str:
    return text if text[-1] in ".?!" else f"{text}."


def _sound(voice: Voice, text: str) -> str:
    """Stress, pauses and a question's tune can be heard. Spaces and a full stop cannot."""
    return voice.phonemes(as_sentence(text)).replace(" ", "").rstrip(".!")


def voice_pairs(read: Pairs, voices: Sequence[Voice], folder: Path, threads: int = 1) -> None:
    """Each thread says sentences of its own, so the sound does not depend on their number."""
    reasons = reasons_to_drop(read, voices)
    pairs, dropped = read.table[reasons == ""], read.table[list(READ)].assign(reason=reasons)
    dropped = dropped[reasons != ""]
    sentences = sorted({*pairs.grammatical, *pairs.ungrammatical})
    like_babyslms = {text: "_".join(re.findall(r"[A-Za-z0-9]+", text))[:100] for text in sentences}
    stems = distinct_stems(pd.Series(like_babyslms))
    rows, own_columns = [], pairs.drop(columns=list(READ))
    names = {(voice, text): f"{stems[text]}_{voice.name}" for voice in voices for text in sentences}
    pool = ThreadPoolExecutor(threads)
    try:
        jobs = [pool.submit(_write, *said, folder / f"{name}.wav") for said, name in names.items()]
        for job in with_progress(jobs, "sentences"):
            job.result()
    finally:
        pool.shutdown(cancel_futures=True)  # or Ctrl-C would wait for every sentence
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


def _write(voice: Voice, text: str, file: Path) -> None:
    write_wav(file, voice.say(as_sentence(text)))
