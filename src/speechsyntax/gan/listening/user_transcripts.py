"""People's own transcripts: saved from listen.html, or typed into a copy of concatenation.csv."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from speechsyntax.gan.listening.transcripts import (
    MODEL_LABELLED,
    OUTPUT_KEY,
    SILENCE,
    TRAINED,
    UNINTELLIGIBLE,
    USER_LABELLED,
)
from speechsyntax.gan.model.codes import code_text, parse_code
from speechsyntax.io.tables import read_table, refuse_rows

EDITED = ("experiment", "code", "sample", "transcript", "model")
BLIND = ("person", "clip", "transcript")
ANSWERS = [*BLIND, "is_blind"]


def read_answers(
    paths: Sequence[Path],
    outputs: pd.DataFrame,
    real: pd.DataFrame,
    vocabularies: Mapping[str, Sequence[str]],
) -> pd.DataFrame:
    """A row for each person and clip. An edited copy of the table counts as a person."""
    experiment_of = pd.concat([outputs, real]).set_index("clip").experiment
    answers = pd.DataFrame(columns=ANSWERS).astype({"is_blind": bool})
    for path in paths:
        typed = read_table(path, EDITED, BLIND)
        typed = typed[typed.transcript != ""]  # not listened to yet
        typed = typed.assign(transcript=typed.transcript.str.lower().str.split().str.join(" "))
        if set(EDITED) <= set(typed):
            given = _edited(path, typed, outputs)
        else:
            given = _blind(path, typed, experiment_of.index)
        _check_words(path, given.transcript, given["clip"].map(experiment_of).map(vocabularies))
        answers = pd.concat([answers, given[ANSWERS]])
        kinds = answers.groupby(["person", "clip"]).transcript.transform("nunique")
        refuse_rows(
            path,
            kinds.iloc[len(answers) - len(given) :] > 1,
            "one person has two different transcripts of this clip, here or in a file listed "
            "earlier. Keep one.",
        )
    return answers.drop_duplicates(["person", "clip"], ignore_index=True)


def with_user_transcripts(outputs: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    """What most of its hearers wrote replaces the transcriber's. Without a majority, that stays."""
    agreed = {}
    for clip, heard in answers.groupby("clip").transcript:
        ((commonest, times),) = Counter(heard).most_common(1)
        if times > len(heard) / 2:
            agreed[clip] = commonest
    theirs = outputs["clip"].map(agreed)
    return outputs.assign(
        transcript=outputs.transcript.where(theirs.isna(), theirs),
        labelled_by=outputs.labelled_by.where(theirs.isna(), USER_LABELLED),
    )


def _blind(path: Path, typed: pd.DataFrame, clips: pd.Index) -> pd.DataFrame:
    typed = typed.assign(clip=typed["clip"].str.lower(), person=typed.person.str.lower())
    refuse_rows(path, typed.person == "", "the person is missing. Fill in who listened.")
    refuse_rows(
        path,
        ~typed["clip"].isin(clips),
        "this run has no such clip, so it is of another model, sweep or set of words. Restore the "
        "settings that made that listen.html, or name its model under the experiment's `stored`.",
    )
    return typed.assign(is_blind=True)


def _edited(path: Path, typed: pd.DataFrame, outputs: pd.DataFrame) -> pd.DataFrame:
    typed = typed.assign(
        condition=typed.get("condition", pd.Series("", typed.index)).replace("", TRAINED),
        code=typed.code.map(_tidy_code),
        sample=pd.to_numeric(typed["sample"], errors="coerce"),
    )
    key = ["experiment", *OUTPUT_KEY]
    refuse_rows(
        path,
        ~_is_among(typed[key], outputs[key]),
        "no output has this experiment, code and sample. Copy them from concatenation.csv.",
    )
    # The model's name holds its key and its weights' hash, so transcripts cannot pass to another.
    key.append("model")
    refuse_rows(
        path,
        ~_is_among(typed[key], outputs[key]),
        "this transcript is of another model. Name that model's folder under the experiment's "
        "`stored`, or listen again.",
    )
    found = typed[key].merge(outputs, how="left").set_axis(typed.index)
    # The rows that were left as they were are still the model's.
    still_marked = typed.get("labelled_by", pd.Series("", typed.index)) == MODEL_LABELLED
    as_it_was = typed.transcript == typed.get("model_transcript", found.transcript)
    edited = typed.assign(clip=found["clip"], person=str(path), is_blind=False)
    return edited[~(still_marked & as_it_was)]


def _check_words(path: Path, transcripts: pd.Series, vocabularies: pd.Series) -> None:
    unknown = [
        text not in (SILENCE, UNINTELLIGIBLE) and not set(text.split()) <= set(words)
        for text, words in zip(transcripts, vocabularies, strict=True)
    ]
    refuse_rows(
        path,
        pd.Series(unknown, transcripts.index, bool),
        f"write the experiment's words with spaces between, or {SILENCE} or {UNINTELLIGIBLE}.",
    )


def _is_among(rows: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
    found = pd.MultiIndex.from_frame(rows).isin(pd.MultiIndex.from_frame(known))
    return pd.Series(found, rows.index)


def _tidy_code(text: str) -> str:
    try:
        return code_text(parse_code(text))
    except ValueError:
        return text
