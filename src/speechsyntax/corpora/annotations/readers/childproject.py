"""ChildProject's converted tables, in milliseconds. Its index says which recording each is of."""

from functools import lru_cache
from itertools import repeat
from pathlib import Path

from speechsyntax.corpora.annotations.spans import Reader, Span, check_unit, times_in_ms
from speechsyntax.io.tables import EmptyTableError, NoHeaderError, read_table
from speechsyntax.store.input_files import state_of

TIMES = ["segment_onset", "segment_offset"]
INDEX = ("metadata/annotations.csv", "annotations.csv")
# Its own folder, as against the copies at other sampling rates in recordings/converted.
RECORDINGS = "recordings/raw"


def read(path: Path) -> list[Span]:
    table = read_table(path, TIMES)
    starts, ends = times_in_ms(path, table[TIMES], 1)
    rest = table.reindex(columns=["speaker_type", "transcription", "addressee"], fill_value="")
    said = rest.drop(columns="speaker_type").replace("NA", "")
    recordings = table.get("recording_filename", repeat(_recording_of(path)))
    spans = list(
        map(Span, recordings, starts, ends, rest.speaker_type, said.transcription, said.addressee)
    )
    check_unit(path, spans, "milliseconds", 1)
    return spans


def indexes_above(folder: Path) -> list[Path]:
    above = [folder.absolute(), *folder.absolute().parents]
    return [parent / name for parent in above for name in INDEX if (parent / name).is_file()]


def _recording_of(path: Path) -> str:
    parts = path.absolute().parts
    for index in indexes_above(path.parent):
        listed = _listed_in(index, state_of(str(index)))
        for tail in ("/".join(parts[place:]) for place in range(len(parts))):
            if tail in listed:
                return f"{RECORDINGS}/{listed[tail]}"
    return ""


@lru_cache(maxsize=4)
def _listed_in(index: Path, state: object) -> dict[str, str]:
    """Each table's recording, by the table's path with and without its set's folder."""
    try:
        rows = read_table(index, ("annotation_filename", "recording_filename"))
    except (NoHeaderError, EmptyTableError):
        return {}
    names = rows.annotation_filename
    in_sets = rows.get("set", "") + "/converted/" + names
    return dict(zip([*names, *in_sets], [*rows.recording_filename] * 2, strict=True))


READER = Reader((".csv",), read)
