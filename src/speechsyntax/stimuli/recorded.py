"""Pairs that people recorded, from a table of their files to a benchmark folder."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from speechsyntax.config.errors import BrokenFileError, UserError, refuse_all
from speechsyntax.corpora.inventory import AUDIO_SUFFIXES
from speechsyntax.io.audio import read_audio
from speechsyntax.io.tables import beside, refuse_rows, write_table
from speechsyntax.io.wav import write_wav
from speechsyntax.stimuli.gold import ITEM, SYNTACTIC, UNTRANSCRIBED, distinct_stems
from speechsyntax.stimuli.locate import MAX_STIMULUS_SECONDS
from speechsyntax.stimuli.sheets import (
    AUDIO,
    PAIRS,
    SIDES,
    read_sheet,
    spoken_pairs,
    with_phenomena,
)

SPEAKER = ("speaker", "voice", "talker")  # the first that is there
READ = ("id", "phenomenon", "voice", *AUDIO, *PAIRS)


def names_recordings(table: pd.DataFrame) -> bool:
    is_gold = set(SYNTACTIC) <= set(table)
    return not is_gold and len(_columns_of_files(table)) > 1


def read_recorded(path: Path) -> pd.DataFrame:
    """The columns READ, then the user's own. A row is one speaker's two clips of a pair."""
    table = with_phenomena(path, _with_audio_columns(path, read_sheet(path)))
    speaker = next((name for name in SPEAKER if name in table), None)
    if not speaker:
        raise UserError(f"{path}: names recordings, but has no column speaker. Add it.")
    refuse_rows(path, table[speaker] == "", "the speaker is not named. Fill it in.")
    for column in AUDIO:
        table[column] = table[column].str.replace("\\", "/")
        lost = [name for name in table[column] if not (path.parent / name).is_file()]
        refuse_rows(
            path,
            table[column].isin(lost),
            f"there is no file {next(iter(lost), '')!r}. Paths start from the table's folder.",
        )
    good, bad = (table[column] for column in AUDIO)
    refuse_rows(path, good == bad, "the two files are the same. Name one for each sentence.")
    again = table.duplicated(["phenomenon", *AUDIO])
    refuse_rows(path, again, "an earlier row has the same two files. Remove one.")

    # Anna and anna are one person.
    voices = table[speaker].groupby(table[speaker].str.casefold()).transform("first")
    pairs = table.assign(voice=voices, **_sentences(path, table))
    own = table.drop(columns=["phenomenon", "voice", *AUDIO, *PAIRS], errors="ignore")
    if not set(PAIRS) <= set(table):
        own[UNTRANSCRIBED] = "true"
        if ITEM not in own and voices.nunique() > 1:  # they may all have read one list
            own[ITEM] = (pairs.groupby(["phenomenon", "voice"]).cumcount() + 1).astype(str)
    same = list(PAIRS) if set(PAIRS) <= set(table) else [ITEM if ITEM in table else AUDIO[0]]
    return beside(pairs.assign(id=_ids(pairs, same))[list(READ)], own, taken=SYNTACTIC)


def files_of(path: Path, pairs: pd.DataFrame) -> dict[str, Path]:
    return {name: path.parent / name for name in sorted({*pairs[AUDIO[0]], *pairs[AUDIO[1]]})}


def write_benchmark(path: Path, folder: Path) -> None:
    pairs = read_recorded(path)
    files = files_of(path, pairs)
    names = _plain_names(files)
    broken = []
    for name, file in files.items():
        try:
            audio = read_audio(file, MAX_STIMULUS_SECONDS)
            write_wav(folder / f"{names[name]}.wav", audio / max(1, np.abs(audio).max()))
        except BrokenFileError as error:
            broken.append(str(error))
    refuse_all(f"{path}: these recordings are broken; replace them:", broken)
    sides = [
        pairs.assign(
            filename=pairs[audio].map(names),
            type=pairs.phenomenon,
            correct=int(text == PAIRS[0]),
            transcription=pairs[text],
        )
        for audio, text in zip(AUDIO, PAIRS, strict=True)
    ]
    gold = pd.concat(sides).sort_index(kind="stable")
    write_table(gold[[*SYNTACTIC, *pairs.columns[len(READ) :]]], folder / "gold.csv")


def _columns_of_files(table: pd.DataFrame) -> list[str]:
    def names_files(name: str) -> bool:
        cells = table[name].str.lower()
        return bool((cells != "" if name in AUDIO else cells.str.endswith(AUDIO_SUFFIXES)).any())

    return list(filter(names_files, table.columns))


def _with_audio_columns(path: Path, table: pd.DataFrame) -> pd.DataFrame:
    """Each is known by its cells, and by a word such as `good` in its name."""
    columns = _columns_of_files(table)
    sides = [[c for c in columns if {*re.split(r"[\W_]", c)} & {*words}] for words in SIDES]
    if any(len(side) != 1 for side in sides):
        raise UserError(
            f"{path}: the columns {', '.join(columns)} name recordings, but not which is which. "
            "Have just two, named good_audio and bad_audio."
        )
    names = {side[0]: ours for side, ours in zip(sides, AUDIO, strict=True)}
    unused = [column for column in AUDIO if column in table and column not in names]
    return table.drop(columns=unused).rename(columns=names)


def _sentences(path: Path, table: pd.DataFrame) -> dict[str, pd.Series]:
    if not set(PAIRS) <= set(table):
        stems = [table[column].map(lambda name: Path(name).stem) for column in AUDIO]
        return dict(zip(PAIRS, stems, strict=True))
    return spoken_pairs(path, table)


def _ids(pairs: pd.DataFrame, same: list[str]) -> pd.Series:
    """Rows that agree in `same` are one pair in several voices. A second take is another pair."""
    keys = [pairs.phenomenon, *(pairs[column].str.casefold() for column in same)]
    take = pairs.groupby([*keys, pairs.voice]).cumcount()
    return pairs.groupby([*keys, take], sort=False).ngroup() + 1


def _plain_names(files: Mapping[str, Path]) -> dict[str, str]:
    """For score files: the path without its suffix, as one word."""
    stems = pd.Series({name: name.rpartition(".")[0] or name for name in files})
    stems = stems.str.replace(r"[\s/\\.:,;\"']+", "_", regex=True).str.strip("_").str[-60:]
    return distinct_stems(stems)
