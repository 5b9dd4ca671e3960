"""Telling the user how far a job that takes one file at a time has come."""

import logging
import time
from collections.abc import Iterator, Sequence

log = logging.getLogger(__name__)
PROGRESS_SECONDS = 30


def with_progress(names: Sequence[str], what: str = "stimuli") -> Iterator[str]:
    shown = time.monotonic()
    for done, name in enumerate(names, 1):
        yield name
        if time.monotonic() - shown > PROGRESS_SECONDS:
            log.info("%d of %d %s", done, len(names), what)
            shown = time.monotonic()
