"""Where a job's messages go: all to its log, and those that are not routine to the terminal too."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from speechsyntax.io.progress import routine
from speechsyntax.store.layout import LOG


@contextmanager
def logging_to(folder: Path) -> Iterator[None]:
    """Inside another step's block, both logs get the messages, under this step's name."""
    logger = logging.getLogger("speechsyntax")
    if not logger.handlers:
        logger.setLevel(logging.INFO)
        logger.propagate = False
        terminal = logging.StreamHandler()
        terminal.addFilter(lambda record: record.name != routine.name)
        logger.addHandler(terminal)
    outer = logger.handlers[0].formatter
    folder.mkdir(parents=True, exist_ok=True)
    file = logging.FileHandler(folder / LOG, encoding="utf-8", errors="backslashreplace")
    logger.addHandler(file)
    _format_all(logger, logging.Formatter(f"[{folder.parent.name} {folder.name}] %(message)s"))
    try:
        yield
    finally:
        logger.removeHandler(file)
        file.close()
        _format_all(logger, outer)


def _format_all(logger: logging.Logger, formatter: logging.Formatter | None) -> None:
    for handler in logger.handlers:
        handler.setFormatter(formatter)
