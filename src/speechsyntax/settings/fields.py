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
