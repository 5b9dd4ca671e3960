"""Errors that users can act on. They are shown as one message, without a traceback."""

from collections.abc import Sequence


class UserError(Exception):
    """The message names the file or setting, the cause and the way out."""


class BrokenFileError(UserError):
    """One input file cannot be used. Corpus readers collect these and report them together."""

    def __init__(self, path: object, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.path, self.cause = path, cause


class MissingFromStoreError(UserError):
    def __init__(self, file: object, step_folder: object) -> None:
        super().__init__(f"{file}: is missing. Remove {step_folder} and run again.")


def refuse_all(heading: str, faults: Sequence[str]) -> None:
    """If there are any, give them in one message, a line for each."""
    if faults:
        raise UserError("\n  ".join([heading, *faults]))


def some_of(names: Sequence[object], shown: int = 5) -> str:
    listed = ", ".join(map(str, names[:shown]))
    return listed if len(names) <= shown else f"{listed} and {len(names) - shown:,} more"
