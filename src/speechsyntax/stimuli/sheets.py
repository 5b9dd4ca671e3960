"""What a lab's own table of pairs may call its columns."""

from pathlib import Path

import pandas as pd

from speechsyntax.io.tables import read_table, refuse_rows
from speechsyntax.stimuli.gold import ITEM, LEXICAL, OVERALL, SYNTACTIC

PAIRS = ("grammatical", "ungrammatical")
AUDIO = ("grammatical_audio", "ungrammatical_audio")
PHENOMENON = ("phenomenon", "condition", "type", "paradigm", "uid")  # the first that is there
AUDIO_NOUNS = ("audio", "audio_file", "file", "filename", "path", "wav", "recording", "clip")
SIDES = (("grammatical", "good", "acceptable"), ("ungrammatical", "bad", "unacceptable"))


def _with(nouns: tuple[str, ...], sides: tuple[str, ...]) -> list[str]:
    return [name for s in sides for noun in nouns for name in (f"{s}_{noun}", f"{noun}_{s}")]


OTHER_NAMES = {
    **{sides[0]: [*_with(("sentence", "text"), sides), *sides] for sides in SIDES},
    **{f"{s[0]}_audio": _with(AUDIO_NOUNS, s) for s in SIDES},
    ITEM: ["item_id", "itemid", "item_number", "item_no"],
}


def read_sheet(path: Path) -> pd.DataFrame:
    """Sentences, recordings, or a gold file."""
    return read_table(path, PAIRS, AUDIO, SYNTACTIC, LEXICAL, other_names=OTHER_NAMES)


def with_phenomena(path: Path, table: pd.DataFrame) -> pd.DataFrame:
    """A column under a name of the user's own, such as `condition`, also stays as it is."""
    column = next((name for name in PHENOMENON if name in table), "")
    phenomena = table.get(column, pd.Series("pairs", table.index)).str.lower()
    refuse_rows(
        path,
        phenomena.isin(["", OVERALL]),
        f"name the phenomenon in the column {column}, but not 'overall'.",
    )
    return table.drop(columns=["type"] if column == "type" else []).assign(phenomenon=phenomena)
