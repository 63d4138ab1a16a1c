"""What LangGraph's checkpoints use of it, over `msgpack`. Its options are taken as given."""

from collections.abc import Callable
from enum import Enum
from typing import Any

import msgpack

Ext = msgpack.ExtType
MsgpackEncodeError = TypeError

OPT_NON_STR_KEYS = OPT_REPLACE_SURROGATES = 0
OPT_PASSTHROUGH_DATACLASS = OPT_PASSTHROUGH_DATETIME = 0
OPT_PASSTHROUGH_ENUM = OPT_PASSTHROUGH_UUID = 0

_PLAIN: dict[type, Callable[[Any], Any]] = {
    str: str.__str__,
    int: int.__int__,
    dict: dict,
    list: list,
}


def packb(value: Any, default: Callable[[Any], Any], option: int = 0) -> bytes:
    def simpler(one: Any) -> Any:
        if type(one) is tuple:
            return list(one)
        for kind, plain in _PLAIN.items():
            if isinstance(one, kind) and not isinstance(one, Enum):
                return plain(one)
        return default(one)

    try:
        return bytes(
            msgpack.packb(value, default=simpler, strict_types=True, unicode_errors="replace")
        )
    except (OverflowError, ValueError, RecursionError) as error:
        raise MsgpackEncodeError(str(error)) from error


def unpackb(data: bytes, ext_hook: Callable[[int, bytes], Any] = Ext, option: int = 0) -> Any:
    return msgpack.unpackb(data, ext_hook=ext_hook, strict_map_key=False, object_pairs_hook=_dict)


def _dict(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    return {_hashable(key): value for key, value in pairs}


def _hashable(key: Any) -> Any:
    return tuple(map(_hashable, key)) if isinstance(key, list) else key
