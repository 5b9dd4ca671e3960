"""Names such as speaker-1, for what leaves the lab. The lab keeps the key in results/."""

import io
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from speechsyntax.io.files import FORMAT_VERSION, atomic
from speechsyntax.io.tables import read_table, refuse_rows, write_table
from speechsyntax.store.job import alone_in
from speechsyntax.store.layout import RESULTS
from speechsyntax.store.listing import printable

KEY = RESULTS / "pseudonyms.csv"
COLUMNS = ["pseudonym", "name"]


class Pseudonyms:
    """They are numbered as they are met, so none can be worked out from a guess at the name."""

    def __init__(self) -> None:
        self.given: dict[tuple[str, str], str] = {}  # by kind and name
        self._last = Counter[str]()

    def __call__(self, kind: str, name: str) -> str:
        name = unicodedata.normalize("NFC", " ".join(printable(name).split()))  # as a table has it
        if not name:
            return ""
        if (kind, name) not in self.given:
            self.add(kind, self._last[kind] + 1, name)
        return self.given[kind, name]

    def add(self, kind: str, number: int, name: str) -> None:
        self.given[kind, name] = f"{kind}-{number}"
        self._last[kind] = max(self._last[kind], number)


@contextmanager
def lasting_pseudonyms() -> Iterator[Pseudonyms]:
    """Those of earlier runs. New ones are added to the key, and none is ever changed."""
    with alone_in(RESULTS):  # the report and the supplement may be made at once
        key = read_table(KEY, COLUMNS) if KEY.exists() else pd.DataFrame(columns=COLUMNS, dtype=str)
        parts = key.pseudonym.str.extract(r"^([a-z]+)-(\d+)$")
        is_faulty = parts[0].isna() | key.pseudonym.duplicated()
        refuse_rows(KEY, is_faulty, "this pseudonym was changed. Restore it, or remove the row.")
        pseudonyms = Pseudonyms()
        for kind, number, name in zip(parts[0], parts[1], key["name"], strict=True):
            pseudonyms.add(kind, int(number), name)
        known = len(pseudonyms.given)
        yield pseudonyms
        if rows := [(given, name) for (_, name), given in pseudonyms.given.items()][known:]:
            key, text = pd.concat([key, pd.DataFrame(rows, columns=COLUMNS)]), io.StringIO()
            write_table(key.assign(format=FORMAT_VERSION).reset_index(drop=True), text)
            with atomic(KEY) as file:
                file.write(text.getvalue().encode())
