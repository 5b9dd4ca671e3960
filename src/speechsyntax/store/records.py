"""Typed settings as JSON values, and back."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar

import pydantic

from speechsyntax.config.fields import UNKEYED_AT_DEFAULT
from speechsyntax.io.files import read_json, write_json

T = TypeVar("T")


def plain(value: Any) -> Any:
    if is_dataclass(value):
        return {name: plain(inner) for name, inner in keyed_fields(value).items()}
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, Mapping):
        return {name: plain(inner) for name, inner in value.items()}
    return [plain(inner) for inner in value] if isinstance(value, list | tuple) else value


def keyed_fields(instance: Any) -> dict[str, Any]:
    """All but the optional fields that have their defaults."""
    return {
        field.name: getattr(instance, field.name)
        for field in fields(instance)
        if UNKEYED_AT_DEFAULT not in field.metadata
        or getattr(instance, field.name) != field.default
    }


def typed(kind: type[T], value: Any) -> T:
    return pydantic.TypeAdapter(kind).validate_python(value)


def part_of(settings: Any, kind: type[T]) -> T:
    """The fields that `settings` inherits from `kind`: a key must hold no more than matters."""
    return kind(**{field.name: getattr(settings, field.name) for field in fields(kind)})  # type: ignore[arg-type]


def save_record(path: Path, record: Any) -> None:
    write_json(path, plain(record))


def load_record(path: Path, kind: type[T]) -> T:
    return typed(kind, read_json(path))
