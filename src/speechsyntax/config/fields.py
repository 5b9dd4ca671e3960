"""Ways to declare a setting."""

from dataclasses import field
from typing import Any

UNKEYED_AT_DEFAULT = "unkeyed_at_default"


def limited(default: Any, **limits: float) -> Any:
    """`limits` are pydantic's, such as `ge=1`."""
    return field(default=default, metadata=limits)


def optional(default: Any, **limits: float) -> Any:
    """In no key while it has its default, so adding it orphans nobody's stored work."""
    return field(default=default, metadata={UNKEYED_AT_DEFAULT: True, **limits})


def each_of(paths: str | tuple[str, ...] | None) -> tuple[str, ...]:
    """For a setting that takes one path or a list."""
    return (paths,) if isinstance(paths, str) else paths or ()
