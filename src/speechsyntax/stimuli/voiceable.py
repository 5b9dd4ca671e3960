"""Which pairs a voice can read and tell apart. It is settled before any is voiced."""

from collections.abc import Sequence
from functools import cache, partial

import pandas as pd

from speechsyntax.config.errors import UserError
from speechsyntax.io.tables import refuse_rows
from speechsyntax.sources.voices import Voice
from speechsyntax.stimuli.languages import check_language
from speechsyntax.stimuli.pairs import Pairs

READ_ALIKE, SOUND_ALIKE = "read alike", "sound alike"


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
