"""Put a process back as it was, where there is no `fork` to keep an untouched copy of it.

Every object is watched, so no library needs to be known here. Dictionaries, lists, sets and
attributes are put back, and caches emptied. After any other change the process is of no more use.
"""

import abc
import builtins
import contextlib
import decimal
import gc
import locale
import random
import signal
import socket
import sys
import threading
import time
import types
import weakref
from collections import OrderedDict, defaultdict
from functools import _lru_cache_wrapper
from importlib.machinery import ExtensionFileLoader
from itertools import chain, repeat
from operator import attrgetter, is_
from typing import Any

_COMPARED_AT_ONCE = 64
_THREAD_SECONDS = 0.2
_UNWATCHED = (
    # What these hold is fixed.
    tuple,
    frozenset,
    weakref.ref,
    types.BuiltinFunctionType,
    types.GetSetDescriptorType,
    types.MethodDescriptorType,
    types.MethodType,
    types.WrapperDescriptorType,
    # These move whenever the program runs: the second remembers what `isinstance` found.
    types.FrameType,
    type(vars(abc.ABC)["_abc_impl"]),
)
_UNSET = object()
_PARTS_OF_A_FUNCTION = attrgetter("__code__", "__defaults__", "__kwdefaults__")


class Snapshot:
    def __init__(self) -> None:
        """Quickest while garbage collection is off."""
        self._settings = _settings()
        by_type = _every_object()
        del by_type[Snapshot]
        classes = (one for kind in by_type if issubclass(kind, type) for one in by_type[kind])
        self._owners = {id(gc.get_referents(vars(one))[0]): one for one in classes}
        self._groups = [
            _watcher_of(kind)(objects[start : start + _COMPARED_AT_ONCE])
            for kind, objects in by_type.items()
            for start in range(0, len(objects), _COMPARED_AT_ONCE)
        ]
        self._builtins = vars(builtins).copy()
        self._threads = set(threading.enumerate())

    def restore(self) -> bool:
        """Whether nothing is left of what has run since."""
        builtins.__dict__.update(self._builtins)  # first, since all that follows uses them
        for thread in set(threading.enumerate()) - self._threads:
            thread.join(_THREAD_SECONDS)
            if thread.is_alive():
                return False
        if _settings() != self._settings:
            return False
        for group in self._groups:
            if group.has_changed():
                group.restore(self._owners)
        gc.enable()
        gc.collect()
        random.seed()  # as in a forked child
        # Looked at afresh, since objects run code of their own as they are let go of.
        return not any(group.has_changed() for group in self._groups)


class _Group:
    """Objects of one type. To compare them in one go is many times faster than one by one."""

    def __init__(self, objects: list[Any]) -> None:
        self._objects = objects
        self._held = self._read(objects)

    def has_changed(self) -> bool:
        return not _same(self._read(self._objects), self._held)

    def restore(self, owners: dict[int, type]) -> None:
        """As far as it can. `owners` gives the class, if any, whose dictionary has an id."""

    def _read(self, objects: list[Any]) -> list[Any]:
        return gc.get_referents(*objects)


class _Functions(_Group):
    def _read(self, objects: list[Any]) -> list[Any]:
        return list(chain(*map(_PARTS_OF_A_FUNCTION, objects)))


class _Caches(_Group):
    def restore(self, owners: dict[int, type]) -> None:
        for cache in self._objects:
            cache.cache_clear()


class _Dicts(_Group):
    def __init__(self, objects: list[Any]) -> None:
        super().__init__(objects)
        self._copies = list(map(dict, map(dict.items, objects)))

    def restore(self, owners: dict[int, type]) -> None:
        for one, copy in zip(self._objects, self._copies, strict=True):
            if _same([*dict.keys(one), *dict.values(one)], [*copy, *copy.values()]):
                continue
            if id(one) in owners:
                _restore_class(owners[id(one)], copy)
            else:
                _restore_dict(one, copy)

    def _read(self, objects: list[Any]) -> list[Any]:
        filled = list(filter(dict.__len__, objects))
        return [*filled, *chain(*map(dict.keys, filled)), *chain(*map(dict.values, filled))]


class _ListsOrSets(_Group):
    def __init__(self, objects: list[Any]) -> None:
        super().__init__(objects)
        self._copies = list(map(list, objects))

    def restore(self, owners: dict[int, type]) -> None:
        for one, copy in zip(self._objects, self._copies, strict=True):
            if not _same(list(one), copy):
                one.clear()
                (one.extend if isinstance(one, list) else one.update)(copy)
        self._held = self._read(self._objects)  # A set may now have another order.


class _Slotted(_Group):
    """Objects with `__slots__`, and the cells that hold the variables of a closure."""

    def __init__(self, objects: list[Any]) -> None:
        super().__init__(objects)
        self._slots = _slots_of(type(objects[0]))
        self._values = [[_value(slot, one) for one in objects] for slot in self._slots]

    def restore(self, owners: dict[int, type]) -> None:
        for slot, values in zip(self._slots, self._values, strict=True):
            for one, value in zip(self._objects, values, strict=True):
                if _value(slot, one) is not value:
                    slot.__delete__(one) if value is _UNSET else slot.__set__(one, value)


def _watcher_of(kind: type) -> type[_Group]:
    if issubclass(kind, dict):
        return _Dicts
    exact = {types.FunctionType: _Functions, _lru_cache_wrapper: _Caches}
    if kind in (list, set):
        return _ListsOrSets
    return exact.get(kind) or (_Slotted if _slots_of(kind) else _Group)


def _slots_of(kind: type) -> list[Any]:
    if kind is types.CellType:
        return [vars(kind)["cell_contents"]]
    members = (vars(base).values() for base in kind.__mro__ if "__slots__" in vars(base))
    return [one for one in chain(*members) if type(one) is types.MemberDescriptorType]


def _value(slot: Any, owner: object) -> object:
    try:
        return slot.__get__(owner)
    except (AttributeError, ValueError):
        return _UNSET


def _restore_class(owner: type, then: dict[str, Any]) -> None:
    """Python remembers what a class holds, and so must be told of a change."""
    now = vars(owner)
    for name in now.keys() - then.keys():
        type.__delattr__(owner, name)
    for name, value in then.items():
        if name not in now or now[name] is not value:
            type.__setattr__(owner, name, value)


def _restore_dict(now: dict[Any, Any], then: dict[Any, Any]) -> None:
    """It is never emptied on the way, since this very code may need what is in it."""
    kind: Any = OrderedDict if isinstance(now, OrderedDict) else dict
    for key in dict.keys(now) - then.keys():
        kind.__delitem__(now, key)
    for key, value in then.items():
        if key in dict.keys(now):
            kind.__delitem__(now, key)  # for the order
        kind.__setitem__(now, key, value)


def _every_object() -> dict[type, list[Any]]:
    everything = gc.get_objects()
    by_type: dict[type, list[Any]] = defaultdict(list)
    for one in everything:
        by_type[type(one)].append(one)
    # A dictionary of plain values is not listed, and an object gets its own only when asked.
    dicts = [held for held in gc.get_referents(*everything) if type(held) is dict]
    for kind, objects in list(by_type.items()):
        if issubclass(kind, _UNWATCHED):
            del by_type[kind]
        elif kind.__dictoffset__ and kind is not Snapshot and not issubclass(kind, type):
            with contextlib.suppress(AttributeError, TypeError):
                dicts += map(object.__getattribute__, objects, repeat("__dict__"))
    dicts += by_type[dict]
    distinct = dict(zip(map(id, dicts), dicts, strict=True))
    for cache in by_type[_lru_cache_wrapper]:
        # Its table is linked up in C, so to put that back would crash Python.
        cache.cache_clear()
        for held in gc.get_referents(cache):
            if held is not vars(cache):
                distinct.pop(id(held), None)
    by_type[dict] = list(distinct.values())
    return by_type


def _same(one: list[Any], other: list[Any]) -> bool:
    return len(one) == len(other) and all(map(is_, one, other))


def _settings() -> list[object]:
    """What the interpreter keeps outside its objects. Compiled modules cannot be loaded twice."""
    loaders = {name: getattr(module, "__loader__", None) for name, module in sys.modules.items()}
    return [
        {name for name, loader in loaders.items() if isinstance(loader, ExtensionFileLoader)},
        len(sys._current_frames()),
        (sys.getrecursionlimit(), sys.get_int_max_str_digits(), sys.getswitchinterval()),
        (sys.gettrace(), sys.getprofile(), abc.get_cache_token()),
        [signal.getsignal(number) for number in signal.valid_signals()],
        signal.getitimer(signal.ITIMER_REAL) if sys.platform != "win32" else None,
        (socket.getdefaulttimeout(), locale.setlocale(locale.LC_ALL), time.localtime(0)),
        (repr(decimal.getcontext()), repr(decimal.DefaultContext)),
    ]
