"""`speechsyntax doctor`: whether a run can work here, and what it will cost."""

import textwrap
from typing import Literal, NamedTuple


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "PROBLEM"]  # a problem would stop a run, or waste it
    topic: str
    text: str

    def __str__(self) -> str:
        head = f"{self.verdict:<8}{self.topic:<11}"
        return textwrap.fill(
            self.text,
            100,
            initial_indent=head,
            subsequent_indent=" " * len(head),
            break_long_words=False,
            break_on_hyphens=False,
        )
