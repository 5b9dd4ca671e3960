"""A stage is one kind of job, declared once as a frozen dataclass.

Its fields are its settings and its needs, a need being a field that holds `Stored` folders. The
plan fills them in, the key hashes them, and the job gets the same dataclass back and calls `make`.
`make` imports what it uses, so that planning loads no torch.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar, get_args, get_origin, get_type_hints

from speechsyntax.config.schema import Compute
from speechsyntax.store.records import keyed_fields, plain, typed

STAGES: dict[str, type["Stage"]] = {}
S = TypeVar("S", bound="Stage", covariant=True)


class Stored(Generic[S]):
    """The folder that a stage of the type S makes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder


@dataclass(frozen=True)
class Job:
    folder: Path  # to write in
    compute: Compute
    files: Mapping[str, Sequence[str]]  # the user's own files that the step reads, by name

    @property
    def file(self) -> Path:
        """The user's file, or the first of them."""
        return Path(next(iter(self.files.values()))[0])


@dataclass(frozen=True)
class Stage:
    name: ClassVar[str]  # of its rule, and of its folder in the store
    writes: ClassVar[tuple[str, ...]]
    version: ClassVar[int] = 1  # raised when a fix changes what it writes, for every input
    gpu: ClassVar[bool] = False
    is_quick: ClassVar[bool] = False  # so that many of its steps share one job
    resumes: ClassVar[bool] = False  # otherwise its folder is emptied before it starts
    # The rule from whose resources it starts, since a cluster profile may be older than it.
    resources_like: ClassVar[str | None] = None
    # Fields that stored keys know by another name.
    keyed_as: ClassVar[Mapping[str, str]] = {}

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            STAGES[cls.name] = cls

    def make(self, job: Job) -> None:
        raise NotImplementedError

    def stored_settings(self) -> dict[str, Any]:
        return {
            self.keyed_as.get(name, name): plain(value)
            for name, value in keyed_fields(self).items()
            if not _is_need(self._types()[name])
        }

    def stored_needs(self) -> dict[str, list[Any]]:
        return {
            self.keyed_as.get(name, name): [value]
            if isinstance(value, Stored)
            else [*(value or ())]
            for name, value in keyed_fields(self).items()
            if _is_need(self._types()[name])
        }

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        values: dict[str, Any] = {}
        for name, kind in cls._types().items():
            stored = cls.keyed_as.get(name, name)
            if stored in record["needs"]:
                needs: list[Stored[Any]] = [Stored(Path(own)) for own in record["needs"][stored]]
                values[name] = needs if get_origin(kind) is Sequence else next(iter(needs), None)
            elif stored in record["settings"]:
                values[name] = typed(kind, record["settings"][stored])
        return cls(**values)

    @classmethod
    @cache
    def _types(cls) -> dict[str, Any]:
        hints = get_type_hints(cls)
        return {field.name: hints[field.name] for field in fields(cls)}


class Training(Stage):
    """Days of work: it resumes, and its `model.pt` is never thrown away."""

    writes: ClassVar[tuple[str, ...]] = ("model.pt", "losses.csv")
    gpu = True
    resumes = True
    resources_like: ClassVar[str | None] = "train_apc"


class Result(Stage):
    """A table, figure or page. What it writes is copied to results/, and its key holds its code."""

    requires: ClassVar[str]  # what a config must have for it, in words
    brings: ClassVar[tuple[str, ...]] = ()  # other results, besides those that it is made from
    only_when_asked: ClassVar[bool] = False  # by name, or by another result that is made from it
    is_private: ClassVar[bool] = False  # it holds corpus audio, so nothing packs or embeds it


def stages_of(kind: type[S]) -> dict[str, type[S]]:
    return {name: stage for name, stage in STAGES.items() if issubclass(stage, kind)}


def _is_need(kind: Any) -> bool:
    return get_origin(kind) is Stored or any(map(_is_need, get_args(kind)))
