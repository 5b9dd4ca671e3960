"""What a plan must know of a corpus's annotation files. Reading them all is slow, so it is kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.corpora.annotations.readers import read_spans
from speechsyntax.corpora.annotations.readers.childproject import indexes_above
from speechsyntax.io.files import digest, file_digest
from speechsyntax.store.input_files import state_of
from speechsyntax.store.layout import SEEN_INPUTS
from speechsyntax.store.records import load_record, save_record


@dataclass(frozen=True)
class Contents:
    recordings: list[str]  # as the file names them
    addressees: list[str]
    is_broken: bool = False


def contents_of(path: Path) -> Contents | None:
    """None for a table of something else."""
    try:
        found = read_spans(path)
    except BrokenFileError:  # its job names it, with the other broken files
        return Contents([], [], is_broken=True)
    if found is None:
        return None
    addressees = {span.addressee for spans in found.values() for span in spans}
    return Contents(list(found), sorted(addressees))


def remembered_contents(paths: Sequence[Path]) -> list[Contents | None]:
    indexes = {index for folder in {p.parent for p in paths} for index in indexes_above(folder)}
    states = [(str(path), state_of(str(path))) for path in (*paths, *sorted(indexes))]
    code = [file_digest(file) for file in sorted(Path(__file__).parent.rglob("*.py"))]
    record = SEEN_INPUTS / "annotations" / f"{digest([states, code])[:20]}.json"
    if not record.exists():
        save_record(record, {"contents": [contents_of(path) for path in paths]})
    return load_record(record, dict[str, list[Contents | None]])["contents"]
