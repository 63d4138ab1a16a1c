"""Read and write JSON as a given type, with pydantic, which loads only when that is done."""

from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from pydantic import TypeAdapter

Value = TypeVar("Value")


def typed(kind: type[Value]) -> "TypeAdapter[Value]":
    """Data of another shape raises `ValueError`."""
    return _adapter(kind)  # type: ignore[arg-type]


@cache
def _adapter(kind: Any) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
