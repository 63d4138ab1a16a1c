"""Imports that a command can do without."""

import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

_IMPORT_NUMPY = {
    f"langchain_core.{name}"
    for name in ("embeddings.fake", "vectorstores.in_memory", "vectorstores.utils")
}


def skip_iri_grammar() -> None:
    """Save most of a second before nbformat or Jupyter is imported.

    If it can, jsonschema imports a package that builds a grammar for IRIs. No notebook schema
    checks one, and jsonschema carries on when that import fails.
    """
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def import_cheaply() -> None:
    """A quarter of the start would go into LangSmith's models, which no notebook here uses."""
    from pydantic import BaseModel

    defer_numpy()
    BaseModel.model_config["defer_build"] = True
    try:
        importlib.import_module("langsmith.client")
    finally:
        del BaseModel.model_config["defer_build"]


def defer_numpy() -> None:
    """LangChain imports it at every start, for a vector store that most notebooks never use."""
    if _DeferringLoader not in sys.meta_path and PathFinder.find_spec("numpy"):
        sys.meta_path.insert(0, _DeferringLoader)


class _DeferringLoader(SourceFileLoader):
    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        is_wanted = name in _IMPORT_NUMPY and "numpy" not in sys.modules
        if spec := PathFinder.find_spec(name, path) if is_wanted else None:
            spec.loader = cls(name, str(spec.origin))
        return spec

    def exec_module(self, module: ModuleType) -> None:
        stand_in = sys.modules["numpy"] = _NumpyOnDemand("numpy")
        try:
            super().exec_module(module)
        finally:
            stand_in.step_aside()


class _NumpyOnDemand(ModuleType):
    def step_aside(self) -> None:
        if sys.modules.get("numpy") is self:
            del sys.modules["numpy"]

    def __getattr__(self, name: str) -> Any:
        self.step_aside()
        return getattr(importlib.import_module("numpy"), name)
