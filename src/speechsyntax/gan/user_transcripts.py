"""A user's own transcripts, which override the model's."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from speechsyntax.gan.codes import code_text, parse_code
from speechsyntax.gan.transcripts import MODEL_LABELLED, SILENCE, UNINTELLIGIBLE, USER_LABELLED
from speechsyntax.io.tables import read_table, refuse_rows

KEY = ["experiment", "condition", "code", "sample"]


def with_user_transcripts(
    outputs: pd.DataFrame, path: Path, vocabularies: Mapping[str, Sequence[str]]
) -> pd.DataFrame:
    typed = read_table(path, ("experiment", "code", "sample", "transcript", "model"))
    typed = typed[typed.transcript != ""]  # not listened to yet
    typed = typed.assign(
        condition=typed.get("condition", pd.Series("", typed.index)).replace("", "trained"),
        code=typed.code.map(_tidy_code),
        sample=pd.to_numeric(typed["sample"], errors="coerce"),
        transcript=typed.transcript.str.lower().str.split().str.join(" "),
    )
    rows = outputs.set_index(KEY).index.get_indexer(pd.MultiIndex.from_frame(typed[KEY]))
    found = outputs.iloc[rows].set_axis(typed.index)
    refuse_rows(
        path,
        pd.Series(rows < 0, typed.index),
        "no output has this experiment, code and sample. Copy them from concatenation.csv.",
    )
    # The model's name holds its key and its weights' hash, so transcripts cannot pass to another.
    refuse_rows(
        path,
        typed.model != found.model,
        "this transcript is of another model. Restore that model's settings, or listen again.",
    )
    refuse_rows(
        path,
        typed.groupby(KEY).transcript.transform("nunique") > 1,
        "one output has two different transcripts. Keep one.",
    )
    unknown = [
        text not in (SILENCE, UNINTELLIGIBLE) and not set(text.split()) <= set(vocabularies[name])
        for name, text in zip(typed.experiment, typed.transcript, strict=True)
    ]
    refuse_rows(
        path,
        pd.Series(unknown, typed.index, bool),
        f"write the experiment's words with spaces between, or {SILENCE} or {UNINTELLIGIBLE}.",
    )
    # In an edited copy of concatenation.csv, the rows left as they were are still the model's.
    still_marked = typed.get("labelled_by", pd.Series("", typed.index)) == MODEL_LABELLED
    as_it_was = typed.transcript == typed.get("model_transcript", found.transcript)
    own = ~(still_marked & as_it_was).to_numpy()
    outputs = outputs.copy()
    outputs.loc[outputs.index[rows[own]], "transcript"] = typed.transcript[own].to_numpy()
    outputs.loc[outputs.index[rows[own]], "labelled_by"] = USER_LABELLED
    return outputs


def _tidy_code(text: str) -> str:
    try:
        return code_text(parse_code(text))
    except ValueError:
        return text
